"""Say what `fit` chose by itself, and which flag helps if the model that was asked for is poor."""

import argparse

import numpy as np

from svmstudio.app.cli.given_flags import as_flags
from svmstudio.app.cli.results import TrainedRun
from svmstudio.base import Floats, Ints, Mask, number, rounded
from svmstudio.base.wording import listed
from svmstudio.data.columns.source import Source
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import EPSILON_TUBE, PENALTY, Task
from svmstudio.svm.machines.table import MACHINES

_MAX_SPREAD_RATIO = 10
# Points whose nearest neighbours are less similar than this are each learned by heart.
_ISOLATED = 0.05
_SAMPLED_POINTS = 300
# A regression whose predictions vary by less than this share of the values is nearly flat.
_FLAT = 0.25


def advice_on(run: TrainedRun, arguments: argparse.Namespace, source: Source | None) -> list[str]:
    notes = [] if source is None else _on_guesses(run, arguments, source)
    # A γ that was given keeps the features in their own units.
    has_own_gamma = arguments.gamma is not None or arguments.sigma is not None
    if source is not None and arguments.scale is None and has_own_gamma:
        notes += _on_scaling(run)
    return [*notes, *_on_one_answer(run), *_on_regression(run)]


def notes_on_label(source: Source) -> list[str]:
    label, columns = source.conventions.label, source.table.columns
    others = [columns[index].name for index in source.choice.other_labels or ()]
    if label is None or not others:
        return []
    return [
        f"The label {label.name} is a guess. Other likely columns are {listed(others)}. Choose one "
        "with --label."
    ]


def _on_guesses(run: TrainedRun, arguments: argparse.Namespace, source: Source) -> list[str]:
    scene, table, label = run.scene, source.table, source.choice.label
    notes = notes_on_label(source)
    column = None if label is None else table.columns[label]
    may_be_quantity = column is not None and column.numeric and not column.nominal
    if arguments.model is None and scene.task != Task.CLASSIFY:
        reason = f"{run.label} looks like a quantity" if run.label else "No label was found"
        notes.append(
            f"{reason}, so the model is {scene.machine.name}. Use --model or --label to change "
            "this."
        )
    elif arguments.model is None and scene.many_classes and may_be_quantity:
        notes.append(
            f"The numbers in {run.label} are treated as {len(scene.classes)} classes. If they are "
            "a quantity, use --model svr."
        )
    if scene.scaling and arguments.scale is None:
        notes.append(
            "The features were standardised, because the default γ does not suit their spread. To "
            "keep their units, use --scale none."
        )
    in_use = {parameter.name for parameter in scene.machine.parameters}
    if sized := {name: value for name, value in scene.recipe.sized.items() if name in in_use}:
        notes.append(f"The spread of {run.label} gave the settings {as_flags(sized)}.")
    return notes


def _on_one_answer(run: TrainedRun) -> list[str]:
    data = run.fitted.data
    if data.labels is None:
        return []
    answers = np.unique(run.model.predictions(run.fitted.training_decisions()))
    if len(answers) > 1:
        return []
    is_weighted = run.fitted.options.class_weight is not None
    remedy = "Try --tune." if is_weighted else "Try --class-weight balanced, or --tune."
    return [f"The model gives every training row the class {data.classes[answers[0]]}. {remedy}"]


def _on_scaling(run: TrainedRun) -> list[str]:
    points, kernel = run.fitted.data.points, run.fitted.options.kernel
    remedy = "Use --scale standard. To keep the units on purpose, use --scale none."
    if kernel.width and len(points) >= 10 and _neighbour_similarity(run) < _ISOLATED:
        return [
            "The points are so far apart, in these units, that the kernel finds none of them "
            f"similar. The model has only memorised them. {remedy}"
        ]
    # With the linear kernel, w can make up for the units, and a 0/1 feature has no unit.
    if isinstance(kernel, Linear):
        return []
    spreads, varied = points.std(axis=0), np.flatnonzero(_has_three_values(points))
    if len(varied) < 2:
        return []
    narrow, wide = varied[spreads[varied].argmin()], varied[spreads[varied].argmax()]
    if spreads[wide] <= _MAX_SPREAD_RATIO * spreads[narrow]:
        return []
    names = run.model.features
    return [
        f"{names[wide]} is {number(spreads[wide] / spreads[narrow], 2)} times as spread out as "
        f"{names[narrow]}, so it counts for more in the kernel. {remedy}"
    ]


def _has_three_values(points: Floats) -> Mask:
    """Return which features have a value between their least and their greatest."""
    low, high = points.min(axis=0), points.max(axis=0)
    n_low, n_high = (_count_of(value, points) for value in (low, high))
    return np.asarray(n_low + n_high < len(points))


def _count_of(values: Floats, points: Floats) -> Ints:
    """Count the points that have each feature's value, without filling in any zeros."""
    n_zero = len(points) - (points != 0).sum(axis=0)
    n_other = (points == np.where(values, values, np.nan)).sum(axis=0)
    return np.asarray(np.where(values == 0, n_zero, n_other))


def _neighbour_similarity(run: TrainedRun) -> float:
    """Return the median similarity of a point to the most similar one that differs from it."""
    points = run.fitted.data.points
    sample = points[sample_rows(len(points), _SAMPLED_POINTS)]
    similarities = run.fitted.options.kernel.matrix(
        sample, points[sample_rows(len(points), 20_000)]
    )
    return float(np.median(np.where(similarities < 1 - 1e-12, similarities, 0).max(axis=1)))


def _on_regression(run: TrainedRun) -> list[str]:
    values, options = run.fitted.data.values, run.fitted.options
    if values is None or not values.std():
        return []
    spread, parameters = float(values.std()), MACHINES[options.model].parameters
    if run.fitted.training_decisions()[0].std() >= _FLAT * spread:
        return []
    flat = f"The fitted curve is almost flat, while {run.label} varies by {number(spread, 2)}"
    if EPSILON_TUBE in parameters and options.epsilon > spread / 2:
        epsilon = rounded(spread / 10, 1)
        return [f"{flat}. The tube is too wide for these values: try --epsilon {epsilon:g}."]
    is_bounded = MACHINES[options.model].formulation is not None and PENALTY in parameters
    if is_bounded and spread > options.C:
        flags = f"-C {rounded(3 * spread, 1):g}"
        if EPSILON_TUBE in parameters:
            flags += f" --epsilon {rounded(spread / 10, 1):g}"
        return [f"{flat}. C is too small for these values: try {flags}."]
    return []

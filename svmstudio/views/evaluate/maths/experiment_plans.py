"""Suggest an experiment for a scene, and keep a stored one possible as the scene changes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from svmstudio.base import count, number, rounded
from svmstudio.base.wording import listed
from svmstudio.data.samples.draws import repeats_differ
from svmstudio.data.samples.experiments import variants_in_window
from svmstudio.data.writers.commands import model_flags, with_command
from svmstudio.scene.document.experiment import (
    ROWS,
    Experiment,
    ExperimentTable,
    Judge,
    Value,
    Varied,
)
from svmstudio.scene.document.recipe import values_of
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.trials import Variant
from svmstudio.scene.validation.varying import names_in_use, symbol_of, with_setting
from svmstudio.svm.kernels import Kernel
from svmstudio.svm.kernels.rbf import NOTATIONS
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale, Scaling
from svmstudio.svm.machines.training import name_of
from svmstudio.workbench.words.phrases import joined

_SUGGESTED: dict[str, tuple[Value, ...]] = {
    "C": (0.001, 0.01, 0.1, 1.0, 10.0, 100.0),
    "nu": (0.05, 0.1, 0.2, 0.3, 0.5),
    "degree": (1, 2, 3, 4, 5),
    "coef0": (0.0, 1.0),
    "kernel": ("linear", "poly", "rbf"),
    "scale": tuple(scale.value for scale in Scale),
    "class_weight": ("none", "balanced"),
}
_STEPS = (0.1, 0.3, 1, 3, 10)
_MAX_NAMED = 20


def offered_names(scene: Scene) -> list[str]:
    """Return the settings that the window offers to vary."""
    numbers = [name for name in names_in_use(scene) if name not in ("tol", "working_set")]
    if "sigma" in numbers and NOTATIONS[scene.show.notation].factor:
        numbers.insert(numbers.index("gamma"), numbers.pop(numbers.index("sigma")))
    is_weighted = scene.machine.weighted and scene.task == Task.CLASSIFY
    return [*numbers, "kernel", "scale", *["class_weight"] * is_weighted]


def suggested(scene: Scene, name: str) -> Varied:
    """Return values of a setting that suit the scene, for the user to type over."""
    values, notation = _SUGGESTED.get(name, ()), notation_of_sigma(scene)
    if name == ROWS:
        sizes = np.geomspace(max(len(scene.points) / 16, 4), max(len(scene.points), 4), 5)
        values = tuple(
            dict.fromkeys([*(int(rounded(size, 1)) for size in sizes[:-1]), int(sizes[-1])])
        )
    elif name == "C" and scene.task == Task.REGRESS and len(scene.points):
        unit = _power_near(Scaling.standard(scene.points).deviations[-1])
        values = tuple(rounded(10 * unit * float(value)) for value in values)
    elif not values:
        now = values_of(scene.options).get("gamma" if name == "sigma" else name, 1.0)
        unit = _power_near(NOTATIONS[notation].value(now) if name == "sigma" else now)
        values = tuple(rounded(unit * step) for step in _STEPS)
    return Varied(name, values, notation)


def notation_of_sigma(scene: Scene) -> str:
    return scene.show.notation if NOTATIONS[scene.show.notation].factor else Varied.notation


def _power_near(value: float) -> float:
    return 10.0 ** min(max(round(math.log10(value or 1.0)), -30), 30)


@lru_cache(2)  # Every control of the view asks for it.
def plan_of(scene: Scene) -> Experiment:
    """Return the scene's experiment as it can be run now, or a first one if it has none."""
    experiment = scene.experiment
    if experiment is None:
        judge = Judge.GIVEN_FOLDS if scene.validation.is_given else Judge.FOLDS
        folds = max(min(scene.validation.folds, len(scene.points)), 2)
        experiment = Experiment((suggested(scene, offered_names(scene)[0]),), judge, folds)
    is_possible = {
        Judge.TESTS: scene.tests is not None,
        Judge.SPLIT: scene.tests is not None,
        Judge.GIVEN_FOLDS: scene.given_folds is not None,
    }.get(experiment.judge, True)
    experiment = experiment if is_possible else replace(experiment, judge=Judge.FOLDS)
    return experiment if repeats_differ(scene, experiment) else replace(experiment, repeats=1)


@lru_cache(2)
def variants_for(scene: Scene) -> tuple[Variant, ...]:
    return variants_in_window(scene, plan_of(scene))


def kernel_sentences(scene: Scene) -> list[str]:
    """Give the settings of the kernels that are compared, since a row names only its kernel."""
    experiment = plan_of(scene)
    variants = variants_for(scene) if "kernel" in experiment.names else ()
    sentences = (_kernel_sentence(each.options.kernel, experiment) for each in variants)
    return [*dict.fromkeys(filter(None, sentences)), *_tuning_caveat(experiment)]


def _tuning_caveat(experiment: Experiment) -> list[str]:
    caveat = "These settings were not tuned for each kernel."
    return [caveat] if experiment.names == ("kernel",) else []


def _kernel_sentence(kernel: Kernel, experiment: Experiment) -> str:
    fixed = [
        f"{symbol_of(name)} = {number(value)}"
        for name, value in kernel.values.items()
        if name not in experiment.options
    ]
    return f"Here {kernel.name} has {joined(fixed)}." if fixed else ""


def row_on_plot(scene: Scene) -> int | None:
    """Return the setting whose model the main plot shows, if it shows one of them."""
    for row, variant in enumerate(variants_for(scene)):
        size = variant.rows if variant.rows != len(scene.points) else None
        if (variant.options, variant.scale, size) == (scene.options, scene.scale, scene.show.size):
            return row
    return None


def kept_form(scene: Scene, table: ExperimentTable) -> ExperimentTable:
    """Return the table with a record of its data, its model and its command."""
    scenes = [with_setting(scene, table.experiment, each) for each in table.experiment.settings]
    subject = subject_of(scenes, table.experiment)
    return replace(with_command(scene, table), subject=subject, scene_title=scene.title)


def subject_of(scenes: Sequence[Scene], experiment: Experiment) -> str:
    """Name the data, and the settings that are not varied, given each setting's scene."""
    scene, values = scenes[0], defaultdict[str, dict[str, None]](dict)
    data = f"{scene.title or 'Clicked points'}, {count(len(scene.points), 'training row')}"
    if scene.two_classes:
        data += f", {name_of((scene.present[0], scene.present[1]), scene.classes)}"
    names = scene.axis_names[: scene.n_real_features]
    features = (
        listed(names, _MAX_NAMED) if len(names) <= _MAX_NAMED else count(len(names), "feature")
    )
    data += f", on {features}" * bool(scene.axes)
    of_kernels: dict[str, None] = {}
    for each in scenes:
        kernel, flags = each.options.kernel, model_flags(each)
        if "kernel" in experiment.names:
            flags = {name: value for name, value in flags.items() if name not in kernel.values}
            of_kernels[_kernel_sentence(kernel, experiment)] = None
        for name in (name for name in flags if name not in experiment.options):
            values[name][flags[name]] = None
    fixed = ", ".join(f"{symbol_of(name)} = {' or '.join(own)}" for name, own in values.items())
    differing = [symbol_of(name) for name, own in values.items() if len(own) > 1]
    notes = [f"The default {name} differs between the rows." for name in differing]
    return " ".join(
        filter(None, [f"{data}. With {fixed}.", *of_kernels, *notes, *_tuning_caveat(experiment)])
    )

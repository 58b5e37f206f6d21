"""Diagnose the usual troubles with a model, and find a remedy for each."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from svmstudio.base import InputError, Sliced, count, in_thread, number, rounded, shortened
from svmstudio.data.samples.starting import suits, with_opening_sample
from svmstudio.scene.document import edits
from svmstudio.scene.document.defaults import needs_standardising
from svmstudio.scene.document.importing import suitable_rbf
from svmstudio.scene.document.refitting import without_class
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.scene.solved.separability import is_separable
from svmstudio.svm.kernels import Linear, Rbf
from svmstudio.svm.machines.options import NU, PENALTY, Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.machines.training import train
from svmstudio.workbench.words.phrases import NOUNS

Edit = Callable[[Scene], Scene]

# With fewer points, it is normal that a class is tiny or that all are support vectors.
_MIN_POINTS = 12
_MAX_STRAY_POINTS = 2
_NEARLY_ALL = 0.8
# A file's columns may be in any units. Clicked points are in the same units on both axes.
_MAX_SPREAD_RATIO_IN_FILES, _MAX_SPREAD_RATIO = 2.5, 12.0
_MAX_TRIAL_POINTS, _MAX_SEPARATED_POINTS, _MAX_SEPARATED_VALUES = 400, 2000, 150_000


@dataclass(frozen=True)
class Remedy:
    """An edit that cures a trouble, with the label of its button."""

    label: str
    edit: Edit


@dataclass(frozen=True)
class Trouble:
    """Something that is wrong with the model or the data."""

    text: str
    remedies: tuple[Remedy, ...] = ()


def diagnose(frame: Frame) -> Sliced[Trouble | None]:
    """Return the most basic trouble with a finished frame, because it may cause the others."""
    scene = frame.scene
    if not len(scene.points):
        return None
    for check in (_stray_class, _unscaled_features, _wrong_sample, _wide_tube, _open_region):
        if trouble := check(scene):
            return trouble
    # A setting that spoils the model would spoil it with any kernel.
    too_many = yield from _too_many_support_vectors(frame)
    if too_many and too_many.remedies:
        return too_many
    return (yield from _no_separating_line(frame)) or too_many


def _stray_class(scene: Scene) -> Trouble | None:
    if not scene.many_classes:
        return None
    label = min(scene.present, key=lambda present: scene.counts[present])
    size, name = scene.counts[label], shortened(scene.classes[label], 20)
    if size > _MAX_STRAY_POINTS or max(scene.counts) < 4 * size:
        return None
    return Trouble(
        f"Class {name} has only {count(size, 'point')}, which is too few to learn from. Add more "
        "points to it, or remove it.",
        (Remedy(f"Remove class {name}", partial(without_class, label=label)),),
    )


def _unscaled_features(scene: Scene) -> Trouble | None:
    if scene.rescaled or scene.image_side or len(scene.points) < _MIN_POINTS:
        return None
    varied = np.flatnonzero(np.ptp(scene.data.points, axis=0))
    spreads = scene.points[:, varied].std(axis=0)
    limit = _MAX_SPREAD_RATIO_IN_FILES if scene.axes else _MAX_SPREAD_RATIO
    if len(varied) < 2 or spreads.max() <= limit * spreads.min():
        return None
    if scene.axes and not needs_standardising(scene.data.points):
        return None
    ends = varied[[spreads.argmin(), spreads.argmax()]]
    narrow, wide = (shortened(scene.axis_names[column], 30) for column in ends)
    return Trouble(
        f"“{wide}” is {number(spreads.max() / spreads.min(), 2)} times as spread out as "
        f"“{narrow}”, so it counts for more in the kernel.",
        (Remedy("Standardise the features", _standardised),),
    )


def _standardised(scene: Scene) -> Scene:
    scene = edits.set_scale(scene, Scale.STANDARD)
    return _with_rbf(scene) if isinstance(scene.options.kernel, Rbf) else scene


def _with_rbf(scene: Scene) -> Scene:
    return edits.set_kernel(scene, suitable_rbf(scene))


def _wrong_sample(scene: Scene) -> Trouble | None:
    if scene.task != Task.REGRESS or scene.sample_spec is None or suits(scene):
        return None
    return Trouble(
        "These points began as a sample for another task, so they may not follow any curve.",
        (Remedy("Load a sample for regression", with_opening_sample),),
    )


def _wide_tube(scene: Scene) -> Trouble | None:
    height, epsilon = float(np.ptp(scene.points[:, -1])), scene.options.epsilon
    if not scene.has_tube or not height or 2 * epsilon < height:
        return None
    return Trouble(
        f"The tube is {number(2 * epsilon)} high, and the points span only {number(height)}. A "
        "flat line fits inside it, so the machine has nothing to learn.",
        (_set_option("Narrow the tube to", "ε", "epsilon", _suitable_epsilon(scene)),),
    )


def _suitable_epsilon(scene: Scene) -> float:
    return rounded(0.3 * float(scene.points[:, -1].std()), 1)


def _set_option(action: str, symbol: str, name: str, value: float) -> Remedy:
    label = f"{action} {symbol} = {number(value)}"
    return Remedy(label, lambda scene: edits.set_options(scene, **{name: value}))


def _open_region(scene: Scene) -> Trouble | None:
    if scene.task != Task.NOVELTY or not isinstance(scene.options.kernel, Linear):
        return None
    return Trouble(
        "With the linear kernel, the edge of the normal region is a straight line, so it cannot "
        "surround the points.",
        (Remedy("Use the RBF kernel", _with_rbf),),
    )


def _no_separating_line(frame: Frame) -> Sliced[Trouble | None]:
    scene = frame.scene
    is_linear = scene.task == Task.CLASSIFY and isinstance(scene.options.kernel, Linear)
    if not is_linear or (frame.metrics and not frame.metrics.n_errors):
        return None
    # The linear programme cannot be interrupted, and takes half a minute on very wide points.
    size = min(_MAX_SEPARATED_POINTS, _MAX_SEPARATED_VALUES // scene.n_columns)
    rows = sample_rows(len(scene.points), size)
    points, labels = scene.points[rows], scene.labels[rows]
    for first, second in combinations(scene.present, 2):
        if scene.active_pair and not {first, second} >= set(scene.active_pair) - {None}:
            continue
        in_pair = np.isin(labels, (first, second))
        signs = np.where(labels[in_pair] == first, -1, 1)
        if not (yield from in_thread(partial(is_separable, points[in_pair], signs))):
            return _inseparable(scene, first, second)
    return None


def _inseparable(scene: Scene, first: int, second: int) -> Trouble:
    first_name, second_name = (shortened(scene.classes[label], 20) for label in (first, second))
    classes = f"{first_name} from {second_name}" if scene.many_classes else "these classes"
    line = "flat boundary" if scene.wide else "straight line"
    text, remedies = f"No {line} separates {classes}.", []
    if math.isinf(scene.options.C) and PENALTY in scene.machine.parameters:
        text += " Lower C to allow errors, or choose another kernel."
        remedies.append(_set_option("Allow errors, with", "C", "C", edits.DEFAULT_OPTIONS.C))
    else:
        text += " Accept some errors, or choose a kernel that can bend the boundary."
    return Trouble(text, (*remedies, Remedy("Use the RBF kernel", _with_rbf)))


def _too_many_support_vectors(frame: Frame) -> Sliced[Trouble | None]:
    scene, metrics = frame.scene, frame.metrics
    if not scene.on_smo or metrics is None or metrics.n_points < _MIN_POINTS:
        return None
    if metrics.n_support < _NEARLY_ALL * metrics.n_points:
        return None
    share = "All" if metrics.n_support == metrics.n_points else f"{metrics.n_support:,} of the"
    text = f"{share} {metrics.n_points:,} points are support vectors."
    for cause, remedy in _possible_causes(scene, metrics.n_bounded > metrics.n_support / 2):
        if (yield from _support_share(remedy.edit(scene))) < _NEARLY_ALL:
            return Trouble(f"{text} {cause}", (remedy,))
    return Trouble(f"{text} The machine has found no simple pattern with this kernel.")


def _possible_causes(scene: Scene, mostly_bounded: bool) -> list[tuple[str, Remedy]]:
    """Return each setting that could be to blame, with its remedy, and the likeliest first."""
    options, causes = scene.options, []
    if NU in scene.machine.parameters and options.nu > 0.3:
        cause = "ν sets the smallest share that they can have."
        causes.append((cause, _set_option("Lower it to", "ν", "nu", 0.3)))
    if scene.has_tube and options.epsilon < _suitable_epsilon(scene):
        remedy = _set_option("Widen the tube to", "ε", "epsilon", _suitable_epsilon(scene))
        causes.append(("The tube is so narrow that few points fit inside it.", remedy))
    if PENALTY in scene.machine.parameters and options.C < 100:
        remedy = _set_option("Raise it to", "C", "C", rounded(max(10 * options.C, 1.0), 1))
        causes.append(
            (f"C is so small that a point {NOUNS[scene.task].misfit} costs very little.", remedy)
        )
    if options.kernel.width and options.kernel.width < suitable_rbf(scene).width:
        cause = (
            "The kernel is so narrow that each point influences only its own surroundings, so the "
            "model is likely to overfit."
        )
        causes.insert(
            len(causes) if mostly_bounded else 0, (cause, Remedy("Widen the kernel", _with_rbf))
        )
    if options.kernel.width and options.kernel.width > 3 * suitable_rbf(scene).width:
        cause = "The kernel is so wide that all the points seem almost alike."
        causes.insert(0, (cause, Remedy("Narrow the kernel", _with_rbf)))
    return causes


def _support_share(scene: Scene) -> Sliced[float]:
    """Try a remedy with the real solver, and return the share of support vectors that it gives."""
    rows = sample_rows(len(scene.points), _MAX_TRIAL_POINTS)
    data = scene.data_of(scene.to_kernel(scene.points[rows]), scene.labels[rows])
    try:
        fitted = yield from train(data, scene.options.updated(solver="auto"))
    except InputError:
        return 1.0
    return float(np.mean(fitted.alpha > 0))

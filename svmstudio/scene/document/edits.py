"""Each edit takes a scene and returns a new one, or the same one if nothing changes."""

import string
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import Floats, InputError, Ints
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.recipe import with_values
from svmstudio.scene.document.scene import MAX_CLASSES, NO_FOLD, REAL, Scene, Tests
from svmstudio.scene.document.settings import DisplayOptions, Validation
from svmstudio.svm.kernels import KERNELS, Kernel
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.kernels.rbf import Rbf, gamma_of
from svmstudio.svm.machines.data import ClassPair
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.svm.machines.table import MACHINES, default_machine

DEFAULT_OPTIONS = Options(kernel=Rbf(gamma_of(0.9)), C=5.0, epsilon=0.2)
"""The default options, which suit the samples and points that are clicked on a fresh canvas."""
# The usual ν = 0.5 would make half the points outliers. This ν is too small for many classifiers.
_NOVELTY_NU = 0.1
_LARGEST_COORDINATE = 1e150
NEW_ROW = -1
# These display options say how to draw any data. The others each ask a question about one data
# set, from a view that may since have been closed, so they end with that data.
_LASTING_DISPLAY_OPTIONS = (
    "margins", "support", "shading", "slack", "clusters", "answer", "surface", "signed", "notation",
)  # fmt: skip


def check_coordinates(points: Floats) -> None:
    if not np.abs(points).max(initial=0) <= _LARGEST_COORDINATE:
        raise InputError(
            f"A coordinate is not a number between ±{_LARGEST_COORDINATE:g}, so distances would "
            "overflow. Use smaller units."
        )


def _with_all_columns(scene: Scene, coords: Floats) -> Floats:
    points = coords if coords.shape[1] == scene.n_columns else scene.cut.embed(coords)
    return scene.with_zero_padding(points)


def add_points(scene: Scene, points: Floats, label: int | Ints) -> Scene:
    """Add points. If only their positions on the plot are given, they lie in the slice."""
    check_coordinates(points)
    labels = np.append(scene.labels, np.broadcast_to(label, len(points)))
    originals, inputs, folds = scene.originals, scene.inputs, scene.given_folds
    if inputs is not None:
        inputs = np.pad(inputs, ((0, len(points)), (0, 0)), constant_values=np.nan)
    return replace(
        scene,
        points=np.concatenate([scene.points, _with_all_columns(scene, points)]),
        inputs=inputs,
        labels=labels,
        originals=None if originals is None else np.append(originals, [REAL] * len(points)),
        given_folds=None if folds is None else np.append(folds, [NO_FOLD] * len(points)),
    )


def move_points(scene: Scene, rows: Ints, coords: Floats) -> Scene:
    """Give points new values in every column, or in the two plotted columns alone."""
    columns = range(scene.n_columns) if coords.shape[-1] == scene.n_columns else scene.plotted
    cells = np.ix_(rows, np.array(columns))
    coords = scene.with_zero_padding(coords)
    if (scene.points[cells] == coords).all():
        return scene
    check_coordinates(coords)
    points = scene.points.copy()
    points[cells] = coords
    return replace(scene, points=points)


def _taken(values: NDArray[Any], rows: Ints, blank: float) -> NDArray[Any]:
    taken = np.full((len(rows), *values.shape[1:]), blank, values.dtype)
    taken[rows != NEW_ROW] = values[rows[rows != NEW_ROW]]
    return taken


def kept_originals(originals: Ints, rows: Ints) -> Ints | None:
    """Return `Scene.originals` for these rows, or None if none of them is a copy."""
    places = np.full(len(originals), -1)
    places[rows[rows != NEW_ROW]] = np.flatnonzero(rows != NEW_ROW)
    kept = _taken(originals, rows, REAL)
    copies = np.flatnonzero(kept != REAL)
    new_places = places[kept[copies]]
    kept[copies] = np.where(new_places >= 0, new_places, copies)
    return kept if len(copies) else None


def with_rows(scene: Scene, rows: Ints, points: Floats, labels: Ints) -> Scene:
    """Replace the points. `rows` gives the row that each one had in the scene, or NEW_ROW.

    Each point keeps its input, its original and its fold.
    """
    inputs, originals, folds = scene.inputs, scene.originals, scene.given_folds
    return replace(
        scene,
        points=points,
        labels=labels,
        inputs=None if inputs is None else _taken(inputs, rows, np.nan),
        originals=None if originals is None else kept_originals(originals, rows),
        given_folds=None if folds is None else _taken(folds, rows, NO_FOLD),
    )


def delete_points(scene: Scene, rows: Ints) -> Scene:
    if not len(rows):
        return scene
    kept, plane = np.delete(np.arange(len(scene.points)), rows), scene.plane
    if plane.through and (scene.points[rows] == plane.through).all(axis=1).any():
        plane = replace(plane, through=None)  # It would keep the values of a deleted row.
    return replace(
        scene,
        points=scene.points[kept],
        labels=scene.labels[kept],
        inputs=None if scene.inputs is None else scene.inputs[kept],
        originals=None if scene.originals is None else kept_originals(scene.originals, kept),
        given_folds=None if scene.given_folds is None else scene.given_folds[kept],
        plane=plane,
    )


def relabel(scene: Scene, rows: Ints, label: int) -> Scene:
    if (scene.labels[rows] == label).all():
        return scene
    labels = scene.labels.copy()
    labels[rows] = label
    return replace(scene, labels=labels)


def clear(scene: Scene) -> Scene:
    """Remove all the points, with any units and class names from a file, and keep the model."""
    if not len(scene.points) and not scene.tests:
        return scene
    blank = replace(emptied(scene), notes=scene.notes if scene.axes is None else "", guess=None)
    return with_switches_of(blank, scene)


def with_switches_of(scene: Scene, earlier: Scene) -> Scene:
    """Return a scene of new data, with the earlier scene's lasting choices of what is drawn.

    A report may cover several data sets, so the tables that are kept for it stay, with the notes.
    """
    if earlier.kept_tables:
        scene = replace(scene, kept_tables=earlier.kept_tables, notes=earlier.notes)
    kept = {name: getattr(earlier.show, name) for name in _LASTING_DISPLAY_OPTIONS}
    if earlier.guess is not None and scene.guess is None:
        kept["answer"] = True  # It was hidden for the sake of a guess that has now gone.
    return replace(scene, show=DisplayOptions(**kept), snap=earlier.snap)


def emptied(scene: Scene) -> Scene:
    options = replace(scene.requested_options, class_weight=None)
    blank = Scene(
        requested_options=options,
        other_kernels=scene.other_kernels,
        validation=without_given_folds(scene.validation),
        guess=scene.guess if scene.axes is None else None,
    )
    blank = with_switches_of(blank, scene)
    blank = replace(
        blank, studies=replace(scene.studies, trial_w=None, exercise=0, tunes_kernels=False)
    )
    if scene.axes is None:
        return blank
    # Settings that suited the file's units would not suit the default view, a few units wide.
    for kernel in (DEFAULT_OPTIONS.kernel, *reversed(scene.other_kernels), options.kernel):
        blank = set_kernel(blank, with_default_gamma(kernel))
    return set_options(
        blank,
        epsilon=DEFAULT_OPTIONS.epsilon,
        C=DEFAULT_OPTIONS.C if scene.task == Task.REGRESS else options.C,
    )


def without_given_folds(validation: Validation) -> Validation:
    return replace(validation, method=Validation.method) if validation.is_given else validation


def with_default_gamma(kernel: Kernel) -> Kernel:
    if kernel.name == DEFAULT_OPTIONS.kernel.name:
        return DEFAULT_OPTIONS.kernel
    if "gamma" not in kernel.values:
        return kernel
    return kernel.updated(gamma=type(kernel)().values["gamma"])


def add_class(scene: Scene) -> Scene:
    if len(scene.classes) >= MAX_CLASSES:
        raise InputError(f"The plot can show at most {MAX_CLASSES} classes.")
    name = next(letter for letter in string.ascii_uppercase if letter not in scene.classes)
    return replace(scene, classes=(*scene.classes, name))


def remove_class(scene: Scene, label: int) -> Scene:
    """Remove a class and all of its points."""
    if len(scene.classes) <= 2:
        raise InputError("Two classes must remain. Erase the points of this class instead.")
    scene, tests = delete_points(scene, np.flatnonzero(scene.labels == label)), scene.tests
    if tests is not None:
        kept_tests = tests.labels != label
        labels = (tests.labels - (tests.labels > label))[kept_tests]
        inputs = None if tests.inputs is None else tests.inputs[kept_tests]
        tests = Tests(tests.points[kept_tests], labels, tests.origin, inputs=inputs)
        scene = replace(scene, tests=tests if kept_tests.any() else None)
    weights = scene.requested_options.class_weight
    if isinstance(weights, Mapping):
        weights = {key - (key > label): value for key, value in weights.items() if key != label}
    return replace(
        scene, labels=scene.labels - (scene.labels > label),
        classes=scene.classes[:label] + scene.classes[label + 1 :], focus=None,
        sample_spec=None,  # The sample's generator would still draw the old classes.
        requested_options=replace(scene.requested_options, class_weight=weights),
    )  # fmt: skip


def rename_class(scene: Scene, label: int, name: str) -> Scene:
    name = " ".join(name.split())
    if name == scene.classes[label]:
        return scene
    if not name or name in scene.classes:
        reason = f"There is already a class {name}" if name else "A class needs a name"
        raise InputError(f"{reason}. Type a name that no other class has.")
    return replace(scene, classes=(*scene.classes[:label], name, *scene.classes[label + 1 :]))


def set_options(scene: Scene, **changes: Any) -> Scene:
    options = scene.requested_options.updated(**changes)
    return (
        scene if options == scene.requested_options else replace(scene, requested_options=options)
    )


def set_values(scene: Scene, values: Mapping[str, float]) -> Scene:
    """Set numeric settings of the machine and of its kernel, by their names."""
    options = with_values(scene.requested_options, values)
    return replace(scene, requested_options=options) if values else scene


def kernel_named(scene: Scene, name: str) -> Kernel:
    """Return the named kernel, with the settings that it last had in this scene."""
    known = (scene.requested_options.kernel, *scene.other_kernels)
    return next((kernel for kernel in known if kernel.name == name), None) or KERNELS[name]()


def set_kernel(scene: Scene, kernel: Kernel) -> Scene:
    known = (scene.requested_options.kernel, *scene.other_kernels)
    if kernel == known[0]:
        return scene
    others = tuple(other for other in known if other.name != kernel.name)
    # A threshold on one kind of model's f means nothing for another's.
    threshold = scene.threshold if kernel.name == known[0].name else 0.0
    return replace(set_options(scene, kernel=kernel), other_kernels=others, threshold=threshold)


def set_weight(scene: Scene, label: int, weight: float) -> Scene:
    current = scene.requested_options.class_weight
    weights = {**(current if isinstance(current, Mapping) else {}), label: weight}
    changed = {key: value for key, value in weights.items() if value != 1}
    return set_options(scene, class_weight=changed or None)


def set_model(scene: Scene, name: str) -> Scene:
    """Choose a machine, and reset the form of the offset to that machine's default."""
    if name == scene.requested_options.model:
        return scene
    return set_options(replace(scene, threshold=0.0), model=name, offset=MACHINES[name].offsets[0])


def set_task(scene: Scene, task: Task) -> Scene:
    if task == scene.task:
        return scene
    changed = set_options(set_model(scene, default_machine(task).name), task=task)
    if scene.wide:
        changed = fit_view(changed)
    if task == Task.NOVELTY and scene.requested_options.nu == Options.nu:
        return set_options(changed, nu=_NOVELTY_NU)
    if scene.task == Task.NOVELTY and scene.requested_options.nu == _NOVELTY_NU:
        return set_options(changed, nu=Options.nu)
    return changed


def set_focus(scene: Scene, class_pair: ClassPair | None) -> Scene:
    if class_pair is not None:
        scene = set_options(scene, multiclass="ovr" if class_pair[0] is None else "ovo")
    return scene if class_pair == scene.focus else replace(scene, focus=class_pair)


def set_scale(scene: Scene, scale: Scale) -> Scene:
    if scale == scene.scale:
        return scene
    recipe = replace(scene.recipe, decides_scaling=False)
    return fit_view(replace(scene, scaling=scale.fitted(scene.points), recipe=recipe))


def fit_view(scene: Scene) -> Scene:
    return replace(scene, view=Rect.around(scene.coords), plane=replace(scene.plane, zoom=None))


def set_plane(scene: Scene, **changes: Any) -> Scene:
    """Change how wide data is shown. New axes get a view that fits them."""
    changed = replace(scene, plane=replace(scene.plane, **changes))
    if changed.plane == scene.plane:
        return scene
    return changed if changed.plotted == scene.plotted else fit_view(changed)


def set_probe(scene: Scene, case: Floats | None) -> Scene:
    """Set or remove the case that is being predicted. A slice then passes through it."""
    if case is None:
        return replace(scene, probe=None)
    check_coordinates(case)
    probe = tuple(scene.with_zero_padding(case).tolist())
    return replace(set_plane(scene, through=probe) if scene.wide else scene, probe=probe)


def move_probe(scene: Scene, position: Floats) -> Scene:
    """Put the probe at a position on the plot. A new one takes its other values from the slice."""
    case = scene.cut.embed(position)
    if scene.probe is not None:
        case = Cut(scene.plotted, np.array(scene.probe)).embed(position)
    return set_probe(scene, case)


def set_study(scene: Scene, **changes: Any) -> Scene:
    studies = replace(scene.studies, **changes)
    return scene if studies == scene.studies else replace(scene, studies=studies)


def set_shown(scene: Scene, name: str, value: Any) -> Scene:
    show = replace(scene.show, **{name: value})
    return scene if show == scene.show else replace(scene, show=show)

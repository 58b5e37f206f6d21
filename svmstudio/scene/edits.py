"""Each edit takes a scene and returns a new one, or the same one if nothing changes."""

import string
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.errors import InputError
from svmstudio.kernels import KERNELS, Kernel
from svmstudio.kernels.rbf import Rbf, gamma_of
from svmstudio.machines.data import ClassPair
from svmstudio.machines.options import Options, Task
from svmstudio.machines.scaling import Scaling
from svmstudio.machines.table import MACHINES, default_machine
from svmstudio.scene.scene import MAX_CLASSES, Scene
from svmstudio.scene.view import View

USUAL = Options(kernel=Rbf(gamma_of(0.9)), C=5.0, epsilon=0.2)
"""Suits the samples, and points that are clicked on a fresh canvas."""
# Half the points are seldom outliers. The same ν would be too small for many classifiers.
_NOVELTY_NU = 0.1
_LARGEST_COORDINATE = 1e150


def check_coordinates(points: Floats) -> None:
    if not np.abs(points).max(initial=0) <= _LARGEST_COORDINATE:
        raise InputError(
            f"A coordinate is not a number between ±{_LARGEST_COORDINATE:g}, so distances would "
            "overflow. Use smaller units."
        )


def add_points(scene: Scene, points: Floats, label: int | Ints) -> Scene:
    check_coordinates(points)
    labels = np.append(scene.labels, np.broadcast_to(label, len(points)))
    return replace(scene, points=np.concatenate([scene.points, points]), labels=labels)


def move_points(scene: Scene, rows: Ints, coords: Floats) -> Scene:
    if (scene.points[rows] == coords).all():
        return scene
    check_coordinates(coords)
    points = scene.points.copy()
    points[rows] = coords
    return replace(scene, points=points)


def delete_points(scene: Scene, rows: Ints) -> Scene:
    if not len(rows):
        return scene
    points, labels = np.delete(scene.points, rows, axis=0), np.delete(scene.labels, rows)
    return replace(scene, points=points, labels=labels)


def relabel(scene: Scene, rows: Ints, label: int) -> Scene:
    if (scene.labels[rows] == label).all():
        return scene
    labels = scene.labels.copy()
    labels[rows] = label
    return replace(scene, labels=labels)


def clear(scene: Scene) -> Scene:
    """An empty plane with the same model. A file's units and class names go with its points."""
    if not len(scene.points) and not scene.tests:
        return scene
    return replace(emptied(scene), notes=scene.notes if scene.axes is None else "", guess=None)


def emptied(scene: Scene) -> Scene:
    chosen = replace(scene.requested_options, class_weight=None)
    blank = Scene(requested_options=chosen, other_kernels=scene.other_kernels, snap=scene.snap)
    blank = replace(blank, show=replace(scene.show, fold=None), validation=scene.validation)
    blank = replace(blank, guess=scene.guess if scene.axes is None else None)
    if scene.axes is None:
        return blank
    # What suited the file's units would be absurd on a plane of a few units across.
    rbf = USUAL.kernel
    blank = set_kernel(
        set_kernel(blank, rbf), rbf if chosen.kernel.name == rbf.name else chosen.kernel
    )
    return set_options(
        blank, epsilon=USUAL.epsilon, C=USUAL.C if scene.task == Task.REGRESS else chosen.C
    )


def add_class(scene: Scene) -> Scene:
    if len(scene.classes) >= MAX_CLASSES:
        raise InputError(f"The canvas can tell {MAX_CLASSES} classes apart, and no more.")
    name = next(letter for letter in string.ascii_uppercase if letter not in scene.classes)
    return replace(scene, classes=(*scene.classes, name))


def remove_class(scene: Scene, label: int) -> Scene:
    """With its points."""
    if len(scene.classes) <= 2:
        raise InputError("Two classes must remain. Erase this one's points instead.")
    kept, tests = scene.labels != label, scene.tests
    if tests is not None:
        stay = tests.labels != label
        labels = (tests.labels - (tests.labels > label))[stay]
        scene = replace(
            scene,
            tests=replace(tests, points=tests.points[stay], labels=labels, rows=None)
            if stay.any()
            else None,
        )
    weights = scene.requested_options.class_weight
    if isinstance(weights, Mapping):
        weights = {key - (key > label): value for key, value in weights.items() if key != label}
    return replace(
        scene, points=scene.points[kept], labels=(scene.labels - (scene.labels > label))[kept],
        classes=scene.classes[:label] + scene.classes[label + 1 :], focus=None,
        requested_options=replace(scene.requested_options, class_weight=weights),
    )  # fmt: skip


def rename_class(scene: Scene, label: int, name: str) -> Scene:
    name = " ".join(name.split())
    if name == scene.classes[label]:
        return scene
    if not name or name in scene.classes:
        problem = f"There is already a class {name}" if name else "A class needs a name"
        raise InputError(f"{problem}. Type a name that no other class has.")
    return replace(scene, classes=(*scene.classes[:label], name, *scene.classes[label + 1 :]))


def set_options(scene: Scene, **changes: Any) -> Scene:
    chosen = scene.requested_options.updated(**changes)
    return scene if chosen == scene.requested_options else replace(scene, requested_options=chosen)


def kernel_named(scene: Scene, name: str) -> Kernel:
    """That kernel, with the settings that it last had in this scene."""
    known = (scene.requested_options.kernel, *scene.other_kernels)
    return next((kernel for kernel in known if kernel.name == name), None) or KERNELS[name]()


def set_kernel(scene: Scene, kernel: Kernel) -> Scene:
    known = (scene.requested_options.kernel, *scene.other_kernels)
    if kernel == known[0]:
        return scene
    others = tuple(other for other in known if other.name != kernel.name)
    return replace(set_options(scene, kernel=kernel), other_kernels=others)


def set_weight(scene: Scene, label: int, weight: float) -> Scene:
    given = scene.requested_options.class_weight
    weights = {**(given if isinstance(given, Mapping) else {}), label: weight}
    changed = {key: value for key, value in weights.items() if value != 1}
    return set_options(scene, class_weight=changed or None)


def set_model(scene: Scene, name: str) -> Scene:
    """Each machine starts with its own form of the offset."""
    if name == scene.requested_options.model:
        return scene
    return set_options(scene, model=name, offset=MACHINES[name].offsets[0])


def set_task(scene: Scene, task: Task) -> Scene:
    if task == scene.task:
        return scene
    changed = set_options(set_model(scene, default_machine(task).name), task=task)
    if task == Task.NOVELTY and scene.requested_options.nu == Options.nu:
        return set_options(changed, nu=_NOVELTY_NU)
    if scene.task == Task.NOVELTY and scene.requested_options.nu == _NOVELTY_NU:
        return set_options(changed, nu=Options.nu)
    return changed


def set_focus(scene: Scene, sides: ClassPair | None) -> Scene:
    if sides is not None:
        scene = set_options(scene, multiclass="ovr" if sides[0] is None else "ovo")
    return scene if sides == scene.focus else replace(scene, focus=sides)


def set_standardised(scene: Scene, on: bool) -> Scene:
    if on == (scene.scaling is not None):
        return scene
    scaling = Scaling.standard(scene.points) if on else None
    return replace(scene, scaling=scaling, view=View.around(scene.points))


def set_shown(scene: Scene, name: str, value: Any) -> Scene:
    show = replace(scene.show, **{name: value})
    return scene if show == scene.show else replace(scene, show=show)

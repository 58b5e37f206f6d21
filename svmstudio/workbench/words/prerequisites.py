"""Says why a view cannot be shown for a scene, and offers the edit that would allow it."""

from dataclasses import replace

import numpy as np

from svmstudio.base import InputError
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.exact.problem import MAX_POINTS, check_model
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import all_class_pairs
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.table import default_machine
from svmstudio.workbench.words.troubles import Remedy, Trouble

_MAX_DECIMALS = 3


def _with_one_pair(scene: Scene) -> Scene:
    if scene.one_function:
        return scene
    return edits.set_focus(scene, all_class_pairs(scene.present, scene.options.multiclass)[0])


def _with_linear_svc(scene: Scene) -> Scene:
    scene = edits.set_model(scene, default_machine(Task.CLASSIFY).name)
    return _with_one_pair(edits.set_options(edits.set_kernel(scene, Linear()), offset="free"))


_LINEAR_SVC = Remedy("Switch to that model", _with_linear_svc)


def needs_one_pair(scene: Scene) -> Trouble | None:
    if len(scene.present) < 2:
        return Trouble("This view needs points of two classes. Add some to the plot.")
    if scene.one_function:
        return None
    text = "This view shows one pair of classes at a time."
    return Trouble(text, (Remedy("Show the first pair", _with_one_pair),))


def needs_linear_svc(scene: Scene) -> Trouble | None:
    options = scene.options
    lacking = [
        name
        for name, is_met in (
            (
                "the ordinary support vector machine",
                scene.machine is default_machine(Task.CLASSIFY),
            ),
            ("the linear kernel", isinstance(options.kernel, Linear)),
            ("a free offset", options.offset == "free"),
        )
        if not is_met
    ]
    if not lacking:
        return needs_one_pair(scene)
    text = f"This picture is true only for {' with '.join(lacking)}."
    return Trouble(text, (_LINEAR_SVC,))


def needs_exact_numbers(scene: Scene) -> Trouble | None:
    pair, size = scene.active_pair, len(scene.points)
    if pair and pair[0] is not None and pair[1] is not None:
        size = scene.counts[pair[0]] + scene.counts[pair[1]]
    if size > MAX_POINTS and scene.one_function:
        return Trouble(
            f"A worked solution takes at most {MAX_POINTS} points, and there are {size:,}. Delete "
            "some, or press “New exercise”."
        )
    try:
        check_model(scene.options)
    except InputError as error:
        return Trouble(str(error), (replace(_LINEAR_SVC, label="Use the linear machine"),))
    if trouble := needs_one_pair(scene):
        return trouble
    if scene.rescaled:
        text = "The features are rescaled for the kernel, which leaves no exact fractions."
        return Trouble(text, (Remedy("Use the features as they are", _unscaled),))
    if not np.array_equal(scene.points, scene.points.round(_MAX_DECIMALS)):
        return Trouble(
            "These coordinates have many decimals, so the fractions would be enormous.",
            (
                Remedy("Round to whole numbers", lambda scene: _rounded(scene, 0)),
                Remedy("Round to one decimal", lambda scene: _rounded(scene, 1)),
            ),
        )
    return None


def _unscaled(scene: Scene) -> Scene:
    return edits.set_standardised(replace(scene, axis_weights=(1.0, 1.0)), False)


def _rounded(scene: Scene, decimals: int) -> Scene:
    return replace(scene, points=scene.points.round(decimals) + 0.0, snap=True)


def classifies_in_plane(scene: Scene) -> bool:
    return scene.task == Task.CLASSIFY and not scene.wide

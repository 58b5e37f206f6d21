"""Cut a scene down to the parts that some work reads.

The work is given the cut scene and nothing else, so an edit of any other part cannot change its
result, and need not start it again.
"""

from collections.abc import Collection
from dataclasses import fields, replace
from enum import Flag, auto

import numpy as np

from svmstudio.scene.document.geometry import Plane
from svmstudio.scene.document.recipe import Recipe, unchanged, with_values
from svmstudio.scene.document.refitting import decides_scaling, tuned_names
from svmstudio.scene.document.scene import Same, Scene
from svmstudio.scene.document.settings import DisplayOptions
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.table import default_machine


class Part(Flag):
    """A part of the scene. Work always gets the data, which is the task and the `_DATA` fields."""

    DATA = 0
    KERNEL_KIND = auto()
    """The kernel, apart from the setting that tuning searches, and the kernels used earlier."""
    KERNEL_SETTING = auto()
    MACHINE_KIND = auto()
    """The machine and its options, apart from the penalty that tuning searches."""
    PENALTY = auto()
    FOCUS = auto()
    """The pair of classes, or the component, that is shown."""
    TESTS = auto()
    VALIDATION = auto()
    BALANCE = auto()
    THRESHOLD = auto()
    PROBE = auto()
    GUESS = auto()
    CLUSTERS = auto()
    PLANE = auto()
    """How the main plot shows many features."""
    SLICE = auto()
    """The slice through many features, even while the main plot places the points by f."""

    KERNEL = KERNEL_KIND | KERNEL_SETTING
    MACHINE = MACHINE_KIND | PENALTY
    MODEL = KERNEL | MACHINE


_DATA = (
    "points", "labels", "classes", "axes", "title", "label_name", "sample_spec", "source",
    "inputs", "originals", "given_folds", "scaling", "axis_weights", "dataset_id",
)  # fmt: skip
_FIELDS = {
    "other_kernels": Part.KERNEL_KIND,
    "focus": Part.FOCUS,
    "component": Part.FOCUS,
    "tests": Part.TESTS,
    "validation": Part.VALIDATION,
    "balanced": Part.BALANCE,
    "threshold": Part.THRESHOLD,
    "probe": Part.PROBE,
    "guess": Part.GUESS,
}


def only(scene: Scene, parts: Part) -> Scene:
    """Return the scene with its data and these parts. Everything else has a fixed value."""
    names = (*_DATA, *(name for name, part in _FIELDS.items() if part in parts))
    left_out = _searched_settings_left_out(scene, parts)
    return Scene(
        **{name: getattr(scene, name) for name in names},
        requested_options=with_values(_options(scene, parts), left_out),
        recipe=_recipe(scene, parts, left_out),
        plane=_plane(scene, parts),
        show=DisplayOptions(clusters=Part.CLUSTERS in parts and scene.show.clusters),
    )


def key_of(scene: Scene) -> tuple[object, ...]:
    """Return a value that is equal for scenes which have the same value in every field."""
    values = (getattr(scene, field.name) for field in fields(scene))
    return tuple(Same(value) if isinstance(value, np.ndarray) else value for value in values)


def _searched_settings_left_out(scene: Scene, parts: Part) -> dict[str, float]:
    penalty = () if Part.PENALTY in parts else scene.machine.parameters[:1]
    setting = () if Part.KERNEL_SETTING in parts else scene.options.kernel.parameters[:1]
    # Any γ but the default would count as the user's own, and so decide the scaling.
    return {
        parameter.name: 1 / scene.n_real_features if parameter.name == "gamma" else 1
        for parameter in (*penalty, *setting)
    }


def _options(scene: Scene, parts: Part) -> Options:
    options = given = scene.requested_options
    if Part.MACHINE_KIND not in parts:
        multiclass = given.multiclass if Part.FOCUS in parts else Options.multiclass
        options = Options(scene.task, default_machine(scene.task).name, multiclass=multiclass)
    return replace(options, kernel=given.kernel if Part.KERNEL_KIND in parts else Linear())


def _recipe(scene: Scene, parts: Part, left_out: Collection[str]) -> Recipe:
    """Return the recipe without its record of the settings that are left out."""
    recipe = scene.recipe
    tuned = {name: recipe.tuned[name] for name in tuned_names(scene) if name not in left_out}
    sized = unchanged(recipe.sized, scene.options) if Part.MACHINE_KIND in parts else ()
    return replace(
        recipe,
        decides_scaling=decides_scaling(scene),
        sized={name: recipe.sized[name] for name in sized if name not in left_out},
        tuned=tuned,
        compared=recipe.compared if tuned else (),
        compared_on_tests=(),
        is_chosen_by_hand=recipe.is_chosen_by_hand and bool(tuned),
    )


def _plane(scene: Scene, parts: Part) -> Plane:
    if Part.PLANE in parts and scene.along_f:
        return replace(scene.plane, through=None)
    if parts & (Part.PLANE | Part.SLICE) and scene.wide:
        return replace(scene.plane, along_f=False, zoom=None)
    return Plane()

"""Tune a scene. The window and `svmstudio fit --tune` both choose their settings here."""

from collections.abc import Collection, Generator
from dataclasses import replace

from svmstudio.base.cores import cores
from svmstudio.scene.document import edits
from svmstudio.scene.document.recipe import values_of
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.scene_splits import MAX_SEARCHED, cv_setup_of, for_search
from svmstudio.scene.validation.search import Map, search
from svmstudio.scene.validation.search_axes import SearchAxis
from svmstudio.svm.machines.options import Options


def search_scene(
    scene: Scene, only: Collection[str] | None = None
) -> Generator[Map | None, None, Map]:
    return (yield from search(for_search(cv_setup_of(scene)), scene.options, cores(), only))


def with_chosen_cell(scene: Scene, error_map: Map) -> Scene:
    assert error_map.chosen is not None
    setting = error_map.setting(scene.options, *error_map.chosen)
    x_axis = error_map.x_axis if len(error_map.x_axis.values) > 1 else None
    return tuned_to(scene, setting, x_axis, error_map.y_axis)


def tuned_to(
    scene: Scene,
    setting: Options,
    *axes: SearchAxis | None,
    compared: tuple[str, ...] = (),
    by_hand: bool = False,
) -> Scene:
    """Return the scene with a setting that was chosen by its validation error along these axes."""
    values = values_of(setting)
    chosen = {axis.option: values[axis.option] for axis in axes if axis}
    scene = edits.set_values(edits.set_kernel(scene, setting.kernel), chosen)
    recipe = scene.recipe
    sized = {name: value for name, value in recipe.sized.items() if name not in chosen}
    tuned = {**recipe.tuned, **chosen}
    recipe = replace(recipe, tuned=tuned, sized=sized, compared=compared, is_chosen_by_hand=by_hand)
    return replace(scene, recipe=recipe)


def error_name(scene: Scene) -> str:
    """Return the name of the error by which settings are compared."""
    weight = scene.error_weight
    return "balanced error" if weight == "balanced" else "weighted error" if weight else "error"


def sample_phrase(scene: Scene) -> str:
    return f" on a random {MAX_SEARCHED:,} points" if len(scene.points) > MAX_SEARCHED else ""

"""Run `--tune`, and say what it chose."""

from collections.abc import Collection

from svmstudio.app.cli.given_flags import as_flags
from svmstudio.app.cli.progress_bar import with_progress_bar
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.choosing import (
    error_name,
    sample_phrase,
    search_scene,
    with_chosen_cell,
)
from svmstudio.scene.validation.scene_splits import without_leave_one_out


def tuned(scene: Scene, only: Collection[str] | None = None) -> tuple[Scene, dict[str, float], str]:
    """Return the tuned scene, the chosen values by flag name, and a note for the user."""
    error_map = with_progress_bar("Tuning", search_scene(scene, only))
    scene = with_chosen_cell(scene, error_map)
    axes = filter(None, (error_map.x_axis, error_map.y_axis))
    values = {axis.name: float(f"{axis.read(scene.options):.12g}") for axis in axes}
    # Giving C or σ switches off the defaults that go with them, so those are spelt out too.
    flags = as_flags({**values, **scene.recipe.sized})
    flags += " --scale standard" if scene.scaling and scene.recipe.decides_scaling else ""
    folds = without_leave_one_out(scene.validation, len(scene.points)).folds
    method = "given folds'" if scene.validation.is_given else f"{folds}-fold cross-validation"
    criterion = f"{method} {error_name(scene)}{sample_phrase(scene)}"
    return scene, values, f"Tuning chose {flags}, by the {criterion}."

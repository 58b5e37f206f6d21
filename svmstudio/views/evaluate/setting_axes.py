"""Put a searched setting on a chart's axis, and set it by dragging along that axis."""

from dataclasses import replace

from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.choosing import error_name, tuned_to
from svmstudio.scene.validation.scene_splits import without_leave_one_out
from svmstudio.scene.validation.search_axes import SearchAxis
from svmstudio.workbench.charts.view import Pointer
from svmstudio.workbench.drawing.plots import Axis
from svmstudio.workbench.session.session import Session


def setting_axis(search_axis: SearchAxis) -> Axis:
    parameter = search_axis.parameter
    title = parameter.title if parameter.symbol == search_axis.symbol else search_axis.symbol
    title = title[0].lower() + title[1:] if " " in title else title
    return Axis(
        title, search_axis.logarithmic, integer=not parameter.logarithmic, term=parameter.term
    )


def validation_text(scene: Scene, scope: str) -> str:
    validation = without_leave_one_out(scene.validation, len(scene.points))
    method = "a single split" if validation.method == "holdout" else f"{validation.folds} folds"
    method = "the given folds" if validation.is_given else method
    return method + scope + (f", and the {error_name(scene)}" if scene.error_weight else "")


def set_from_pointer(
    session: Session, pointer: Pointer, *axes: SearchAxis | None, by_validation: bool = True
) -> None:
    """Set each axis's parameter to the value under the pointer.

    A choice by validation takes the nearest value that was tried, whose error the chart shows.
    """

    def edit(scene: Scene) -> Scene:
        options = scene.options
        for axis, coordinate in zip(axes, pointer.position.tolist(), strict=False):
            if axis and by_validation:
                options = axis.with_value(options, axis.values[axis.nearest(coordinate)])
            elif axis:
                options = axis.with_value(options, axis.value_at(coordinate))
        changed = tuned_to(scene, options, *axes, by_hand=True)
        return changed if by_validation else replace(changed, recipe=scene.recipe)

    session.edit("Choose a setting", edit, pointer.gesture, dragging=True)

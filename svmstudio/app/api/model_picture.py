"""Draws a trained model without a display, for `fit --figure` and for notebooks."""

from dataclasses import replace

from svmstudio.app.run.display_check import prepare_display
from svmstudio.base import run_to_end
from svmstudio.scene.document.importing import axis_names, with_data
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.workbench.session.error_log import failing_on_errors

_WIDTH, _HEIGHT = 800, 600


def notebook_png(fitted: Fitted, features: tuple[str, ...] | None, target: str) -> bytes:
    task = fitted.options.task
    axes = axis_names(features, target, task)
    scene = with_data(fitted.data, task, axes)
    return draw_model(scene, fitted, "png", zoom=1)


@failing_on_errors()
def draw_model(scene: Scene, fitted: Fitted, kind: str, zoom: int) -> bytes:
    """Return a picture of the model on the scene's points, as the content of a file."""
    prepare_display(offscreen=True)
    from svmstudio.app.run.application import application
    from svmstudio.workbench.drawing import (
        export,
    )  # It is safe to load Qt only once the display is prepared.
    from svmstudio.workbench.drawing.picture import blank_picture, picture
    from svmstudio.workbench.drawing.theme import LIGHT

    application()
    scene = replace(scene, requested_options=fitted.options)
    scene = replace(scene, show=replace(scene.show, answer=True, fold=None, bayes=False))
    sheet = export.ExportSize(zoom * _WIDTH, zoom * _HEIGHT, zoom)
    viewport = sheet.viewport(blank_picture(scene, LIGHT, name_classes=True), LIGHT)
    frame = run_to_end(final_frame(scene, viewport, fitted.solutions[0]))
    plot = picture(scene, frame, LIGHT, name_classes=True)
    return export.render_to_encoder(plot, sheet, LIGHT, kind)()

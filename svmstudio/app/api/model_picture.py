"""Draw a trained model without a display, for `fit --figure` and for notebooks."""

from dataclasses import replace

import numpy as np

from svmstudio.app.run.display_check import prepare_display
from svmstudio.base import Sliced, run_to_end
from svmstudio.scene.document.importing import axis_names, with_data
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame, with_field
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.report import report_on
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.training import train
from svmstudio.workbench.session.error_log import failing_on_errors

_WIDTH, _HEIGHT = 800, 600


def notebook_png(fitted: Fitted, features: tuple[str, ...] | None, target: str) -> bytes:
    task = fitted.options.task
    axes = axis_names(features, target, task)
    data = replace(fitted.data, points=np.asarray(fitted.data.points))
    if data.weights is not None:
        data = data.take(data.weights.nonzero()[0])
    return draw_model(with_data(data, task, axes), fitted, "png", zoom=1)


@failing_on_errors()
def draw_model(scene: Scene, fitted: Fitted, kind: str, zoom: int) -> bytes:
    """Return a picture of the model on the scene's points, as the content of a file."""
    prepare_display(offscreen=True)  # It is safe to load Qt only after this.
    from svmstudio.app.run.application import application
    from svmstudio.workbench.drawing import export
    from svmstudio.workbench.drawing.picture import blank_picture, picture
    from svmstudio.workbench.drawing.theme import LIGHT

    application()
    scene = replace(scene, requested_options=fitted.options)
    scene = replace(scene, show=replace(scene.show, answer=True, fold=None, bayes=False))
    sheet = export.ExportSize(zoom * _WIDTH, zoom * _HEIGHT, zoom)
    viewport = sheet.viewport(blank_picture(scene, LIGHT, for_export=True), LIGHT)
    frame = run_to_end(_frame(scene, fitted, viewport))
    plot = picture(scene, frame, LIGHT, for_export=True)
    return export.render_to_encoder(plot, sheet, LIGHT, kind)()


def _frame(scene: Scene, fitted: Fitted, viewport: Viewport) -> Sliced[Frame]:
    weights = fitted.data.weights
    if weights is None and fitted.options.max_iter is None:
        return (yield from final_frame(scene, viewport, fitted.solutions[0]))
    # The scene's own solve would drop the weights, or carry on past the limit on steps.
    data = replace(scene.data, weights=None if weights is None else weights[weights > 0])
    if data.points.shape == fitted.data.points.shape:
        fitted = replace(fitted, data=data)
    else:  # The scene has no rows of weight 0, and gives a single feature a second axis.
        fitted = yield from train(data, fitted.options)
    frame = Frame(scene, 0, report=report_on(fitted, scene.component))
    return (yield from with_field(frame, viewport))

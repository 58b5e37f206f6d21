"""Show the pinned model beside the main plot."""

from dataclasses import replace

import numpy as np

from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.headlines import in_one_line
from svmstudio.workbench.charts.view import ChartContext, View
from svmstudio.workbench.drawing.picture import model_name, picture
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.state import Tab

_FRAME = replace(plot_jobs.PINNED, kind="pinned view")


def _work(context: ChartContext) -> JobResult | str:
    """Return the pinned scene at once, and with it its frame when that is ready."""
    session, scene = context.session, context.session.scene.pinned
    if scene is None:
        return "No model is pinned. Press “Pin this model” in the Evaluate tab to keep one here."
    if scene.kind_key == session.scene.kind_key and scene.plotted == session.scene.plotted:
        scene = replace(scene, view=session.scene.view)
    view = scene.view.filling(*context.size, scene.units) if scene.units else scene.view
    frame = plot_jobs.pinned(
        session, Viewport(view.zoomed(0.8, view.centre), *context.size), _FRAME
    )
    return JobResult((scene, frame), done=frame is not None)


def _draw(context: ChartContext, pinned: tuple[Scene, Frame | None]) -> Plot:
    (scene, frame), present = pinned, context.session.scene
    plot = picture(scene, frame, context.theme)
    plot.caption = f"({in_one_line(frame.headlines())})" if frame and frame.metrics else ""
    if scene.points is present.points:
        coords = positions_of(scene, frame)
        plot.pickable = coords, np.arange(len(coords))
    plot.shapes.append(Card((f"Pinned: {model_name(scene, present.show.notation)}",), "top right"))
    return plot


PINNED_MODEL = View(
    name="pinned",
    tab=Tab.EVALUATE,
    title="The pinned model",
    caption="This is the model as it was when you pinned it.",
    listed=lambda scene: scene.pinned,
    work=_work,
    draw=_draw,
    replaces_pinned_line=True,
)

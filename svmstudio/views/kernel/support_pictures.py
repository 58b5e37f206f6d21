"""Show the support vectors as the pictures that they are, if the features are pixels."""

import numpy as np

from svmstudio.base import number
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import Report
from svmstudio.workbench.charts.view import ChartContext, Question, View
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.pixel_pictures import GalleryItem, gallery_chart
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.state import Occasion, Tab

_MAX_PICTURES = 300


def _work(context: ChartContext) -> JobResult | str:
    frame = context.session.frame
    if frame is None or frame.report is None or not frame.report.support.any():
        return "There are no support vectors yet."
    return JobResult((frame.scene, frame.report), done=True)


def _draw(context: ChartContext, solved: tuple[Scene, Report]) -> Plot:
    scene, report = solved
    alpha, total, markers = report.alpha, int(report.support.sum()), marks.marker_indices(scene)
    items = [
        GalleryItem(
            scene.points[row],
            int(markers[row]),
            "",
            (point_name(scene, row), f"α = {number(alpha[row])}"),
            row,
        )
        for row in np.argsort(-alpha, kind="stable")[: min(total, _MAX_PICTURES)].tolist()
    ]
    order, selection = "The largest multipliers come first", context.session.selection
    return gallery_chart(scene, items, total, order, selection, context.size, context.theme)


SUPPORT_PICTURES = View(
    name="support",
    tab=Tab.KERNEL,
    title="The support vectors, as pictures",
    caption="These are the hard cases, on which the boundary rests.",
    hint="Click one to select it.",
    applies=lambda scene: scene.image_side and scene.on_smo,
    opens_on=Occasion.PICTURES_LOADED,
    question=Question.BOUNDARY,
    work=_work,
    draw=_draw,
    height=120,
)

"""Show the support vectors as the pictures that they are, if the features are pixels."""

import numpy as np

from svmstudio.base import number
from svmstudio.scene.engine.frame import Frame
from svmstudio.views import examples
from svmstudio.workbench.charts.view import ChartContext, Finding, Section, present_frame
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.pixel_pictures import GalleryItem, gallery_chart
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.words.phrases import share_of
from svmstudio.workbench.words.troubles import Trouble

_MAX_PICTURES = 300


def _draw(context: ChartContext, frame: Frame) -> Plot:
    scene, report = frame.scene, frame.report
    if report is None or not report.support.any():
        return Plot()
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


def _find(_: Session, frame: Frame) -> Finding | Trouble:
    assert frame.report is not None
    n_support, n_used = int(frame.report.support.sum()), int(frame.report.used.sum())
    if not n_support:
        return Trouble("There are no support vectors yet.")
    role = "a support vector" if n_support == 1 else "support vectors"
    return Finding(
        f"{share_of(n_support, n_used, 'picture', 'is')} {role}",
        "These are the hard cases, on which the boundary rests.",
    )


SUPPORT_PICTURES = Section(
    name="support",
    title="Pictures",
    question="What do the support vectors look like?",
    keywords="images digits pixels",
    hint="Click one to select it.",
    lesson="digits",
    applies=lambda scene: scene.image_side and scene.on_smo,
    example=examples.DIGITS,
    opens_on=Occasion.PICTURES_LOADED,
    work=present_frame,
    find=_find,
    draw=_draw,
    tallness=1.3,
)

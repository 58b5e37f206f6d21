"""Count the training points in each kind of place, for the summary's picture."""

import numpy as np

from svmstudio.base import Floats, count
from svmstudio.course.format.staging import SUMMARY_VIEW
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved import roles
from svmstudio.workbench.charts.bar_list import bar_list
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.job_manager import JobResult

_MIN_ROW_HEIGHT = 36


def _draw(context: ChartContext, frame: Frame) -> Plot:
    report = frame.report
    if report is None or not report.sparse or not frame.timeline.finished:
        return Plot()
    names, of_points = roles.state_names(report), roles.roles(report)
    places = [name for name in dict.fromkeys(names[: roles.WRONG + 1]) if name]
    if context.size[1] < context.theme.px(_MIN_ROW_HEIGHT * len(places)):
        return Plot()
    members = [np.flatnonzero(np.array(names)[of_points] == name) for name in places]
    bars = [(name, len(rows), f"{len(rows):,}") for name, rows in zip(places, members, strict=True)]
    room = Rect(0, 1, -len(bars), 0)

    def readout(position: Floats) -> Readout:
        index = int(np.clip(-position[1], 0, len(bars) - 1))
        text = f"{count(len(members[index]), 'point')}: {places[index]}"
        return Readout((text,), (position[0], position[1]), tuple(members[index].tolist()))

    return Plot(room, bar_list(bars, int(report.used.sum()), room, context.theme), readout=readout)


PLACES = Section(
    name=SUMMARY_VIEW,
    title="Places",
    question="Where do the training points lie?",
    work=lambda session: JobResult(plot_jobs.shown_frame(session), done=True),
    find=lambda *_: Finding("Each bar counts the training points in one kind of place"),
    draw=_draw,
    interval_ms=400,
)

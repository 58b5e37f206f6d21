"""This module declares the two charts on which a classifier's threshold is chosen."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.base.errors import InputError
from svmstudio.base.wording import typed_number
from svmstudio.scene.document.scene import THRESHOLD
from svmstudio.views.evaluate import judging, tuning
from svmstudio.views.evaluate.thresholds import nearest_threshold, threshold_chart
from svmstudio.workbench.charts.view import Chart, ChartContext, Pointer, Question, draw_result
from svmstudio.workbench.plot.shapes import Plot
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.layouts import row, set_accessible_text
from svmstudio.workbench.widgets.number_control import Entry
from svmstudio.workbench.widgets.terms import TermLabel


def _draw(context: ChartContext, precision: bool) -> Plot:
    session, result = context.session, plot_jobs.threshold_curve(context.session)
    test, threshold = judging.curve_of_test_points(session), session.scene.active_threshold
    plot = draw_result(
        result, lambda curve: threshold_chart(curve, test, threshold, precision, context.theme)
    )
    plot.stale = result.stale
    return plot


def _drag(session: Session, pointer: Pointer, precision: bool) -> None:
    result = plot_jobs.threshold_curve(session)
    if result.value and not result.stale:
        pooled = result.value.pooled
        index = nearest_threshold(pooled, precision, pointer.position)
        tuning.set_threshold(session, float(pooled.thresholds[index]), pointer.gesture)


def _threshold_entry(session: Session) -> QWidget:
    def write(text: str) -> None:
        try:
            tuning.set_threshold(session, THRESHOLD.check(typed_number(text), THRESHOLD.title))
        except InputError as error:
            session.show_status(str(error), warning=True)

    entry = Entry(session, lambda: f"{session.scene.threshold:.4g}", write)
    entry.setAlignment(Qt.AlignmentFlag.AlignRight)
    set_accessible_text(entry, "Threshold", "Type the score from which a point is called positive.")
    return row((TermLabel(session, "Threshold", "name"), 2), (entry, 1), margins=(0, 0, 0, 3))


# fmt: off
ROC = Chart(
    "roc", "The ROC curve",
    "A lower threshold finds more of the positive class, but gives more false positives.",
    partial(_draw, precision=False), lambda scene: scene.two_classes,
    question=Question.GENERALISATION, hint="Drag the dot to choose the threshold.",
    height=150, press=partial(_drag, precision=False), controls=_threshold_entry,
)
PRECISION_RECALL = Chart(
    "precision", "Precision against recall",
    "As more of the positive class is found, positive predictions are usually right less often.",
    partial(_draw, precision=True), lambda scene: scene.two_classes,
    question=Question.GENERALISATION, hint="Drag the dot to choose the threshold.",
    height=130, press=partial(_drag, precision=True), controls=_threshold_entry,
)
# fmt: on

THRESHOLD_CHARTS = (ROC, PRECISION_RECALL)

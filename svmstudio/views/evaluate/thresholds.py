"""Show the two curves on which a classifier's threshold is chosen. Test points never choose it."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, InputError, Sliced, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import THRESHOLD
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.classification import ThresholdCurve
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings
from svmstudio.scene.validation.validated_scores import ValidatedCurves, validation_curves
from svmstudio.views.evaluate import tuning
from svmstudio.workbench.charts.view import ChartContext, Pointer, View, never, on_scene
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout
from svmstudio.workbench.drawing.readouts import axis_values
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.layouts import row, set_accessible_text
from svmstudio.workbench.widgets.number_control import Entry
from svmstudio.workbench.widgets.terms import TermLabel


def vertices(curve: ThresholdCurve, precision: bool) -> Floats:
    """Return the precision–recall curve or the ROC curve, with a vertex for each threshold."""
    if precision:
        return xy(curve.recall, curve.precision)
    return xy(curve.false_positive_rate, curve.recall)


def nearest_threshold(curve: ThresholdCurve, precision: bool, position: Floats) -> int:
    return int(np.linalg.norm(vertices(curve, precision) - position, axis=1).argmin())


def threshold_chart(
    curves: ValidatedCurves,
    test: ThresholdCurve | None,
    threshold: float,
    precision: bool,
    theme: Theme,
) -> Plot:
    """Return the mean curve of the validation folds. The test points add only their one result.

    Showing their whole curve would invite choosing the threshold on them.
    """
    validation = curves.pooled
    recall = Axis("recall", percent=True, term="recall")
    axes = Axis("false positive rate", percent=True, term="false-positive"), recall
    guessing = xy([0, 1], [0, 1])
    if precision:
        axes = recall, Axis("precision", percent=True, term="precision")
        guessing = xy([0, 1], validation.precision[-1])
    line, chance = Stroke(theme.ink, 2), Stroke(theme.muted, 1, (4, 3))
    dot = Marker("circle", 13, theme.accent)
    ring = Marker("diamond", 11, None, Stroke(theme.ink, 1.5))
    points = vertices(validation, precision)
    mean = curves.precision_recall if precision else curves.roc
    plot = Plot(Rect(-0.04, 1.04, -0.04, 1.05), axes=axes)
    plot.shapes = [Lines([guessing], chance), Lines([mean], line)]
    plot.shapes.append(Markers(points[[validation.index_of(threshold)]], (dot,)))
    plot.legend = [
        Key(line, "mean of the folds", "cross-validation"),
        Key(chance, "guessing"),
        Key(dot, "threshold", "threshold"),
    ]
    if test is not None and test.has_both_classes:
        plot.shapes.append(Markers(vertices(test, precision)[[test.index_of(threshold)]], (ring,)))
        plot.legend.append(Key(ring, "test points", "test-error"))
    chosen = validation.index_of(threshold)
    plot.caption = (
        f"At the dot, the recall is {percent(validation.recall[chosen])} and the precision is "
        f"{percent(validation.precision[chosen])}."
    )
    if not precision:
        plot.caption += f" The area under the curve is {curves.area:.3f}."

    def readout(position: Floats) -> Readout:
        index = nearest_threshold(validation, precision, position)
        x, y = points[index].tolist()
        return Readout(
            (f"Threshold f = {number(validation.thresholds[index])}", *axis_values(plot, x, y)),
            (x, y),
        )

    plot.readout = readout
    return plot


def _validation_curves(scene: Scene) -> Sliced[ValidatedCurves]:
    return validation_curves(for_many_settings(cv_setup_of(scene)), scene.options)


_CURVES = Job("thresholds", _validation_curves, reads=Part.MODEL | Part.VALIDATION, long=True)


def curve_of_test_points(session: Session) -> ThresholdCurve | None:
    frame = session.current_frame
    scores = frame.test_scores if frame else None
    if frame is None or scores is None or scores.values is None:
        return None
    return ThresholdCurve.of(scores.values, scores.tests.labels == frame.scene.present[-1])


def _draw(context: ChartContext, curves: ValidatedCurves, precision: bool) -> Plot:
    test, threshold = curve_of_test_points(context.session), context.session.scene.active_threshold
    return threshold_chart(curves, test, threshold, precision, context.theme)


def _drag(session: Session, pointer: Pointer, precision: bool) -> None:
    if curves := session.jobs.ask(_CURVES, session.scene).value:
        index = nearest_threshold(curves.pooled, precision, pointer.position)
        tuning.set_threshold(session, float(curves.pooled.thresholds[index]), pointer.gesture)


def _threshold_entry(session: Session) -> QWidget:
    def write(text: str) -> None:
        try:
            tuning.set_threshold(session, THRESHOLD.parse(text))
        except InputError as error:
            session.show_status(str(error), warning=True)

    entry = Entry(session, lambda: f"{session.scene.threshold:.4g}", write)
    entry.setAlignment(Qt.AlignmentFlag.AlignRight)
    set_accessible_text(entry, "Threshold", "Type the score from which a point is called positive.")
    return row((TermLabel(session, "Threshold", "name"), 2), (entry, 1), margins=(0, 0, 0, 3))


ROC = View(
    name="roc",
    tab=Tab.EVALUATE,
    title="The ROC curve",
    caption="A lower threshold finds more of the positive class, but gives more false positives.",
    hint="Drag the dot to choose the threshold.",
    applies=lambda scene: scene.two_classes,
    work=on_scene(_CURVES),
    draw=partial(_draw, precision=False),
    press=partial(_drag, precision=False),
    controls=_threshold_entry,
    height=150,
)
PRECISION_RECALL = replace(
    ROC,
    name="precision",
    title="Precision against recall",
    caption="As more of the positive class is found, positive predictions are usually right less "
    "often.",
    listed=never,
    draw=partial(_draw, precision=True),
    press=partial(_drag, precision=True),
    height=130,
)

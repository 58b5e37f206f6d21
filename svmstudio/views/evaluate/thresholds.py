"""Show the two curves on which a classifier's threshold is chosen. Test points never choose it."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, InputError, Sliced, count, number, percent, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import THRESHOLD
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.classification import ThresholdCurve
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings
from svmstudio.scene.validation.validated_scores import ValidatedCurves, validation_curves
from svmstudio.views import examples
from svmstudio.views.evaluate import tuning
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, on_scene
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, named_curve
from svmstudio.workbench.drawing.readouts import axis_values
from svmstudio.workbench.drawing.shapes import Lines, Marker, Markers, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import enabled_when, unless_staged
from svmstudio.workbench.widgets.controls import Option, Segmented, button
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import column, row, set_accessible_text
from svmstudio.workbench.widgets.terms import TermLabel

_TICKS = ((0.0, "0%"), (0.5, "50%"), (1.0, "100%"))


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
    """Return the folds' mean curve, on which the threshold is chosen, and the test curve."""
    validation = curves.pooled
    recall = Axis("recall", ticks=_TICKS, percent=True, term="recall")
    axes = Axis("false positive rate", ticks=_TICKS, percent=True, term="false-positive"), recall
    guessing = xy([0, 1], [0, 1])
    if precision:
        axes = recall, Axis("precision", ticks=_TICKS, percent=True, term="precision")
        guessing = xy([0, 1], validation.precision[-1])
    line, chance = Stroke(theme.ink, 2), Stroke(theme.muted, 1, (4, 3))
    dot = Marker("circle", 13, theme.accent)
    ring = Marker("diamond", 11, None, Stroke(theme.ink, 1.5))
    points = vertices(validation, precision)
    mean = curves.precision_recall if precision else curves.roc
    plot = Plot(Rect(-0.04, 1.04, -0.04, 1.04), axes=axes, square=True)
    plot.shapes = named_curve(guessing, "guessing", chance)
    if test is not None and test.has_both_classes:
        plot.shapes += named_curve(
            vertices(test, precision), "test points", Stroke(theme.accent, 1.5, (6, 2))
        )
        plot.shapes += named_curve(mean, "validation", line)
    else:
        plot.shapes.append(Lines([mean], line))
    plot.shapes.append(Markers(points[[validation.index_of(threshold)]], (dot,)))
    plot.legend = [Key(dot, "threshold", "threshold")]
    if test is not None and test.has_both_classes:
        plot.shapes.append(Markers(vertices(test, precision)[[test.index_of(threshold)]], (ring,)))
        plot.legend.append(Key(ring, "on the test points", "test-error"))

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
    if frame is None or frame.report is None or scores is None or scores.values is None:
        return None
    is_positive = scores.tests.labels == frame.scene.present[-1]
    return ThresholdCurve.of_machine(frame.report.fitted.solutions[0], scores.values, is_positive)


def _draw(context: ChartContext, curves: ValidatedCurves, precision: bool) -> Plot:
    test, threshold = curve_of_test_points(context.session), context.session.scene.active_threshold
    return threshold_chart(curves, test, threshold, precision, context.theme)


def _drag(session: Session, pointer: Pointer, precision: bool) -> None:
    if curves := session.jobs.ask(_CURVES, session.scene).value:
        index = nearest_threshold(curves.pooled, precision, pointer.position)
        tuning.set_threshold(session, float(curves.pooled.thresholds[index]), pointer.gesture)


def _find(session: Session, curves: ValidatedCurves, precision: bool) -> Finding:
    scene, pooled = session.scene, curves.pooled
    index = pooled.index_of(scene.active_threshold)
    name = shortened(scene.classes[scene.present[-1]], 24)
    detail = "That is in validation, where " + (
        f"the precision is {percent(pooled.precision[index])}."
        if precision
        else f"the area under the curve is {curves.area:.3f}."
    )
    if (test := curve_of_test_points(session)) is not None:
        chosen = test.index_of(scene.active_threshold)
        alarms = count(int(test.false_positives[chosen]), "false alarm")
        detail += (
            f" Among the test points it finds {test.true_positives[chosen]:,} of "
            f"{test.true_positives[-1]:,}, with {alarms}"
        )
        detail += "." if precision else f", and the area is {test.area:.3f}."
    found = int(pooled.true_positives[index])
    alarms = count(int(pooled.false_positives[index]), "false alarm")
    return Finding(
        f"This threshold finds {found:,} of the {pooled.true_positives[-1]:,} “{name}” points, "
        f"with {alarms}",
        detail,
    )


def _controls(session: Session) -> QWidget:
    def write(text: str) -> None:
        try:
            tuning.set_threshold(session, THRESHOLD.parse(text))
        except InputError as error:
            session.show_status(str(error), warning=True)

    entry = Entry(session, lambda: f"{session.scene.threshold:.4g}", write)
    entry.setAlignment(Qt.AlignmentFlag.AlignRight)
    set_accessible_text(
        entry, "Threshold f", "Type the score from which a point is called positive."
    )
    reset = button("Reset", "Return to f = 0.", partial(tuning.set_threshold, session, 0.0))
    options = [
        Option(ROC.name, "ROC curve", ROC.question),
        Option(PRECISION_RECALL.name, "Precision", PRECISION_RECALL.question),
    ]
    curve = Segmented(
        session, options, lambda: session.state.layout.view, partial(editing.show_view, session)
    )
    enabled_when(session, reset, lambda: session.scene.active_threshold)
    return column(
        row(TermLabel(session, "Threshold", "name", wrap=False), (entry, 1), reset),
        unless_staged(session, curve),
        spacing=4,
    )


ROC: Section = Section(
    name="roc",
    title="Threshold",
    question="How can I miss fewer cases, or have fewer false alarms?",
    keywords="roc curve auc area false positives negatives sensitivity",
    caption="The validation curve is the mean of the folds.",
    hint="Drag the dot. A higher threshold gives fewer false alarms, but finds less.",
    lesson="probabilities",
    applies=lambda scene: scene.two_classes,
    example=examples.OVERLAPPING,
    work=on_scene(_CURVES),
    find=partial(_find, precision=False),
    draw=partial(_draw, precision=False),
    tallness=0.95,
    min_height=230,
    press=partial(_drag, precision=False),
    controls=_controls,
    mathematics=(
        r"With the counts of true and false positives and negatives, $$\text{recall} = "
        r"\frac{TP}{TP + FN},$$ $$\text{precision} = \frac{TP}{TP + FP}.$$ The false positive "
        r"rate is $FP / (FP + TN)$."
    ),
)
PRECISION_RECALL: Section = replace(
    ROC,
    name="precision",
    question="How does precision fall as recall rises?",
    keywords="precision recall curve",
    find=partial(_find, precision=True),
    draw=partial(_draw, precision=True),
    press=partial(_drag, precision=True),
)

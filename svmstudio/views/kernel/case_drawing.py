"""Show where a new case lies: on the main plot, and among the training points' scores."""

from contextlib import suppress

import numpy as np

from svmstudio.base import Floats, InputError, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.charts.view import ChartContext
from svmstudio.workbench.commands import predicting
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Axis, Plot, span
from svmstudio.workbench.drawing.shapes import Boxes, Lines, Markers, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.drawing.votes import probe_shapes
from svmstudio.workbench.session.session import Session

_MAX_POINTS = 600


def mark_typical_case(session: Session, extras: Extras, theme: Theme) -> None:
    """Mark the case that stands in until the user gives one. The plot marks theirs by itself."""
    scene = session.scene
    if scene.probe is None and len(scene.points) and not scene.wide:
        extras.above += probe_shapes(predicting.present_case(scene), theme)


def case_chart(context: ChartContext, frame: Frame) -> Plot:
    report, scene = frame.report, context.session.scene
    assert report is not None
    with np.errstate(all="ignore"), suppress(InputError):
        case = scene.features_at(predicting.present_case(scene)[None])
        if report.solution is None:
            return _classes_chart(
                frame.scene, report.fitted, report.fitted.decisions(case)[:, 0], context.theme
            )
        if np.isfinite(f := float(report.solution.expansion(case)[0])):
            return _scores_chart(frame.scene, report, f, context.theme)
    return Plot()


def _scores_chart(scene: Scene, report: Report, f: float, theme: Theme) -> Plot:
    rows = np.flatnonzero(report.used)
    rows = rows[sample_rows(len(rows), _MAX_POINTS)]
    coords = xy(report.values[rows], np.random.default_rng(0).uniform(0.08, 0.62, len(rows)))
    title = (
        f"predicted {shortened(scene.axis_names[-1], 24)}"
        if scene.task == Task.REGRESS
        else "score f"
    )
    plot = Plot(
        Rect(*span(np.append(coords[:, 0], f)), 0, 1.05),
        axes=(Axis(title, term="f"), Axis(ticks=())),
    )
    if scene.task != Task.REGRESS:
        plot.shapes.append(Lines([xy(report.threshold, [0, 0.7])], Stroke(theme.ink, 2)))
    plot.shapes += [
        Markers(coords, marks.class_markers(theme, 7, 0.75), marks.marker_indices(scene)[rows]),
        Lines([xy(f, [0, 0.85])], Stroke(theme.accent, 2, (3, 3))),
        *probe_shapes(np.array([f, 0.85]), theme),
    ]
    plot.legend, plot.pickable = class_keys(scene, theme), (coords, rows)
    return plot


def _classes_chart(scene: Scene, fitted: Fitted, decisions: Floats, theme: Theme) -> Plot:
    """Return a bar for each class: the contests that it wins, or its machine's score."""
    values, is_by_pairs = np.zeros(len(scene.classes)), fitted.class_pairs[0][0] is not None
    for pair, f in zip(fitted.class_pairs, decisions.tolist(), strict=True):
        label = pair[f >= 0] if is_by_pairs else pair[1]
        assert label is not None
        values[label] += 1 if is_by_pairs else f
    ys = -np.arange(float(len(scene.present)))
    ticks = tuple(
        (y, shortened(scene.classes[k], 12))
        for y, k in zip(ys.tolist(), scene.present, strict=True)
    )
    axes = (
        Axis("contests won" if is_by_pairs else "score f", integer=is_by_pairs),
        Axis(ticks=ticks),
    )
    plot = Plot(Rect(*span(np.append(values, 0), 0.03), ys[-1] - 0.6, 0.6), axes=axes)
    plot.shapes = [
        Boxes(xy(0, y - 0.36), xy(values[k], y + 0.36), theme.colour(k))
        for y, k in zip(ys.tolist(), scene.present, strict=True)
    ]
    return plot

"""Show the solver's progress: the two objectives, and the worst KKT violation."""

import math
from dataclasses import replace

import numpy as np

from svmstudio.base import Floats
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.solved.progress import Progress
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.view import ChartContext, Pointer, View, never
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, span, swatch
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Boxes, Lines, Segments, Stroke, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab

# A run longer than this has its steps on a logarithmic axis, or its start would be lost.
_MAX_LINEAR_STEPS = 400
_ONE_STEP = "It took a single step, so there is no progress to draw."
_NO_STEP = "The starting point was already optimal, so there is no progress to draw."
_NOT_YET = "The progress is still being worked out…"
_NO_RUN = "Press R to replay the search, and its progress is drawn here."


def step_at(x: float, length: int) -> int:
    """Return the step at an x coordinate of a progress chart."""
    if length <= _MAX_LINEAR_STEPS:
        return round(x)
    return round(10 ** min(x, 12)) if x > -0.15 else 0


def _step_positions(steps: Floats | int, length: int) -> Floats:
    return np.atleast_1d(
        np.log10(np.maximum(steps, 0.5)) if length > _MAX_LINEAR_STEPS else steps
    ).astype(float)


def _chart(
    context: SolutionContext, low: float, high: float, y_axis: Axis, curves: dict[Key, Floats]
) -> Plot:
    """Return a chart of curves against the step, with the present step and the fast path marked."""
    timeline, theme = context.frame.timeline, context.theme
    length, cursor = timeline.length, Stroke(theme.accent, 1.5)
    first, now, last = _step_positions(np.array([0, timeline.step, length]), length)
    axes = Axis("step", log=length > _MAX_LINEAR_STEPS, integer=True, term="step"), y_axis
    plot = Plot(Rect(*span([first, last], 0.02), low, high), axes=axes)
    plot.legend = [*curves, Key(cursor, "now")]
    if timeline.handover:
        start, tint = _step_positions(timeline.handover - 1, length)[0], faded(theme.accent, 0.15)
        plot.shapes.append(Boxes(xy(start, low), xy(last, high), tint))
        plot.legend.append(swatch(tint, "fast path", "fast-path"))
    for key, curve in curves.items():
        assert isinstance(key.style, Stroke)
        plot.shapes.append(
            Lines([np.minimum(curve, (np.inf, high + 20 * (high - low)))], key.style)
        )
    plot.shapes.append(Segments(xy(now, low), xy(now, high), cursor))
    plot.readout = curves_readout(axes, {key.label: curve for key, curve in curves.items()})
    return plot


def _recorded_progress(context: SolutionContext) -> Progress | None:
    progress = context.frame.progress
    return progress if progress is not None and context.frame.timeline.length > 1 else None


def objectives_chart(_: ChartContext, context: SolutionContext) -> Plot:
    progress, theme = _recorded_progress(context), context.theme
    if progress is None:
        timeline = context.frame.timeline
        if timeline.length > 1 or not timeline.recorded:
            return Plot.from_message(_NOT_YET)
        if timeline.cold and timeline.length == 1:
            return Plot.from_message(_ONE_STEP)
        return Plot.from_message(_NO_STEP if timeline.cold else _NO_RUN)
    xs = _step_positions(progress.steps, context.frame.timeline.length)
    dual = progress.dual
    primal = progress.primal
    best, has_primal = float(dual[-1]), bool(np.isfinite(primal).all())
    total_gain = best - float(dual[0])
    ceiling = (
        max(float(primal[-1]), min(float(primal.max()), best + 1.3 * total_gain))
        if has_primal
        else best
    )
    low, high = span([float(dual[0]), ceiling], 0.08)
    curves = {Key(Stroke(theme.ink, 2), "dual", "dual"): xy(xs, dual)}
    if has_primal:
        curves[Key(Stroke(theme.muted, 1.5, (4, 2)), "primal", "primal")] = xy(xs, primal)
    return _chart(
        context, low, high, Axis("objective", widest_label="000.00", term="objective"), curves
    )


def violation_chart(_: ChartContext, context: SolutionContext) -> Plot:
    progress = _recorded_progress(context)
    theme = context.theme
    tol = math.log10(context.scene.options.tol)
    if progress is None:
        return Plot.from_message(
            "The solver stops when the worst violation falls below the tolerance."
        )
    xs = _step_positions(progress.steps, context.frame.timeline.length)
    logs = np.log10(np.maximum(progress.violation, 1e-16))
    low, high = tol - 1, max(float(logs.max()), tol + 1) + 0.3
    curves = {
        Key(Stroke(theme.ink, 1.4), "violation", "violation"): xy(xs, logs),
        Key(Stroke(theme.muted, 1, (4, 3)), "tolerance", "tolerance"): xy(xs, tol),
    }
    axis = Axis("violation", log=True, widest_label="000.00", term="violation")
    return _chart(context, low, high, axis, curves)


def _seek_step(session: Session, pointer: Pointer) -> None:
    if session.frame and session.frame.timeline.length > 1:
        step = step_at(float(pointer.position[0]), session.frame.timeline.length)
        session.command(lambda player: player.seek(step))


PROGRESS = View(
    name="progress",
    tab=Tab.SOLVER,
    title="Progress towards the optimum",
    caption="The dual rises at each step, and meets the primal at the best solution.",
    hint="Click to jump to a step.",
    applies=lambda scene: scene.on_smo,
    draw=objectives_chart,
    press=_seek_step,
)
VIOLATION = replace(
    PROGRESS,
    name="violation",
    title="The worst KKT violation",
    caption="The solver stops when this curve falls below the tolerance.",
    listed=never,
    draw=violation_chart,
)

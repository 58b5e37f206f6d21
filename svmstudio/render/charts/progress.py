"""Draws how a run of the solver approaches the optimum."""

import math

import numpy as np

from svmstudio.analysis.progress import Progress
from svmstudio.analysis.race import Race
from svmstudio.arrays import Floats
from svmstudio.render.charts.context import SolutionContext
from svmstudio.render.marks import class_markers
from svmstudio.render.shapes import (
    Axis,
    Boxes,
    Lines,
    Marker,
    Markers,
    Plot,
    Segments,
    Shape,
    Stroke,
    Text,
    span,
    xy,
)
from svmstudio.render.theme import Theme, faded
from svmstudio.scene.view import View

# A run longer than this has its steps on a logarithmic axis, or its start would be lost.
_MAX_LINEAR_STEPS = 400
_ONE_STEP = "It took a single step, so there is no progress to draw."
_NO_STEP = "The starting point was already optimal, so there is no progress to draw."
_NOT_YET = "The progress is still being worked out…"
_NO_RUN = "R replays the solve, and its progress is drawn here."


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
    context: SolutionContext, low: float, high: float, y_axis: Axis, shapes: list[Shape]
) -> Plot:
    timeline, theme = context.frame.timeline, context.theme
    length = timeline.length
    first, now, last = _step_positions(np.array([0, timeline.step, length]), length)
    background: list[Shape] = []
    if timeline.handover:
        start = _step_positions(timeline.handover - 1, length)[0]
        background = [
            Boxes(xy(start, low), xy(last, high), faded(theme.accent, 0.1)),
            Text(
                (last, high),
                "fast path",
                theme.accent,
                (1, 0),
                (-4, 0),
                10,
                backing=theme.paper,
                optional=True,
            ),
        ]
    cursor = Segments(xy(now, low), xy(now, high), Stroke(theme.accent, 1.5))
    axes = Axis(log=length > _MAX_LINEAR_STEPS, integer=True), y_axis
    return Plot(View(*span([first, last], 0.02), low, high), [*background, *shapes, cursor], axes)


def _recorded_progress(context: SolutionContext) -> Progress | None:
    progress = context.frame.progress
    return progress if progress is not None and context.frame.timeline.length > 1 else None


def objectives_chart(context: SolutionContext) -> Plot:
    progress, theme = _recorded_progress(context), context.theme
    if progress is None:
        timeline = context.frame.timeline
        if timeline.length > 1 or not timeline.recorded:
            return Plot.from_message(_NOT_YET)
        if timeline.cold and timeline.length == 1:
            return Plot.from_message(_ONE_STEP)
        return Plot.from_message(_NO_STEP if timeline.cold else _NO_RUN)
    xs, dual, primal = (
        _step_positions(progress.steps, context.frame.timeline.length),
        progress.dual,
        progress.primal,
    )
    best, has_primal = float(dual[-1]), bool(np.isfinite(primal).all())
    total_gain = best - float(dual[0])
    ceiling = (
        max(float(primal[-1]), min(float(primal.max()), best + 1.3 * total_gain))
        if has_primal
        else best
    )
    low, high = span([float(dual[0]), ceiling], 0.08)
    shapes: list[Shape] = [
        Lines([xy(xs, dual)], Stroke(theme.ink, 2)),
        Text(
            (xs[-1], best), "dual", theme.ink, (1, 0), (-4, 3), 11, backing=faded(theme.paper, 0.8)
        ),
    ]
    if has_primal:
        line = xy(xs, np.minimum(primal, high + 20 * (high - low)))
        shapes.insert(0, Lines([line], Stroke(theme.colour(2), 1.5)))
        shapes.append(
            Text(
                (xs[-1], best),
                "primal",
                theme.colour(2),
                (1, 1),
                (-4, -3),
                11,
                backing=faded(theme.paper, 0.8),
            )
        )
    return _chart(context, low, high, Axis(widest_label="000.00"), shapes)


def violation_chart(context: SolutionContext) -> Plot:
    progress, theme, tol = (
        _recorded_progress(context),
        context.theme,
        math.log10(context.scene.options.tol),
    )
    if progress is None:
        return Plot.from_message(
            "The solver stops when the worst violation falls below the tolerance."
        )
    xs = _step_positions(progress.steps, context.frame.timeline.length)
    logs = np.log10(np.maximum(progress.violation, 1e-16))
    low, high = tol - 1, max(float(logs.max()), tol + 1) + 0.3
    shapes: list[Shape] = [
        Segments(xy(xs[0], tol), xy(xs[-1], tol), Stroke(theme.muted, 1, (4, 3))),
        Text(
            (xs[0], tol),
            "tolerance",
            theme.muted,
            (0, 1),
            (4, -1),
            10,
            backing=faded(theme.paper, 0.8),
        ),
        Lines([xy(xs, logs)], Stroke(theme.ink, 1.4)),
    ]
    return _chart(context, low, high, Axis(log=True, widest_label="000.00"), shapes)


def race_chart(race: Race, column: int, theme: Theme) -> Plot:
    """Return a chart of each optimiser's distance from the optimum.

    `column` chooses the x axis: 0 for steps, and 1 for kernel evaluations.
    """
    scale = max(abs(race.optimum), max(float(lane.samples[0, 2]) for lane in race.lanes), 1e-300)
    shapes: list[Shape] = []
    curves = []
    for index, lane in enumerate(race.lanes):
        samples = lane.samples[1:]
        curve = xy(
            np.log10(np.maximum(samples[:, column], 1)),
            np.log10(np.maximum(samples[:, 2] / scale, 1e-12)),
        )
        curves.append(curve)
        shapes += [
            Lines([curve], Stroke(theme.colour(index), 2)),
            Markers(curve[-1:], (lane_marker(index, theme),)),
        ]
    all_points = np.vstack([xy(0 if column == 0 else np.nan, 0), *curves])
    view = View(*span(all_points[:, 0], 0.05), *span(all_points[:, 1], 0.08))
    axes = (Axis(("steps", "kernel evaluations")[column], log=True), Axis("to optimum", log=True))
    return Plot(view, shapes, axes)


def lane_marker(index: int, theme: Theme) -> Marker:
    return class_markers(theme, 10)[index]

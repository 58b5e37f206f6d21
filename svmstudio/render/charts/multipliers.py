"""Draws the multipliers: as bars, on the KKT staircase, and summed into the objective."""

import math

import numpy as np

from svmstudio.analysis.report import loss_term
from svmstudio.analysis.roles import margin_name
from svmstudio.arrays import Floats
from svmstudio.machines.losses import HINGE
from svmstudio.machines.options import PENALTY, Task
from svmstudio.render import marks
from svmstudio.render.charts.context import SolutionContext
from svmstudio.render.shapes import (
    Axis,
    Boxes,
    Lines,
    Plot,
    Segments,
    Shape,
    Stroke,
    Text,
    span,
    xy,
)
from svmstudio.render.theme import faded, mixed
from svmstudio.scene.view import View
from svmstudio.wording import count, number

# If all multipliers are below this fraction of C, the axis fits them so that they stay visible.
_MIN_FRACTION_OF_C = 0.05
_MAX_BARS = 1500


def _heights(context: SolutionContext) -> tuple[Floats, Axis, tuple[float, float]]:
    """Return the value to plot for each point, with the axis and its range.

    The value is α where that is never negative, and otherwise the signed coefficient.
    """
    solution, options = context.solution, context.scene.options
    signed = not context.report.sparse or options.task == Task.REGRESS
    heights = solution.coefficients if signed else solution.alpha
    limit, largest = float(solution.limits.max()), float(solution.alpha.max())
    title = "c" if not context.report.sparse else "α − α*" if signed else "α"
    if math.isfinite(limit) and (largest >= _MIN_FRACTION_OF_C * limit or not largest):
        name = (
            "C"
            if limit == options.C and PENALTY in context.scene.machine.parameters
            else number(limit)
        )
        ticks = ((0.0, "0"), (limit, name), (-limit, f"−{name}"))
        return heights, Axis(title, ticks=ticks), span([-limit * signed, limit], 0.1)
    return heights, Axis(title), span(np.append(heights, 0), 0.1)


def bars_chart(context: SolutionContext) -> Plot:
    theme, rows, total = context.theme, context.solution.problem.rows, len(context.scene.points)
    heights, axis, (low, high) = _heights(context)
    drawn = np.flatnonzero(heights)
    if len(drawn) > _MAX_BARS:  # Several bars share a pixel, where only the tallest shows.
        order = drawn[np.argsort(np.abs(heights[drawn]))]
        tallest = np.full(2 * _MAX_BARS, -1)
        tallest[2 * (rows[order] * _MAX_BARS // total) + (heights[order] > 0)] = order
        drawn = tallest[tallest >= 0]
    style_indices, shapes = marks.marker_indices(context.scene)[rows], list[Shape]()
    selected = context.selection[:_MAX_BARS] + 1.0
    shapes.append(
        Boxes(
            xy(selected - total / 150 - 0.5, low),
            xy(selected + total / 150 + 0.5, high),
            faded(theme.selection, 0.55),
        )
    )
    shapes.append(
        Segments(
            xy(0, [0, context.solution.limits.max()]).clip(max=1e300),
            xy(total + 1, [0, context.solution.limits.max()]).clip(max=1e300),
            Stroke(theme.line, 1),
        )
    )
    groups = [
        (drawn[style_indices[drawn] == style_index], theme.colour(style_index))
        for style_index in np.unique(style_indices[drawn])
    ]
    for indices, colour in (*groups, (rows.searchsorted(context.working), theme.accent)):
        xs = rows[indices] + 1.0
        shapes.append(Boxes(xy(xs - 0.38, 0), xy(xs + 0.38, heights[indices]), colour))
    plot = Plot(View(0, total + 1, low, high), shapes, (Axis(integer=True), Axis(ticks=axis.ticks)))
    plot.pickable = (
        xy(np.tile(rows[drawn] + 1.0, 2), np.concatenate([heights[drawn], heights[drawn] / 2])),
        np.tile(rows[drawn], 2),
    )
    if not context.report.sparse:
        plot.caption = (
            f"{np.count_nonzero(heights):,} of {len(heights):,} are non-zero: this solution is "
            "not sparse."
        )
    elif axis.ticks is None and math.isfinite(context.solution.limits.max()):
        plot.caption = f"All are far below the limit, {number(context.solution.limits.max())}."
    return plot


def staircase_chart(context: SolutionContext) -> Plot:
    """Return each point's multiplier plotted against its margin.

    The KKT conditions say that, at the optimum, every point lies on the grey line.
    """
    solution, options, rows = context.solution, context.scene.options, context.solution.problem.rows
    heights, axis, (low, high) = _heights(context)
    margins, edge = (
        context.report.margins[rows],
        0.0 if options.task == Task.NOVELTY else solution.level,
    )
    marked = [-edge, edge] if options.task == Task.REGRESS else [0, edge]
    left, right = span(np.append(margins, marked))
    stairs = []
    for limit in (
        np.unique(solution.limits).clip(max=2 * high).tolist() if context.report.sparse else []
    ):
        if not context.scene.machine.boxed:
            slopes = 2 * options.C * np.unique(solution.problem.weights)
            stairs += [xy([left, 1, right], [slope * (1 - left), 0, 0]) for slope in slopes]
        elif options.task == Task.REGRESS:
            stairs.append(
                xy([left, -edge, -edge, edge, edge, right], [-limit, -limit, 0, 0, limit, limit])
            )
        else:
            stairs.append(xy([left, edge, edge, right], [limit, limit, 0, 0]))
    shapes: list[Shape] = [
        Lines(stairs, Stroke(mixed(context.theme.paper, context.theme.muted, 0.45), 4))
    ]
    plot = Plot(View(left, right, low, high), shapes, (Axis(margin_name(options.task)), axis))
    context.add_points(plot, xy(margins, heights), rows)
    return plot


def objective_chart(context: SolutionContext) -> Plot:
    report, theme, options = context.report, context.theme, context.scene.options
    norm, loss = context.solution.norm_squared / 2, loss_term(report)
    caption = ""
    if report.machine.loss is HINGE:
        errors = count(int(report.wrong.sum()), "error")
        caption = f"Σξ = {number(float(np.nansum(report.slack)))} ≥ {errors}: each has ξ ≥ 1."
    if not options.kernel.is_psd:
        return Plot.from_message(f"‖w‖ means nothing for an indefinite kernel. {caption}")
    name = report.machine.loss_term
    split = 1.0 if math.isnan(loss) else norm / ((norm + loss) or 1.0)
    loss_label = "no slack allowed" if math.isnan(loss) else f"{name} = {number(loss)}"
    shapes: list[Shape] = [
        Boxes(xy(0, 0), xy(1, 0.36), theme.colour(4) if norm or loss > 0 else theme.line),
        Boxes(xy(0, 0), xy(split, 0.36), theme.colour(8)),
        Text((0, 0.42), f"½‖w‖² = {number(norm)}", theme.colour(8), (0, 1), style="bold"),
        Text((1, 0.42), loss_label, mixed(theme.colour(4), theme.ink, 0.25), (1, 1), style="bold"),
    ]
    return Plot(View(-0.015, 1, 0, 1), shapes, caption=caption)

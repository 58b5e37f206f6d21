"""The multipliers: as bars, on the KKT staircase, and summed into the objective."""

import math

import numpy as np

from svmstudio.analysis.report import loss_term
from svmstudio.analysis.roles import margin_name
from svmstudio.arrays import Floats
from svmstudio.machines.losses import HINGE
from svmstudio.machines.options import PENALTY, Task
from svmstudio.render import marks
from svmstudio.render.charts.subject import SolutionContext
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

# Multipliers below this share of C are scaled to themselves, or they could not be seen.
_FAR_BELOW = 0.05
_MAX_BARS = 1500


def _heights(subject: SolutionContext) -> tuple[Floats, Axis, tuple[float, float]]:
    """α where it is never negative, and otherwise the signed coefficient."""
    found, options = subject.solution, subject.scene.options
    signed = not subject.report.sparse or options.task == Task.REGRESS
    heights = found.coefficients if signed else found.alpha
    limit, largest = float(found.limits.max()), float(found.alpha.max())
    title = "c" if not subject.report.sparse else "α − α*" if signed else "α"
    if math.isfinite(limit) and (largest >= _FAR_BELOW * limit or not largest):
        name = (
            "C"
            if limit == options.C and PENALTY in subject.scene.machine.parameters
            else number(limit)
        )
        ticks = ((0.0, "0"), (limit, name), (-limit, f"−{name}"))
        return heights, Axis(title, ticks=ticks), span([-limit * signed, limit], 0.1)
    return heights, Axis(title), span(np.append(heights, 0), 0.1)


def bars_chart(subject: SolutionContext) -> Plot:
    theme, rows, total = subject.theme, subject.solution.part.rows, len(subject.scene.points)
    heights, axis, (low, high) = _heights(subject)
    drawn = np.flatnonzero(heights)
    if len(drawn) > _MAX_BARS:  # several to a pixel, where only the tallest shows
        order = drawn[np.argsort(np.abs(heights[drawn]))]
        tallest = np.full(2 * _MAX_BARS, -1)
        tallest[2 * (rows[order] * _MAX_BARS // total) + (heights[order] > 0)] = order
        drawn = tallest[tallest >= 0]
    looks, shapes = marks.looks(subject.scene)[rows], list[Shape]()
    selected = subject.selection[:_MAX_BARS] + 1.0
    shapes.append(
        Boxes(
            xy(selected - total / 150 - 0.5, low),
            xy(selected + total / 150 + 0.5, high),
            faded(theme.selection, 0.55),
        )
    )
    shapes.append(
        Segments(
            xy(0, [0, subject.solution.limits.max()]).clip(max=1e300),
            xy(total + 1, [0, subject.solution.limits.max()]).clip(max=1e300),
            Stroke(theme.line, 1),
        )
    )
    groups = [(drawn[looks[drawn] == look], theme.colour(look)) for look in np.unique(looks[drawn])]
    for chosen, colour in (*groups, (rows.searchsorted(subject.working), theme.accent)):
        coords = rows[chosen] + 1.0
        shapes.append(Boxes(xy(coords - 0.38, 0), xy(coords + 0.38, heights[chosen]), colour))
    plot = Plot(View(0, total + 1, low, high), shapes, (Axis(integer=True), Axis(ticks=axis.ticks)))
    plot.pickable = (
        xy(np.tile(rows[drawn] + 1.0, 2), np.concatenate([heights[drawn], heights[drawn] / 2])),
        np.tile(rows[drawn], 2),
    )
    if not subject.report.sparse:
        plot.caption = (
            f"{np.count_nonzero(heights):,} of {len(heights):,} are non-zero: this solution is "
            "not sparse."
        )
    elif axis.ticks is None and math.isfinite(subject.solution.limits.max()):
        plot.caption = f"All are far below the limit, {number(subject.solution.limits.max())}."
    return plot


def staircase_chart(subject: SolutionContext) -> Plot:
    """At the optimum every point lies on the grey line: that is the KKT conditions."""
    found, options, rows = subject.solution, subject.scene.options, subject.solution.part.rows
    heights, axis, (low, high) = _heights(subject)
    margins, edge = (
        subject.report.margins[rows],
        0.0 if options.task == Task.NOVELTY else found.level,
    )
    marked = [-edge, edge] if options.task == Task.REGRESS else [0, edge]
    left, right = span(np.append(margins, marked))
    stairs = []
    for limit in (
        np.unique(found.limits).clip(max=2 * high).tolist() if subject.report.sparse else []
    ):
        if not subject.scene.machine.boxed:
            slopes = 2 * options.C * np.unique(found.part.weights)
            stairs += [xy([left, 1, right], [slope * (1 - left), 0, 0]) for slope in slopes]
        elif options.task == Task.REGRESS:
            stairs.append(
                xy([left, -edge, -edge, edge, edge, right], [-limit, -limit, 0, 0, limit, limit])
            )
        else:
            stairs.append(xy([left, edge, edge, right], [limit, limit, 0, 0]))
    shapes: list[Shape] = [
        Lines(stairs, Stroke(mixed(subject.theme.paper, subject.theme.muted, 0.45), 4))
    ]
    plot = Plot(View(left, right, low, high), shapes, (Axis(margin_name(options.task)), axis))
    subject.add_points(plot, xy(margins, heights), rows)
    return plot


def objective_chart(subject: SolutionContext) -> Plot:
    report, theme, options = subject.report, subject.theme, subject.scene.options
    norm, loss = subject.solution.norm_squared / 2, loss_term(report)
    caption = ""
    if report.machine.loss is HINGE:
        errors = count(int(report.wrong.sum()), "error")
        caption = f"Σξ = {number(float(np.nansum(report.slack)))} ≥ {errors}: each has ξ ≥ 1."
    if not options.kernel.is_psd:
        return Plot.saying(f"‖w‖ means nothing for an indefinite kernel. {caption}")
    name = report.machine.loss_term
    split = 1.0 if math.isnan(loss) else norm / ((norm + loss) or 1.0)
    second = "no slack allowed" if math.isnan(loss) else f"{name} = {number(loss)}"
    shapes: list[Shape] = [
        Boxes(xy(0, 0), xy(1, 0.36), theme.colour(4) if norm or loss > 0 else theme.line),
        Boxes(xy(0, 0), xy(split, 0.36), theme.colour(8)),
        Text((0, 0.42), f"½‖w‖² = {number(norm)}", theme.colour(8), (0, 1), style="bold"),
        Text((1, 0.42), second, mixed(theme.colour(4), theme.ink, 0.25), (1, 1), style="bold"),
    ]
    return Plot(View(-0.015, 1, 0, 1), shapes, caption=caption)

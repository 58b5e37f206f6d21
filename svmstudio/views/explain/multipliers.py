"""Show the multipliers: as bars, on the KKT staircase, and summed into the objective."""

import math
from dataclasses import replace

import numpy as np

from svmstudio.base import Floats, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.solved.report import loss_term
from svmstudio.svm.machines.losses import HINGE
from svmstudio.svm.machines.options import PENALTY, Task
from svmstudio.workbench.charts.context import SolutionContext, margin_axis
from svmstudio.workbench.charts.view import ChartContext, View, never
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span, swatch
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Boxes, Lines, Segments, Shape, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import faded, mixed
from svmstudio.workbench.session.state import Tab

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
    title, term = "α − α*" if signed else "multiplier α", "multiplier"
    if not context.report.sparse:
        title, term = "coefficient c", "coefficient"
    if math.isfinite(limit) and (largest >= _MIN_FRACTION_OF_C * limit or not largest):
        name = (
            "C"
            if limit == options.C and PENALTY in context.scene.machine.parameters
            else number(limit)
        )
        ticks = ((0.0, "0"), (limit, name), (-limit, f"−{name}"))
        return heights, Axis(title, ticks=ticks, term=term), span([-limit * signed, limit], 0.1)
    return heights, Axis(title, term=term), span(np.append(heights, 0), 0.1)


def bars_chart(_: ChartContext, context: SolutionContext) -> Plot:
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
    plot = Plot(Rect(0, total + 1, low, high), shapes, (Axis("point", integer=True), axis))
    plot.legend = class_keys(context.scene, theme)
    if context.scene.has_steps:
        plot.legend.append(swatch(theme.accent, "this step", "step"))
        plot.hidden_keys = frozenset(() if len(context.working) else ["this step"])

    def readout(position: Floats) -> Readout:
        distances = np.abs(rows + 1 - position[0])
        # Among many points, a bar is thinner than the pointer's aim.
        index = int(np.argmin(distances - (heights != 0) * (total / 100)))
        row, value = int(rows[index]), f"{axis.title}: {number(heights[index])}"
        return Readout((point_name(context.scene, row), value), (row + 1, heights[index]), (row,))

    plot.readout = readout
    if not context.report.sparse:
        plot.caption = f"{np.count_nonzero(heights):,} of the {len(heights):,} are not 0."
    elif axis.ticks is None and math.isfinite(context.solution.limits.max()):
        plot.caption = f"All are far below the limit of {number(context.solution.limits.max())}."
    return plot


def staircase_chart(_: ChartContext, context: SolutionContext) -> Plot:
    """Return each point's multiplier plotted against its margin.

    The KKT conditions say that, at the optimum, every point lies on the grey line.
    """
    solution, options, rows = context.solution, context.scene.options, context.solution.problem.rows
    heights, axis, (low, high) = _heights(context)
    margins = context.report.margins[rows]
    edge = 0.0 if options.task == Task.NOVELTY else solution.level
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
    stroke = Stroke(mixed(context.theme.paper, context.theme.muted, 0.45), 4)
    plot = Plot(
        Rect(left, right, low, high), [Lines(stairs, stroke)], (margin_axis(options.task), axis)
    )
    plot.legend = [Key(stroke, "allowed at the optimum", "kkt")]
    context.add_points(plot, xy(margins, heights), rows)
    return plot


def objective_chart(_: ChartContext, context: SolutionContext) -> Plot:
    """Return the objective's two terms as bars."""
    report, theme = context.report, context.theme
    norm, loss = context.solution.norm_squared / 2, loss_term(report)
    caption = ""
    if report.machine.loss is HINGE:
        errors = int(report.at_threshold(0.0).wrong.sum())
        kind = "errors at f = 0" if report.threshold else "errors"
        slack = number(float(np.nansum(report.slack)))
        caption = f"The total slack Σξ is {slack}. It is at least the number of {kind}, {errors:,}."
    if not context.scene.options.kernel.is_psd:
        return Plot.from_message(f"‖w‖ has no meaning for an indefinite kernel. {caption}")
    simplicity = "narrow margin" if context.scene.task == Task.CLASSIFY else "steep curve"
    names, values = ("½‖w‖²", report.machine.loss_term), [norm, 0.0 if math.isnan(loss) else loss]
    axes = Axis("term", ticks=tuple(enumerate(names))), Axis("cost", term="objective")
    plot = Plot(Rect(-0.6, 1.6, 0, 1.22 * max(values) or 1), axes=axes, caption=caption)
    meanings = ((theme.muted, simplicity, "w"), (theme.accent, "badly fitted points", "loss"))
    for x, (value, (colour, meaning, term)) in enumerate(zip(values, meanings, strict=True)):
        label = "no slack is allowed" if x and math.isnan(loss) else number(value)
        plot.shapes.append(Boxes(xy(x - 0.35, 0), xy(x + 0.35, value), colour))
        plot.shapes.append(Text((x, value), label, theme.ink, (0.5, 1), (0, -2), style="bold"))
        plot.legend.append(swatch(colour, meaning, term))

    def readout(position: Floats) -> Readout:
        x = int(position[0] > 0.5)
        share = f"This is {percent(values[x] / (sum(values) or 1))} of the objective."
        return Readout((f"{names[x]} = {number(values[x])}", share), (x, values[x]))

    plot.readout = readout
    return plot


MULTIPLIERS = View(
    name="multipliers",
    tab=Tab.EXPLAIN,
    title="How hard each point pushes",
    caption="Each bar is one point's multiplier, and only the support vectors have one.",
    hint="Click a bar to select its point.",
    applies=lambda scene: scene.on_smo,
    draw=bars_chart,
)
COEFFICIENTS = replace(
    MULTIPLIERS,
    name="coefficients",
    title="The weight of each point",
    caption="Each bar is one point's coefficient in f.",
    applies=lambda scene: not scene.on_smo and scene.task != Task.FEATURES,
)
OBJECTIVE = View(
    name="objective",
    tab=Tab.EXPLAIN,
    title="The objective's two terms",
    caption="Training makes the sum of these two costs as small as it can, and C sets their "
    "balance.",
    applies=lambda scene: scene.machine.loss_term,
    listed=never,
    draw=objective_chart,
)
STAIRCASE = View(
    name="staircase",
    tab=Tab.EXPLAIN,
    title="The KKT staircase",
    caption="At the best solution, every point lies on the grey line.",
    hint="Press R to watch the points settle onto it.",
    applies=lambda scene: scene.on_smo,
    draw=staircase_chart,
)

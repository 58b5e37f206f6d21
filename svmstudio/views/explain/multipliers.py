"""Show the multipliers: as bars, and on the KKT staircase."""

import math

import numpy as np

from svmstudio.base import Floats, count, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.svm.machines.options import PENALTY, Task
from svmstudio.views import examples
from svmstudio.workbench.charts.context import SolutionContext, margin_axis
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span, swatch
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Boxes, Lines, Markers, Segments, Shape, Stroke, xy
from svmstudio.workbench.drawing.theme import faded, mixed
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.phrases import NOUNS, share_of

# If all multipliers are below this fraction of C, the axis fits them so that they stay visible.
_MIN_FRACTION_OF_C = 0.2
_MAX_BARS, _MAX_MARKED_BARS = 1500, 150


def _heights(solved: SolutionContext) -> tuple[Floats, Axis, tuple[float, float]]:
    """Return the value to plot for each point, with the axis and its range.

    The value is α where that is never negative, and otherwise the signed coefficient.
    """
    solution, options = solved.solution, solved.scene.options
    signed = not solved.report.sparse or options.task == Task.REGRESS
    heights = solution.coefficients if signed else solution.alpha
    limit, largest = float(solution.limits.max()), float(solution.alpha.max())
    title, term = "α − α*" if signed else "multiplier α", "multiplier"
    if not solved.report.sparse:
        title, term = "coefficient c", "coefficient"
    if math.isfinite(limit) and (largest >= _MIN_FRACTION_OF_C * limit or not largest):
        name = (
            "C"
            if limit == options.C and PENALTY in solved.scene.machine.parameters
            else number(limit)
        )
        ticks = ((0.0, "0"), (limit, name), (-limit, f"−{name}"))
        return heights, Axis(title, ticks=ticks, term=term), span([-limit * signed, limit], 0.1)
    return heights, Axis(title, term=term), span(np.append(heights, 0), 0.1)


def bars_chart(_: ChartContext, solved: SolutionContext) -> Plot:
    theme, rows, total = solved.theme, solved.solution.problem.rows, len(solved.scene.points)
    heights, axis, (low, high) = _heights(solved)
    drawn = np.flatnonzero(heights)
    if len(drawn) > _MAX_BARS:  # Several bars share a pixel, where only the tallest shows.
        order = drawn[np.argsort(np.abs(heights[drawn]))]
        tallest = np.full(2 * _MAX_BARS, -1)
        tallest[2 * (rows[order] * _MAX_BARS // total) + (heights[order] > 0)] = order
        drawn = tallest[tallest >= 0]
    style_indices = marks.marker_indices(solved.scene)[rows]
    limit = float(solved.solution.limits.max())
    selected, reach = solved.selection[:_MAX_BARS] + 1.0, total / 150 + 0.5
    levels = np.clip([0, limit], 0, 1e300)
    shapes: list[Shape] = [
        Boxes(xy(selected - reach, low), xy(selected + reach, high), faded(theme.selection, 0.55)),
        Segments(xy(0, levels), xy(total + 1, levels), Stroke(theme.line, 1)),
    ]
    groups = [
        (drawn[style_indices[drawn] == style_index], theme.colour(style_index))
        for style_index in np.unique(style_indices[drawn])
    ]
    for indices, colour in (*groups, (rows.searchsorted(solved.working), theme.accent)):
        xs = rows[indices] + 1.0
        shapes.append(Boxes(xy(xs - 0.38, 0), xy(xs + 0.38, heights[indices]), colour))
    if len(drawn) <= _MAX_MARKED_BARS:  # A bar's class must not depend on its colour alone.
        tops = xy((rows[drawn] + 1).astype(float), heights[drawn])
        shapes.append(Markers(tops, marks.class_markers(theme, 9), style_indices[drawn]))
    plot = Plot(Rect(0, total + 1, low, high), shapes, (Axis("point", integer=True), axis))
    plot.legend = class_keys(solved.scene, theme)
    if solved.scene.has_steps:
        plot.legend.append(step_key := swatch(theme.accent, "this step", "step"))
        plot.hidden_keys = frozenset(() if len(solved.working) else [step_key])

    def readout(position: Floats) -> Readout:
        distances = np.abs(rows + 1 - position[0])
        # Among many points, a bar is thinner than the pointer's aim.
        index = int(np.argmin(distances - (heights != 0) * (total / 100)))
        row, value = int(rows[index]), f"{axis.title}: {number(heights[index])}"
        return Readout((point_name(solved.scene, row), value), (row + 1, heights[index]), (row,))

    plot.readout = readout
    if solved.report.sparse and axis.ticks is None and math.isfinite(limit):
        plot.caption = f"All are well below the limit of {number(limit)}."
    return plot


def staircase_chart(_: ChartContext, solved: SolutionContext) -> Plot:
    """Return each point's multiplier plotted against its margin.

    The KKT conditions say that, at the optimum, every point lies on the staircase.
    """
    solution, options, rows = solved.solution, solved.scene.options, solved.solution.problem.rows
    heights, axis, (low, high) = _heights(solved)
    margins = solved.report.margins[rows]
    edge = 0.0 if options.task == Task.NOVELTY else solution.level
    marked = [-edge, edge] if options.task == Task.REGRESS else [0, edge]
    left, right = span(np.append(margins, marked))
    stairs = []
    limits = np.unique(solution.limits).clip(max=2 * high).tolist() if solved.report.sparse else []
    for limit in limits:
        if not solved.scene.machine.boxed:
            slopes = 2 * options.C * np.unique(solution.problem.weights)
            stairs += [xy([left, 1, right], [slope * (1 - left), 0, 0]) for slope in slopes]
        elif options.task == Task.REGRESS:
            stairs.append(
                xy([left, -edge, -edge, edge, edge, right], [-limit, -limit, 0, 0, limit, limit])
            )
        else:
            stairs.append(xy([left, edge, edge, right], [limit, limit, 0, 0]))
    stroke = Stroke(mixed(solved.theme.paper, solved.theme.muted, 0.45), 4)
    plot = Plot(
        Rect(left, right, low, high), [Lines(stairs, stroke)], (margin_axis(options.task), axis)
    )
    plot.legend = [Key(stroke, "the staircase", "kkt")]
    solved.add_points(plot, xy(margins, heights), rows)
    return plot


def _find_bars(_: Session, solved: SolutionContext) -> Finding:
    report, alpha = solved.report, solved.report.alpha
    n_used = int(report.used.sum())
    n_support = int(report.support.sum())
    largest = float(alpha.max())
    if not report.sparse:
        return Finding(
            f"{share_of(n_support, n_used, 'point', 'has')} a weight in f",
            f"The largest weight has a size of {number(largest)}.",
        )
    headline = (
        f"{share_of(n_support, n_used, 'point', 'pushes')} on the {NOUNS[solved.scene.task].line}"
    )
    if not n_support:
        return Finding(headline)
    n_bounded = int(report.bounded.sum())
    at_limit = f"{count(n_bounded, 'is', 'are')}" if n_bounded else "none is"
    return Finding(
        headline, f"The hardest push is α = {number(largest)}, and {at_limit} at the limit."
    )


def _find_staircase(_: Session, solved: SolutionContext) -> Finding:
    report = solved.report
    n_off = int(np.count_nonzero(report.kkt_violation > solved.scene.options.tol))
    if n_off:
        return Finding(
            f"{share_of(n_off, int(report.used.sum()), 'point', 'is')} still off the staircase",
            "Such a point pushes too hard or too little for where it lies.",
        )
    return Finding(
        "Every point is on the staircase",
        "So each point's push suits where it lies. These are the KKT conditions, which hold at "
        "the best solution.",
    )


MULTIPLIERS = Section(
    name="multipliers",
    other_names=("coefficients",),
    title="Pushes",
    question="How hard does each point push?",
    keywords="alpha multipliers coefficients weights bars",
    caption="Each bar is one point.",
    hint="Click a bar to select its point.",
    lesson="dual",
    applies=lambda scene: scene.task != Task.FEATURES,
    example=examples.OVERLAPPING,
    find=_find_bars,
    draw=bars_chart,
    tallness=0.75,
    mathematics=(
        r"The score is a sum over the points, in which only those with a weight count: $$f(x) = "
        r"\sum_i c_i K(x_i, x) + b.$$ In a support vector classifier, $c_i = \alpha_i y_i$ and "
        r"$0 \le \alpha_i \le C$."
    ),
)
STAIRCASE = Section(
    name="staircase",
    title="KKT",
    question="How do we know that this solution is the best?",
    keywords="staircase optimality conditions optimal karush kuhn tucker",
    caption="Each mark is one point, placed by how well it is fitted and by its push.",
    hint="Choose Steps to watch the points find it.",
    lesson="dual",
    applies=lambda scene: scene.on_smo,
    example=examples.OVERLAPPING,
    find=_find_staircase,
    draw=staircase_chart,
    tallness=0.75,
    mathematics=(
        r"For a classifier, the three parts of the staircase are $$\alpha_i = 0 \Rightarrow y_i "
        r"f(x_i) \ge 1,$$ $$0 < \alpha_i < C \Rightarrow y_i f(x_i) = 1,$$ $$\alpha_i = C "
        r"\Rightarrow y_i f(x_i) \le 1.$$"
    ),
)

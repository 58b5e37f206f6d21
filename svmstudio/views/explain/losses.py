"""Show the loss functions, and the Fisher discriminant's projection."""

from collections.abc import Callable
from functools import partial
from itertools import cycle

import numpy as np

from svmstudio.base import Floats, count, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.svm.machines import losses
from svmstudio.svm.machines.machine import Metric
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.charts.context import SolutionContext, margin_axis
from svmstudio.workbench.charts.view import ChartContext, View
from svmstudio.workbench.drawing.marks import side_colours
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Boxes, Lines, Segments, Stroke, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.state import Tab

_BINS = 28
_DASHES = ((), (7, 3), (2, 2), (7, 2, 2, 2), (1, 4))


def loss_chart(_: ChartContext, context: SolutionContext) -> Plot:
    """Return every loss as a curve, with the points placed on the one that is in use."""
    theme, scene, rows = context.theme, context.scene, context.solution.problem.rows
    margins = context.report.margins[rows]
    if scene.task == Task.REGRESS:
        tube = context.solution.level if context.report.sparse else scene.options.epsilon
        loss_functions: dict[str, Callable[[Floats], Floats]] = {
            "ε-insensitive": lambda r: np.maximum(0, np.abs(r) - tube),
            "square": lambda r: r**2 / 2,
        }
        current = "ε-insensitive" if context.report.sparse else "square"
        left, right = span(np.concatenate([margins, -margins, [-2 * tube, 2 * tube]]))
    else:
        assert scene.machine.loss is not None
        loss_functions = {
            loss.title: partial(loss.value, np.ones(1))
            for loss in (*losses.LOSSES, scene.machine.loss)
        }
        loss_functions["0-1"] = lambda m: (m < 0).astype(np.float64)
        current = scene.machine.loss.title
        left, right = span(np.append(margins, [-1, 2.2]), 0.04)
    xs = np.sort(np.append(np.linspace(left, right, 160), [-1e-12, 0]))
    heights = loss_functions[current](margins)
    top = max(
        float(heights.max()) * 1.1,
        2.2 if scene.task == Task.CLASSIFY else float(loss_functions[current](xs).max()),
    )
    axes = margin_axis(scene.task), Axis("loss", term="loss")
    plot = Plot(Rect(left, right, -0.06 * top, top or 1), axes=axes)
    other_strokes = (Stroke(theme.muted, 1.3, dash) for dash in cycle(_DASHES))
    for name, loss in loss_functions.items():
        stroke = Stroke(theme.accent, 3) if name == current else next(other_strokes)
        plot.shapes.append(Lines([xy(xs, np.minimum(loss(xs), 3 * top))], stroke))
        title = "half the square" if name == losses.SQUARE.title else name
        plot.legend.append(Key(stroke, f"{title} (in use)" if name == current else title))
    curves = {name: xy(xs, loss(xs)) for name, loss in loss_functions.items()}
    plot.readout = curves_readout(axes, curves)
    context.add_points(plot, xy(margins, heights), rows)
    return plot


def projection_chart(_: ChartContext, context: SolutionContext) -> Plot:
    solution, theme = context.solution, context.theme
    edges = np.linspace(*span(solution.values, 0.02), _BINS + 1)
    counts = [
        np.histogram(solution.values[solution.problem.target == sign], edges)[0] for sign in (-1, 1)
    ]
    top = 1.1 * float(np.max(counts))
    plot = Plot(
        Rect(edges[0], edges[-1], -0.14 * top, top),
        axes=(
            Axis("score f", term="f"),
            Axis("points", ticks=((0, "0"), (top / 1.1, f"{top / 1.1:.0f}"))),
        ),
    )
    for class_counts, colour in zip(
        counts, side_colours(context.scene, context.report, theme), strict=True
    ):
        used = class_counts > 0
        plot.shapes.append(
            Boxes(
                xy(edges[:-1][used], 0),
                xy(edges[1:][used], class_counts[used].astype(float)),
                faded(colour, 0.6),
            )
        )
    plot.shapes.append(Segments(xy(0, 0), xy(0, top), Stroke(theme.ink, 2)))
    context.add_points(plot, xy(solution.values, -0.07 * top), solution.problem.rows, 7)
    plot.legend.append(Key(Stroke(theme.ink, 2), "boundary", "boundary"))

    def readout(position: Floats) -> Readout:
        index = int(np.clip(edges.searchsorted(position[0]) - 1, 0, _BINS - 1))
        low, high = edges[index : index + 2]
        rows = solution.problem.rows[(low <= solution.values) & (solution.values < high)]
        text = f"{count(len(rows), 'point')} with f from {number(low)} to {number(high)}"
        return Readout((text,), ((low + high) / 2, position[1]), tuple(rows.tolist()))

    plot.readout = readout
    return plot


LOSSES = View(
    name="losses",
    tab=Tab.EXPLAIN,
    title="Loss functions",
    caption="The height of a curve is what a point costs, given how well it is fitted.",
    applies=lambda scene: scene.machine.loss or scene.task == Task.REGRESS,
    draw=loss_chart,
    height=130,
)
PROJECTION = View(
    name="projection",
    tab=Tab.EXPLAIN,
    title="Fisher's projection",
    caption="The bars count the points at each score, so separate heaps mean separate classes.",
    applies=lambda scene: Metric.FISHER_RATIO in scene.machine.metrics,
    draw=projection_chart,
    height=130,
)

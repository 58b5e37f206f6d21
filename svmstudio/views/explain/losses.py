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
from svmstudio.views import examples
from svmstudio.workbench.charts.context import SolutionContext, margin_axis
from svmstudio.workbench.charts.view import ChartContext, Finding, Section
from svmstudio.workbench.drawing.marks import side_colours
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, named_curve, span
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Boxes, Segments, Stroke, Text, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.phrases import class_name, share_of

_BINS = 28
_DASHES = ((), (7, 3), (2, 2), (7, 2, 2, 2), (1, 4))


def _loss_functions(solved: SolutionContext) -> tuple[dict[str, Callable[[Floats], Floats]], str]:
    """Return each loss of the task by its name, and the name of the one in use."""
    scene = solved.scene
    if scene.task == Task.REGRESS:
        tube = _tube(solved)
        functions: dict[str, Callable[[Floats], Floats]] = {
            "ε-insensitive": lambda r: np.maximum(0, np.abs(r) - tube),
            "square": lambda r: r**2 / 2,
        }
        return functions, "ε-insensitive" if solved.report.sparse else "square"
    assert scene.machine.loss is not None
    functions = {
        loss.title: partial(loss.value, np.ones(1)) for loss in (*losses.LOSSES, scene.machine.loss)
    }
    functions["0-1"] = lambda m: (m < 0).astype(np.float64)
    return functions, scene.machine.loss.title


def _tube(solved: SolutionContext) -> float:
    return solved.solution.level if solved.report.sparse else solved.scene.options.epsilon


def _find_losses(_: Session, solved: SolutionContext) -> Finding:
    (functions, current), report = _loss_functions(solved), solved.report
    costs = functions[current](report.margins[report.used])
    n_charged = int(np.count_nonzero(costs > (report.noise if report.sparse else 0)))
    headline = f"{share_of(n_charged, len(costs), 'point', 'has')} a loss"
    method = f"This machine uses the {current} loss."
    if not n_charged:
        return Finding(
            headline,
            f"{method} It charges nothing for a point that is fitted well enough.",
            is_dull=True,
        )
    return Finding(headline, f"{method} The worst point costs {number(float(costs.max()))}.")


def loss_chart(_: ChartContext, solved: SolutionContext) -> Plot:
    """Return every loss as a curve, with the points placed on the one that is in use."""
    theme, scene, rows = solved.theme, solved.scene, solved.solution.problem.rows
    margins, (loss_functions, current) = solved.report.margins[rows], _loss_functions(solved)
    left, right = span(np.append(margins, [-1, 2.2]), 0.04)
    if scene.task == Task.REGRESS:
        left, right = span(np.concatenate([margins, -margins, np.array([-2, 2]) * _tube(solved)]))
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
        title = "half the square" if name == losses.SQUARE.title else name
        curve = xy(xs, np.minimum(loss(xs), 3 * top))
        plot.shapes += named_curve(curve, f"{title}, in use" if name == current else title, stroke)
    curves = {name: xy(xs, loss(xs)) for name, loss in loss_functions.items()}
    plot.readout = curves_readout(axes, curves)
    solved.add_points(plot, xy(margins, heights), rows)
    return plot


def projection_chart(_: ChartContext, solved: SolutionContext) -> Plot:
    solution, theme = solved.solution, solved.theme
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
        counts, side_colours(solved.scene, solved.report, theme), strict=True
    ):
        used = class_counts > 0
        tops = xy(edges[1:][used], class_counts[used].astype(float))
        plot.shapes.append(Boxes(xy(edges[:-1][used], 0), tops, faded(colour, 0.6)))
    for class_counts, label in zip(counts, solution.problem.class_pair, strict=True):
        peak = int(class_counts.argmax())
        spot = float(edges[peak : peak + 2].mean()), float(class_counts[peak])
        plot.shapes.append(
            Text(spot, class_name(solved.scene.classes, label), theme.ink, (0.5, 1), style="bold")
        )
    plot.shapes.append(Segments(xy(0, 0), xy(0, top), Stroke(theme.ink, 2)))
    solved.add_points(plot, xy(solution.values, -0.07 * top), solution.problem.rows, 7)
    plot.legend.append(Key(Stroke(theme.ink, 2), "boundary", "boundary"))

    def readout(position: Floats) -> Readout:
        index = int(np.clip(edges.searchsorted(position[0]) - 1, 0, _BINS - 1))
        low, high = edges[index : index + 2]
        rows = solution.problem.rows[(low <= solution.values) & (solution.values < high)]
        text = f"{count(len(rows), 'point')} with f from {number(low)} to {number(high)}"
        return Readout((text,), ((low + high) / 2, position[1]), tuple(rows.tolist()))

    plot.readout = readout
    return plot


def _find_projection(_: Session, solved: SolutionContext) -> Finding:
    values, is_positive = solved.solution.values, solved.solution.problem.target > 0
    low, high = values[is_positive].min(), values[~is_positive].max()
    n_shared = int(np.count_nonzero((low <= values) & (values <= high)))
    headline = "The two classes' scores do not overlap"
    if n_shared:
        subject = share_of(n_shared, len(values), "point", "lies")
        headline = f"{subject} where the classes' scores overlap"
    return Finding(headline, "Fisher's method makes each heap narrow, and the two far apart.")


LOSSES = Section(
    name="losses",
    title="Losses",
    question="What does a badly fitted point cost?",
    keywords="loss function hinge logistic square epsilon insensitive",
    caption="The height of a curve is what a point costs, given how well it is fitted.",
    lesson="losses",
    applies=lambda scene: scene.machine.loss or scene.task == Task.REGRESS,
    example=examples.OVERLAPPING,
    find=_find_losses,
    draw=loss_chart,
    tallness=0.8,
    mathematics=(
        r"With $m = y f(x)$, the hinge loss is $$\max(0, 1 - m),$$ and the logistic loss grows "
        r"like $\log(1 + e^{-m})$. In regression, the tube's loss is $$\max(0, |y - f(x)| - "
        r"\varepsilon).$$"
    ),
)
PROJECTION = Section(
    name="projection",
    title="Scores",
    question="How well does Fisher's method separate the scores?",
    keywords="projection histogram discriminant",
    caption="The bars count the points at each score.",
    lesson="pca-fisher",
    applies=lambda scene: Metric.FISHER_RATIO in scene.machine.metrics,
    example=examples.FISHER,
    find=_find_projection,
    draw=projection_chart,
    tallness=0.75,
    mathematics=(
        r"With each class's mean score $\mu$ and its spread $s$, the method maximises "
        r"$$\frac{(\mu_+ - \mu_-)^2}{s_+^2 + s_-^2}.$$"
    ),
)

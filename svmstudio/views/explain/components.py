"""Draws kernel PCA: each component's share of the variance, and the points in two components."""

import math

import numpy as np

from svmstudio.base.wording import count, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.svm.machines.solution import Solution
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.plot.readouts import curves_readout
from svmstudio.workbench.plot.shapes import Axis, Boxes, Plot, span, swatch, xy


def share_of(solution: Solution) -> str:
    """Format a component's share of the variance.

    An indefinite kernel has no total variance, so the eigenvalue is given instead.
    """
    return (
        f"λ = {number(solution.objective)}"
        if math.isnan(solution.share)
        else percent(solution.share)
    )


def scores_chart(context: SolutionContext, components: tuple[int, int]) -> Plot:
    solutions = context.report.fitted.solutions
    if max(components) >= len(solutions):
        return Plot.from_message(
            f"With this kernel, the points have only {count(len(solutions), 'component')}."
        )
    coords = xy(*(solutions[index].values for index in components))
    x_axis, y_axis = (
        Axis(f"score on component {index + 1}", term="component") for index in components
    )
    plot = Plot(Rect(*span(coords[:, 0]), *span(coords[:, 1])), axes=(x_axis, y_axis), units=(1, 1))
    context.add_points(plot, coords, np.arange(len(coords)))
    return plot


def shares_chart(context: SolutionContext) -> Plot:
    solutions, theme = context.report.fitted.solutions, context.theme
    is_psd = context.scene.options.kernel.is_psd
    heights = np.array([s.share if is_psd else s.objective for s in solutions])
    xs, top = np.arange(1.0, len(heights) + 1), 1.08 * heights.max()
    axes = (
        Axis("component", ticks=tuple((x, f"{x:.0f}") for x in xs), integer=True, term="component"),
        Axis("variance", percent=True, term="variance") if is_psd else Axis("eigenvalue"),
    )
    plot = Plot(Rect(0.4, max(len(heights), 8) + 0.6, 0, top), axes=axes)
    for index, (x, height) in enumerate(zip(xs, heights, strict=True)):
        colour = theme.accent if solutions[index] is context.solution else theme.muted
        plot.shapes.append(Boxes(xy(x - 0.38, 0), xy(x + 0.38, height), colour))
        plot.targets.append((Rect(x - 0.5, x + 0.5, 0, top), index))
    plot.legend = [swatch(theme.accent, "on the main plot"), swatch(theme.muted, "others")]
    plot.readout = curves_readout(axes, {axes[1].title: xy(xs, heights)})
    return plot

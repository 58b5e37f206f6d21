"""Kernel PCA: the components' shares, and the points in two of them."""

import math

import numpy as np

from svmstudio.machines.solution import Solution
from svmstudio.render.charts.subject import SolutionContext
from svmstudio.render.shapes import Axis, Boxes, Plot, span, xy
from svmstudio.scene.view import View
from svmstudio.wording import number, percent


def share_of(solution: Solution) -> str:
    """An indefinite kernel has no total variance to take a share of."""
    return (
        f"λ = {number(solution.objective)}"
        if math.isnan(solution.share)
        else percent(solution.share)
    )


def scores_chart(subject: SolutionContext, chosen: tuple[int, int]) -> Plot:
    solutions = subject.report.fitted.solutions
    if max(chosen) >= len(solutions):
        return Plot.saying(
            f"With this kernel the points have only {len(solutions)} of the components."
        )
    coords = xy(*(solutions[place].values for place in chosen))
    across, up = (Axis(f"component {place + 1}") for place in chosen)
    plot = Plot(View(*span(coords[:, 0]), *span(coords[:, 1])), axes=(across, up), units=(1, 1))
    subject.add_points(plot, coords, np.arange(len(coords)))
    return plot


def shares_chart(subject: SolutionContext) -> Plot:
    solutions, theme = subject.report.fitted.solutions, subject.theme
    positive = subject.scene.options.kernel.is_psd
    heights = np.array([100 * found.share if positive else found.objective for found in solutions])
    coords, top = np.arange(1.0, len(heights) + 1), 1.08 * heights.max()
    axes = (
        Axis(ticks=tuple((place, f"{place:.0f}") for place in coords)),
        Axis("%" if positive else "λ"),
    )
    plot = Plot(View(0.4, max(len(heights), 8) + 0.6, 0, top), axes=axes)
    for index, (place, height) in enumerate(zip(coords, heights, strict=True)):
        colour = theme.ink if solutions[index] is subject.solution else theme.colour(9)
        plot.shapes.append(Boxes(xy(place - 0.38, 0), xy(place + 0.38, height), colour))
        plot.targets.append((View(place - 0.5, place + 0.5, 0, top), index))
    return plot

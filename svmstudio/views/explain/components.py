"""Show kernel PCA: its components, their shares of the variance, and the points in two of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import count, number, percent
from svmstudio.base.settings import Setting
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.views import examples
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.tile_fields import Tile, component_tiles
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import (
    ChartContext,
    Finding,
    Pointer,
    Section,
    present_solution,
)
from svmstudio.workbench.drawing.plots import Axis, Plot, span
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Boxes, Text, xy
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.widgets.bindings import setting_link
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.layouts import label, row
from svmstudio.workbench.words.troubles import Trouble

_PLOTTED = Setting(0, changes_axes=True), Setting(1, changes_axes=True)
"""The components on the horizontal and the vertical axis."""


def variance_text(solution: Solution) -> str:
    """Format a component's share of the variance.

    An indefinite kernel has no total variance, so the eigenvalue is given instead.
    """
    if math.isnan(solution.share):
        return f"λ = {number(solution.objective)}"
    return percent(solution.share)


def scores_chart(context: ChartContext, solved: SolutionContext) -> Plot:
    components = [context.session.setting(setting) for setting in _PLOTTED]
    solutions = solved.report.fitted.solutions
    if max(components) >= len(solutions):
        return Plot()
    coords = xy(*(solutions[index].values for index in components))
    x_axis, y_axis = (
        Axis(f"score on component {index + 1}", term="component") for index in components
    )
    plot = Plot(
        Rect(*span(coords[:, 0]), *span(coords[:, 1])),
        axes=(x_axis, y_axis),
        units=(1, 1),
        square=True,
    )
    solved.add_points(plot, coords, np.arange(len(coords)))
    return plot


def shares_chart(_: ChartContext, solved: SolutionContext) -> Plot:
    solutions, theme = solved.report.fitted.solutions, solved.theme
    is_psd = solved.scene.options.kernel.is_psd
    heights = np.array([s.share if is_psd else s.objective for s in solutions])
    xs, top = np.arange(1.0, len(heights) + 1), 1.15 * heights.max()
    axes = (
        Axis("component", ticks=tuple((x, f"{x:.0f}") for x in xs), integer=True, term="component"),
        Axis("variance", percent=True, term="variance") if is_psd else Axis("eigenvalue"),
    )
    plot = Plot(Rect(0.4, max(len(heights), 8) + 0.6, 0, top), axes=axes)
    for index, (x, height) in enumerate(zip(xs, heights, strict=True)):
        colour = theme.accent if solutions[index] is solved.solution else theme.muted
        plot.shapes.append(Boxes(xy(x - 0.38, 0), xy(x + 0.38, height), colour))
        plot.targets.append((Rect(x - 0.5, x + 0.5, 0, top), index))
    shown = solutions.index(solved.solution)
    plot.shapes.append(
        Text((xs[shown], heights[shown]), "on the plot", theme.accent, (0.5, 1), (0, -3))
    )
    plot.readout = curves_readout(axes, {axes[1].title: xy(xs, heights)})
    return plot


def _show_component(session: Session, pointer: Pointer) -> None:
    if pointer.target not in (None, session.scene.component):
        session.edit(
            "Show a component",
            lambda scene: replace(scene, component=pointer.target),
            pointer.gesture,
        )


_TILES = Job("components", component_tiles, reads=Part.KERNEL_KIND | Part.PLANE)


def _request_tiles(session: Session) -> JobResult | Trouble:
    result = present_solution(session)
    if isinstance(result, Trouble) or result.value is None:
        return result
    return session.jobs.ask(_TILES, result.value.scene, result.value.report.fitted)


def _solutions(tiles: list[Tile]) -> list[Solution]:
    return [tile.report.solution for tile in tiles if tile.report and tile.report.solution]


def _draw_tiles(context: ChartContext, tiles: list[Tile]) -> Plot:
    titles = [(f"{n}: {variance_text(each)}",) for n, each in enumerate(_solutions(tiles), 1)]
    return tiles_chart(context, tiles, titles, min(context.session.scene.component, len(tiles) - 1))


def _component_choosers(session: Session) -> QWidget:
    options = [Option(index, f"No. {index + 1}") for index in range(8)]
    x, y = (
        Chooser(
            session,
            f"Component on the {name} axis",
            f"Choose the component for the {name} axis.",
            lambda: options,
            *setting_link(session, setting),
        )
        for setting, name in zip(_PLOTTED, ("horizontal", "vertical"), strict=True)
    )
    return row(label("x"), (x, 1), label("y"), (y, 1), margins=(0, 0, 0, 3))


def _describe(solutions: Sequence[Solution]) -> Finding:
    first = solutions[0]
    if math.isnan(first.share):
        return Finding(
            f"The first component has {variance_text(first)}",
            "This kernel is indefinite, so there is no total variance.",
        )
    total = percent(sum(each.share for each in solutions))
    detail = f"Together, the first {len(solutions)} capture {total}." if len(solutions) > 1 else ""
    return Finding(f"The first component captures {percent(first.share)} of the variance", detail)


def _find_scores(session: Session, solved: SolutionContext) -> Finding | Trouble:
    chosen = sorted({session.setting(each) for each in _PLOTTED})
    solutions = solved.report.fitted.solutions
    if chosen[-1] >= len(solutions):
        return Trouble(
            f"With this kernel, the points have only {count(len(solutions), 'component')}."
        )
    share = sum(solutions[index].share for index in chosen)
    if math.isnan(share):
        return Finding("This kernel is indefinite, so the picture has no share of the variance")
    return Finding(
        f"This picture keeps {percent(share)} of the variance",
        "Points that are near each other in feature space are near each other here.",
    )


_section = partial(
    Section,
    lesson="pca-fisher",
    applies=lambda scene: scene.task == Task.FEATURES,
    example=examples.COMPONENTS,
    mathematics=(
        r"A component is an eigenvector $v$ of the centred Gram matrix $\tilde{K}$, with the "
        r"eigenvalue $\lambda$. A position's score on it is $$\frac{1}{\sqrt{\lambda}} \sum_i "
        r"v_i \tilde{K}(x_i, x).$$"
    ),
)
COMPONENTS = _section(
    name="components",
    title="Pictures",
    question="What pattern does each component find?",
    keywords="kernel pca principal components",
    caption="Each picture shows one component's scores, under its share of the variance.",
    hint="Click one to see it on the main plot.",
    opens_on=Occasion.COMPONENTS_CHOSEN,
    work=_request_tiles,
    find=lambda _, tiles: _describe(_solutions(tiles)),
    draw=_draw_tiles,
    tallness=1.3,
    press=_show_component,
)
SCORES = _section(
    name="scores",
    title="Scores",
    question="Where do the points lie in two components?",
    keywords="kernel pca",
    caption="Each point is placed by its scores on two of the components.",
    find=_find_scores,
    draw=scores_chart,
    controls=_component_choosers,
)
SHARES = _section(
    name="shares",
    title="Shares",
    question="How much of the variance does each component capture?",
    keywords="kernel pca scree",
    hint="Click a bar to see that component.",
    find=lambda _, solved: _describe(solved.report.fitted.solutions),
    draw=shares_chart,
    tallness=0.75,
    press=_show_component,
)

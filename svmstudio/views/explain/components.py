"""Show kernel PCA: its components, their shares of the variance, and the points in two of them."""

import math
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
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.tile_fields import Tile, component_tiles
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import ChartContext, Pointer, Question, View, draw_result
from svmstudio.workbench.drawing.plots import Axis, Plot, span, swatch
from svmstudio.workbench.drawing.readouts import curves_readout
from svmstudio.workbench.drawing.shapes import Boxes, xy
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion, Tab
from svmstudio.workbench.widgets.bindings import setting_link
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.layouts import label, row

_PLOTTED = Setting(0, changes_axes=True), Setting(1, changes_axes=True)
"""The components on the horizontal and the vertical axis."""


def share_of(solution: Solution) -> str:
    """Format a component's share of the variance.

    An indefinite kernel has no total variance, so the eigenvalue is given instead.
    """
    if math.isnan(solution.share):
        return f"λ = {number(solution.objective)}"
    return percent(solution.share)


def scores_chart(chart: ChartContext, context: SolutionContext) -> Plot:
    components = [chart.session.setting(setting) for setting in _PLOTTED]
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


def shares_chart(_: ChartContext, context: SolutionContext) -> Plot:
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


def _show_component(session: Session, pointer: Pointer) -> None:
    if pointer.target not in (None, session.scene.component):
        session.edit(
            "Show a component",
            lambda scene: replace(scene, component=pointer.target),
            pointer.gesture,
        )


_TILES = Job("components", component_tiles, reads=Part.KERNEL_KIND | Part.PLANE)


def _draw_tiles(context: ChartContext, solved: SolutionContext) -> Plot:
    def draw(tiles: list[Tile]) -> Plot:
        solutions = [tile.report.solution for tile in tiles if tile.report and tile.report.solution]
        titles = [(f"{n}: {share_of(solution)}",) for n, solution in enumerate(solutions, 1)]
        return tiles_chart(context, tiles, titles, min(solved.scene.component, len(tiles) - 1))

    return draw_result(context.session.jobs.ask(_TILES, solved.scene, solved.report.fitted), draw)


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


_view = partial(
    View,
    tab=Tab.EXPLAIN,
    question=Question.KERNEL,
    applies=lambda scene: scene.task == Task.FEATURES,
)
COMPONENTS = _view(
    name="components",
    title="The components, side by side",
    caption="Each picture shows one component's scores, under its share of the variance.",
    hint="Click one to see it on the main plot.",
    opens_on=Occasion.COMPONENTS_CHOSEN,
    draw=_draw_tiles,
    press=_show_component,
)
SCORES = _view(
    name="scores",
    title="The points in two components",
    caption="Each point is placed by its scores on two of the components.",
    draw=scores_chart,
    controls=_component_choosers,
    height=170,
)
SHARES = _view(
    name="shares",
    title="Shares of the variance",
    caption="A taller bar is a component that captures more of the points' spread.",
    hint="Click a bar to see that component.",
    draw=shares_chart,
    press=_show_component,
)

"""This module declares the charts of the solver and its solution."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.analysis.gallery import Tile, component_tiles
from svmstudio.engine.jobs import Job
from svmstudio.machines.machine import Metric
from svmstudio.machines.options import Task
from svmstudio.render.charts import components, losses, multipliers, pair, progress
from svmstudio.render.charts.context import SolutionContext
from svmstudio.render.charts.tiles import tiles_chart
from svmstudio.render.shapes import Plot
from svmstudio.scene.scene import Scene
from svmstudio.session.session import Session
from svmstudio.ui.views.chart_view import (
    Chart,
    ChartContext,
    Pointer,
    draw_result,
    draw_solution,
    solution_drawer,
)
from svmstudio.ui.widgets.controls import Chooser, Option
from svmstudio.ui.widgets.layouts import label, row


def _on_smo(scene: Scene) -> bool:
    return scene.on_smo


def _is_pca(scene: Scene) -> bool:
    return scene.task == Task.FEATURES


def _seek_step(session: Session, pointer: Pointer) -> None:
    if session.frame and session.frame.timeline.length > 1:
        step = progress.step_at(float(pointer.position[0]), session.frame.timeline.length)
        session.command(lambda player: player.seek(step))


def _show_component(session: Session, pointer: Pointer) -> None:
    if pointer.target not in (None, session.scene.component):
        session.edit(
            "Show a component",
            lambda scene: replace(scene, component=pointer.target),
            pointer.gesture,
        )


def _draw_components(context: ChartContext, solved: SolutionContext) -> Plot:
    def draw(tiles: list[Tile]) -> Plot:
        solutions = [tile.report.solution for tile in tiles if tile.report and tile.report.solution]
        titles: list[tuple[str, ...]] = [
            (f"{n}: {components.share_of(s)}",) for n, s in enumerate(solutions, 1)
        ]
        plot = tiles_chart(
            tiles,
            titles,
            min(scene.component, len(tiles) - 1),
            solved.selection,
            context.size,
            context.theme,
        )
        plot.caption = "Each with its share of the variance. Click one to see it on the canvas."
        return plot

    scene = solved.scene
    job = Job(
        "components", scene.problem_key, partial(component_tiles, scene, solved.report.fitted)
    )
    return draw_result(context.session.jobs.ask(job), draw)


def _component_choosers(session: Session) -> QWidget:
    def chooser(axis: int, name: str) -> Chooser:
        def choose(value: int) -> None:
            x_component, y_component = session.state.charts.plotted_components
            session.set_charts(
                plotted_components=(x_component, value) if axis else (value, y_component)
            )

        options = [Option(index, f"{index + 1}") for index in range(8)]
        return Chooser(
            session,
            f"Component {name}",
            f"The component to plot {name}.",
            lambda: options,
            lambda: session.state.charts.plotted_components[axis],
            choose,
        )

    return row(
        label("Across"),
        (chooser(0, "across"), 1),
        label("Up"),
        (chooser(1, "up"), 1),
        margins=(0, 0, 0, 3),
    )


PAIR = Chart(
    "pair",
    "This step's two-variable problem",
    "The box that holds the two multipliers, the line that keeps Σαy = 0, and the dual's contours. "
    "The step goes from the hollow dot to the solid one.",
    solution_drawer(pair.pair_chart),
    lambda scene: _on_smo(scene) and scene.options.offset == "free",
    height=150,
)
SINGLE = replace(
    PAIR,
    name="single",
    title="This step's one-variable problem",
    help="With no equality to keep, one multiplier climbs its own parabola.",
    applies=lambda scene: _on_smo(scene) and scene.options.offset != "free",
)
OBJECTIVES = Chart(
    "progress",
    "Primal and dual, by step",
    "The dual only rises, and meets the primal at the optimum. Click to jump to a step.",
    solution_drawer(progress.objectives_chart),
    _on_smo,
    height=92,
    press=_seek_step,
)
VIOLATION = Chart(
    "violation",
    "Worst KKT violation, by step",
    "On a logarithmic axis. Click to jump to a step.",
    solution_drawer(progress.violation_chart),
    _on_smo,
    height=78,
    press=_seek_step,
)
BARS = Chart(
    "multipliers",
    "Multipliers, by point",
    "One bar for each point. Click one to find it on the canvas.",
    solution_drawer(multipliers.bars_chart),
    _on_smo,
    height=84,
)
COEFFICIENTS = replace(
    BARS,
    name="coefficients",
    title="Coefficients, by point",
    height=120,
    applies=lambda scene: not _on_smo(scene) and not _is_pca(scene),
)
SPLIT = Chart(
    "objective",
    "The objective's two terms",
    "A wide margin against few errors: C sets the rate of exchange.",
    solution_drawer(multipliers.objective_chart),
    lambda scene: scene.machine.loss_term,
    height=62,
)
STAIRCASE = Chart(
    "staircase",
    "The KKT staircase",
    "The KKT conditions allow only the grey line. Points settle onto it as the solver runs.",
    solution_drawer(multipliers.staircase_chart),
    _on_smo,
    height=140,
)
LOSS = Chart(
    "losses",
    "Loss functions",
    "What each point costs. A loss that is flat at 0 gives a sparse solution.",
    solution_drawer(losses.loss_chart),
    lambda scene: scene.machine.loss or scene.task == Task.REGRESS,
    height=200,
)
PROJECTION = Chart(
    "projection",
    "Fisher's projection",
    "How many points of each class land where.",
    solution_drawer(losses.projection_chart),
    lambda scene: Metric.FISHER_RATIO in scene.machine.metrics,
    height=190,
)
COMPONENTS = Chart(
    "components",
    "The components, side by side",
    "Each component's contours over the plane.",
    partial(draw_solution, draw=_draw_components),
    _is_pca,
    height=200,
    press=_show_component,
)
SCORES = Chart(
    "scores",
    "The points in two components",
    "Where each point lies along two of the components.",
    partial(
        draw_solution,
        draw=lambda context, solved: components.scores_chart(
            solved, context.session.state.charts.plotted_components
        ),
    ),
    _is_pca,
    height=220,
    controls=_component_choosers,
)
SHARES = Chart(
    "shares",
    "Shares of the variance",
    "Click a bar to see that component on the canvas.",
    solution_drawer(components.shares_chart),
    _is_pca,
    height=100,
    press=_show_component,
)
SOLVER_CHARTS = (
    PAIR,
    SINGLE,
    OBJECTIVES,
    VIOLATION,
    BARS,
    COEFFICIENTS,
    SPLIT,
    STAIRCASE,
    LOSS,
    PROJECTION,
    COMPONENTS,
    SCORES,
    SHARES,
)

"""This module declares the charts of the solver and its solution."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.base.wording import count, shortened
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.machines.machine import Metric
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.training import name_of
from svmstudio.views.explain import components, losses, multipliers
from svmstudio.views.solver import progress
from svmstudio.views.solver import step as pair
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.charts.tile_fields import Tile, component_tiles, machine_tiles
from svmstudio.workbench.charts.tiles import tiles_chart
from svmstudio.workbench.charts.view import (
    Chart,
    ChartContext,
    Pointer,
    Question,
    draw_result,
    draw_solution,
    solution_drawer,
)
from svmstudio.workbench.plot.shapes import Plot
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.layouts import label, row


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
        return plot

    scene = solved.scene
    job = Job(
        "components",
        (scene.problem_key, scene.plane_key),
        partial(component_tiles, scene, solved.report.fitted),
    )
    return draw_result(context.session.jobs.ask(job), draw)


def _draw_machines(context: ChartContext) -> Plot:
    frame = context.session.frame
    if frame is None or frame.report is None:
        return Plot.from_message("There is no solution to show.")
    scene, fitted = frame.scene, frame.report.fitted
    names = tuple(shortened(name, 7) for name in scene.classes)

    def draw(tiles: list[Tile]) -> Plot:
        reports = [tile.report for tile in tiles if tile.report]
        pairs = [report.fitted.class_pairs[0] for report in reports]
        titles: list[tuple[str, ...]] = [
            (name_of(pair, names), count(int(report.wrong.sum()), "error"))
            for pair, report in zip(pairs, reports, strict=True)
        ]
        plot = tiles_chart(
            tiles, titles, None, context.session.selection, context.size, context.theme
        )
        plot.targets = [(cell, pair) for (cell, _), pair in zip(plot.targets, pairs, strict=True)]
        if len(tiles) < len(fitted.solutions):
            plot.caption = f"These are the first {len(tiles)} of {len(fitted.solutions)}."
        return plot

    job = Job(
        "machines", (scene.problem_key, scene.plane_key), partial(machine_tiles, scene, fitted)
    )
    result = context.session.jobs.ask(job)
    return draw_result(
        JobResult() if result.stale and not context.session.dragging else result, draw
    )


def _show_machine(session: Session, pointer: Pointer) -> None:
    if pointer.target is not None:
        session.edit("Choose a pair", lambda scene: edits.set_focus(scene, pointer.target))


def _component_choosers(session: Session) -> QWidget:
    def chooser(axis: int, name: str) -> Chooser:
        def choose(value: int) -> None:
            x_component, y_component = session.state.charts.plotted_components
            session.set_charts(
                plotted_components=(x_component, value) if axis else (value, y_component)
            )

        options = [Option(index, f"No. {index + 1}") for index in range(8)]
        return Chooser(
            session,
            f"Component on the {name} axis",
            f"Choose the component for the {name} axis.",
            lambda: options,
            lambda: session.state.charts.plotted_components[axis],
            choose,
        )

    return row(
        label("x"),
        (chooser(0, "horizontal"), 1),
        label("y"),
        (chooser(1, "vertical"), 1),
        margins=(0, 0, 0, 3),
    )


def _draw_scores(context: ChartContext, solved: SolutionContext) -> Plot:
    return components.scores_chart(solved, context.session.state.charts.plotted_components)


# fmt: off
PAIR = Chart(
    "pair", "This step's two multipliers",
    "The step slides along the dashed line to the best spot inside the box.",
    solution_drawer(pair.pair_chart),
    lambda scene: _on_smo(scene) and scene.options.offset == "free",
    question=Question.SOLVER, height=130,
)
SINGLE = replace(
    PAIR, name="single", title="This step's multiplier",
    caption="The step climbs the curve to its highest point within the allowed range.",
    applies=lambda scene: _on_smo(scene) and scene.options.offset != "free",
)
OBJECTIVES = Chart(
    "progress", "Progress towards the optimum",
    "The dual rises at each step, and meets the primal at the best solution.",
    solution_drawer(progress.objectives_chart), _on_smo,
    question=Question.SOLVER, hint="Click to jump to a step.", press=_seek_step,
)
VIOLATION = Chart(
    "violation", "The worst KKT violation",
    "The solver stops when this curve falls below the tolerance.",
    solution_drawer(progress.violation_chart), _on_smo,
    question=Question.SOLVER, hint="Click to jump to a step.", press=_seek_step,
)
BARS = Chart(
    "multipliers", "How hard each point pushes",
    "Each bar is one point's multiplier, and only the support vectors have one.",
    solution_drawer(multipliers.bars_chart), _on_smo,
    hint="Click a bar to select its point.",
)
COEFFICIENTS = replace(
    BARS, name="coefficients", title="The weight of each point",
    caption="Each bar is one point's coefficient in f.",
    applies=lambda scene: not _on_smo(scene) and not _is_pca(scene),
)
SPLIT = Chart(
    "objective", "The objective's two terms",
    "Training makes the sum of these two costs as small as it can, and C sets their balance.",
    solution_drawer(multipliers.objective_chart), lambda scene: scene.machine.loss_term,
)
STAIRCASE = Chart(
    "staircase", "The KKT staircase",
    "At the best solution, every point lies on the grey line.",
    solution_drawer(multipliers.staircase_chart), _on_smo,
    hint="Press R to watch the points settle onto it.",
)
LOSS = Chart(
    "losses", "Loss functions",
    "The height of a curve is what a point costs, given how well it is fitted.",
    solution_drawer(losses.loss_chart),
    lambda scene: scene.machine.loss or scene.task == Task.REGRESS,
    height=130,
)
PROJECTION = Chart(
    "projection", "Fisher's projection",
    "The bars count the points at each score, so separate heaps mean separate classes.",
    solution_drawer(losses.projection_chart),
    lambda scene: Metric.FISHER_RATIO in scene.machine.metrics,
    height=130,
)
COMPONENTS = Chart(
    "components", "The components, side by side",
    "Each picture shows one component's scores, under its share of the variance.",
    partial(draw_solution, draw=_draw_components), _is_pca,
    question=Question.KERNEL, hint="Click one to see it on the main plot.", press=_show_component,
)
MACHINES = Chart(
    "machines", "The two-class machines",
    "Each picture is one machine, and a click shows its margin and its solver.",
    _draw_machines, lambda scene: not scene.one_function,
    height=300, press=_show_machine,
)
SCORES = Chart(
    "scores", "The points in two components",
    "Each point is placed by its scores on two of the components.",
    partial(draw_solution, draw=_draw_scores), _is_pca,
    question=Question.KERNEL, height=170, controls=_component_choosers,
)
SHARES = Chart(
    "shares", "Shares of the variance",
    "A taller bar is a component that captures more of the points' spread.",
    solution_drawer(components.shares_chart), _is_pca,
    question=Question.KERNEL, hint="Click a bar to see that component.", press=_show_component,
)
# fmt: on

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
    MACHINES,
)

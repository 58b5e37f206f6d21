"""This module defines how a chart is declared, and adapts functions that draw one."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from svmstudio.base.arrays import Floats
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.plot.shapes import Card, Plot
from svmstudio.workbench.plot.theme import Theme
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.troubles import Trouble

PICK_A_PAIR = "Choose a pair of classes in the left panel to see this for one machine."


class Question(StrEnum):
    """The question that a view answers. The side view's menu is grouped by these."""

    BOUNDARY = "Why this boundary?"
    KERNEL = "What does the kernel do?"
    SOLVER = "How does the solver work?"
    GENERALISATION = "Will it generalise?"
    RIVALS = "Would something else do better?"
    OTHER = "Other"


@dataclass(frozen=True)
class ChartContext:
    """The session, the theme and the size in pixels with which a chart is drawn."""

    session: Session
    theme: Theme
    size: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Pointer:
    """A mouse or keyboard event on a chart, as the chart's callbacks receive it."""

    position: Floats
    """The position in the chart's data coordinates, with shape (2,)."""
    target: Any
    """The value attached to the plot's region under the pointer, or None."""
    delta: QPointF
    """The movement since the previous event, in pixels."""
    gesture: object
    """A token that all the events of one drag share, so that they make one undo step."""
    dragged: bool


@dataclass(frozen=True)
class Chart:
    """The declaration of a chart: its title, when it applies, and how it is drawn and used."""

    name: str
    title: str
    caption: str
    """One sentence on how to read it. If it is empty, the plot brings its own."""
    draw: Callable[[ChartContext], Plot]
    applies: Callable[[Scene], object]
    _: KW_ONLY
    question: Question = Question.BOUNDARY
    hint: str = ""
    """What a click or a drag does. Only the enlarged chart shows it, and exports leave it out."""
    height: int = 100
    """The least height inside its axes in the inspector, in unscaled pixels."""
    press: Callable[[Session, Pointer], object] | None = None
    """The callback for a press, and for every move until the release."""
    controls: Callable[[Session], QWidget] | None = None
    rotatable: bool = False
    """Whether a drag rotates the chart, so that only the pointer's movement matters."""
    interval_ms: int = 50
    """The time between paintings of the enlarged chart, during a drag."""
    obstacle: Callable[[Scene], Trouble | None] | None = None
    """A function that says what must change before the chart can be drawn."""


def solution_drawer(draw: Callable[[SolutionContext], Plot]) -> Callable[[ChartContext], Plot]:
    """Turn a function that draws a solution into a chart's `draw` function."""
    return partial(draw_solution, draw=lambda _, solved: draw(solved))


def draw_solution(
    context: ChartContext, draw: Callable[[ChartContext, SolutionContext], Plot]
) -> Plot:
    """Draw a chart of the solution on the canvas, or a message if there is no single solution."""
    frame, selection = context.session.frame, context.session.selection
    if (
        frame is None
        or frame.report is None
        or frame.scene.options.model != context.session.scene.options.model
    ):
        return Plot.from_message(
            "There is no solution to show." if frame and frame.error else "Solving…"
        )
    if frame.report.solution is None:
        return Plot.from_message(PICK_A_PAIR)
    return draw(
        context,
        SolutionContext(frame, frame.report, frame.report.solution, context.theme, selection),
    )


def draw_result(result: JobResult, draw: Callable[[Any], Plot]) -> Plot:
    """Draw a background job's value, or a message if the job has no value yet or has failed."""
    if result.value is None:
        return Plot.from_message(result.error or "Working…")
    return draw(result.value)


def draw_or_grey(result: JobResult, draw: Callable[[Any], Plot]) -> Plot:
    """Draw a job's value, and grey it out if it is stale or the job has since failed."""
    plot = draw_result(result, draw)
    plot.stale = result.stale or (bool(result.error) and result.value is not None)
    if result.error and result.value is not None:
        plot.shapes.append(Card((result.error,), "top"))
    return plot

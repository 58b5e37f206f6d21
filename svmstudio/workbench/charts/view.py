"""Define how a view is declared, and draw any view's chart from its work."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion, Tab
from svmstudio.workbench.words.troubles import Trouble

PICK_A_PAIR = "Choose a pair of classes in the left panel to see this for one machine."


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


class Question(StrEnum):
    """The question that a view answers. The list of views is grouped by these."""

    BOUNDARY = "Why this boundary?"
    KERNEL = "What does the kernel do?"
    SOLVER = "How does the solver work?"
    GENERALISATION = "Will it generalise?"
    RIVALS = "Would something else do better?"
    OTHER = "Other"


_QUESTIONS: dict[Tab | None, Question] = {
    Tab.EXPLAIN: Question.BOUNDARY,
    Tab.KERNEL: Question.KERNEL,
    Tab.SOLVER: Question.SOLVER,
    Tab.EVALUATE: Question.GENERALISATION,
    None: Question.OTHER,
}
ViewWork = Callable[[ChartContext], JobResult | str]


def present_solution(context: ChartContext) -> JobResult | str:
    """Return the solution on the main plot. This is the work of a view that needs no job."""
    session, frame = context.session, context.session.frame
    if not (frame and frame.report and frame.scene.options.model == session.scene.options.model):
        return "There is no solution to show." if frame and frame.error else "Solving…"
    if (solution := frame.report.solution) is None:
        return PICK_A_PAIR
    solved = SolutionContext(frame, frame.report, solution, context.theme, session.selection)
    return JobResult(solved, done=True)


def never(_: object) -> bool:
    return False


def on_scene(job: Job[[Scene]]) -> ViewWork:
    """Return the work of a view whose job has the scene as its only input."""
    return lambda context: context.session.jobs.ask(job, context.session.scene)


def draw_result(result: JobResult | str, draw: Callable[[Any], Plot]) -> Plot:
    """Draw a result, greyed out if it is overdue or was stopped, or say why there is none."""
    if isinstance(result, str):
        return Plot.from_message(result)
    if result.latest is None:
        return Plot.from_message(result.error or "Working…")
    plot = draw(result.latest)
    plot.stale = plot.stale or result.overdue or bool(result.error)
    if result.error:
        plot.shapes.append(Card((result.error,), "top"))
    return plot


@dataclass(frozen=True, eq=False, kw_only=True)
class View:
    """Everything that the rest of the app knows about a view."""

    name: str
    """The name under which lessons and preferences store it, which can never change."""
    other_names: tuple[str, ...] = ()
    """Any further stored names that open it."""
    tab: Tab | None
    title: str
    caption: str = ""
    """One sentence on how to read it. If it is empty, the plot brings its own."""
    hint: str = ""
    """What a click or a drag does. Only the enlarged chart shows it, and exports leave it out."""

    applies: Callable[[Scene], object] = lambda _: True
    obstacle: Callable[[Scene], Trouble | None] = lambda _: None
    """A function that says what must change before the view can be drawn."""
    reveals_answer: bool = True
    opens_on: Occasion | None = None
    listed: Callable[[Scene], object] = lambda _: True
    """Whether the list of views offers it. Otherwise a menu or its small chart opens it."""
    question: Question | None = None
    """Its heading in that list, if this is not the heading of its tab."""

    work: ViewWork = present_solution
    """A function that requests what is drawn, or says in a sentence why there is nothing."""
    draw: Callable[[ChartContext, Any], Plot] | None = None
    """A function that draws the work's result."""
    press: Callable[[Session, Pointer], object] | None = None
    """The callback for a press on the chart, and for every move until the release."""
    controls: Callable[[Session], QWidget] | None = None
    pane: Callable[[Session], QWidget] | None = None
    """A function that builds the view, if it is more than its controls and its chart."""
    printed: tuple["View", ...] = ()
    """The charts that a handout shows in its place. Only the first fits beside the main plot."""
    height: int = 100
    """The least height inside its axes in the inspector, in unscaled pixels."""
    rotatable: bool = False
    """Whether a drag rotates the chart, so that only the pointer's movement matters."""
    interval_ms: int = 50
    """The time between paintings of the enlarged chart, during a drag."""

    layer: Callable[[Session, Extras, Theme], None] | None = None
    """A function that adds shapes to the main plot, whose own labels then give way."""
    follows_drag: Callable[[Session], object] = never
    """Whether its work is now so quick that a drag or a lesson's stage should wait for it."""
    shows_votes: bool = False
    """Whether the main plot draws the votes for the new case."""
    replaces_pinned_line: bool = False

    @property
    def stored_names(self) -> tuple[str, ...]:
        return self.name, *self.other_names

    @property
    def heading(self) -> Question:
        return self.question or _QUESTIONS[self.tab]

    def may_be_shown(self, scene: Scene) -> bool:
        return scene.show.answer or not self.reveals_answer

    def plot(self, context: ChartContext) -> Plot:
        """Return the view's chart, without its caption."""
        assert self.draw is not None
        if trouble := self.obstacle(context.session.scene):
            return Plot.from_message(trouble.text)
        return draw_result(self.work(context), partial(self.draw, context))

"""Define how a view and its sections are declared, and say what any section shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, Sliced
from svmstudio.course.rules.locks import locked_message
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.charts.context import SolutionContext
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.words.prerequisites import ANSWER_HIDDEN, NO_POINTS, ONE_PAIR
from svmstudio.workbench.words.troubles import Trouble

# In a narrower chart, the colour bar's two ends go into the legend and leave the picture its room.
_MIN_WIDTH_FOR_COLOUR_BAR = 380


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


def never(_: object) -> bool:
    return False


class Tab(StrEnum):
    """A tab of the pane."""

    EXPLAIN = "Explain"
    SOLVER = "Solver"
    KERNEL = "Kernel"
    EVALUATE = "Evaluate"


@dataclass(frozen=True)
class Finding:
    """What a section has found, in sentences that are made from its result."""

    headline: str
    detail: str = ""
    is_dull: bool = False
    """Whether the scene shows so little that an example should be offered."""
    is_stopped: bool = False
    """Whether the user stopped the work, so that it can be run again."""


WORKING = Finding("Working it out…")
Work = Callable[[Session], JobResult | Trouble]


def present_frame(session: Session) -> JobResult | Trouble:
    """Return the frame on the main plot, once it has a solution of the present machine."""
    frame = session.frame
    if not len(session.scene.points):
        return NO_POINTS
    if frame and frame.report and frame.scene.options.model == session.scene.options.model:
        return JobResult(frame, done=True)
    return Trouble(str(frame.error)) if frame and frame.error else JobResult()


def present_solution(session: Session, with_removed: bool = False) -> JobResult | Trouble:
    """Return the one function on the main plot. This is the work of a section that needs no job.

    While a removed point's push fades, a section that cannot show it gets the final function.
    """
    if not session.scene.one_function:
        return ONE_PAIR
    result = present_frame(session)
    if isinstance(result, Trouble) or result.value is None:
        return result
    frame, report = result.value, result.value.report
    if frame.settling and report.solution and report.solution.whole and not with_removed:
        report = frame.settling.final
    if report.solution is None:
        return JobResult()
    solved = SolutionContext(frame, report, report.solution, session.theme, session.selection)
    return JobResult(solved, done=True)


def on_scene(job: Job[[Scene]]) -> Work:
    """Return the work of a section whose job has the scene as its only input."""
    return lambda session: (
        session.jobs.ask(job, session.scene) if len(session.scene.points) else NO_POINTS
    )


def no_work(session: Session) -> JobResult:
    return JobResult(session.scene, done=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Section:
    """One choice of a view's switch: a finding, with the picture that shows it."""

    name: str
    """The name under which lessons and preferences store it, which can never change."""
    other_names: tuple[str, ...] = ()
    """Any further stored names that open it."""
    title: str
    """Its label on the switch. Sections that have the same title share one choice."""
    question: str
    """The plain question that it answers, which the search and its tooltip show."""
    keywords: str = ""
    """Other words by which the search finds it."""
    caption: str = ""
    """One sentence on how to read the picture."""
    hint: str = ""
    """What a click or a drag does. Exports leave it out."""
    lesson: str = ""
    """The name of the course's lesson that teaches it."""

    applies: Callable[[Scene], object] = lambda _: True
    obstacle: Callable[[Scene], Trouble | None] = lambda _: None
    """A function that says what must change before it can be drawn."""
    example: Callable[[], Scene | Sliced[Scene]] | None = None
    """A function that makes a scene which suits it."""
    reveals_answer: bool = True
    lock: str = ""
    """The lock with which a lesson's step can withhold it, because it would do the task."""
    opens_on: Occasion | None = None

    work: Work = present_solution
    """A function that requests the result, or says why there is none."""
    find: Callable[[Session, Any], Finding | Trouble]
    """A function that puts the whole result into words, or says why it shows nothing."""
    draw: Callable[[ChartContext, Any], Plot] | None = None
    """A function that draws the result, even while it is partial."""
    body: Callable[[Session], QWidget] | None = None
    """A function that builds a widget to stand in place of a chart."""
    tallness: float = 1.0
    """The greatest height of the chart, as a multiple of its width."""
    min_height: int = 200
    """The least height of the picture, in unscaled pixels. In a shorter pane, the view scrolls."""
    press: Callable[[Session, Pointer], object] | None = None
    """The callback for a press on the chart, and for every move until the release."""
    rotatable: bool = False
    """Whether a drag rotates the chart, so that only the pointer's movement matters."""
    interval_ms: int = 50
    """The time between paintings of the chart, during a drag."""

    controls: Callable[[Session], QWidget] | None = None
    mathematics: str | Callable[[Session], str] = ""
    """The folded text, with formulas between dollar signs as in a lesson."""
    options: Callable[[Session], QWidget] | None = None
    """A function that builds the folded controls."""
    options_title: str = "Options"
    options_keywords: str = ""

    layer: Callable[[Session, Extras, Theme], None] | None = None
    """A function that adds shapes to the main plot, whose own labels then give way."""
    follows_drag: Callable[[Session], object] = never
    """Whether its work is now so quick that a drag or a lesson's stage should wait for it."""
    shows_votes: bool = False
    """Whether the main plot draws the votes for the new case."""

    @property
    def stored_names(self) -> tuple[str, ...]:
        return self.name, *self.other_names

    def may_be_shown(self, scene: Scene) -> bool:
        return scene.show.answer or not self.reveals_answer

    def result(self, session: Session) -> JobResult | Trouble:
        if not self.may_be_shown(session.scene):
            return ANSWER_HIDDEN
        if session.state.has_lock(self.lock):
            return Trouble(locked_message(self.lock))
        result = self.obstacle(session.scene) or self.work(session)
        if (
            isinstance(result, JobResult)
            and result.error
            and result.value is None
            and not result.is_stopped
        ):
            return Trouble(result.error)
        return result

    def value(self, session: Session) -> Any:
        """Return the result for the present inputs, or None."""
        result = self.result(session)
        return None if isinstance(result, Trouble) else result.value

    def recent(self, session: Session) -> Any:
        """Return the result, or one that has only just been overtaken, or else None."""
        result = self.result(session)
        return None if isinstance(result, Trouble) else result.recent

    def finding(self, session: Session) -> Finding | Trouble:
        """Return what it has found. A partial or overdue result is not put into words."""
        result = self.result(session)
        if isinstance(result, Trouble):
            return result
        if result.error:
            return Finding("This picture is unfinished", result.error, is_stopped=result.is_stopped)
        if result.recent is None or (result.value is not None and not result.done):
            return WORKING
        return self.find(session, result.recent)

    def plot(self, context: ChartContext) -> Plot:
        """Return the chart, which is greyed out if it is overdue or was stopped."""
        assert self.draw is not None
        result = self.result(context.session)
        if isinstance(result, Trouble) or result.latest is None:
            return Plot()
        plot = self.draw(context, result.latest)
        plot.stale = plot.stale or result.overdue or bool(result.error)
        if plot.colour_bar and context.size[0] < context.theme.px(_MIN_WIDTH_FOR_COLOUR_BAR):
            plot = replace(plot, colour_bar=None, legend=[*plot.colour_bar.as_keys(), *plot.legend])
        return plot

    def printed(self, context: ChartContext) -> Plot:
        """Return the chart with its finding as the caption, for a picture that stands alone."""
        plot, finding = self.plot(context), self.finding(context.session)
        if isinstance(finding, Trouble):
            return Plot.from_message(finding.text)
        words = [f"{finding.headline}.", finding.detail] if finding is not WORKING else []
        if not shows_findings(context.session):
            words = []
        return replace(plot, caption=" ".join(filter(None, [*words, self.caption, plot.caption])))


def shows_findings(session: Session) -> bool:
    """Tell whether a view may say what it has found. That could answer a lesson's question."""
    position = session.state.playback.lesson
    is_asking = position and (position.exercise or position.snapshot.stage.predict)
    return not is_asking or bool(position and position.is_revealed)


@dataclass(frozen=True, eq=False)
class View:
    """One of the pane's small pictures, with the sections that its switch chooses between."""

    title: str
    tab: Tab | None
    """Its tab, or None if it opens only from a lesson, a menu or the search."""
    sections: tuple[Section, ...]
    icon: str = ""
    """The name of its small picture in `assets/views`."""

    def offered(self, scene: Scene) -> list[Section]:
        return [section for section in self.sections if section.applies(scene)]

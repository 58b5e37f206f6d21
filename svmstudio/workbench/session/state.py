"""Hold the state of the interface, which is outside the scene and outside undo.

A field that is declared with `stored` is a preference, and lasts from one launch to the next.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import Any, TypeVar

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.settings import Setting, stored
from svmstudio.course.format.exercises import Exercise
from svmstudio.course.format.hand_ins import StepAddress
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.stages import Snapshot
from svmstudio.course.format.staging import SUMMARY_VIEW, Staging
from svmstudio.course.rules.course_progress import LessonPlace
from svmstudio.course.rules.transition import Fading
from svmstudio.scene.document.geometry import Camera, Rect
from svmstudio.scene.document.history import History
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame, GivenSteps, Watching
from svmstudio.workbench.drawing.theme import THEMES
from svmstudio.workbench.session import panel_sizes
from svmstudio.workbench.session.authoring_state import AuthoringState
from svmstudio.workbench.session.file_state import FileState
from svmstudio.workbench.session.homework_state import HomeworkState
from svmstudio.workbench.session.layout_state import LayoutState
from svmstudio.workbench.session.marking_state import MarkingState
from svmstudio.workbench.words.changes import Change

T = TypeVar("T")

TEXT_SCALES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
_FULL_STAGING = Staging()


class Tool(StrEnum):
    """A tool decides what a click or a drag on the canvas does."""

    POINT = "Point"
    SPRAY = "Spray"
    ERASE = "Erase"
    SELECT = "Select"


class Mode(StrEnum):
    """The mode decides whether the mouse edits the scene, or only draws attention to it."""

    POINTER = "Pointer"
    PEN = "Pen"
    SPOTLIGHT = "Spotlight"
    EDIT = "Edit"
    LABEL = "Label"
    """An author is placing a label or an arrow."""


class Occasion(Enum):
    """An event on which a view opens by itself."""

    LABEL_IN_DOUBT = auto()
    COMPONENTS_CHOSEN = auto()
    PICTURES_LOADED = auto()
    PREDICTION_WANTED = auto()


class TextField(Enum):
    """This names a text box that a command can move the keyboard focus to."""

    NOTES = auto()
    FORMULA = auto()
    STEP_TITLE = auto()
    STAGE_TEXT = auto()
    ANSWER = auto()
    STUDENT_ID = auto()
    LAST_REPLY = auto()


@dataclass(frozen=True)
class Notice:
    """A notice is a message in the status line."""

    text: str
    warning: bool = False


def empty_selection() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False, kw_only=True)
class PointerState:
    """This record holds the active tool and classes, and the selected and hovered points."""

    tool: Tool = Tool.POINT
    mode: Mode = Mode.EDIT
    ink: tuple[Floats, ...] = ()
    """The pen's strokes, as fractions of the slide's width and height."""
    active_class: int = 0
    other_class: int = 1
    """The class that a right-click adds."""
    selection: Ints = field(default_factory=empty_selection)
    hovered: tuple[int, ...] = ()
    """The points that the user is pointing at in a view."""
    cursor: tuple[float, float] | None = None
    """The position at which the keyboard would add a point."""


@dataclass(frozen=True, kw_only=True)
class SolverState:
    """This record says how the solver's steps are played."""

    watching: Watching = stored(Watching.SETTLE, tuple(Watching))
    speed: float | None = None
    given: GivenSteps | None = None
    chosen_rows: tuple[int, ...] | None = None
    """The points that have been clicked so far in "Choose the pair", or None outside it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ChartState:
    """This record holds the views' own settings, and how they are zoomed or rotated."""

    settings: Mapping[Setting[Any], Any] = field(default_factory=dict)
    camera: Camera = field(default_factory=Camera)
    ranges: Mapping[object, Rect | None] = field(default_factory=dict)
    """The part that each zoomed chart shows, as fractions of its whole range."""

    def value(self, setting: Setting[T]) -> T:
        value: T = self.settings.get(setting, setting.default)
        return value


@dataclass(frozen=True)
class PointedTerm:
    """This record says which term of the glossary is being defined, and where it is written."""

    key: str
    box: tuple[int, int, int, int]
    """Its left, top, width and height in the window."""
    note: str = ""
    """What the control that bears the term does."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GuideState:
    """This record holds what the window is explaining to the user."""

    term: PointedTerm | None = None
    solved: Frame | None = None
    """The finished frame of the last problem that was solved."""
    change: Change | None = None
    """The edit that led to that frame."""
    tried: frozenset[str] = stored(frozenset(), list)
    """The keys of the suggestions that the user has done."""
    suggestions_open: bool = stored(True, key="experiments_open")


@dataclass(frozen=True, kw_only=True)
class Preferences:
    """This record holds the colour theme, the size of the text and the amount of motion."""

    theme: str | None = stored(None, THEMES)
    """The name of the theme, or None to follow the system."""
    text_scale: float = stored(1.0, TEXT_SCALES)
    reduced_motion: bool = stored(False)


@dataclass(frozen=True, kw_only=True)
class Messages:
    """This record holds the text of the status line and the banners."""

    notice: Notice | None = None
    file_message: str = ""
    """A note on the opened file, which is shown above the plot until it is dismissed."""
    autosave_warning: str = ""


@dataclass(frozen=True, eq=False)
class LessonPosition:
    """This record says where the user is in a lesson, and what to restore on leaving it."""

    lesson: Lesson
    index: int
    step: Step
    """The lesson's step, with the student's own points if it is personal."""
    stage: int
    """The number of the step's stages that have been played."""
    name: str | None
    """The lesson's name in the course, or None for a lesson from a file."""
    address: StepAddress
    """Where the student's work on the step is kept."""
    earlier_history: History
    earlier_layout: LayoutState
    earlier_charts: ChartState
    earlier_tool: Tool
    is_revealed: bool = False
    """Whether a slide or a handout shows the exercise's answer, which is nobody's own work."""

    @property
    def is_last_step(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    @property
    def snapshot(self) -> Snapshot:
        return self.step.snapshots[self.stage]

    @property
    def is_last_stage(self) -> bool:
        return self.stage == len(self.step.stages)

    @property
    def exercise(self) -> Exercise | None:
        """The exercise that is being asked. It comes with the step's last stage."""
        return self.step.marked_exercise if self.is_last_stage else None


@dataclass(frozen=True, eq=False)
class Guess:
    """This record holds a prediction that the user, or the class, has committed to."""

    choice: int | None = None
    strokes: tuple[Floats, ...] = ()
    """What was drawn, in the main plot's units. A click is a stroke with one position."""


@dataclass(frozen=True, eq=False)
class Detour:
    """This record holds all that returning from a detour puts back."""

    state: "UiState"
    history: History


@dataclass(frozen=True, eq=False, kw_only=True)
class PlaybackState:
    """This record holds the lesson that is being played."""

    lesson: LessonPosition | None = None
    step_histories: Mapping[Step, History] = field(default_factory=dict)
    """The undo list of each lesson step that has been visited."""
    played_scenes: Mapping[Step, Scene] = field(default_factory=dict)
    """The last scene that each of those steps showed by itself, without the user's edits."""
    fading: Fading | None = None
    text_hidden: bool = False
    opened: Mapping[str, Lesson] = field(default_factory=dict)
    """The lessons from outside the course that have been played, by their keys."""
    guesses: Mapping[tuple[StepAddress, int], Guess] = field(default_factory=dict)
    """The guesses, by the step and the stage that asked for them."""
    detour: Detour | None = None
    places: Mapping[str, LessonPlace] = field(default_factory=dict)
    """Where each lesson was left, by its key. The latest comes last."""
    notation: str = stored("2sigma2", ("2sigma2", "sigma2"), key="course_notation")
    """How the built-in lessons write the RBF width."""

    def guess_at(self, stage: int) -> Guess:
        """Return the guess for a stage of the step that is being played."""
        return self.guesses.get((self.lesson.address, stage), Guess()) if self.lesson else Guess()


@dataclass(frozen=True, eq=False, kw_only=True)
class UiState:
    """This record holds all the state outside the scene. `Session` has a setter for each record."""

    pointer: PointerState = field(default_factory=PointerState)
    solver: SolverState = field(default_factory=SolverState)
    layout: LayoutState = field(default_factory=LayoutState)
    charts: ChartState = field(default_factory=ChartState)
    guide: GuideState = field(default_factory=GuideState)
    preferences: Preferences = field(default_factory=Preferences)
    messages: Messages = field(default_factory=Messages)
    files: FileState = field(default_factory=FileState)
    playback: PlaybackState = field(default_factory=PlaybackState)
    homework: HomeworkState = field(default_factory=HomeworkState)
    authoring: AuthoringState = field(default_factory=AuthoringState)
    marking: MarkingState = field(default_factory=MarkingState)

    @property
    def shows_marking(self) -> bool:
        return self.layout.browsing and self.marking.is_open

    def has_lock(self, lock: str) -> bool:
        """Tell whether the step that is being played has one of the `LOCKS`."""
        return self.playback.lesson is not None and lock in self.playback.lesson.step.locks

    @property
    def staging(self) -> Staging:
        """The staging of the lesson that is being played. Outside one, it holds nothing back."""
        return self.playback.lesson.snapshot.staging if self.playback.lesson else _FULL_STAGING

    @property
    def usual_mode(self) -> Mode:
        """The mouse's mode outside a presentation, which edits unless a lesson holds that back."""
        is_editing = self.staging.offers("points") and not self.asks_for_sketch
        return Mode.EDIT if is_editing else Mode.POINTER

    @property
    def asks_for_sketch(self) -> bool:
        """Whether a prediction is open that is answered by clicking or drawing on the main plot."""
        position = self.playback.lesson
        if position is None or not position.step.shows_main_plot(position.stage):
            return False
        stage, scene = position.snapshot.stage, position.snapshot.scene
        return bool(stage.predict) and not (stage.offered_choices or scene.guessing)

    @property
    def shows_slide(self) -> bool:
        """Whether the window is a slide. A lesson is one even in the middle of a detour."""
        is_exploring = self.playback.detour and not self.playback.lesson
        return self.layout.presenting is not None and not is_exploring

    @property
    def shown_step(self) -> Step | None:
        """The step that is being played or written."""
        return self.playback.lesson.step if self.playback.lesson else self.authoring.step

    @property
    def has_plot(self) -> bool:
        """Whether there is a scene to show, which a step of text or with a picture lacks."""
        return self.shown_step is None or self.shown_step.has_plot

    @property
    def scale(self) -> float:
        """The factor by which all text and controls are enlarged."""
        layout = self.layout
        of_window = panel_sizes.window_scale(*layout.window_size)
        return self.preferences.text_scale * (
            layout.presenting.scale if layout.presenting else of_window
        )

    @property
    def shows_text_alone(self) -> bool:
        position = self.playback.lesson
        return position is not None and not (position.step.has_plot or position.step.picture)

    @property
    def shows_step_text(self) -> bool:
        is_hidden = self.playback.text_hidden and not self.shows_text_alone
        return self.playback.lesson is not None and not is_hidden

    @property
    def lesson_width(self) -> int:
        """The width of the column for the lesson's text or its editor, in pixels."""
        if not self.shows_step_text and self.authoring.step_index is None:
            return 0
        width, _ = self.layout.window_size
        return panel_sizes.lesson_width(width, self.scale, self.shows_text_alone)

    @property
    def panel_widths(self) -> panel_sizes.PanelWidths:
        width, _ = self.layout.window_size
        room = round((width - self.lesson_width) / self.scale)
        return panel_sizes.panel_widths(room, self.layout)

    @property
    def is_settings_crowded_out(self) -> bool:
        """Whether the left panel is wanted, but a lesson's text and its view leave it no room."""
        is_wanted = self.playback.lesson and self.layout.settings_open and not self.shows_slide
        return bool(is_wanted) and not self.panel_widths.settings

    @property
    def has_control_bar(self) -> bool:
        """Whether the main controls lie under the plot, in place of the left panel."""
        return self.shows_slide or self.staging.limits_controls or self.is_settings_crowded_out

    @property
    def is_simplified(self) -> bool:
        """Whether the plot and the status line leave out what a beginner does not need."""
        return self.layout.view == SUMMARY_VIEW and not self.playback.lesson

    @property
    def usual_layout(self) -> LayoutState:
        """The layout that the window has outside lessons and presentations."""
        layout = self.layout
        if detour := self.playback.detour:
            return detour.state.usual_layout
        if position := self.playback.lesson:
            earlier = position.earlier_layout
            layout = replace(
                layout,
                view=earlier.view,
                pane_open=earlier.pane_open,
                settings_open=earlier.settings_open,
            )
        if self.authoring.step_index is not None and layout.pane_open is False:
            layout = replace(layout, pane_open=self.authoring.pane_was_open)
        if presenting := layout.presenting:
            layout = replace(layout, pane_open=presenting.pane_was_open)
        return layout

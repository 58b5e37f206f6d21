"""How the user is working. None of it is part of the scene, and undo leaves it alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from svmstudio.arrays import Ints
from svmstudio.documents.known_files import FileRole
from svmstudio.documents.lessons import Lesson, Step
from svmstudio.scene.history import History
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import Camera, View
from svmstudio.tuning.curves import SUPPORT

TEXT_SCALES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
_MAX_RECENT = 10


class Tool(StrEnum):
    POINT = "Point"
    SPRAY = "Spray"
    ERASE = "Erase"
    SELECT = "Select"


@dataclass(frozen=True)
class Notice:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class OpenedFile:
    """The text file that was last opened, which can be read again in another encoding."""

    path: Path
    role: FileRole
    encoding: str | None = None
    encoding_note: str = ""
    warnings: tuple[str, ...] = ()
    """What was not understood in it."""

    @property
    def message(self) -> str:
        notes = " ".join([self.encoding_note, *self.warnings]).strip()
        return notes and f"{self.path.name}: {notes}"


def empty_selection() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class LessonPosition:
    """Where the user is in a lesson, and what comes back on leaving it."""

    lesson: Lesson
    index: int
    name: str | None
    """In the course, if it is one of those lessons."""
    parked: History
    layout: dict[str, Any]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]


@dataclass(frozen=True)
class Presenting:
    scale: float
    layout: dict[str, Any]
    """What comes back on leaving."""


@dataclass(frozen=True, eq=False)
class UiState:
    tool: Tool = Tool.POINT
    active_class: int = 0
    other_class: int = 1
    """What a right-click adds."""
    selection: Ints = field(default_factory=empty_selection)
    hovered: tuple[int, ...] = ()
    """Points that another view is pointing at."""
    watch: bool = True
    speed: float | None = None
    choosing: tuple[int, ...] | None = None
    """During "Your move", the points clicked so far."""
    tab: str = "Solver"
    second: str | None = None
    """The view in the second half of the centre."""
    settings_open: bool = True
    inspector_open: bool | None = None
    """None folds it only when a narrow window is split."""
    more_options: bool = False
    plotted_components: tuple[int, int] = (0, 1)
    curves_of_kernel: bool = False
    measure: int = SUPPORT
    """What the lower of the two curves shows."""
    camera: Camera = field(default_factory=Camera)
    chart_ranges: Mapping[object, View | None] = field(default_factory=dict)
    """The range of each enlarged chart that has been zoomed."""
    theme: str | None = None
    """None follows the system."""
    text_scale: float = 1.0
    welcome: bool = False
    notice: Notice | None = None
    cursor: tuple[float, float] | None = None
    """Where the keyboard would put a point."""
    recent: tuple[Path, ...] = ()
    saved_as: Mapping[object, Path] = field(default_factory=dict)
    """The file of each scene or lesson that has one, by its dataset id."""
    saved_work: tuple[Scene | Lesson, ...] = ()
    """What was lately saved to files of the user's own."""
    opened: OpenedFile | None = None
    last_tried: OpenedFile | None = None
    """The file that was last asked for, which may have been refused because of its encoding."""
    file_message: str = ""
    """Shown above the plot until it is dismissed."""
    autosave_warning: str = ""
    browsing: bool = False
    step_histories: Mapping[Step, History] = field(default_factory=dict)
    """The undo list of each lesson step that has been visited."""
    lesson: LessonPosition | None = None
    draft: Lesson = field(default_factory=Lesson)
    earlier_drafts: tuple[Lesson, ...] = ()
    later_drafts: tuple[Lesson, ...] = ()
    typing_in: object = None
    """The box that was last typed in. A run of typing in one box is undone together."""
    writing: int | None = None
    """The step of the draft that is being written, while the editor is open."""
    presenting: Presenting | None = None

    def has_saved(self, work: Scene | Lesson) -> bool:
        """Tell whether the user has saved this work, apart from settings and the view."""
        if isinstance(work, Lesson):
            return work in self.saved_work
        return any(isinstance(s, Scene) and s.handiwork == work.handiwork for s in self.saved_work)

    @property
    def usual(self) -> "UiState":
        """With the layout that it has outside lessons and presentations."""
        kept = (self.lesson.layout if self.lesson else {}) | (
            self.presenting.layout if self.presenting else {}
        )
        return replace(self, **kept)


def with_recent(recent: tuple[Path, ...], path: Path) -> tuple[Path, ...]:
    return tuple(dict.fromkeys((path.absolute(), *recent)))[:_MAX_RECENT]


def with_saved_as(
    saved_as: Mapping[object, Path], work: Scene | Lesson, path: Path
) -> dict[object, Path]:
    """Record that the file now belongs to this work, and to no other."""
    others = {dataset_id: known for dataset_id, known in saved_as.items() if known != path}
    return others | {work.dataset_id: path}


def opened_scene(name: str, scene: Scene) -> str:
    return f"Opened {name}." + " It has notes: see File ▸ Notes." * bool(scene.notes)

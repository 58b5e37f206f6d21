"""Hold the lesson that is being written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from svmstudio.base.undo import UndoList
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.stages import Snapshot


class EditorPage(StrEnum):
    """This names a page of the lesson editor."""

    STAGES = "Stages"
    EXERCISE = "Exercise"
    NOTES = "Notes"
    OPTIONS = "Options"


@dataclass(frozen=True, eq=False, kw_only=True)
class AuthoringState:
    """This record holds the lesson that is being written, with its own undo and redo lists."""

    draft: Lesson = field(default_factory=Lesson)
    undo_list: UndoList[Lesson] = field(default_factory=UndoList)
    step_index: int | None = None
    """The step that is being written, or None while the editor is closed."""
    stage_index: int = 0
    """The stage that is being written, where 0 is the step's opening."""
    pane_was_open: bool | None = None
    """The pane's state before the editor opened, since showing a step may fold it."""
    page: EditorPage = EditorPage.STAGES
    label: str = ""
    """The text of the label that will be placed next."""
    previewed: Step | None = None
    """One student's variant of the step, if the plot was last asked to show one."""
    locked_by_goal: frozenset[str] = frozenset()
    """The keys of the steps whose points were locked for a goal's sake, and not by the author."""
    unsaved_keys: frozenset[str] = frozenset()
    """The keys of the lessons that have never been in a file, so that nobody has answered them."""
    originals: Mapping[str, Lesson] = field(default_factory=dict)
    """Each lesson as it was last opened or saved, by its key."""

    @property
    def step(self) -> Step | None:
        steps = self.draft.steps
        return steps[self.step_index] if steps and self.step_index is not None else None

    @property
    def snapshot(self) -> Snapshot | None:
        return self.step.snapshots[self.stage_index] if self.step else None

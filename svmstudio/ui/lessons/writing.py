"""Changes to the lesson that the user is writing."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from svmstudio.documents.lessons import MOST_STEPS, Lesson, Staging, Step, lesson_file
from svmstudio.formats.writers.atomic import write_atomically
from svmstudio.ui.chores import in_background
from svmstudio.ui.files import ask_to_save
from svmstudio.ui.lessons import playing
from svmstudio.ui.studio import Studio

if TYPE_CHECKING:
    from svmstudio.ui.window import Window

_MOST_UNDONE = 100


def open_editor(studio: Studio, index: int | None = None) -> None:
    last = max(len(studio.desk.draft.steps) - 1, 0)
    playing.leave(studio)
    studio.arrange(writing=last if index is None else index, browsing=False, welcome=False)


def edit_playing(studio: Studio) -> None:
    if place := studio.desk.lesson:
        if place.lesson is not studio.desk.draft:
            _change(studio, place.lesson, None)
        open_editor(studio, place.index)
        show_step(studio, place.index)


def show_step(studio: Studio, index: int) -> None:
    """As an edit, so that undo brings the earlier scene back."""
    step = studio.desk.draft.steps[index]
    studio.edit("Show the step", lambda _: step.scene)
    studio.arrange(writing=index)
    playing.stage(studio, step.staging)


def shows_its_step(studio: Studio) -> bool:
    steps, index = studio.desk.draft.steps, studio.desk.writing
    return index is not None and bool(steps) and steps[index].scene.problem == studio.scene.problem


def add_step(studio: Studio, window: "Window") -> None:
    desk, steps = studio.desk, list(studio.desk.draft.steps)
    if len(steps) == MOST_STEPS:
        studio.tell(f"A lesson holds {MOST_STEPS} steps. Save this one and start another.", True)
        return
    index = len(steps) if desk.writing is None else min(desk.writing + 1, len(steps))
    steps.insert(index, Step(studio.scene, _staging(studio, window)))
    _change(studio, replace(desk.draft, steps=tuple(steps)), index)
    if desk.lesson:  # the scene that was added is the one to write about
        open_editor(studio, index)
        show_step(studio, index)
    window.start_typing("Step title")


def retake_step(studio: Studio, window: "Window") -> None:
    _change_step(studio, True, scene=studio.scene, staging=_staging(studio, window))
    studio.tell("This step now shows the scene and the view as they are.")


def set_words(studio: Studio, name: str, text: str) -> None:
    _change_step(studio, False, **{name: text})


def set_title(studio: Studio, title: str) -> None:
    studio.arrange(draft=replace(studio.desk.draft, title=title))


def move_step(studio: Studio, by: int) -> None:
    steps, index = list(studio.desk.draft.steps), studio.desk.writing or 0
    if 0 <= index + by < len(steps):
        steps.insert(index + by, steps.pop(index))
        _change(studio, replace(studio.desk.draft, steps=tuple(steps)), index + by)


def remove_step(studio: Studio) -> None:
    draft, index = studio.desk.draft, studio.desk.writing or 0
    steps = draft.steps[:index] + draft.steps[index + 1 :]
    _change(studio, replace(draft, steps=steps, cover=0), max(index - 1, 0))


def start_again(studio: Studio) -> None:
    _change(studio, Lesson(), 0)


def take_back(studio: Studio) -> None:
    if earlier := studio.desk.earlier_drafts:
        index = max(min(studio.desk.writing or 0, len(earlier[-1].steps) - 1), 0)
        studio.arrange(draft=earlier[-1], earlier_drafts=earlier[:-1], writing=index)


def play(studio: Studio) -> None:
    playing.begin(studio, studio.desk.draft, None, studio.desk.writing or 0)


def save(studio: Studio, window: "Window") -> None:
    def write(draft: Lesson, path: Path) -> None:
        message = f"Saved {path.name}. Students open it with File ▸ Open, and need nothing else."
        in_background(studio, lambda: write_atomically(path, lesson_file(draft)), message)

    draft = studio.desk.draft
    ask_to_save(studio, window, "Save the lesson", "json", partial(write, draft), draft.title)


def _staging(studio: Studio, window: "Window") -> Staging:
    desk, frame = studio.desk, studio.current
    midway = frame and frame.timeline.cold and not frame.timeline.finished
    return Staging(
        desk.second,
        desk.tab if window.inspector_open else None,
        tuple(desk.selection.tolist()),
        frame.timeline.step if frame and midway and not frame.timeline.playing else None,
        bool(frame and midway and frame.timeline.playing),
        replace(desk.camera, rise=1.0),
        desk.curves_of_kernel,
        desk.measure,
    )


def _change_step(studio: Studio, undoable: bool, **changes: Any) -> None:
    draft, index = studio.desk.draft, studio.desk.writing
    if index is not None and draft.steps:
        step = replace(draft.steps[index], **changes)
        draft = replace(draft, steps=(*draft.steps[:index], step, *draft.steps[index + 1 :]))
        if undoable:
            _change(studio, draft, index)
        else:
            studio.arrange(draft=draft)


def _change(studio: Studio, draft: Lesson, index: int | None) -> None:
    earlier = (*studio.desk.earlier_drafts, studio.desk.draft)[-_MOST_UNDONE:]
    studio.arrange(draft=draft, earlier_drafts=earlier, writing=index, browsing=False)

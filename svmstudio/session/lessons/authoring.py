"""Changes to the lesson that the user is writing."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from svmstudio.documents.lessons import Lesson, Staging, Step
from svmstudio.documents.limits import MOST_STEPS
from svmstudio.session.lessons import playback
from svmstudio.session.session import Studio

if TYPE_CHECKING:
    from svmstudio.ui.shell.main_window import Window

_MOST_UNDONE = 100


def open_editor(studio: Studio, index: int | None = None) -> None:
    last = max(len(studio.desk.draft.steps) - 1, 0)
    playback.leave(studio)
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
    playback.stage(studio, step.staging)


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
    _change_step(studio, None, scene=studio.scene, staging=_staging(studio, window))
    studio.tell("This step now shows the scene and the view as they are.")


def set_words(studio: Studio, name: str, text: str) -> None:
    _change_step(studio, (studio.desk.writing, name), **{name: text})


def set_title(studio: Studio, title: str) -> None:
    _change(studio, replace(studio.desk.draft, title=title), studio.desk.writing, "lesson title")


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
    desk = studio.desk
    if earlier := desk.earlier_drafts:
        _restore(studio, earlier[-1], earlier[:-1], (*desk.later_drafts, desk.draft))


def put_back(studio: Studio) -> None:
    desk = studio.desk
    if later := desk.later_drafts:
        _restore(studio, later[-1], (*desk.earlier_drafts, desk.draft), later[:-1])


def _restore(
    studio: Studio, draft: Lesson, earlier: tuple[Lesson, ...], later: tuple[Lesson, ...]
) -> None:
    index = max(min(studio.desk.writing or 0, len(draft.steps) - 1), 0)
    studio.arrange(
        draft=draft, earlier_drafts=earlier, later_drafts=later, typing_in=None, writing=index
    )


def play(studio: Studio) -> None:
    playback.begin(studio, studio.desk.draft, None, studio.desk.writing or 0)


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


def _change_step(studio: Studio, typing_in: object, **changes: Any) -> None:
    draft, index = studio.desk.draft, studio.desk.writing
    if index is not None and draft.steps:
        step = replace(draft.steps[index], **changes)
        steps = (*draft.steps[:index], step, *draft.steps[index + 1 :])
        _change(studio, replace(draft, steps=steps), index, typing_in)


def _change(studio: Studio, draft: Lesson, index: int | None, typing_in: object = None) -> None:
    desk = studio.desk
    earlier = desk.earlier_drafts
    if typing_in is None or typing_in != desk.typing_in:
        earlier = (*earlier, desk.draft)[-_MOST_UNDONE:]
    studio.arrange(
        draft=draft, earlier_drafts=earlier, later_drafts=(), typing_in=typing_in,
        writing=index, browsing=False,
    )  # fmt: skip

"""Changes to the lesson that the user is writing."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from svmstudio.documents.lessons import Lesson, Staging, Step
from svmstudio.documents.limits import MAX_STEPS
from svmstudio.session.lessons import playback
from svmstudio.session.session import Session

if TYPE_CHECKING:
    from svmstudio.ui.shell.main_window import MainWindow

_MAX_UNDONE = 100


def open_editor(session: Session, index: int | None = None) -> None:
    last = max(len(session.desk.draft.steps) - 1, 0)
    playback.leave(session)
    session.arrange(writing=last if index is None else index, browsing=False, welcome=False)


def edit_playing(session: Session) -> None:
    if place := session.desk.lesson:
        if place.lesson is not session.desk.draft:
            _change(session, place.lesson, None)
        open_editor(session, place.index)
        show_step(session, place.index)


def show_step(session: Session, index: int) -> None:
    """As an edit, so that undo brings the earlier scene back."""
    step = session.desk.draft.steps[index]
    session.edit("Show the step", lambda _: step.scene)
    session.arrange(writing=index)
    playback.stage(session, step.staging)


def shows_its_step(session: Session) -> bool:
    steps, index = session.desk.draft.steps, session.desk.writing
    return index is not None and bool(steps) and steps[index].scene.problem == session.scene.problem


def add_step(session: Session, window: "MainWindow") -> None:
    desk, steps = session.desk, list(session.desk.draft.steps)
    if len(steps) == MAX_STEPS:
        session.show_status(
            f"A lesson holds {MAX_STEPS} steps. Save this one and start another.", True
        )
        return
    index = len(steps) if desk.writing is None else min(desk.writing + 1, len(steps))
    steps.insert(index, Step(session.scene, _staging(session, window)))
    _change(session, replace(desk.draft, steps=tuple(steps)), index)
    if desk.lesson:  # the scene that was added is the one to write about
        open_editor(session, index)
        show_step(session, index)
    window.start_typing("Step title")


def retake_step(session: Session, window: "MainWindow") -> None:
    _change_step(session, None, scene=session.scene, staging=_staging(session, window))
    session.show_status("This step now shows the scene and the view as they are.")


def set_words(session: Session, name: str, text: str) -> None:
    _change_step(session, (session.desk.writing, name), **{name: text})


def set_title(session: Session, title: str) -> None:
    _change(session, replace(session.desk.draft, title=title), session.desk.writing, "lesson title")


def move_step(session: Session, by: int) -> None:
    steps, index = list(session.desk.draft.steps), session.desk.writing or 0
    if 0 <= index + by < len(steps):
        steps.insert(index + by, steps.pop(index))
        _change(session, replace(session.desk.draft, steps=tuple(steps)), index + by)


def remove_step(session: Session) -> None:
    draft, index = session.desk.draft, session.desk.writing or 0
    steps = draft.steps[:index] + draft.steps[index + 1 :]
    _change(session, replace(draft, steps=steps, cover=0), max(index - 1, 0))


def start_again(session: Session) -> None:
    _change(session, Lesson(), 0)


def take_back(session: Session) -> None:
    desk = session.desk
    if earlier := desk.earlier_drafts:
        _restore(session, earlier[-1], earlier[:-1], (*desk.later_drafts, desk.draft))


def put_back(session: Session) -> None:
    desk = session.desk
    if later := desk.later_drafts:
        _restore(session, later[-1], (*desk.earlier_drafts, desk.draft), later[:-1])


def _restore(
    session: Session, draft: Lesson, earlier: tuple[Lesson, ...], later: tuple[Lesson, ...]
) -> None:
    index = max(min(session.desk.writing or 0, len(draft.steps) - 1), 0)
    session.arrange(
        draft=draft, earlier_drafts=earlier, later_drafts=later, typing_in=None, writing=index
    )


def play(session: Session) -> None:
    playback.begin(session, session.desk.draft, None, session.desk.writing or 0)


def _staging(session: Session, window: "MainWindow") -> Staging:
    desk, frame = session.desk, session.current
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


def _change_step(session: Session, typing_in: object, **changes: Any) -> None:
    draft, index = session.desk.draft, session.desk.writing
    if index is not None and draft.steps:
        step = replace(draft.steps[index], **changes)
        steps = (*draft.steps[:index], step, *draft.steps[index + 1 :])
        _change(session, replace(draft, steps=steps), index, typing_in)


def _change(session: Session, draft: Lesson, index: int | None, typing_in: object = None) -> None:
    desk = session.desk
    earlier = desk.earlier_drafts
    if typing_in is None or typing_in != desk.typing_in:
        earlier = (*earlier, desk.draft)[-_MAX_UNDONE:]
    session.arrange(
        draft=draft, earlier_drafts=earlier, later_drafts=(), typing_in=typing_in,
        writing=index, browsing=False,
    )  # fmt: skip

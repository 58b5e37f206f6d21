"""The step panel is the column beside the plot, which holds the words of the lesson's step."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QScrollArea, QWidget

from svmstudio.base import shortened
from svmstudio.classroom.panels.exercise_box import ExerciseBox
from svmstudio.classroom.playing import playback
from svmstudio.classroom.text.live_numbers import earlier_numbers, is_live
from svmstudio.classroom.text.step_text import Passage, StepText
from svmstudio.classroom.writing import authoring
from svmstudio.course.format.course import numbered_title
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import LessonPosition
from svmstudio.workbench.widgets.bindings import bind, shown_when
from svmstudio.workbench.widgets.controls import button, icon_button, live_label
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    label,
    on_paper,
    row,
    scrolling,
    tinted,
)


def _page(session: Session) -> list[Passage]:
    """Return the text so far. A number stays as it was once a later stage changes the model."""
    if (position := session.state.playback.lesson) is None:
        return []
    step, earlier = position.step, earlier_numbers(session, position.step)
    passages = []
    for index in step.page(position.stage):
        stage = step.snapshots[index].stage
        numbers = None if is_live(position, index, session.scene) else earlier.get(index, {})
        passages.append(Passage(stage.text, numbers))
        if index < position.stage:  # The question stays, so that its answer makes sense.
            passages.append(Passage(stage.predict, numbers, is_muted=True))
    return passages


def _text_of(session: Session, read: Callable[[LessonPosition], str]) -> Callable[[], str]:
    return lambda: read(position) if (position := session.state.playback.lesson) else ""


def _card(session: Session, heading: str, read: Callable[[LessonPosition], str]) -> QWidget:
    text = _text_of(session, read)
    words = StepText(session, heading, lambda: [Passage(text())])
    card = column(label(heading, "cue"), words, spacing=2, margins=(10, 7, 10, 8))
    return shown_when(session, tinted(card), text)


def _title(text: str) -> str:
    return shortened(" ".join(text.split()), 120)


def _header(session: Session) -> QWidget:
    def is_own_draft() -> bool:
        state = session.state
        is_draft = state.playback.lesson and state.playback.lesson.lesson is state.authoring.draft
        return bool(is_draft and not state.layout.presenting)

    lesson = _text_of(
        session, lambda position: _title(numbered_title(position.lesson, position.name))
    )
    heading = label(role="heading", wrap=True)
    bind(session, heading, lambda: heading.setText(lesson()))
    reset = button(
        "Reset", "Undo your changes to this step.", partial(playback.reset_step, session), "link"
    )
    edit = button(
        "Back to the editor", "Go on writing this lesson.",
        partial(authoring.edit_playing, session), "link",
    )  # fmt: skip
    leave = icon_button(
        session, "close", "Leave the lesson", "Leave the lesson and return to your own work.",
        partial(playback.leave, session), "flat", 16,
    )  # fmt: skip
    return row(
        (heading, 1),
        shown_when(session, reset, lambda: session.differs_from_lesson, results=True),
        shown_when(session, edit, is_own_draft),
        leave,
    )


def _follow_newest(session: Session, area: QScrollArea, exercise: QWidget) -> None:
    """Keep the newest words in view if a page is too long. A new exercise shows its question."""
    bar = area.verticalScrollBar()
    shown: object = None

    def scroll() -> None:
        position = session.state.playback.lesson
        if position is None or session.state.homework.verdict:
            bar.setValue(bar.maximum())
        elif len(position.step.page(position.stage)) == 1:
            bar.setValue(0)
        else:
            bar.setValue(exercise.y() if position.exercise else bar.maximum())

    def on_change() -> None:
        nonlocal shown
        if shown != (key := (session.state.playback.lesson, session.state.homework.verdict)):
            shown = key
            scroll()

    bar.rangeChanged.connect(scroll)
    bind(session, bar, on_change)


def step_panel(session: Session) -> QWidget:
    title = _text_of(session, lambda position: _title(position.step.title))
    exercise = ExerciseBox(session)
    words = StepText(session, "Lesson text", partial(_page, session))
    area = scrolling(
        column(
            live_label(session, title, "step"),
            shown_when(session, words, lambda: any(passage.text for passage in _page(session))),
            _card(session, "Predict", lambda position: position.snapshot.stage.predict),
            _card(session, "Try", lambda at: at.step.task if at.is_last_stage else ""),
            exercise,
            STRETCH,
            spacing=10,
            margins=(0, 0, 4, 0),
        ),
        "sheet",
    )
    area.setObjectName("lesson")
    _follow_newest(session, area, exercise)
    return on_paper(column(_header(session), (area, 1), spacing=0, margins=(14, 6, 8, 8)))

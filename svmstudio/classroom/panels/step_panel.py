"""The step panel is the column beside the plot, which holds the words of the lesson's step."""

from collections.abc import Callable
from functools import partial
from itertools import chain

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from svmstudio.base.wording import short_line
from svmstudio.classroom.panels.choice_button import ChoiceButton
from svmstudio.classroom.panels.exercise_box import ExerciseBox
from svmstudio.classroom.panels.student_id_card import student_id_card
from svmstudio.classroom.playing import playback
from svmstudio.classroom.text.pages import Passage, page_of, text_of
from svmstudio.classroom.text.step_text import StepText
from svmstudio.classroom.writing import authoring
from svmstudio.course.format.course import numbered_title
from svmstudio.course.format.exercises import MAX_OPTIONS
from svmstudio.course.format.lessons import shown_title
from svmstudio.workbench.commands import class_guesses
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Guess, LessonPosition
from svmstudio.workbench.widgets.bindings import bind, shown_when
from svmstudio.workbench.widgets.controls import button, icon_button, live_label, plain_label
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
    position = session.state.playback.lesson
    return list(chain.from_iterable(page_of(session, position))) if position else []


def _card(
    session: Session, heading: str, read: Callable[[LessonPosition], str], *more: QWidget
) -> QWidget:
    text = text_of(session, read)
    words = StepText(session, heading, lambda: [Passage(text())])
    card = column(label(heading, "cue"), words, *more, spacing=4, margins=(10, 7, 10, 8))
    return shown_when(session, tinted(card), text)


def _prediction_card(session: Session) -> QWidget:
    def choices() -> dict[int, str]:
        position = session.state.playback.lesson
        return position.snapshot.stage.offered_choices if position else {}

    guess = partial(class_guesses.present_guess, session)
    choose = partial(class_guesses.choose, session)
    buttons = (
        ChoiceButton(session, "Guess", index, choices, lambda: guess().choice, choose)
        for index in range(MAX_OPTIONS)
    )
    wipe = button(
        "Wipe my guess", "Remove what you have drawn.",
        partial(class_guesses.set_guess, session, Guess()), "link",
    )  # fmt: skip
    sketch = row(
        (label("Click or draw your guess on the plot.", "hint", wrap=True), 1),
        shown_when(session, wipe, lambda: guess().strokes),
    )
    shown_when(session, sketch, lambda: session.state.asks_for_sketch)
    return _card(
        session, "Predict", lambda position: position.snapshot.stage.predict, *buttons, sketch
    )


def pinned_formula(session: Session, read: Callable[[], str]) -> QWidget:
    words = StepText(session, "Pinned formula", lambda: [Passage(read())])
    box = column(words, margins=(8, 6, 8, 6))
    box.setObjectName("pinned")
    box.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return shown_when(session, box, read)


def _title(text: str) -> str:
    return short_line(text, 120)


def _header(session: Session) -> QWidget:
    def is_own_draft() -> bool:
        state = session.state
        return bool(state.playback.lesson and state.playback.lesson.lesson is state.authoring.draft)

    def lesson_title(position: LessonPosition) -> str:
        title = _title(numbered_title(position.lesson, position.name))
        return shown_title(title, position.lesson.is_students_copy)

    heading = plain_label(session, text_of(session, lesson_title), "heading")
    reset = button(
        "Reset", "Undo your changes to this step.", partial(playback.reset_step, session), "link"
    )
    edit = button(
        "Back to the editor", "Go on writing this lesson.",
        partial(authoring.edit_shown, session), "link",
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
    title = text_of(session, lambda position: _title(position.step.title))
    exercise = ExerciseBox(session)
    words = StepText(session, "Lesson text", partial(_page, session))
    area = scrolling(
        column(
            live_label(session, title, "step"),
            student_id_card(session),
            pinned_formula(session, lambda: session.state.staging.pinned_text),
            shown_when(session, words, lambda: any(passage.text for passage in _page(session))),
            _prediction_card(session),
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

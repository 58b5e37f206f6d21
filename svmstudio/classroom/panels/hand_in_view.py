"""Show a hand-in that has been opened: a banner that names it, and a page that lists its work."""

from functools import partial
from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from svmstudio.base import count, number, shortened
from svmstudio.base.wording import short_line
from svmstudio.classroom.playing import hand_ins, marking, playback
from svmstudio.classroom.playing.hand_ins import WorkedLesson
from svmstudio.classroom.playing.homework import worked_scene
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.format.hand_ins import HandIn, headings_of
from svmstudio.course.format.lessons import FOR_MARKS, Step
from svmstudio.course.format.patches import Patch
from svmstudio.course.format.step_work import Headings, StepWork
from svmstudio.course.rules.markup import TokenKind, tokenise
from svmstudio.course.rules.references import chosen_reply
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind, lazily_shown_when, shown_when
from svmstudio.workbench.widgets.controls import button, plain_label
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    label,
    on_paper,
    row,
    scrolling,
    tinted,
)
from svmstudio.workbench.widgets.typeset_label import marked_label
from svmstudio.workbench.words.phrases import joined

# Laying out more than this would freeze the window. The course has about half as many steps.
_MAX_STEPS_LISTED = 400
_MAX_CHARACTERS = 3000


def hand_in_banner(session: Session) -> QWidget:
    return lazily_shown_when(
        session, partial(_banner, session), lambda: session.state.homework.viewed, (8, 2, 8, 4)
    )


def _one_line(text: str) -> str:
    return short_line(text, 80)


def _banner(session: Session) -> QWidget:
    def text() -> str:
        state = session.state.homework
        student = _one_line(state.shown.student) or "a student who gave no name"
        student += f", ID {_one_line(state.shown.student_id)}" * bool(state.shown.student_id)
        return f"You are looking at the work of {student} ({state.viewed_path.name})."

    message = plain_label(session, text, "name", "Whose work")
    list_all = button(
        "List the answers", "List the answers and notes in this hand-in.",
        lambda: session.set_layout(browsing=True),
    )  # fmt: skip
    merge = button(
        "Continue this work", "If this is your work, add it to what you have on this computer.",
        partial(hand_ins.continue_viewed, session),
    )  # fmt: skip
    stop = button(
        "Stop looking", "Go back to your own work, which has not changed.",
        partial(hand_ins.stop_viewing, session),
    )  # fmt: skip
    mark = button(
        "Mark it", "Add this hand-in to your table of marks.", partial(marking.add_viewed, session)
    )
    shown_when(session, list_all, lambda: not session.state.layout.browsing)
    return tinted(row((message, 1), list_all, mark, merge, stop, margins=(10, 5, 6, 5)))


def hand_in_page(session: Session) -> QWidget:
    page, shown = QWidget(), None
    layout = QVBoxLayout(page)
    layout.setContentsMargins(12, 0, 12, 0)

    def refresh() -> None:
        nonlocal shown
        viewed = session.state.homework.viewed
        if viewed is None or viewed is shown:
            return
        shown = viewed
        for old in page.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            old.hide()
            old.deleteLater()
        listed = HandIn(steps=dict(islice(viewed.steps.items(), _MAX_STEPS_LISTED)))
        rows = [
            each
            for lesson in hand_ins.worked_lessons(session, listed)
            for each in _lesson_rows(session, lesson)
        ]
        if len(viewed.steps) > _MAX_STEPS_LISTED:
            rows.append(label(f"Only the first {_MAX_STEPS_LISTED} steps are listed.", "prose"))
        rows = rows or [label("This hand-in holds no work.", "prose")]
        area = scrolling(column(*rows, STRETCH, margins=(0, 0, 4, 0)))
        layout.addWidget(area)
        # Otherwise the focus would pass to Continue this work, and a stray key would press it.
        call_later(0, area, area.setFocus)

    bind(session, page, refresh)
    return page


def _lesson_rows(session: Session, worked: WorkedLesson) -> list[QWidget]:
    heading = label(_one_line(worked.title), "title")
    lesson, works = worked.lesson, dict(worked.work.steps)
    openers, cards = [], []
    # A homework is marked only in the table of marks, so opening its file would not help.
    if lesson is None and not worked.key.endswith(FOR_MARKS):
        tip = "Open the lesson, to see the scenes and what is right."
        openers.append(button("Open the lesson file…", tip, session.file_dialog_requested.emit))
    if lesson is not None:
        for index, step in enumerate(lesson.steps):
            if work := works.pop(worked.work.address_of(lesson, step), None):
                show = button(
                    "Show the step", "Show this step as the student left it, and mark its answer.",
                    partial(playback.begin, session, lesson, worked.name, index, -1),
                )  # fmt: skip
                show.setAccessibleName(f"Show step {index + 1} of {heading.text()}")
                headings = headings_of(lesson, step)
                title = f"Step {index + 1}. {headings.step}"
                answer = _answer_text(work, step)
                cards.append(_card(session, headings._replace(step=title), work, answer, show))
    for address, work in works.items():
        title = work.headings.step or f"The step with the id {address.step}"
        answer = _answer_text(work, None)
        cards.append(_card(session, work.headings._replace(step=title), work, answer))
    return [row(heading, *openers, STRETCH, spacing=12, margins=(2, 8, 0, 0)), *cards]


def _changes_text(step: Step | None, patch: Patch) -> str:
    """Name what the student has changed, with the model's settings if they are among that."""
    if step is None:
        return "a change to the scene"
    start, scene = step.snapshots[-1].scene, worked_scene(step, patch)
    changes = {
        model_name(scene, scene.show.notation): scene.options != start.options,
        "a line drawn by hand": scene.guess != start.guess,
        f"the threshold {number(scene.threshold)}": scene.threshold != start.threshold,
        "a position of the new case": scene.probe != start.probe,
        count(len(patch.points), "changed point"): patch.points,
    }
    return joined(
        [text for text, differs in changes.items() if differs]
        or ["the scene as it was given, unchanged"]
    )


def _answer_text(work: StepWork, step: Step | None) -> str:
    response, exercise = work.counted, step.exercise if step else None
    reply = exercise and chosen_reply(exercise, response)
    if reply or response.option_texts:
        answer = reply.text if reply else response.option_texts[0]
    elif response.choice is not None:
        answer = "one of the options"
    elif response.typed or response.points:
        answer = response.typed or count(len(response.points), "clicked point")
    elif exercise and exercise.kind != ExerciseKind.GOAL:
        return ""
    elif work.submitted or response.patch.without_view != Patch():
        answer = _changes_text(step, response.patch)
    else:
        return ""
    is_unchecked = exercise and exercise.checks_itself and not work.submitted
    return f"Answer{' (not checked, but it counts)' * bool(is_unchecked)}: {answer}"


def _text(text: str, role: str) -> QLabel:
    widget = label(shortened(text, _MAX_CHARACTERS), role, wrap=True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def _question(session: Session, headings: Headings) -> QWidget:
    text = shortened(headings.question, _MAX_CHARACTERS)
    # Each typeset label has a job of its own, which plain words do not need.
    if all(token.kind == TokenKind.WORDS for token in tokenise(text)):
        return _text(text, "")
    return marked_label(session, f"Question: {text}", lambda: text, number="(a number)")


def _card(
    session: Session, headings: Headings, work: StepWork, answer: str, show: QWidget | None = None
) -> QWidget:
    words = column(
        _text(_one_line(headings.step), "name"),
        *([_question(session, headings)] if headings.question else []),
        *(_text(text, "prose") for text in (answer, work.notes and f"Notes: {work.notes}") if text),
        spacing=3,
    )
    buttons = [column(show, STRETCH)] if show else []
    return on_paper(row((words, 1), *buttons, margins=(10, 7, 10, 8)))

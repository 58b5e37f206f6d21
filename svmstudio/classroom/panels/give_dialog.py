"""Ask in which form a lesson goes to students, and save that copy."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import assert_never

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from svmstudio.classroom.playing.lesson_sources import own_lessons
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.rules.advice import giving_warnings, unfinished_exercises
from svmstudio.course.rules.giving import save_copy
from svmstudio.course.rules.privacy import practice_copy, students_copy
from svmstudio.workbench.commands import lesson_identity
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.file_dialogs import ask_to_save
from svmstudio.workbench.widgets.layouts import STRETCH, fill, label, row, set_accessible_text
from svmstudio.workbench.widgets.saving import HOW_TO_OPEN, save_again

_WIDTH, _INDENT, _MAX_WARNINGS = 480, (24, 0, 0, 4), 3
_TRIES = None, 1, 2, 3, 5, 10


class _Form(StrEnum):
    """What students can be given."""

    HOMEWORK = "Homework for marks"
    PRACTICE = "Practice"
    FILE = "A file for the app"
    PAGE = "A web page"
    PDF = "A PDF"


_ABOUT = {
    _Form.HOMEWORK: (
        "It holds no answers, explanations or sealed points, and gives no ticks. Your own file "
        "marks it."
    ),
    _Form.PRACTICE: (
        "It checks each answer and gives hints. So it holds the answers, and a student can read "
        "them. Do not give it out while the same lesson is a homework."
    ),
    _Form.FILE: "Students can play it, and change its points and its model.",
    _Form.PAGE: "It plays on a phone or a course site, with no app.",
    _Form.PDF: "It is a handout to print, with the text and the pictures of every stage.",
}
_SUFFIXES = {_Form.PAGE: "html", _Form.PDF: "pdf"}


def ask_to_give(session: Session, parent: QWidget, lesson: Lesson, name: str | None = None) -> None:
    """`name` is the lesson's name in the course, if it has one."""
    GiveDialog(session, parent.window(), lesson, name).open()


def _forms_of(lesson: Lesson) -> list[_Form]:
    for_app = [_Form.HOMEWORK, _Form.PRACTICE] if lesson.has_exercises else [_Form.FILE]
    return [*([] if lesson.is_students_copy else for_app), *_SUFFIXES]


def _ask_for_name(
    session: Session,
    parent: QWidget,
    lesson: Lesson,
    make_copy: Callable[[Lesson], Lesson],
    purpose: str,
    contents: str,
) -> None:
    def report(path: Path, _: None) -> None:
        lesson_identity.note_saved(session, lesson, lesson)
        session.show_status(f"Saved {path.name}, {contents}. {HOW_TO_OPEN}")

    def save(path: Path) -> None:
        run_job(
            session, lambda: save_copy(path, make_copy(lesson)), partial(report, path), writes=path
        )

    name = f"{lesson.title[:40]} for {purpose}"
    ask_to_save(session, parent, f"Save the copy for {purpose}", "json", save, name)


class GiveDialog(QDialog):
    """The choice of a form. The default gives no answer away."""

    def __init__(self, session: Session, window: QWidget, lesson: Lesson, name: str | None) -> None:
        super().__init__(window)
        self._session, self._window, self._lesson, self._name = session, window, lesson, name
        self._is_unsaved = lesson in own_lessons(session)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Give to students")
        self._choices = {form: QRadioButton(form) for form in _forms_of(lesson)}
        self._tries = QComboBox()
        for limit in _TRIES:
            self._tries.addItem(str(limit or "No limit"), limit)
        self._tries.setMinimumWidth(session.theme.px(120))
        set_accessible_text(self._tries, "Tries at each exercise")
        self._answers = QCheckBox("Put the answers in the page or the PDF")
        tip = "A page can check students' answers only if it holds the right ones."
        set_accessible_text(self._answers, "With answers", tip)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        save.setAccessibleName("Save the copy")
        save.setDefault(True)
        warnings = [*unfinished_exercises(lesson), *giving_warnings(lesson)][:_MAX_WARNINGS]
        fill(
            QVBoxLayout(self),
            *(part for form in self._choices for part in self._parts_of(form)),
            self._answers,
            label("No copy holds your private notes.", wrap=True),
            *(
                label(each, "warning", wrap=True)
                for each in warnings
                if not lesson.is_students_copy
            ),
            buttons,
            margins=(14, 12, 14, 12),
        )
        self._answers.setVisible(lesson.has_exercises and not lesson.is_students_copy)
        next(iter(self._choices.values())).setChecked(True)
        width = session.theme.px(_WIDTH)
        self.resize(width, self.heightForWidth(width))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._give)

    def _parts_of(self, form: _Form) -> Iterator[QWidget]:
        choice, about = self._choices[form], _ABOUT[form]
        set_accessible_text(choice, form)
        choice.toggled.connect(self._enable_options)
        if form == _Form.HOMEWORK and self._is_unsaved:
            about += " You will be asked to save your own file first."
        yield choice
        yield row(label(about, wrap=True), margins=_INDENT)
        if form == _Form.PRACTICE:
            yield row(label("Tries at each exercise"), self._tries, STRETCH, margins=_INDENT)

    @property
    def _form(self) -> _Form:
        return next(form for form, choice in self._choices.items() if choice.isChecked())

    def _enable_options(self) -> None:
        self._tries.setEnabled(self._form == _Form.PRACTICE)
        # A page of the course always checks its answers, since those are no secret.
        is_open_page = self._form == _Form.PAGE and self._lesson.is_built_in
        self._answers.setEnabled(self._form in _SUFFIXES and not is_open_page)

    def _give(self) -> None:
        session, window, lesson = self._session, self._window, self._lesson
        ask = partial(_ask_for_name, session, window)
        for_marks = students_copy, "students", "without the answers"
        match self._form:
            case _Form.HOMEWORK if self._is_unsaved:
                # Saving may give the draft a new key, so it is read again.
                save_again(
                    session, window, lesson, lambda: ask(session.state.authoring.draft, *for_marks)
                )
            case _Form.HOMEWORK:
                ask(lesson, *for_marks)
            case _Form.PRACTICE:
                copy = partial(practice_copy, tries=self._tries.currentData())
                ask(lesson, copy, "practice", "with the answers")
            case _Form.FILE:
                ask(lesson, students_copy, "students", "without private notes")
            case _Form.PAGE | _Form.PDF as form:
                named, with_answers = [(self._name, lesson)], self._answers.isChecked()
                session.handout_requested.emit(named, _SUFFIXES[form], with_answers)
            case unknown:
                assert_never(unknown)

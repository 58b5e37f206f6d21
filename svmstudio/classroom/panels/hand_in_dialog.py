"""Ask for the student's name, their ID and the lessons to hand in, and save that work."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLineEdit, QVBoxLayout, QWidget

from svmstudio.base import count, shortened
from svmstudio.base.wording import listed, short_line
from svmstudio.classroom.playing import hand_ins, homework, playback
from svmstudio.classroom.playing.hand_ins import WorkedLesson
from svmstudio.course.format.lessons import FOR_MARKS
from svmstudio.course.format.variants import MAX_ID_LENGTH, step_key_of
from svmstudio.course.rules.course_progress import is_done
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    escape_mnemonics,
    fill,
    label,
    scrolling,
    set_accessible_text,
)
from svmstudio.workbench.widgets.saving import save_named
from svmstudio.workbench.widgets.terms import TermLabel

_SIDE_MARGIN = 14


def ask_to_hand_in(session: Session, parent: QWidget) -> None:
    if session.state.homework.viewed:
        session.show_status("Press Continue this work or Stop looking first.", warning=True)
        return
    session.sync_answers()
    if lessons := hand_ins.worked_lessons(session, session.state.homework.work):
        HandInDialog(session, parent.window(), lessons).open()
    else:
        session.show_status("You have no work to hand in yet. Answer an exercise first.", True)


def _n_answers(lesson: WorkedLesson) -> int:
    works = lesson.work.steps.items()
    return len({step_key_of(address.step) for address, work in works if work.is_attempted})


def _has_own_points(lesson: WorkedLesson) -> bool:
    return any(step_key_of(address.step) != address.step for address in lesson.work.steps)


def _unanswered(worked: WorkedLesson) -> list[str]:
    """Name the steps of a homework for marks that would earn none."""
    lesson = worked.lesson
    if lesson is None or not lesson.is_students_copy:
        return []
    names = []
    for number, step in enumerate(lesson.steps, 1):
        if step.marked_exercise and not is_done(worked.work, lesson, step):
            others = worked.work.steps.keys() - {worked.work.address_of(lesson, step)}
            has_other_points = any(step_key_of(each.step) == step.key for each in others)
            names.append(f"step {number}" + " (with this ID's points)" * has_other_points)
    return names


def _check_box(lesson: WorkedLesson) -> QCheckBox:
    works, title = lesson.work.steps.values(), short_line(lesson.title, 50)
    n_answers = _n_answers(lesson)
    parts = [count(n_answers, "exercise")] if n_answers else []
    if lesson.lesson and lesson.lesson.is_students_copy:
        total = sum(bool(step.marked_exercise) for step in lesson.lesson.steps)
        parts = [f"{total - len(_unanswered(lesson))} of {total} answered"]
    parts += ["your notes"] if any(work.notes for work in works) else []
    contents = " and ".join(parts)
    box = QCheckBox(escape_mnemonics(f"{title} ({contents})"))
    set_accessible_text(box, title, f"Hand in {contents}.")
    return box


class HandInDialog(QDialog):
    """The student's name, and a check box for each lesson on which they have worked."""

    def __init__(self, session: Session, window: QWidget, lessons: list[WorkedLesson]) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Hand in your work")
        self._name = QLineEdit(session.state.homework.work.student, maxLength=200)
        set_accessible_text(self._name, "Your name")
        self._id = QLineEdit(session.state.homework.work.student_id, maxLength=MAX_ID_LENGTH)
        set_accessible_text(self._id, "Your student ID")
        self._id_label = label()
        self._lessons = {lesson.key: lesson for lesson in lessons}
        self._boxes = {lesson.key: _check_box(lesson) for lesson in lessons}
        position = session.state.playback.lesson
        current = position and position.lesson.key
        likeliest = max(
            lessons, key=lambda each: (_n_answers(each) > 0, each.key == current, each.changed_at)
        )
        # Practice earns no marks, so its homework is what a student means to hand in.
        ticked = self._boxes.get(likeliest.key + FOR_MARKS) or self._boxes[likeliest.key]
        self._unchecked = {
            lesson.key: [w for w in lesson.work.steps.values() if w.has_unchecked_change]
            for lesson in lessons
        }
        self._reminder = TermLabel(session, role="warning")
        self._reminder.setAccessibleName("Unchecked answers")
        ticked.setChecked(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self._save = buttons.addButton("Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._save.setAccessibleName("Save the hand-in")
        self._save.setDefault(True)
        self._list = scrolling(column(*self._boxes.values(), STRETCH, margins=(2, 2, 2, 2)))
        self._ticked = ticked
        fill(
            QVBoxLayout(self),
            label("Type your name, as your teacher knows it."),
            self._name,
            self._id_label,
            self._id,
            6,
            label("Tick the lessons to hand in. The file holds nothing from the others."),
            (self._list, 1),
            self._reminder,
            buttons,
            margins=(_SIDE_MARGIN, 12, _SIDE_MARGIN, 12),
        )
        widest = max(box.sizeHint().width() for box in self._boxes.values())
        self.setMinimumWidth(max(widest + session.theme.px(70), self.sizeHint().width()))
        self._height_without_reminder = session.theme.px(230 + 24 * min(len(lessons), 12))
        self.resize(self.minimumWidth(), self._height_without_reminder)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._hand_in)
        self._name.textChanged.connect(self._refresh)
        for box in self._boxes.values():
            box.toggled.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._list.ensureWidgetVisible(self._ticked)

    @property
    def _chosen(self) -> list[str]:
        return [key for key, box in self._boxes.items() if box.isChecked()]

    def _refresh(self) -> None:
        self._save.setEnabled(bool(self._name.text().strip() and self._chosen))
        changed = [work for key in self._chosen for work in self._unchecked[key]]
        steps = listed(
            [f"“{shortened(w.headings.step or w.headings.question, 30)}”" for w in changed], 3
        )
        chosen = [self._lessons[key] for key in self._chosen]
        reminders = [
            f"You changed your answer after checking it in {steps}. The checked answer will be "
            "marked. To use the new one, cancel, and press Check there."
        ] * bool(changed)
        if missing := [name for lesson in chosen for name in _unanswered(lesson)]:
            reminders.append(f"You have not answered {listed(missing, 8)}.")
        left_out = [
            each for each in self._lessons.values() if each not in chosen and _n_answers(each)
        ]
        # A homework is handed in by itself, but the course's lessons usually go together.
        if any(each.name for each in chosen) and (
            n_others := sum(bool(each.name) for each in left_out)
        ):
            others = count(n_others, "other lesson is", "other lessons are")
            reminders.append(f"{others} not ticked, so this file will not hold those answers.")
        self._reminder.setText(" ".join(reminders))
        self._reminder.setVisible(bool(reminders))
        # Answers to one's own points are marked against the points of the ID that is handed in.
        is_fixed = any(map(_has_own_points, chosen))
        self._id.setEnabled(not is_fixed)
        if is_fixed:
            self._id.setText(self._session.state.homework.work.student_id)
        self._id_label.setText(
            "Your points were drawn for this student ID."
            if is_fixed
            else "Type your student ID, if you have one."
        )
        # A window's layout does not make room for wrapped text by itself.
        width = self.minimumWidth() - 2 * _SIDE_MARGIN
        height = self._reminder.heightForWidth(width) if reminders else 0
        self._reminder.setMinimumHeight(height)
        self.resize(self.width(), max(self.height(), self._height_without_reminder + height))

    def _hand_in(self) -> None:
        session, student = self._session, " ".join(self._name.text().split())
        homework.set_student(session, student)
        playback.set_student_id(session, self._id.text())
        session.sync_answers()

        def say_what_to_do() -> None:
            saved = session.state.messages.notice
            session.show_status(
                f"{saved.text if saved else ''} Send this one file to your teacher."
            )

        hand_in = session.state.homework.work.only(self._chosen)
        hand_in = replace(hand_in, student_id=hand_in.student_id if self._id.text().strip() else "")
        save_named(session, self._window, hand_in, f"hand-in {student}", say_what_to_do)

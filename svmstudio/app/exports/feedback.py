"""Write a PDF of feedback for each student: their marks, their answers and the teacher's words."""

import io
import zipfile
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmstudio.app.exports.painting_jobs import painted, save_in_background
from svmstudio.app.exports.pdf_pages import SINGLE, PdfPages
from svmstudio.base import Sliced, count, shortened
from svmstudio.base.slices import quietly
from svmstudio.base.wording import short_line
from svmstudio.classroom.marking.pictures import DrawnSheet, drawn_sheet, sheet_plot
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.grading.feedback import feedback_files
from svmstudio.course.grading.grades import Grade, GradedClass
from svmstudio.course.grading.tables import marks_text
from svmstudio.course.rules.markup import formulas_in
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.drawing.typesetting import typeset_all
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.file_dialogs import ask_to_save
from svmstudio.workbench.widgets.question_dialog import confirm

# A student's text is cut here, because laying out a very long word takes minutes.
_MAX_CHARACTERS = 20_000
_ROOM_FOR_PLOT, _ROOM_FOR_TEXT = 280, 100


@dataclass(frozen=True, eq=False)
class Feedback:
    """Everything that is computed for one student's PDF."""

    graded: GradedClass
    grade: Grade
    book: MarkBook
    sheets: Mapping[int, DrawnSheet]
    """The sheet of each question that the student was asked, by its column."""
    drawings: Mapping[str, str]


def feedback_for(graded: GradedClass, grade: Grade, book: MarkBook) -> Sliced[Feedback]:
    sheets = {}
    for column, answer in enumerate(grade.answers if grade.has_answers else ()):
        sheets[column] = yield from drawn_sheet(answer, SINGLE.toSize().toTuple())
    formulas = formulas_in(text for each in graded.questions for text in each.step.texts)
    return Feedback(graded, grade, book, sheets, (yield from quietly(typeset_all(formulas))))


def feedback_pdf(feedback: Feedback) -> bytes:
    graded, grade, book = feedback.graded, feedback.grade, feedback.book
    lessons = {question.lesson.title for question in graded.questions}
    title = f"Feedback on {short_line(lessons.pop(), 80) if len(lessons) == 1 else 'the course'}"
    total, student_id = graded.total(grade, book), grade.submission.hand_in.student_id
    mark = "No mark" if total is None else f"{marks_text(total)} of {marks_text(graded.out_of)}"
    if unmarked := graded.unmarked(grade, book):
        mark += f", with {count(len(unmarked), 'answer')} not marked yet"
    with PdfPages(title) as pages:
        pages.start_part(title)
        facts = [
            ("Student", grade.name),
            ("Student ID", short_line(student_id, 100)),
            ("Mark", mark),
        ]
        pages.add_facts(fact for fact in facts if fact[1])
        if not grade.has_answers:
            pages.add_plain("No answers to this lesson could be read from the file that you sent.")
        for column in range(len(graded.questions)):
            if column in feedback.sheets or book.entry(graded.cell(grade, column)).changed_at:
                _add_answer(pages, feedback, column)
    return pages.content


def _add_answer(pages: PdfPages, feedback: Feedback, column: int) -> None:
    graded, grade, book = feedback.graded, feedback.grade, feedback.book
    question, answer = graded.questions[column], grade.answers[column]
    drawn = feedback.sheets.get(column)
    marks, weight = graded.marks(grade, column, book), marks_text(question.exercise.weight)
    is_waiting = marks is None and answer.awaits_teacher
    result = "not marked yet" if is_waiting else f"{marks_text(marks or 0)} of {weight}"
    title = f"{question.heading.capitalize()}. {short_line(question.step.title, 80)}".strip(" .")
    plot = drawn and sheet_plot(drawn, LIGHT)
    separator = " " if title.endswith(("?", "!", ":")) else ": "
    pages.add_heading(f"{title}{separator}{result}", _ROOM_FOR_PLOT if plot else _ROOM_FOR_TEXT)
    if plot:
        pages.add_pictures([plot], SINGLE)
    if drawn:
        _add_words(pages, feedback, column, drawn)
    if comment := book.entry(graded.cell(grade, column)).comment.strip():
        pages.add_plain(shortened(comment, _MAX_CHARACTERS), lead="Your teacher's comment.")


def _add_words(pages: PdfPages, feedback: Feedback, column: int, drawn: DrawnSheet) -> None:
    exercise, answer = feedback.graded.questions[column].exercise, feedback.grade.answers[column]
    sheet = drawn.sheet
    add = partial(pages.add_text, drawings=feedback.drawings, numbers=sheet.numbers)
    add(exercise.question, lead="Question.")
    if exercise.kind == ExerciseKind.CHOICE and answer.text:
        add(answer.text, lead="Your answer.")
    else:
        pages.add_plain(shortened(answer.text, _MAX_CHARACTERS) or "None.", lead="Your answer.")
    pages.add_plain("\n".join(answer.verdict.findings) if answer.verdict else "")
    if answer.share != 1:
        add(sheet.right_answer, lead="The right answer.")
    elif exercise.kind == ExerciseKind.NUMBER and answer.text != sheet.right_answer:
        add(sheet.right_answer, lead="That is accepted. The exact answer is")
    add(sheet.explanation, lead="Explanation.")


def ask_to_save_feedback(session: Session, parent: QWidget) -> None:
    graded, book = session.state.marking.graded, session.state.marking.book
    if graded is None:
        return
    name = f"{graded.questions[0].lesson.title[:40]} feedback"
    save = partial(_save, session, graded, book)
    ask = partial(ask_to_save, session, parent, "Save the feedback as a zip", "zip", save, name)
    if not (doubts := _doubts(graded, book)):
        ask()
        return
    question, *details = (sentence for doubt in doubts for sentence in doubt)
    confirm(parent, question, " ".join(details), "Save it anyway…", ask)


def _doubts(graded: GradedClass, book: MarkBook) -> list[tuple[str, str]]:
    """Return each reason to look again before the feedback goes out, with what it means."""
    doubts = []
    if n_unmarked := sum(len(graded.unmarked(grade, book)) for grade in graded.students):
        reason = f"You have not marked {count(n_unmarked, 'answer')}."
        meaning = "Those students' feedback will say that their mark is not complete."
        doubts.append((reason, meaning))
    if n_overtaken := sum(
        graded.is_overtaken(grade, column, book)
        for grade in graded.students
        for column in range(len(graded.questions))
    ):
        reason = f"You marked or commented on {count(n_overtaken, 'answer')} before a correction."
        meaning = "What you wrote may no longer suit it. The table's last column says where."
        doubts.append((reason, meaning))
    return doubts


def _save(session: Session, graded: GradedClass, book: MarkBook, path: Path) -> None:
    if path in session.state.marking.sources:
        session.show_status(f"{path.name} holds the hand-ins. Choose another name.", warning=True)
        return
    files = list(feedback_files(graded))

    def work() -> Generator[object, None, bytes]:
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for index, (name, grade) in enumerate(files):
                feedback = yield from feedback_for(graded, grade, book)
                pdf = yield from painted(partial(feedback_pdf, feedback), index / len(files))
                archive.writestr(name, pdf)
        return content.getvalue()

    remark = f"It holds {count(len(files), 'PDF')}."
    save_in_background(session, "Writing the feedback", work, path, lambda: remark)

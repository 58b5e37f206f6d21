"""These commands grade a class in the window, and record the teacher's marks and comments."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from svmstudio.base import InputError, count
from svmstudio.base.slices import mapped
from svmstudio.base.typed_numbers import typed_value
from svmstudio.classroom.playing import hand_ins
from svmstudio.course.format.course import course_lesson, lesson_in, name_with_key
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import Lesson, lesson_file
from svmstudio.course.format.mark_book import Entry, MarkBook
from svmstudio.course.format.reading import Work
from svmstudio.course.grading.class_work import ClassWork, class_work
from svmstudio.course.grading.tables import marks_text
from svmstudio.course.rules.privacy import NO_ANSWERS
from svmstudio.scene.engine.jobs import Job, Outcome
from svmstudio.workbench.session.marking_state import MarkingState, MarkingTab
from svmstudio.workbench.session.one_off_jobs import Progress
from svmstudio.workbench.session.session import Session

GRADING = "grading"


def open_page(session: Session) -> None:
    with session.batch():
        if session.state.homework.viewed:
            hand_ins.stop_viewing(session)
        session.set_marking(is_open=True)
        session.set_layout(browsing=True)


def add(session: Session, *paths: Path) -> None:
    """Grade more hand-ins, together with those that are in the table."""
    lesson_key = session.state.marking.lesson_key if session.state.shows_marking else ""
    open_page(session)
    _grade(session, tuple(path.absolute() for path in paths), lesson_key)


def resume(session: Session) -> None:
    """Open the page, and grade the last class again, since its lesson may have been corrected."""
    open_page(session)
    state = session.state.marking
    latest = max(state.book.sources.items(), key=lambda item: item[1].changed_at, default=None)
    if state.sources:
        grade_again(session)
    elif latest and latest[1].paths:
        _grade(session, latest[1].paths, latest[0])


def add_viewed(session: Session) -> None:
    add(session, session.state.homework.viewed_path)


def grade_again(session: Session, lesson_key: str = "", lesson_path: Path | None = None) -> None:
    """Read the hand-ins and the lesson again, since either may have changed."""
    if sources := (state := session.state.marking).sources:
        _grade(session, sources, lesson_key or state.lesson_key, lesson_path)


def start_again(session: Session) -> None:
    """Empty the table. The teacher's entries are kept, and come back with their hand-ins."""
    session.jobs.stop(GRADING)
    state = session.state.marking
    book = state.book.with_sources(state.lesson_key, (), time.time())
    session.set_marking(**vars(MarkingState(book=book, is_open=True)))


def takes(session: Session, path: Path, content: Work) -> bool:
    """Use a file that was opened for the table of marks, if that is open and it belongs there."""
    state = session.state.marking
    if not session.state.shows_marking:
        return False
    if isinstance(content, HandIn):
        add(session, path)
        return True
    if not (isinstance(content, Lesson) and state.sources):
        return False
    if content.teachers_key not in state.titles:
        if state.graded is None:
            session.show_status(f"These hand-ins do not answer the lesson in {path.name}.", True)
        return state.graded is None
    if content.is_students_copy:
        session.show_status(NO_ANSWERS, warning=True)
    else:
        grade_again(session, content.key, path)
    return True


def _grade(
    session: Session, sources: tuple[Path, ...], wanted_key: str, lesson_path: Path | None = None
) -> None:
    state = session.state
    paths = [*filter(None, [lesson_path]), *state.files.lessons]
    in_memory = [state.authoring.draft, *state.playback.opened.values()]

    draft, differs, found_path = state.authoring.draft, False, None

    def find_lesson(key: str) -> tuple[Lesson, str] | None:
        nonlocal differs, found_path
        for path in paths:
            with suppress(InputError):
                if (lesson := lesson_in(path)).key == key:
                    differs = draft.key == key and lesson_file(draft) != lesson_file(lesson)
                    found_path = path
                    return lesson, path.name
        if name := name_with_key(key):
            return course_lesson(name), "the course"
        return next(((each, "your draft") for each in in_memory if each.key == key), None)

    def on_outcome(outcome: Outcome) -> None:
        if outcome.stopped:
            session.show_status("Grading was stopped, so the table has not changed.")
        elif outcome.error:
            session.show_status(outcome.error, warning=True)
        elif outcome.done:
            _show(session, outcome.value, found_path, differs)

    work = partial(class_work, sources, wanted_key, state.marking.book, find_lesson)
    job = Job(GRADING, lambda: mapped(work(), Progress), long=True, title="Grading")
    session.jobs.run(job, on_outcome)
    session.show_status("Grading…")


def _show(session: Session, work: ClassWork, lesson_path: Path | None, draft_differs: bool) -> None:
    with session.batch():
        if work.lesson_key != session.state.marking.lesson_key:
            session.set_marking(student_key=None, column=0, tab=MarkingTab.CLASS)
        book = session.state.marking.book.with_sources(work.lesson_key, work.sources, time.time())
        if graded := work.graded:
            book = book.with_students_known_as(graded.questions[0].lesson.key, graded.site_keys)
        session.set_marking(
            book=book, lesson_path=lesson_path, draft_differs=draft_differs, **work._asdict()
        )
        if work.graded:
            advice = " To correct a question, choose Lessons ▸ Edit this lesson." * bool(
                lesson_path
            )
            session.show_status(f"Graded {count(len(work.graded.students), 'student')}.{advice}")
        else:
            session.set_messages(notice=None)


def merge_book(session: Session, book: MarkBook, name: str) -> None:
    entries = MarkBook(book.entries)  # Its paths are another computer's.
    with session.batch():
        session.set_marking(book=session.state.marking.book.updated_by(entries))
        session.show_status(f"The marks and comments in {name} have been added to yours.")


def select(session: Session, student_key: str, column: int) -> None:
    session.set_marking(student_key=student_key, column=column, tab=MarkingTab.ANSWER)


def move_down(session: Session) -> None:
    """Select the next student's answer to the same question."""
    state = session.state.marking
    if state.graded and (selection := state.selection):
        students = state.graded.students
        row = min(students.index(selection.grade) + 1, len(students) - 1)
        select(session, students[row].student_key, selection.column)


def cells_to_mark(state: MarkingState) -> list[tuple[int, int]]:
    """Return the column and the row of each answer that needs the teacher, question by question."""
    if (graded := state.graded) is None:
        return []
    rows = enumerate(graded.students)
    return sorted((k, row) for row, grade in rows for k in graded.unmarked(grade, state.book))


def select_next_to_mark(session: Session) -> None:
    state, cells = session.state.marking, cells_to_mark(session.state.marking)
    if not (cells and state.graded):
        return
    students, selection = state.graded.students, state.selection
    here = (selection.column, students.index(selection.grade)) if selection else (-1, -1)
    column, row = next((cell for cell in cells if cell > here), cells[0])
    select(session, students[row].student_key, column)


def _change(session: Session, entry: Entry) -> None:
    state = session.state.marking
    if (selection := state.selection) is None:
        return
    entry = entry._replace(app_share=selection.answer.share)
    if entry != state.book.entry(selection.cell)._replace(app_share=entry.app_share) or (
        state.graded and state.graded.is_overtaken(selection.grade, selection.column, state.book)
    ):
        session.set_marking(book=state.book.with_entry(selection.cell, entry, time.time()))


def entry_of(session: Session) -> Entry:
    state = session.state.marking
    return state.book.entry(selection.cell) if (selection := state.selection) else Entry()


def set_marks(session: Session, typed: str) -> bool:
    """Give the selected answer a mark, and return False if that is refused.

    An empty text gives it the app's mark again.
    """
    if (selection := session.state.marking.selection) is None:
        return False
    weight, marks = selection.question.exercise.weight, typed_value(typed)
    if marks is not None and typed.strip().endswith("%"):
        marks *= weight
    if typed.strip() and (marks is None or not 0 <= marks <= weight):
        session.show_status(f"Type a mark from 0 to {marks_text(weight)}.", warning=True)
        return False
    share = None if marks is None else marks / weight if weight else 1.0
    with session.batch():
        _change(session, entry_of(session)._replace(share=share))
        session.set_messages(notice=None)
    return True


def set_comment(session: Session, comment: str) -> None:
    _change(session, entry_of(session)._replace(comment=comment))


def reuse_comment(session: Session, comment: str) -> None:
    """Add an earlier comment after what the teacher has already written."""
    written = entry_of(session).comment.strip()
    if comment and comment not in written:
        set_comment(session, f"{written}\n{comment}".strip())

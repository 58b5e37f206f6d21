"""Lay out the page for marking, and save its tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QVBoxLayout, QWidget

from svmstudio.base import count
from svmstudio.base.wording import listed, short_line
from svmstudio.classroom.marking.answer_panel import MarkEntry, answer_panel
from svmstudio.classroom.marking.class_panel import class_panel
from svmstudio.classroom.marking.marks_table import MarksTable
from svmstudio.classroom.playing import marking
from svmstudio.course.grading.tables import flags_of, gradebook, grades_file, site_of
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.inputs import refuse_to_overwrite
from svmstudio.workbench.session.marking_state import MarkingTab
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind, enabled_when, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, Segmented, button, icon_button, plain_label
from svmstudio.workbench.widgets.file_dialogs import ask_for_file, ask_for_folder, ask_to_save
from svmstudio.workbench.widgets.forms import as_form
from svmstudio.workbench.widgets.layouts import STRETCH, Holder, column, fill, on_paper, row
from svmstudio.workbench.widgets.question_dialog import ask_question

_TABS = [
    Option(MarkingTab.CLASS, MarkingTab.CLASS, "See which questions the class got wrong."),
    Option(MarkingTab.ANSWER, MarkingTab.ANSWER, "See the selected answer, and mark it."),
]


def _button(text: str, tip: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    """Return a button that takes the focus, so that a mark which is being typed is kept first."""
    widget = button(text, tip, on_click, role)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    return widget


def _lesson_title(session: Session) -> str:
    state = session.state.marking
    return short_line(state.titles.get(state.lesson_key, ""), 50)


def _save_table(session: Session, parent: QWidget, is_gradebook: bool) -> None:
    state = session.state.marking
    if (graded := state.graded) is None:
        return

    table = gradebook(graded, state.book) if is_gradebook else None
    content = table.content if table else grades_file(graded, state.book)
    advice = table.advice if table else ""

    def write(path: Path) -> str:
        refuse_to_overwrite(path, state.sources)
        write_atomically(path, content)
        return f"Saved {path.name}. {advice}".strip()

    def save(path: Path) -> None:
        run_job(session, partial(write, path), session.show_status, writes=path)

    name = f"{_lesson_title(session)} {f'for {site_of(graded)}' if table else 'marks'}"
    ask = partial(ask_to_save, session, parent, "Save the marks", "csv", save, name)
    if table and table.left_out:
        detail = table.left_out
        if not all(grade.has_answers for grade in graded.students):
            detail += "\n\nTo give 0 for a file that cannot be read, type 0 in its row."
        ask_question(
            parent, "The file for the gradebook is not complete.", detail, {"Save it anyway…": ask}
        )
    else:
        ask()


def _choosers(session: Session, parent: QWidget) -> dict[str, Callable[[], None]]:
    add = partial(marking.add, session)
    return {
        "Add a zip or a file…": partial(ask_for_file, session, parent, "Choose hand-ins", add),
        "Add a folder…": partial(
            ask_for_folder, session, parent, "Choose a folder of hand-ins", add
        ),
    }


def _header(session: Session, parent: QWidget, save_feedback: Callable[[], None]) -> QWidget:
    def titles() -> list[Option]:
        items = session.state.marking.titles.items()
        return [Option(key, short_line(title, 50)) for key, title in items]

    def site() -> str:
        graded = session.state.marking.graded
        return (graded and site_of(graded)) or ""

    def heading() -> str:
        return _lesson_title(session) if len(titles()) == 1 else "Mark hand-ins"

    lessons = Chooser(
        session, "Lesson to mark", "These hand-ins answer several lessons.", titles,
        lambda: session.state.marking.lesson_key, partial(marking.grade_again, session),
    )  # fmt: skip
    more = _button("Hand-ins", "Add late hand-ins, or grade these again.", lambda: None)
    menu = QMenu(more)
    for text, action in _choosers(session, parent).items():
        menu.addAction(text, action)
    menu.addAction("Read the hand-ins and the lesson again", lambda: marking.grade_again(session))
    menu.addAction("Empty the table", lambda: marking.start_again(session))
    more.setMenu(menu)
    for_site = _button(
        "Save for the gradebook…", "Save the totals as a file that your course site imports.",
        partial(_save_table, session, parent, True),
    )  # fmt: skip
    bind(session, for_site, lambda: for_site.setText(f"Save for {site()}…"))
    saving = row(
        _button(
            "Save the table…",
            "Save every mark as CSV.",
            partial(_save_table, session, parent, False),
        ),
        shown_when(session, for_site, site),
        _button("Save the feedback…", "Save a PDF for each student, in one zip.", save_feedback),
    )
    enabled_when(session, saving, lambda: not session.jobs.running(marking.GRADING))
    close = icon_button(
        session, "close", "Close the marks", "Go back to the plot. Your marks are kept. (Esc)",
        lambda: session.set_layout(browsing=False), "flat",
    )  # fmt: skip
    close.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def origin() -> str:
        state = session.state.marking
        if state.graded is None:
            return ""
        is_homework = state.graded.questions[0].lesson.key != state.lesson_key
        names = listed([f"“{short_line(path.name, 24)}”" for path in state.sources], 3)
        answers = short_line(state.lesson_origin, 30)
        return f"{'Homework' if is_homework else 'Practice'} in {names}, marked with {answers}"

    words = column(
        plain_label(session, heading, "step", "Marked lesson", results=True),
        shown_when(
            session,
            plain_label(session, origin, "hint", "Source of the answers", results=True),
            origin,
        ),
        spacing=0,
    )
    return row(
        (words, 1),
        (shown_when(session, lessons, lambda: len(titles()) > 1), 1),
        shown_when(session, more, lambda: session.state.marking.sources),
        shown_when(session, saving, lambda: session.state.marking.graded),
        close,
    )


def _start(session: Session, parent: QWidget) -> QWidget:
    """Return what is shown until there is a table: what to add, or which lesson to open."""

    def has_files() -> bool:
        return bool(session.state.marking.sources)

    def request() -> str:
        if session.jobs.running(marking.GRADING):
            return "Grading…"
        if has_files():
            return (
                f"These hand-ins answer “{_lesson_title(session)}”. To mark them, open your own "
                "file of that lesson, which has the answers."
            )
        return (
            "Drop the zip from Moodle or Canvas here, or a folder of hand-ins.\n\nYour marks and "
            "comments are saved as you make them, so you can stop and go on another day."
        )

    adders = (_button(text, "", action) for text, action in _choosers(session, parent).items())
    opener = _button(
        "Open your lesson file…", "Open the file that holds the answers.",
        session.file_dialog_requested.emit, "primary",
    )  # fmt: skip
    buttons = row(
        shown_when(session, row(*adders), lambda: not has_files()),
        shown_when(session, opener, has_files),
        STRETCH,
    )
    words = plain_label(session, request, "notes", "What to add", results=True)
    return on_paper(column(words, buttons, STRETCH, spacing=14, margins=(20, 18, 20, 18)))


def _about_draft(session: Session) -> str:
    name = short_line(session.state.marking.lesson_origin, 40)
    return (
        f"The lesson in the editor differs from {name}, which gave these marks. To mark with your "
        "changes, choose Lessons ▸ Edit this lesson, and save it as a correction."
    )


def _progress(session: Session) -> str:
    state = session.state.marking
    if (graded := state.graded) is None:
        return ""
    n_left = len(marking.cells_to_mark(state))
    n_flagged = sum(bool(flags_of(graded, grade, state.book)) for grade in graded.students)
    n_without = sum(graded.total(grade, state.book) is None for grade in graded.students)
    if n_left:
        left = f"You have {count(n_left, 'answer')} to mark."
    elif n_without:
        left = f"You have {count(n_without, 'file')} to mark."
    else:
        left = "Every student has their mark."
    flagged = f"{count(n_flagged, 'student has', 'students have')} a flag in the last column."
    return f"{left} {flagged}" if n_flagged else left


def marking_page(session: Session, parent: QWidget, save_feedback: Callable[[], None]) -> QWidget:
    def begin_mark(typed: str) -> None:
        session.set_marking(tab=MarkingTab.ANSWER)
        entry.begin(typed)

    def go_to_next() -> None:
        marking.select_next_to_mark(session)
        table.setFocus()

    def tab(name: MarkingTab, widget: QWidget) -> tuple[QWidget, int]:
        return shown_when(session, widget, lambda: session.state.marking.tab == name), 1

    table = MarksTable(session, begin_mark)
    entry = MarkEntry(session, table.setFocus)
    next_button = _button(
        "Mark the next", "Select the next answer that needs your mark.", go_to_next
    )
    enabled_when(session, next_button, lambda: marking.cells_to_mark(session.state.marking))
    progress = plain_label(
        session, partial(_progress, session), "", "Progress of the marking", results=True
    )
    left = column(row((progress, 1), next_button), (table, 1), margins=(10, 8, 8, 8))
    tabs = Segmented(
        session, _TABS, lambda: session.state.marking.tab,
        lambda name: session.set_marking(tab=name), "tab",
    )  # fmt: skip
    right = column(
        tabs,
        tab(MarkingTab.CLASS, class_panel(session)),
        tab(MarkingTab.ANSWER, answer_panel(session, entry)),
        spacing=4,
        margins=(12, 4, 8, 8),
    )
    body = row((on_paper(left), 3), (on_paper(right), 2), spacing=8)

    def keep_focus() -> None:
        """Take the focus from a button that is about to be hidden, which would pass it on."""
        if session.jobs.running(marking.GRADING) and start.isAncestorOf(page.focusWidget() or page):
            page.setFocus()

    unsaved = plain_label(session, partial(_about_draft, session), "warning", "Unsaved correction")
    page = QWidget()
    start = Holder()
    bind(session, page, keep_focus)
    start.hold(_start(session, parent))
    fill(
        QVBoxLayout(page),
        _header(session, parent, save_feedback),
        shown_when(session, unsaved, lambda: session.state.marking.draft_differs),
        (shown_when(session, body, lambda: session.state.marking.graded), 1),
        (shown_when(session, start, lambda: not session.state.marking.graded), 1),
        margins=(12, 4, 12, 0),
    )
    # Otherwise the keys would edit the plot, which is hidden.
    page.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    call_later(0, page, page.setFocus)
    return as_form(page)

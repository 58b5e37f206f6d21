"""Show one student's answer and scene, with the boxes for the teacher's mark and comment."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from svmstudio.base import shortened
from svmstudio.base.wording import short_line
from svmstudio.classroom.marking.pictures import DrawnSheet, drawn_sheet, sheet_plot
from svmstudio.classroom.playing import marking
from svmstudio.classroom.text.pages import Passage
from svmstudio.classroom.text.step_text import StepText
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.grading.tables import marks_text
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.session.marking_state import Selection
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, enabled_when, scaled, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, button, plain_label
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    column,
    label,
    row,
    rule,
    scrolling,
    set_accessible_text,
    tinted,
)
from svmstudio.workbench.widgets.plot_view import PlotView
from svmstudio.workbench.widgets.text_boxes import text_box

_SHEET = Job("answer sheet", drawn_sheet)
_PLOT_SIZE, _TEXT_SIZE = (640, 300), 0.92
# Laying out a longer text, or a longer word, would freeze the window.
_MAX_CHARACTERS, _MAX_WORD, _MAX_COMMENTS = 20_000, 60, 30


def _drawn(session: Session) -> DrawnSheet | None:
    selection = session.state.marking.selection if session.state.shows_marking else None
    return session.jobs.ask(_SHEET, selection.answer, _PLOT_SIZE).value if selection else None


def breakable(text: str) -> str:
    """Cut a student's text to a length that can be shown, and let its long words wrap."""
    words = shortened(text, _MAX_CHARACTERS).split(" ")
    return " ".join(
        "\u200b".join(word[k : k + _MAX_WORD] for k in range(0, len(word), _MAX_WORD))
        for word in words
    )


class _SheetView(PlotView):
    def plot(self) -> Plot:
        drawn = _drawn(self.session)
        return (drawn and sheet_plot(drawn, self.theme)) or Plot()

    def zoom(self, factor: float, pixel: QPointF) -> None:
        """Keep the step's own view, which is the one in the student's feedback."""


class MarkEntry(Entry):
    """The box for a mark. Enter goes on to the next student."""

    def __init__(self, session: Session, on_finished: Callable[[], None]) -> None:
        self._session, self._on_finished = session, on_finished
        self._is_refused = False
        super().__init__(session, self._marks, self._set_marks, max_length=12)
        set_accessible_text(self, "Mark", "Type a mark. Enter goes on to the next student.")

    def begin(self, typed: str) -> None:
        self.setFocus()
        self.selectAll()
        if typed:
            self.insert(typed)

    def finish(self, is_cancelled: bool) -> None:
        if not (is_cancelled or self._is_refused):
            marking.move_down(self._session)
        self._is_refused = False
        self._on_finished()

    def _marks(self) -> str:
        state = self._session.state.marking
        if not (state.graded and (selection := state.selection)):
            return ""
        return marks_text(state.graded.marks(selection.grade, selection.column, state.book))

    def _set_marks(self, typed: str) -> None:
        self._is_refused = not marking.set_marks(self._session, typed)


def _plain(session: Session, name: str, role: str, read: Callable[[Selection], str]) -> QWidget:
    """Return a label for what a student wrote, which is never read as markup."""

    def text() -> str:
        selection = session.state.marking.selection
        return breakable(read(selection)) if selection else ""

    widget = plain_label(session, text, role, name)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return shown_when(session, widget, text)


def _authored(session: Session, name: str, read: Callable[[DrawnSheet], str]) -> QWidget:
    """Return a label for the author's words, with their formulas and this student's numbers."""

    def passages() -> list[Passage]:
        drawn = _drawn(session)
        return [Passage(text, drawn.sheet.numbers)] if drawn and (text := read(drawn)) else []

    return shown_when(
        session, StepText(session, name, passages, _TEXT_SIZE), passages, results=True
    )


def _heading(selection: Selection) -> str:
    question = selection.question
    return f"{selection.grade.name}, {question.heading}. {short_line(question.step.title, 60)}"


def _origin(selection: Selection) -> str:
    grade, submission = selection.grade, selection.grade.submission
    sender, sentences = submission.sender, [f"The file is {submission.parts[-1]}."]
    if sender:
        lateness = ", and that it was late" * sender.is_late
        sentences.append(f"{sender.site} says that it is from {sender.name}{lateness}.")
    if (typed := short_line(submission.hand_in.student, 80)) and typed != grade.name:
        sentences.append(f"The name in it is {typed}.")
    if grade.other_files:
        others = short_line(", ".join(grade.other_files), 200)
        sentences.append(f"Only their latest hand-in counts. They also sent {others}.")
    return " ".join(sentences)


def _warnings(session: Session, selection: Selection) -> str:
    state, grade = session.state.marking, selection.grade
    sentences = [*grade.problems, selection.answer.problem]
    sentences += [suspicion.sentence for suspicion in grade.suspicions]
    if state.graded and state.graded.is_overtaken(grade, selection.column, state.book):
        sentences.append(
            "The app's mark has changed since you marked or commented on this answer. Check that "
            "your mark and your comment still suit it. Changing either clears this flag."
        )
    if old := state.graded and state.graded.replaced_entry(grade, selection.column, state.book):
        sentences.append("This answer has changed since you marked it.")
        if old.share is not None:
            sentences.append(
                f"You gave {marks_text(old.share * selection.question.exercise.weight)}."
            )
        sentences.append(old.comment and f"You wrote: {old.comment}")
    return " ".join(filter(None, sentences))


def _is_choice(selection: Selection) -> bool:
    return selection.question.exercise.kind == ExerciseKind.CHOICE and bool(selection.answer.text)


def _given(selection: Selection) -> str:
    answer = selection.answer
    lines = [] if _is_choice(selection) else [answer.text or "There is no answer."]
    if answer.verdict and selection.question.exercise.kind == ExerciseKind.GOAL:
        lines += answer.verdict.findings
    return "\n".join([*lines, *[f"Their notes: {answer.notes}"] * bool(answer.notes)])


def _chosen(drawn: DrawnSheet) -> str:
    key = drawn.answer.key
    return drawn.answer.text if key and key.kind == ExerciseKind.CHOICE else ""


def _expected(drawn: DrawnSheet) -> str:
    sheet, exercise = drawn.sheet, drawn.answer.step.exercise
    if exercise and exercise.kind == ExerciseKind.WRITTEN:
        return sheet.explanation and f"**Your explanation:** {sheet.explanation}"
    return sheet.right_answer and f"**The right answer:** {sheet.right_answer}"


def _question(drawn: DrawnSheet) -> str:
    return drawn.answer.step.exercise.question if drawn.answer.step.exercise else ""


def _marking_rows(session: Session, entry: MarkEntry) -> QWidget:
    def comments() -> list[Option]:
        state = session.state.marking
        earlier = state.book.comments_on(state.selection.cell) if state.selection else []
        options = (Option(text, short_line(text, 90)) for text in earlier[:_MAX_COMMENTS])
        return [Option("", "Reuse a comment"), *options]

    def apps_mark(selection: Selection) -> str:
        weight, share = selection.question.exercise.weight, selection.answer.share
        is_changed = marking.entry_of(session).share is not None and share is not None
        given = f" The app gave {marks_text((share or 0.0) * weight)}." * is_changed
        return f"of {marks_text(weight)}.{given}"

    scaled(session, entry, entry.setFixedWidth, 58)
    restore = button(
        "Remove my mark", "Go back to what the app gave.", partial(marking.set_marks, session, ""),
        "link",
    )  # fmt: skip
    shown_when(session, restore, lambda: marking.entry_of(session).share is not None)
    comment = text_box(
        session, "Comment", lambda: marking.entry_of(session).comment,
        partial(marking.set_comment, session),
    )  # fmt: skip
    comment.setPlaceholderText("Write a comment for the student.")
    scaled(session, comment, comment.setFixedHeight, 58)
    reuse = Chooser(
        session, "Reuse a comment", "Add a comment that you wrote for another answer.", comments,
        lambda: "", partial(marking.reuse_comment, session),
    )  # fmt: skip
    enabled_when(session, reuse, lambda: len(comments()) > 1)
    out_of = _plain(session, "Out of", "", apps_mark)
    return column(
        row(label("Mark", "name"), entry, (out_of, 1), restore), comment, reuse, spacing=4
    )


def answer_panel(session: Session, entry: MarkEntry) -> QWidget:
    def selection() -> Selection | None:
        return session.state.marking.selection

    def has_plot() -> bool:
        chosen = selection()
        return bool(chosen and chosen.answer.step.has_plot and chosen.grade.submission.is_readable)

    plot = _SheetView(session)
    plot.setAccessibleName("The student's scene")
    bind(session, plot, lambda: plot.setMinimumHeight(session.theme.px(_PLOT_SIZE[1] - 60)))
    given = column(
        label("Their answer", "cue"),
        _authored(session, "Chosen option", _chosen),
        _plain(session, "The student's answer", "prose", _given),
        spacing=3,
        margins=(10, 6, 10, 6),
    )
    words = column(
        _plain(session, "Whose answer", "name", _heading),
        _plain(session, "Things to look at", "warning", partial(_warnings, session)),
        _authored(session, "The question", _question),
        tinted(given),
        _authored(session, "The right answer", _expected),
        (shown_when(session, plot, has_plot), 1),
        _plain(session, "Origin", "hint", _origin),
        shown_when(session, column(STRETCH), lambda: not has_plot()),
        spacing=5,
        margins=(0, 4, 4, 0),
    )
    panel = column((scrolling(words, "sheet"), 1), rule(), _marking_rows(session, entry))
    nothing = column(
        label("Select a cell of the table to see that answer.", "prose", True), STRETCH
    )
    return column(
        (shown_when(session, panel, selection), 1),
        (shown_when(session, nothing, lambda: not selection()), 1),
    )

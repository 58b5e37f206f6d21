"""The exercise box asks a step's question, takes the answer and says whether it is right."""

from functools import partial

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.base import count
from svmstudio.classroom.panels.choice_button import SMALLER, ChoiceButton
from svmstudio.classroom.panels.hand_in_dialog import ask_to_hand_in
from svmstudio.classroom.playing import homework
from svmstudio.classroom.text.answers import goals_of, help_so_far, options_of, with_answer
from svmstudio.classroom.text.pages import Passage
from svmstudio.classroom.text.step_text import StepText
from svmstudio.course.format.exercises import MAX_OPTIONS, Exercise, ExerciseKind
from svmstudio.course.format.step_work import StepWork
from svmstudio.course.rules.marking import unusable_reason
from svmstudio.course.rules.references import chosen_reply
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField
from svmstudio.workbench.widgets.bindings import bind, enabled_when, scaled, shown_when
from svmstudio.workbench.widgets.controls import button, live_label
from svmstudio.workbench.widgets.forms import as_form
from svmstudio.workbench.widgets.layouts import STRETCH, column, fill, row, tinted
from svmstudio.workbench.widgets.text_boxes import focus_on_request, line_box, text_box


def _exercise(session: Session) -> Exercise:
    position = session.state.playback.lesson
    return (position.exercise if position else None) or Exercise()


def _work(session: Session) -> StepWork:
    position = session.state.playback.lesson
    return session.state.homework.work_on(position.address) if position else StepWork()


def _is_open(session: Session) -> bool:
    return homework.can_answer(session.state)


def _worth(exercise: Exercise) -> str:
    """Say how the exercise will be marked."""
    marks = f"{exercise.weight:g} mark{'s' * (exercise.weight != 1)}"
    sentences = [f"This is worth {marks}."]
    if exercise.has_partial_credit and len(exercise.goals) > 1:
        sentences.append(
            "Each goal earns a share, if you improve on the model that you were given."
        )
    if exercise.kind == ExerciseKind.NUMBER and exercise.tolerance:
        sentences.append(f"Be accurate to {100 * exercise.tolerance:g}%.")
    return " ".join(sentences)


def _option_button(session: Session, index: int) -> QWidget:
    def chosen() -> int | None:
        exercise, work = _exercise(session), _work(session)
        # Above "You have solved this", the outline must not be on a later, wrong try.
        is_kept = work.is_ticked and not session.state.homework.verdict
        reply = chosen_reply(exercise, work.counted if is_kept else work.draft)
        return next((k for k, each in enumerate(exercise.replies) if each is reply), None)

    widget = ChoiceButton(
        session, "Option", index, lambda: options_of(_exercise(session)), chosen,
        partial(homework.choose, session),
    )  # fmt: skip
    return enabled_when(session, widget, partial(_is_open, session))


def _help_card(session: Session) -> QWidget:
    def heading() -> str:
        texts, is_answer = help_so_far(session)
        return "The worked answer" if is_answer else "Hints" if len(texts) > 1 else "Hint"

    def has_picture() -> bool:
        return help_so_far(session)[1] and _exercise(session).answer_has_picture

    def show_solution() -> None:
        if exercise := with_answer(session):
            homework.show_solution(session, exercise)

    words = StepText(session, "Help", lambda: list(map(Passage, help_so_far(session)[0])), SMALLER)
    show = button(
        "Show it on the plot", "Put the solution on the plot. Undo brings your own work back.",
        show_solution,
    )  # fmt: skip
    parts = live_label(session, heading, "cue"), words, shown_when(session, show, has_picture)
    card = tinted(column(*parts, spacing=3, margins=(10, 7, 10, 8)))
    return shown_when(session, card, lambda: help_so_far(session)[0])


class ExerciseBox(QWidget):
    """The question, the controls for each kind of answer, and the verdict."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        as_form(self)
        question = StepText(session, "Question", lambda: [Passage(_exercise(session).question)])
        instructions = live_label(session, self._instructions, "prose")
        fill(
            QVBoxLayout(self),
            question,
            *(_option_button(session, index) for index in range(MAX_OPTIONS)),
            shown_when(session, instructions, self._instructions),
            self._answer_row(),
            self._written_answer(),
            self._saved_line(),
            self._verdict_card(),
            _help_card(session),
            self._hand_in_row(),
            spacing=6,
        )
        shown_when(session, self, self._is_asked)

    def _is_asked(self) -> bool:
        state = self._session.state
        position = state.playback.lesson
        return bool(position and position.exercise) and not homework.needs_id(state)

    def _tries(self) -> int | None:
        position = self._session.state.playback.lesson
        return homework.tries_allowed(position.step) if position else None

    def _instructions(self) -> str:
        session, exercise = self._session, _exercise(self._session)
        position, lines = session.state.playback.lesson, []
        if exercise.kind == ExerciseKind.POINTS and not session.state.homework.viewed:
            n_clicked = len(session.selection)
            lines.append(
                f"You have picked {count(n_clicked, 'point')}. To take one back, click it again."
            )
        if position:
            lines += [f"• {goal}" for goal in goals_of(position.step, exercise)]
        if position and position.step.is_sealed and _is_open(session):
            lines.append(
                "The test points are sealed until you submit. You have one try."
                if exercise.checks_itself
                else "The test points are sealed. Your teacher will test your model on them."
            )
        elif (tries := self._tries()) and _is_open(session) and not _work(session).is_ticked:
            lines.append(f"You have {count(tries - _work(session).attempts, 'try', 'tries')} left.")
        if position and position.step.is_personal and exercise.kind == ExerciseKind.NUMBER:
            lines.append("To list your points, type “points table” in the search box at the top.")
        if exercise.is_withheld:
            lines.append(_worth(exercise))
        return "\n".join(lines)

    def _written_answer(self) -> QWidget:
        session = self._session
        box = text_box(
            session, "Your written answer", lambda: _work(session).draft.typed,
            partial(homework.type_answer, session),
        )  # fmt: skip
        box.setPlaceholderText("Write your answer here.")
        scaled(session, box, box.setFixedHeight, 150)
        bind(session, box, lambda: box.setReadOnly(not _is_open(session)))
        focus_on_request(session, box, TextField.ANSWER)
        return shown_when(session, box, lambda: _exercise(session).kind == ExerciseKind.WRITTEN)

    def _saved_line(self) -> QWidget:
        """Say what will be handed in, where no check says so."""
        session = self._session

        def text() -> str:
            exercise, work = _exercise(session), _work(session)
            if exercise.checks_itself or not _is_open(session):
                return ""
            if exercise.kind == ExerciseKind.GOAL and work.is_attempted:
                return "Your answer is the model as you leave it. Your teacher will mark it."
            if exercise.kind == ExerciseKind.GOAL:
                return "Change the model to meet the goals. It counts as you leave it."
            reason = unusable_reason(exercise, work.draft)
            if reason:
                return reason if exercise.kind == ExerciseKind.NUMBER else ""
            return "Your answer is saved. You can change it until you hand it in."

        line = live_label(session, text, "cue")
        line.setAccessibleName("Saved answer")
        return shown_when(session, line, text)

    def _answer_row(self) -> QWidget:
        session, check = self._session, partial(homework.check, self._session)
        entry = line_box(
            session, "Your answer", lambda: _work(session).draft.typed,
            partial(homework.type_answer, session),
        )  # fmt: skip
        entry.setMaxLength(60)
        focus_on_request(session, entry, TextField.ANSWER)
        entry.returnPressed.connect(check)
        entry.returnPressed.connect(entry.setFocus)  # The next try must not be read as shortcuts.
        entry.returnPressed.connect(entry.selectAll)
        check_button = button(
            "Check", "Submit this answer, and see if it is right.", check, "primary"
        )

        def refresh() -> None:
            is_busy = session.jobs.running(homework.CHECKING)
            idle_text = "Submit" if self._tries() == 1 else "Check"
            check_button.setText("Checking…" if is_busy else idle_text)
            check_button.setAccessibleName(idle_text)
            check_button.setMinimumWidth(session.theme.px(90))

        def is_needed() -> bool:
            is_choice = _exercise(session).kind == ExerciseKind.CHOICE
            is_checked = _is_open(session) and _exercise(session).checks_itself
            return is_checked and (self._tries() is not None or not is_choice)

        bind(session, check_button, refresh, results=True)

        def is_number() -> bool:
            return _exercise(session).kind == ExerciseKind.NUMBER

        shown_when(session, entry, is_number)
        enabled_when(session, entry, partial(_is_open, session))
        answer_row = row((entry, 3), shown_when(session, check_button, is_needed), STRETCH)
        return shown_when(session, answer_row, lambda: is_needed() or is_number())

    def _heading(self) -> str:
        verdict, work = self._session.state.homework.verdict, _work(self._session)
        if verdict and verdict.is_right:
            return "✓ Right"
        if verdict and verdict.is_unmarked:
            return "This cannot be checked"
        if not _exercise(self._session).checks_itself:
            return ""
        if self._session.state.homework.viewed:
            return "✗ Not right" if verdict else ""
        if work.is_ticked:
            if verdict:
                return "✗ Not this one. Your right answer is kept."
            return "✓ You have solved this"
        if not _is_open(self._session):
            if self._tries() == 1:
                return "✗ The answer that you submitted is not right."
            return "✗ Not right. You have no tries left."
        return "✗ Not yet" if verdict else ""

    def _verdict_card(self) -> QWidget:
        session = self._session

        def findings() -> str:
            verdict = session.state.homework.verdict
            return "\n".join(verdict.findings) if verdict else ""

        def comment() -> str:
            if verdict := session.state.homework.verdict:
                return verdict.comment
            return _exercise(session).explanation if _work(session).is_ticked else ""

        def colour_heading() -> None:
            theme, verdict = session.theme, session.state.homework.verdict
            is_right = verdict.is_right if verdict else _work(session).is_ticked
            style = f"color: {theme.success if is_right else theme.warning}"
            if heading.styleSheet() != style:  # Restyling is too slow to do on every change.
                heading.setStyleSheet(style)

        heading, details = live_label(session, self._heading, "cue"), live_label(session, findings)
        bind(session, heading, colour_heading)
        heading.setAccessibleName("Verdict")
        details.setAccessibleName("Findings")
        words = StepText(session, "Feedback", lambda: [Passage(comment())], SMALLER)
        parts = heading, shown_when(session, details, findings), shown_when(session, words, comment)
        card = tinted(column(*parts, spacing=3, margins=(10, 7, 10, 8)))
        return shown_when(session, card, self._heading)

    def _hand_in_row(self) -> QWidget:
        session = self._session

        def is_last_exercise() -> bool:
            position = session.state.playback.lesson
            # The course is mostly studied alone, and its own page has the same button.
            if position is None or position.name or session.state.homework.viewed:
                return False
            return not any(s.marked_exercise for s in position.lesson.steps[position.index + 1 :])

        hand_in = button(
            "Hand in your work…", "Save your answers in one file for your teacher.",
            partial(ask_to_hand_in, session, self), "link",
        )  # fmt: skip
        return shown_when(session, row(STRETCH, hand_in), is_last_exercise)

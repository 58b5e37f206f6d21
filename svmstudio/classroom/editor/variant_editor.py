"""This part of the exercise editor gives each student their own points, and previews those."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.base import Sliced, shortened
from svmstudio.classroom.writing import authoring, exercise_authoring
from svmstudio.course.format.exercises import Exercise
from svmstudio.course.format.lessons import Step
from svmstudio.course.rules.variant_survey import (
    SurveyedAnswer,
    SurveyInputs,
    can_survey,
    survey_warning,
    surveyed,
)
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.session.authoring_state import EditorPage
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.controls import button, live_label, switch
from svmstudio.workbench.widgets.layouts import STRETCH, column, row


def _survey(inputs: SurveyInputs, lesson_key: str) -> Sliced[tuple[SurveyedAnswer, ...]]:
    return surveyed(inputs.step, lesson_key)


_SURVEY = Job("variant survey", _survey, long=True)


def _trials(session: Session) -> tuple[SurveyedAnswer, ...]:
    """Return what the exercise comes to for many students, or nothing until that is known."""
    state = session.state.authoring
    if state.step is None or state.page != EditorPage.EXERCISE or not can_survey(state.step):
        return ()
    return session.jobs.ask(_SURVEY, SurveyInputs.of(state.step), state.draft.key).value or ()


def _shown_index(session: Session) -> int | None:
    previewed = session.state.authoring.previewed if authoring.shows_preview(session) else None
    return next((k for k, each in enumerate(_trials(session)) if each.step is previewed), None)


def _show_next(session: Session, only_doubtful: bool) -> None:
    trials, shown = _trials(session), _shown_index(session)
    start = 0 if shown is None else shown + 1
    later = (*trials[start:], *trials[:start])
    if trial := next((each for each in later if each.doubt or not only_doubtful), None):
        exercise_authoring.preview(session, trial.step)


def _finding(session: Session) -> str:
    step, trials, index = session.state.authoring.step, _trials(session), _shown_index(session)
    if step is None or not can_survey(step):
        return ""
    if not trials:
        return "Trying it on many students' points…" if step.is_personal else "Working it out…"
    if not (step.is_personal or (step.exercise and step.exercise.computed)):
        return "Your solution meets the goals." if trials[0].has_answer and _is_tried(step) else ""
    if index is not None or not step.is_personal:
        trial = trials[index or 0]
        subject = "Every student" if index is None else f"Student {index + 1} of {len(trials)}"
        answer = (
            f"has the answer {shortened(trial.answer, 60)}" if trial.answer else "has these points"
        )
        return f"{subject} {answer}. {trial.doubt * step.is_personal}".strip()
    if any(trial.doubt for trial in trials) or not _is_tried(step):
        return ""
    if trials[0].answer:
        return f"It was tried on {len(trials)} students' points, and each has exactly one answer."
    return f"Your solution meets the goals on the points of all {len(trials)} students tried."


def _is_tried(step: Step) -> bool:
    return bool(step.exercise and (step.exercise.computed or step.exercise.example))


def variant_section(session: Session) -> QWidget:
    def is_personal() -> bool:
        return (exercise_authoring.exercise_of(session) or Exercise()).is_personal

    def warning() -> str:
        return survey_warning(trials) if (trials := _trials(session)) else ""

    def line(name: str, read: Callable[[], str], role: str) -> QWidget:
        widget = live_label(session, read, role)
        widget.setAccessibleName(name)
        return shown_when(session, widget, read, results=True)

    personal = switch(
        session, "Give each student their own data",
        "Draw the points afresh from this scene's sample, with a seed made from the student's ID.",
        is_personal, lambda is_on: exercise_authoring.change(session, is_personal=is_on),
    )  # fmt: skip
    another = button(
        "See another student's points", "Show the next student's points on the plot.",
        partial(_show_next, session, False), "tight",
    )  # fmt: skip
    doubtful = button(
        "Show a problem", "Show the next student's points that have no clear answer.",
        partial(_show_next, session, True), "tight",
    )  # fmt: skip
    own = button(
        "Show my points", "Show the step's own points again.",
        lambda: authoring.show_stage(session, session.state.authoring.stage_index), "tight",
    )  # fmt: skip
    buttons = row(
        another,
        shown_when(session, doubtful, lambda: any(t.doubt for t in _trials(session)), results=True),
        shown_when(session, own, partial(authoring.shows_preview, session)),
        STRETCH,
        spacing=4,
    )
    section = column(
        personal,
        shown_when(session, buttons, lambda: len(_trials(session)) > 1, results=True),
        line("Preview", partial(_finding, session), ""),
        line("Variants in doubt", warning, "warning"),
        spacing=3,
    )
    return shown_when(session, section, partial(authoring.shows_plot, session))

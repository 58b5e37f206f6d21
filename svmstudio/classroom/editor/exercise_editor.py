"""This page of the lesson editor writes the exercise that ends a step."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from svmstudio.base import count, percent
from svmstudio.base.typed_numbers import typed_value
from svmstudio.classroom.editor.variant_editor import variant_section
from svmstudio.classroom.writing import authoring, drafts, exercise_authoring
from svmstudio.course.format.exercises import (
    COMPARISONS,
    COMPUTED,
    GOAL_MEASURES,
    MAX_GOALS,
    MAX_OPTIONS,
    ROLES,
    Bound,
    Exercise,
    ExerciseKind,
    PointGoal,
    Reply,
)
from svmstudio.course.rules.advice import exercise_warning
from svmstudio.course.rules.marking import limit_text, point_label
from svmstudio.course.rules.measures import MEASURES
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import enabled_when, lazily_shown_when, scaled, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, button, icon_button, live_label, switch
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, row, set_accessible_text
from svmstudio.workbench.widgets.tab_order import tab_straight_to
from svmstudio.workbench.widgets.text_boxes import focus_on_request, line_box, text_box

_ON_PLOT = ExerciseKind.POINTS, ExerciseKind.GOAL
_KINDS = [
    Option(None, "No exercise"),
    Option(ExerciseKind.CHOICE, "Choose one of several options"),
    Option(ExerciseKind.NUMBER, "Type a number"),
    Option(ExerciseKind.POINTS, "Click some points"),
    Option(ExerciseKind.GOAL, "Reach a goal with the live model"),
    Option(ExerciseKind.WRITTEN, "Write an answer, which you mark"),
]


def _exercise(session: Session) -> Exercise:
    return exercise_authoring.exercise_of(session) or Exercise()


def _number_entry(
    session: Session, name: str, read: Callable[[], str], write: Callable[[float], object]
) -> QWidget:
    def commit(text: str) -> None:
        if (value := typed_value(text)) is None:
            session.show_status("Type a number, such as 20, 1/8 or 10%.", warning=True)
        else:
            write(value)

    entry = Entry(session, read, commit)
    set_accessible_text(entry, name, "Type a number, a fraction or a percentage.")
    scaled(session, entry, entry.setFixedWidth, 58)
    return entry


def _remove_button(session: Session, name: str, on_click: Callable[[], object]) -> QWidget:
    return icon_button(session, "close", name, "Remove this.", on_click, "flat", 13)


def _reply_rows(session: Session, index: int) -> QWidget:
    def reply() -> Reply:
        replies = _exercise(session).replies
        return replies[index] if index < len(replies) else Reply("")

    def write(name: str, value: object) -> None:
        replies = drafts.with_changed(_exercise(session).replies, index, **{name: value})
        exercise_authoring.change(session, (index, name), replies=replies)

    name = f"Answer {index + 1}"
    is_right = switch(
        session, "Right", "Tick the answer that is right.", lambda: reply().is_right,
        partial(write, "is_right"),
    )  # fmt: skip
    is_right.setAccessibleName(f"{name} is right")
    text = line_box(session, name, lambda: reply().text, partial(write, "text"))
    why = line_box(
        session, f"Reply to answer {index + 1}", lambda: reply().why, partial(write, "why")
    )
    why.setPlaceholderText("What to tell a student who gives it")
    focus_on_request(session, text, TextField.LAST_REPLY)  # The last row asks last, and keeps it.
    remove = partial(exercise_authoring.remove_reply, session, index)
    remover = _remove_button(session, f"Remove answer {index + 1}", remove)
    raiser = button(
        "Up", "Move this answer up.", partial(exercise_authoring.raise_reply, session, index),
        "tight",
    )  # fmt: skip
    raiser.setAccessibleName(f"Move answer {index + 1} up")
    raiser.setEnabled(index > 0)
    rows = column(
        row(is_right, (text, 1), remover), row((why, 1), raiser, margins=(20, 0, 0, 3)), spacing=2
    )
    tab_straight_to(text, why)
    return rows


def _goal_row(session: Session, index: int) -> QWidget:
    def goal() -> Bound | PointGoal | None:
        goals = _exercise(session).goals
        return goals[index] if index < len(goals) else None

    def write(name: str, value: Any) -> None:
        goals = drafts.with_changed(_exercise(session).goals, index, **{name: value})
        exercise_authoring.change(session, goals=goals)

    def chooser(name: str, texts: Mapping[str, str]) -> QWidget:
        options = [Option(key, text) for key, text in texts.items()]
        return Chooser(
            session, f"Goal {index + 1}, {name}", "", lambda: options,
            lambda: getattr(goal(), name, None), partial(write, name),
        )  # fmt: skip

    def limit() -> str:
        bound = goal()
        return limit_text(bound, session.scene) if isinstance(bound, Bound) else ""

    def write_limit(value: float) -> None:
        bound = goal()
        is_error = isinstance(bound, Bound) and MEASURES[bound.measure].is_error
        # Nobody means 800% by an error of 8.
        is_percentage = is_error and session.scene.task == Task.CLASSIFY and value >= 1
        write("limit", value / 100 if is_percentage else value)

    def point() -> str:
        role, step = goal(), session.state.authoring.step
        if not (isinstance(role, PointGoal) and step):
            return ""
        return f"Point {point_label(role.point, step.snapshots[-1].numbered)} is"

    def remove() -> None:
        exercise_authoring.change(session, goals=drafts.without(_exercise(session).goals, index))

    entry = _number_entry(session, f"Goal {index + 1}, limit", limit, write_limit)
    bound = row(
        (chooser("measure", GOAL_MEASURES), 2),
        (chooser("comparison", COMPARISONS), 1),
        entry,
        spacing=3,
    )
    role = row(live_label(session, point, wrap=False), (chooser("role", ROLES), 1))
    return row(
        (shown_when(session, bound, lambda: isinstance(goal(), Bound)), 1),
        (shown_when(session, role, lambda: isinstance(goal(), PointGoal)), 1),
        _remove_button(session, f"Remove goal {index + 1}", remove),
        spacing=2,
    )


def _rows(
    session: Session, build: Callable[[Session, int], QWidget], size: Callable[[], int], limit: int
) -> list[QWidget]:
    return [
        lazily_shown_when(session, partial(build, session, k), partial(lambda n: n < size(), k))
        for k in range(limit)
    ]


def _replies_section(session: Session) -> QWidget:
    def size() -> int:
        return len(_exercise(session).replies)

    def add_reply() -> None:
        exercise_authoring.change(session, replies=(*_exercise(session).replies, Reply("")))
        # The new row is shown on the next turn of the event loop.
        call_later(0, add, partial(session.focus_requested.emit, TextField.LAST_REPLY))

    add = button("Add an answer", "Add an option, or a wrong number that you expect.", add_reply)
    enabled_when(session, add, lambda: size() < MAX_OPTIONS)
    return column(*_rows(session, _reply_rows, size, MAX_OPTIONS), add, spacing=2)


def _answer_chooser(session: Session) -> QWidget:
    def options() -> list[Option]:
        kind = _exercise(session).kind
        own = "The number that you type" if kind == ExerciseKind.NUMBER else "The points you select"
        return [Option("", own), *(Option(*each) for each in COMPUTED.get(kind, {}).items())]

    chooser = Chooser(
        session, "The right answer", "The app can compute it from the exercise's first scene.",
        options, lambda: _exercise(session).computed,
        partial(exercise_authoring.set_computed, session),
    )  # fmt: skip
    return shown_when(
        session,
        row(label("Answer"), (chooser, 1)),
        lambda: _exercise(session).kind in COMPUTED and authoring.shows_plot(session),
    )


def _marks_row(session: Session) -> QWidget:
    def only_for(kind: ExerciseKind, widget: QWidget) -> QWidget:
        return shown_when(session, widget, lambda: _exercise(session).kind == kind)

    weight = _number_entry(
        session, "Marks", lambda: f"{_exercise(session).weight:g}",
        partial(exercise_authoring.set_weight, session),
    )  # fmt: skip
    tolerance = _number_entry(
        session, "Tolerance", lambda: percent(_exercise(session).tolerance),
        lambda share: exercise_authoring.change(session, tolerance=abs(share)),
    )  # fmt: skip
    partial_credit = switch(
        session, "Each goal earns a share", "Turn this off to give marks only for all the goals.",
        lambda: _exercise(session).has_partial_credit,
        lambda is_on: exercise_authoring.change(session, has_partial_credit=is_on),
    )  # fmt: skip
    return row(
        label("Marks"),
        weight,
        STRETCH,
        only_for(ExerciseKind.NUMBER, row(label("Accept within"), tolerance)),
        only_for(ExerciseKind.GOAL, partial_credit),
    )


def _points_section(session: Session) -> QWidget:
    def text() -> str:
        return (
            "Choose the Select tool, and select the right points on the plot. The answer now has "
            f"{count(len(_exercise(session).points), 'point')}."
        )

    take = button(
        "Use the selected points", "Make the selected points the right answer.",
        partial(exercise_authoring.take_selected_points, session),
    )  # fmt: skip
    show = button(
        "Show the answer", "Select the points that are the right answer now.",
        partial(exercise_authoring.show_answer_points, session),
    )  # fmt: skip
    enabled_when(session, show, lambda: _exercise(session).points)
    return column(live_label(session, text, "hint"), row(take, show), spacing=3)


def _goals_section(session: Session) -> QWidget:
    def size() -> int:
        return len(_exercise(session).goals)

    def adder(text: str, tip: str, command: Callable[[Session], None]) -> QWidget:
        widget = button(text, tip, partial(command, session), "tight")
        return enabled_when(session, widget, lambda: size() < MAX_GOALS)

    example = button(
        "Keep this scene as one solution", "A handout with answers shows this solution.",
        partial(exercise_authoring.take_example, session),
    )  # fmt: skip
    adders = row(
        adder("Add a goal", "Set a limit on a number.", exercise_authoring.add_bound),
        adder("Add a goal for a point", "Select the point first.", exercise_authoring.add_role),
        spacing=4,
    )
    return column(*_rows(session, _goal_row, size, MAX_GOALS), adders, example, spacing=3)


def exercise_page(session: Session) -> QWidget:
    def write(name: str, text: str) -> None:
        exercise_authoring.change(session, name, **{name: text})

    def section(widget: QWidget, *kinds: ExerciseKind) -> QWidget:
        def applies() -> bool:
            return _exercise(session).kind in kinds and not _exercise(session).computed

        return shown_when(session, widget, applies)

    def is_written() -> bool:
        return _exercise(session).kind == ExerciseKind.WRITTEN

    def problem() -> str:
        return exercise_warning(step) if (step := session.state.authoring.step) else ""

    def kinds() -> list[Option]:
        has_plot = authoring.shows_plot(session)
        return [each for each in _KINDS if has_plot or each.value not in _ON_PLOT]

    kind = Chooser(
        session, "Kind of exercise", "Choose how the student answers.",
        kinds,
        lambda: each.kind if (each := exercise_authoring.exercise_of(session)) else None,
        partial(exercise_authoring.set_kind, session),
    )  # fmt: skip
    question = text_box(
        session, "The question", lambda: _exercise(session).question, partial(write, "question")
    )
    question.setPlaceholderText("Write the question. It appears with the step's last stage.")
    scaled(session, question, question.setFixedHeight, 56)
    hint = text_box(
        session, "A hint, after a wrong answer", lambda: _exercise(session).hint,
        partial(write, "hint"),
    )  # fmt: skip
    hint.setPlaceholderText("Hints for a practice copy, with an empty line between them.")
    scaled(session, hint, hint.setFixedHeight, 70)
    explanation = line_box(
        session, "The explanation, after a right answer", lambda: _exercise(session).explanation,
        partial(write, "explanation"),
    )  # fmt: skip
    explanation.setPlaceholderText("Shown after a right answer, and in feedback")
    details = column(
        question,
        _answer_chooser(session),
        section(_replies_section(session), ExerciseKind.CHOICE, ExerciseKind.NUMBER),
        section(_points_section(session), ExerciseKind.POINTS),
        section(_goals_section(session), ExerciseKind.GOAL),
        _marks_row(session),
        variant_section(session),
        shown_when(session, live_label(session, problem, "warning"), problem),
        shown_when(session, row(label("Hints"), (hint, 1)), lambda: not is_written()),
        row(label("Explanation"), (explanation, 1)),
        spacing=4,
    )
    has_exercise = partial(exercise_authoring.exercise_of, session)
    return column(kind, shown_when(session, details, has_exercise), spacing=4)

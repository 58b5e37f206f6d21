"""Write out the exact solution of a small problem, and draw new exercises."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from svmstudio.base import InputError, Sliced, count
from svmstudio.base.settings import Setting
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import EXERCISE
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.exact import page
from svmstudio.svm.exact.problem import MAX_POINTS, check_model, exact_problem
from svmstudio.svm.exact.solution_page import problem_page, solution_page
from svmstudio.svm.exact.solving import solve
from svmstudio.svm.exact.steps_page import steps_page
from svmstudio.svm.machines.options import Task
from svmstudio.views.explain.maths.exercises import exercise
from svmstudio.views.explain.maths.small_problem import is_tidy, rounded_part, telling_rows
from svmstudio.workbench.charts.view import Finding, Section
from svmstudio.workbench.commands import contest
from svmstudio.workbench.commands.guiding import solved_frame
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.drawing.shapes import Text
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import setting_link, shown_when
from svmstudio.workbench.widgets.controls import Option, Segmented, button, switch
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import column, label, row, set_accessible_text
from svmstudio.workbench.widgets.typeset_label import page_widget
from svmstudio.workbench.words.phrases import joined
from svmstudio.workbench.words.prerequisites import LINEAR_SVC, needs_one_pair
from svmstudio.workbench.words.troubles import Trouble

_PARTS = [
    Option(False, "Solution", "Write out the whole solution."),
    Option(True, "SMO steps", "Write out the solver's first steps from α = 0."),
]


_SHOWS_STEPS = Setting(False)


class _Worked(NamedTuple):
    page: page.Page
    n_points: int
    rows: list[int]
    """The rows that were rounded to make the problem, or none if it is the scene's own."""
    support: int | None = None
    """The number of support vectors, if the page gives the solution."""


def _work_out(
    scene: Scene, rows: list[int], shows_answer: bool, shows_steps: bool
) -> Sliced[_Worked]:
    small = rounded_part(scene, rows) if rows else scene
    problem = exact_problem(small.data, small.options, small.active_pair)
    if rows:
        problem = replace(problem, rows=tuple(rows[index] for index in problem.rows))
    if not shows_answer or shows_steps:
        return _Worked((steps_page if shows_answer else problem_page)(problem), len(problem), rows)
    solution = yield from solve(problem)
    return _Worked(
        solution_page(solution), len(problem), rows, int(np.count_nonzero(solution.alpha))
    )


_PAGE = Job("worked", _work_out, reads=Part.MODEL | Part.FOCUS)


def _obstacle(scene: Scene) -> Trouble | None:
    try:
        check_model(scene.options)
    except InputError as error:
        return Trouble(str(error), (LINEAR_SVC,))
    if not (scene.show.answer or is_tidy(scene)):
        return Trouble(
            "These points are too many, or have too many decimals, to be solved by hand."
        )
    return needs_one_pair(scene)


def _work(session: Session) -> JobResult | Trouble:
    scene, rows = session.scene, list[int]()
    if not is_tidy(scene):
        frame = solved_frame(session)
        if frame is None or frame.report is None or frame.report.solution is None:
            return Trouble(str(frame.error)) if frame and frame.error else JobResult()
        rows = telling_rows(frame.report.solution)
    result = session.jobs.ask(_PAGE, scene, rows, scene.show.answer, session.setting(_SHOWS_STEPS))
    # An earlier page may show an answer that has just been hidden.
    return result if scene.show.answer else replace(result, earlier=None)


def _find(_: Session, worked: _Worked) -> Finding:
    headline = f"This problem has {count(worked.n_points, 'point')}"
    if worked.support is not None:
        headline = (
            f"Solved exactly, {count(worked.n_points, 'point')} give "
            f"{count(worked.support, 'support vector')}"
        )
    if not worked.rows:
        return Finding(headline)
    names = joined([str(row + 1) for row in worked.rows])
    return Finding(
        headline, f"To fit on a page, this takes only points {names}, rounded to one decimal."
    )


def load_exercise(session: Session, number: int) -> None:
    """Load an exercise, and leave its answer shown or hidden as it is now."""

    def load(loaded: Scene) -> None:
        if session.edit(
            f"Load exercise {number}",
            lambda scene: replace(loaded, show=replace(loaded.show, answer=scene.show.answer)),
        ):
            session.show_status(f"Exercise {number} is the same on every computer.")

    run_job(session, lambda: exercise(number), load, "example")


def _exercise_controls(session: Session) -> QWidget:
    def load_typed(text: str) -> None:
        try:
            load_exercise(session, int(EXERCISE.parse(text)))
        except InputError as error:
            session.show_status(str(error), warning=True)

    new = button(
        "New exercise", "Replace the points by a small problem with tidy answers.",
        lambda: load_exercise(session, session.scene.studies.exercise % 10**9 + 1),
    )  # fmt: skip
    number = Entry(session, lambda: str(session.scene.studies.exercise or ""), load_typed)
    number.setMaximumWidth(session.theme.px(56))
    set_accessible_text(number, "Exercise number", "Type a number to get the same exercise again.")
    hide = switch(
        session, "Hide the answer", "Show only the problem, here and on the plot.",
        lambda: not session.scene.show.answer, lambda _: contest.toggle_answer(session),
    )  # fmt: skip
    copy_latex = button(
        "Copy LaTeX",
        "Copy this page for a LaTeX document.",
        partial(_copy, session, page.latex, "LaTeX"),
    )
    copy_text = button(
        "Copy text",
        "Copy this page as plain text.",
        partial(_copy, session, page.plain_text, "plain text"),
    )
    use = button(
        "Put these points on the plot",
        "Replace your points by this page's.",
        partial(_use_small_problem, session),
    )
    return column(
        row((new, 1), label("Number", "hint"), number),
        hide,
        row(copy_latex, copy_text, spacing=4),
        button(
            "Save as a PDF…", "Save this page, with its formulas typeset.", partial(_save, session)
        ),
        shown_when(session, use, lambda: not is_tidy(session.scene)),
    )


def _use_small_problem(session: Session) -> None:
    if (worked := WORKED.value(session)) and worked.rows:
        session.edit("Use the worked problem", partial(rounded_part, rows=worked.rows))


def _copy(session: Session, write: Callable[[page.Page], str], form: str) -> None:
    if worked := WORKED.value(session):
        QGuiApplication.clipboard().setText(write(worked.page))
        session.show_status(f"Copied this page as {form}.")
    else:
        session.show_status("There is no page to copy yet.", warning=True)


def _save(session: Session) -> None:
    if worked := WORKED.value(session):
        session.pdf_requested.emit(worked.page)
    else:
        session.show_status("There is no page to save yet.", warning=True)


def _page(session: Session) -> QWidget:
    read = partial(WORKED.recent, session)
    return page_widget(session, "The worked solution", read, lists_points=True)


def _number_points(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if worked := WORKED.value(session):
        numbers = defaultdict(list)  # Points at the same place share one label.
        for index, (x, y) in enumerate(positions_of(scene, session.frame).tolist()):
            if index in worked.rows or (not worked.rows and len(scene.points) <= MAX_POINTS):
                numbers[x, y].append(str(index + 1))
        extras.above += [
            Text(place, ", ".join(names), theme.ink, (0, 0), (11, 5), 13, "bold")
            for place, names in numbers.items()
        ]


WORKED: Section = Section(
    name="worked",
    title="Worked",
    question="How would I solve this by hand?",
    keywords="exact solution fractions exercise exam pencil paper dual steps",
    lesson="xor",
    applies=lambda scene: scene.task == Task.CLASSIFY,
    obstacle=_obstacle,
    example=partial(exercise, 1),
    reveals_answer=False,
    lock="worked",
    work=_work,
    find=_find,
    body=_page,
    controls=lambda session: Segmented(session, _PARTS, *setting_link(session, _SHOWS_STEPS)),
    options=_exercise_controls,
    options_title="Exercises and PDF",
    options_keywords="Draw a new exercise, hide its answer, copy it as LaTeX, or save it as a PDF.",
    layer=_number_points,
)

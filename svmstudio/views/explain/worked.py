"""Write out the exact solution of a small problem, and draw new exercises."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTextBrowser, QWidget

from svmstudio.base import InputError, Sliced
from svmstudio.base.settings import Setting
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import EXERCISE
from svmstudio.scene.engine.jobs import Job
from svmstudio.svm.exact import page
from svmstudio.svm.exact.problem import MAX_POINTS, exact_problem
from svmstudio.svm.exact.solution_page import problem_page, solution_page
from svmstudio.svm.exact.solving import solve
from svmstudio.svm.exact.steps_page import steps_page
from svmstudio.svm.machines.options import Task
from svmstudio.views.explain.maths.exercises import exercise
from svmstudio.workbench.charts.view import View
from svmstudio.workbench.commands import contest
from svmstudio.workbench.drawing.picture import Extras
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.drawing.shapes import Text
from svmstudio.workbench.drawing.theme import Theme, mixed
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.bindings import bind_while_visible, setting_link
from svmstudio.workbench.widgets.controls import Option, Segmented, button, switch
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, row, set_accessible_text
from svmstudio.workbench.widgets.number_control import Entry
from svmstudio.workbench.widgets.trouble_box import unless_trouble
from svmstudio.workbench.words.prerequisites import needs_exact_numbers

_PARTS = [
    Option(False, "Solution", "Write out the whole solution."),
    Option(True, "SMO steps", "Write out the solver's first steps from α = 0."),
]


_SHOWS_STEPS = Setting(False)


def _page_of(scene: Scene, shows_answer: bool, shows_steps: bool) -> Sliced[page.Page]:
    problem = exact_problem(scene.data, scene.options, scene.active_pair)
    if not shows_answer:
        return problem_page(problem)
    return steps_page(problem) if shows_steps else solution_page((yield from solve(problem)))


_PAGE = Job("worked", _page_of, reads=Part.MODEL | Part.FOCUS)


def _request(session: Session) -> JobResult:
    scene = session.scene
    return session.jobs.ask(_PAGE, scene, scene.show.answer, session.setting(_SHOWS_STEPS))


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
    return row(new, label("Number", "hint"), number, STRETCH, hide)


def _copy(session: Session, write: Callable[[page.Page], str], form: str) -> None:
    result = _request(session)
    if result.value:
        QGuiApplication.clipboard().setText(write(result.value))
        session.show_status(f"Copied this page as {form}.")
    else:
        session.show_status(result.error or "The page is not ready yet.", warning=True)


def _page_browser(session: Session) -> QWidget:
    browser, shown = QTextBrowser(openLinks=False), ""
    browser.setAccessibleName("The worked solution")
    browser.setFrameShape(QTextBrowser.Shape.NoFrame)
    browser.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def refresh() -> None:
        nonlocal shown
        if needs_exact_numbers(session.scene):  # The page is about to be hidden.
            return
        result, theme = _request(session), session.theme
        # An earlier page may show an answer that has just been hidden.
        worked = result.recent if session.scene.show.answer else result.value
        tint = mixed(theme.paper, theme.selection, 0.4)
        highlights = {str(point + 1): tint for point in session.selection.tolist()}
        body = page.rich_text(worked, theme.muted, highlights) if worked else escape(result.error)
        html = f"<div style='font-size:{theme.px(14)}px'>{body}</div>"
        if html != shown:
            shown, position = html, browser.verticalScrollBar().value()
            browser.setHtml(html)
            browser.verticalScrollBar().setValue(position)

    bind_while_visible(session, browser, refresh)
    return browser


def worked_pane(session: Session) -> QWidget:
    parts = Segmented(session, _PARTS, *setting_link(session, _SHOWS_STEPS))
    copy_latex = button(
        "Copy LaTeX", "Copy this page for a LaTeX document.",
        partial(_copy, session, page.latex, "LaTeX"),
    )  # fmt: skip
    copy_text = button(
        "Copy text", "Copy this page as plain text.",
        partial(_copy, session, page.plain_text, "plain text"),
    )  # fmt: skip
    content = column(
        row(parts, STRETCH, copy_latex, copy_text, spacing=4), (_page_browser(session), 1)
    )
    return column(
        _exercise_controls(session),
        (unless_trouble(session, content, lambda: needs_exact_numbers(session.scene)), 1),
        margins=(6, 2, 6, 4),
    )


def _number_points(session: Session, extras: Extras, theme: Theme) -> None:
    scene = session.scene
    if len(scene.points) <= MAX_POINTS:
        numbers = defaultdict(list)  # Points at the same place share one label.
        for index, (x, y) in enumerate(positions_of(scene, session.frame).tolist()):
            numbers[x, y].append(str(index + 1))
        extras.above += [
            Text(place, ", ".join(names), theme.ink, (0, 0), (11, 5), 13, "bold")
            for place, names in numbers.items()
        ]


WORKED = View(
    name="worked",
    tab=Tab.EXPLAIN,
    title="Worked solution",
    caption="See a small problem solved by hand, in exact fractions.",
    applies=lambda scene: scene.task == Task.CLASSIFY,
    reveals_answer=False,
    pane=worked_pane,
    layer=_number_points,
)

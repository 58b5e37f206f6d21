"""This view writes out the exact solution of a small problem, and draws new exercises."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTextBrowser, QWidget

from svmstudio.base.errors import InputError
from svmstudio.base.wording import typed_number
from svmstudio.scene.document.studies import EXERCISE
from svmstudio.svm.exact import page
from svmstudio.views.explain import examples
from svmstudio.workbench.commands import contest
from svmstudio.workbench.plot.theme import mixed
from svmstudio.workbench.session import study_requests
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import (
    Option,
    Segmented,
    bind_while_visible,
    button,
    switch,
)
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, row, set_accessible_text
from svmstudio.workbench.widgets.number_control import Entry
from svmstudio.workbench.widgets.trouble_box import unless_trouble
from svmstudio.workbench.words.prerequisites import needs_exact_numbers

_PARTS = [
    Option(False, "Solution", "Write out the whole solution."),
    Option(True, "SMO steps", "Write out the solver's first steps from α = 0."),
]


def _exercise_controls(session: Session) -> QWidget:
    def load_typed(text: str) -> None:
        try:
            examples.load_exercise(session, int(EXERCISE.check(typed_number(text), EXERCISE.title)))
        except InputError as error:
            session.show_status(str(error), warning=True)

    new = button(
        "New exercise", "Replace the points by a small problem with tidy answers.",
        lambda: examples.load_exercise(session, session.scene.studies.exercise % 10**9 + 1),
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
    result = study_requests.worked_page(session)
    if result.value and not result.stale:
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
        result, theme = study_requests.worked_page(session), session.theme
        # An earlier page may show an answer that has just been hidden.
        is_usable = result.value and (session.scene.show.answer or not result.stale)
        tint = mixed(theme.paper, theme.selection, 0.4)
        highlights = {str(point + 1): tint for point in session.selection.tolist()}
        body = (
            page.rich_text(result.value, theme.muted, highlights)
            if is_usable
            else escape(result.error)
        )
        html = f"<div style='font-size:{theme.px(14)}px'>{body}</div>"
        if html != shown:
            shown, position = html, browser.verticalScrollBar().value()
            browser.setHtml(html)
            browser.verticalScrollBar().setValue(position)

    bind_while_visible(session, browser, refresh)
    return browser


def worked_pane(session: Session) -> QWidget:
    parts = Segmented(
        session, _PARTS, lambda: session.state.charts.worked_steps,
        lambda on: session.set_charts(worked_steps=on),
    )  # fmt: skip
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

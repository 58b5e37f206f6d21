"""The inspector's Solver tab explains the current step and charts the solver's progress."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.scene.document import edits
from svmstudio.views.solver import solver_charts as charts
from svmstudio.workbench.charts.chart_view import ChartView, side_view_button, small_chart
from svmstudio.workbench.charts.view import Chart
from svmstudio.workbench.commands import guiding, manual_smo_step
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import (
    bind_while_visible,
    button,
    checked_when,
    enabled_when,
    live_label,
    shown_when,
)
from svmstudio.workbench.widgets.layouts import STRETCH, ResponsivePair, column, row, scrolling
from svmstudio.workbench.words.narration import aim_of, narrate

_CHARTS = (
    charts.PROJECTION, charts.SCORES, charts.SHARES, charts.PAIR, charts.SINGLE, charts.BARS,
    charts.COEFFICIENTS, charts.OBJECTIVES, charts.VIOLATION, charts.SPLIT, charts.LOSS,
)  # fmt: skip


def step_html(session: Session) -> str:
    """Return the rich text that explains the solver's current step."""
    narration = narrate(session.frame)
    html = f"<b>{escape(narration.heading)}</b> {escape(narration.plain)}"
    if narration.technical:
        style = f"color:{session.theme.muted}; margin-top:5px"
        html += f"<div style='{style}'>{escape(narration.technical)}</div>"
    return html


def step_pane(session: Session) -> QWidget:
    """Return the side view that shows the current step's chart and explanation, enlarged."""
    sentence = live_label(session, partial(step_html, session), rich=True)
    sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
    sentence.setContentsMargins(6, 2, 6, 0)
    views = (
        shown_when(
            session, ChartView(session, chart, large=True), partial(_applies, session, chart)
        )
        for chart in (charts.PAIR, charts.SINGLE)
    )
    text = scrolling(sentence, "sheet")
    text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return ResponsivePair(column(*views), text, (5, 2))


def _applies(session: Session, chart: Chart) -> object:
    return chart.applies(session.scene)


def _step_buttons(session: Session) -> QWidget:
    step = button(
        "Take a step", "Show the solver's next step, or start again from its first. (→)",
        partial(guiding.take_a_step, session), "tight",
    )  # fmt: skip
    move = button(
        "Your move", "Choose the next two points yourself, and try to beat the solver. (M)",
        partial(manual_smo_step.toggle, session), "tight",
    )  # fmt: skip
    for widget in (step, move):
        enabled_when(session, widget, partial(manual_smo_step.can_step, session))
    checked_when(session, move, lambda: session.state.solver.chosen_rows is not None)
    race = side_view_button(
        session, "race", "Race", "Run every optimiser on this problem, and compare them."
    )
    return shown_when(session, row(step, move, race, spacing=4), lambda: session.scene.has_steps)


def solver_tab(session: Session) -> QWidget:
    def reserve_height() -> None:
        """Keep room for a typical step, so that the charts below do not jump at each one."""
        frame = session.frame
        is_stepping = frame is not None and not frame.timeline.finished
        sentence.setMinimumHeight(session.theme.px(190) if is_stepping else 0)

    aim = live_label(session, lambda: aim_of(session.scene))
    aim.setAccessibleName("The solver's aim")
    sentence = live_label(session, partial(step_html, session), "card", rich=True, lazy=True)
    sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
    sentence.setAccessibleName("This step")
    bind_while_visible(session, sentence, reserve_height)
    show_all = button(
        "Show all the classes", "Leave this pair, and show the whole model again.",
        lambda: session.edit("Show all classes", lambda scene: edits.set_focus(scene, None)),
    )  # fmt: skip
    return scrolling(
        column(
            aim,
            _step_buttons(session),
            sentence,
            small_chart(session, charts.MACHINES),
            shown_when(session, show_all, lambda: session.scene.active_pair),
            *(small_chart(session, chart, lambda: session.scene.one_function) for chart in _CHARTS),
            STRETCH,
            spacing=6,
            margins=(4, 4, 8, 2),
        )
    )

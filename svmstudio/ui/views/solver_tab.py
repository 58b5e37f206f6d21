"""The inspector's Solver tab explains the current step and charts the solver's progress."""

from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.narration import narrate
from svmstudio.engine.frame import Frame
from svmstudio.session.commands import manual_smo_step
from svmstudio.session.session import Session
from svmstudio.solvers.trace import Kind
from svmstudio.ui.views import solver_charts as charts
from svmstudio.ui.views.chart_view import Chart, ChartView, side_view_button, small_chart
from svmstudio.ui.widgets.controls import (
    bind,
    button,
    checked_when,
    enabled_when,
    live_label,
    shown_when,
)
from svmstudio.ui.widgets.layouts import STRETCH, column, row, scrolling
from svmstudio.wording import number


def step_sentence(frame: Frame | None) -> str:
    """Return the HTML text that explains the solver's current step."""
    if frame is None or frame.report is None:
        return "There is no solution; the status line says why." if frame else "Solving…"
    solution, timeline, step = frame.report.solution, frame.timeline, frame.step
    if solution is None:
        return (
            f"<b>{len(frame.report.fitted.solutions)} two-class machines</b> share the work. "
            + (
                "Each pair votes, and the class with most votes wins. "
                if frame.scene.options.multiclass == "ovo"
                else "The class with the largest f wins. "
            )
            + "Pick one on the left to look inside it."
        )
    if not timeline.steppable:
        return f"<b>Solved</b> by {escape(solution.method)}."
    if step is None:
        if timeline.finished:
            reason = "The fast path follows a drag." if timeline.length else "No step was needed."
            return f"<b>Solved.</b> {frame.remark or reason} R replays the solve."
        cold_start = (
            "Every α is 0."
            if not frame.report.support.any()
            else "The multipliers start with the sum that ν asks for."
        )
        start = (
            cold_start
            if timeline.cold
            else "The multipliers start from where they were before the edit."
        )
        return (
            f"<b>Step 0.</b> {start} The worst KKT violation is {number(solution.violation)}. "
            "Press → for the first step."
        )
    if frame.rival is not None:
        points = " and ".join(str(row + 1) for row in frame.rival.rows)
        verdict = "You matched or beat it!" if step.gain >= frame.rival.gain * (1 - 1e-9) else ""
        rival = (
            f"The solver would have taken {points}, for <b>{number(frame.rival.gain)}</b>. "
            f"{verdict}"
        )
        return f"<b>Step {timeline.step:,}.</b> {narrate(step)} {rival}"
    handover = (
        f" The fast path took over at step {timeline.handover:,}, to end the solve sooner."
        if timeline.handover and 1 < timeline.handover <= timeline.step
        else ""
    )
    title = "Last step" if step.kind == Kind.POLISH else f"Step {timeline.step:,}"
    return f"<b>{title}.</b>{handover} {narrate(step)}"


def step_pane(session: Session) -> QWidget:
    """Return the side view that shows the current step's chart and explanation, enlarged."""
    sentence = live_label(session, lambda: step_sentence(session.frame), rich=True)
    sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
    sentence.setContentsMargins(6, 2, 6, 0)
    views = (
        (shown_when(session, ChartView(session, c, large=True), partial(_applies, session, c)), 3)
        for c in (charts.PAIR, charts.SINGLE)
    )
    return row(*views, (scrolling(sentence, "sheet"), 2), spacing=0)


def _applies(session: Session, chart: Chart) -> object:
    return chart.applies(session.scene)


def solver_tab(session: Session) -> QWidget:
    def has_one_function() -> bool:
        return session.scene.one_function

    def has_steps() -> bool:
        return session.scene.has_steps

    sentence = live_label(session, lambda: step_sentence(session.frame), "card", rich=True)
    sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
    sentence.setAccessibleName("This step")
    # Reserve the height of a typical sentence, so that the charts below do not jump at every step.
    bind(session, lambda: sentence.setMinimumHeight(session.theme.px(120 if has_steps() else 40)))
    move = button(
        "Your move",
        "Choose the next pair yourself, and see whether you beat the solver. (M)",
        partial(manual_smo_step.toggle, session),
    )
    race = side_view_button(
        session, "race", "Race…", "Run every optimiser on this problem, and compare them."
    )
    checked_when(
        session,
        enabled_when(session, move, partial(manual_smo_step.can_step, session)),
        lambda: session.state.solver.chosen_rows is not None,
    )

    return scrolling(
        column(
            sentence,
            shown_when(session, row(move, race, spacing=4), has_steps),
            *(
                small_chart(session, chart, has_one_function)
                for chart in (
                    charts.PROJECTION,
                    charts.SCORES,
                    charts.SHARES,
                    charts.PAIR,
                    charts.SINGLE,
                    charts.OBJECTIVES,
                    charts.VIOLATION,
                    charts.BARS,
                    charts.COEFFICIENTS,
                    charts.SPLIT,
                )
            ),
            small_chart(session, charts.LOSS, has_one_function),
            STRETCH,
            spacing=4,
            margins=(8, 4, 10, 2),
        )
    )

"""The inspector's Solver tab explains the current step and charts the solver's progress."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.scene.document import edits
from svmstudio.views.explain.components import SCORES, SHARES
from svmstudio.views.explain.losses import LOSSES, PROJECTION
from svmstudio.views.explain.multipliers import COEFFICIENTS, MULTIPLIERS, OBJECTIVE
from svmstudio.views.solver.class_pairs import CLASS_PAIRS
from svmstudio.views.solver.progress import PROGRESS, VIOLATION
from svmstudio.views.solver.race import RACE
from svmstudio.views.solver.step import PAIR, SINGLE, step_html
from svmstudio.workbench.charts.chart_view import side_view_button, small_chart
from svmstudio.workbench.commands import guiding, manual_smo_step
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import (
    bind_while_visible,
    checked_when,
    enabled_when,
    shown_when,
)
from svmstudio.workbench.widgets.controls import button, live_label
from svmstudio.workbench.widgets.layouts import STRETCH, column, row, scrolling
from svmstudio.workbench.words.narration import aim_of

_CHARTS = (
    PROJECTION, SCORES, SHARES, PAIR, SINGLE, MULTIPLIERS, COEFFICIENTS, PROGRESS, VIOLATION,
    OBJECTIVE, LOSSES,
)  # fmt: skip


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
        session, RACE, "Race", "Run every optimiser on this problem, and compare them."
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
            small_chart(session, CLASS_PAIRS),
            shown_when(session, show_all, lambda: session.scene.active_pair),
            *(small_chart(session, chart, lambda: session.scene.one_function) for chart in _CHARTS),
            STRETCH,
            spacing=6,
            margins=(4, 4, 8, 2),
        )
    )

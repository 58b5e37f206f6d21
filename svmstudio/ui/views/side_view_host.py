"""The side view sits beside the canvas and holds one large view that is linked to it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from svmstudio.formats.columns.source import source_of
from svmstudio.scene.scene import Scene
from svmstudio.session.session import Session
from svmstudio.ui.views import race_view, text_pages
from svmstudio.ui.views.chart_view import Chart, ChartView, answer_hidden
from svmstudio.ui.views.feature_map_view import features_pane
from svmstudio.ui.views.kernel_charts import KERNEL_CHARTS
from svmstudio.ui.views.solver_charts import SOLVER_CHARTS
from svmstudio.ui.views.solver_tab import step_pane
from svmstudio.ui.views.table_import_view import columns_pane
from svmstudio.ui.views.tuning_charts import CURVES, TUNING_CHARTS, curves_pane
from svmstudio.ui.widgets.controls import Chooser, Option, bind, icon_button
from svmstudio.ui.widgets.layouts import Panel, column, fill, on_paper, row


@dataclass(frozen=True)
class SideViewEntry:
    """The declaration of one side view: its title, when it applies and how to build it."""

    title: str
    help: str
    applies: Callable[[Scene], object]
    build: Callable[[Session], QWidget]


def _enlarged_chart(chart: Chart, session: Session) -> QWidget:
    controls = [row(chart.controls(session), margins=(6, 2, 6, 0))] if chart.controls else []
    return column(*controls, (ChartView(session, chart, large=True), 1), spacing=2)


SIDE_VIEWS = {
    **{
        chart.name: SideViewEntry(
            chart.title, chart.help, chart.applies, partial(_enlarged_chart, chart)
        )
        for chart in (*KERNEL_CHARTS, *TUNING_CHARTS, *SOLVER_CHARTS)
    },
    CURVES.name: SideViewEntry(CURVES.title, CURVES.help, CURVES.applies, curves_pane),
    "features": SideViewEntry(
        "The features, written out", "φ, w and the polynomial f.", lambda _: True, features_pane
    ),
    "step": SideViewEntry(
        "This step, explained", "Why the solver took it.", race_view.applies, step_pane
    ),
    "race": SideViewEntry(
        "The optimisers' race",
        "Every optimiser on this problem.",
        race_view.applies,
        race_view.race_pane,
    ),
    "columns": SideViewEntry(
        "The file's columns", "Choose the features and the label.", source_of, columns_pane
    ),
    "notes": SideViewEntry(
        "Notes", "Your own words on this scene.", lambda _: True, text_pages.notes_pane
    ),
    "keys": SideViewEntry("Keys and mouse", "Every shortcut.", lambda _: True, text_pages.KeysPane),
    "glossary": SideViewEntry(
        "Glossary", "The terms, briefly.", lambda _: True, text_pages.glossary_pane
    ),
}


# These views do not reveal the solution, so they stay visible while the answer is hidden.
_SHOWN_WITHOUT_ANSWER = ("gram", "spectrum", "columns", "notes", "keys", "glossary")


def active_side_view(session: Session) -> str | None:
    """Return the name of the requested side view, or None if none applies to this scene."""
    name = session.state.layout.side_view
    return name if name in SIDE_VIEWS and SIDE_VIEWS[name].applies(session.scene) else None


class SideView(Panel):
    """The panel beside the canvas, which builds each view when it is first shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stack = session, QStackedWidget()
        self._panes: dict[str, QWidget] = {}
        self._hidden_notice = answer_hidden()
        self._stack.addWidget(self._hidden_notice)

        def options() -> list[Option]:
            return [
                Option(name, pane.title, pane.help)
                for name, pane in SIDE_VIEWS.items()
                if pane.applies(session.scene)
            ]

        chooser = Chooser(
            session,
            "View",
            "What this half shows.",
            options,
            lambda: session.state.layout.side_view,
            lambda name: session.set_layout(side_view=name),
        )
        close = icon_button(
            session,
            "close",
            "Close this view",
            "Close this view. (Esc)",
            lambda: session.set_layout(side_view=None),
            "flat",
            16,
        )
        fill(
            QVBoxLayout(self),
            row((chooser, 1), close, margins=(6, 4, 4, 0)),
            (self._stack, 1),
            spacing=3,
            margins=(3, 3, 3, 3),
        )
        on_paper(self)
        bind(session, self._refresh)

    def _refresh(self) -> None:
        name = active_side_view(self._session)
        if name is not None and not (
            self._session.scene.show.answer or name in _SHOWN_WITHOUT_ANSWER
        ):
            self._stack.setCurrentWidget(self._hidden_notice)
        elif name is not None:
            if name not in self._panes:
                self._panes[name] = SIDE_VIEWS[name].build(self._session)
                self._stack.addWidget(self._panes[name])
            self._stack.setCurrentWidget(self._panes[name])

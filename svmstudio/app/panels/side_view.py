"""The side view sits beside the canvas and holds one large view that is linked to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from svmstudio.data.columns.source import source_of
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.views import help
from svmstudio.views.data.columns import columns_pane
from svmstudio.views.evaluate.generalisation_charts import GENERALISATION_CHARTS
from svmstudio.views.evaluate.rivals import RIVALS_CHART
from svmstudio.views.evaluate.threshold_charts import THRESHOLD_CHARTS
from svmstudio.views.evaluate.tuning_charts import CURVES, LOWER_CURVE, TUNING_CHARTS, curves_pane
from svmstudio.views.explain.geometry_charts import GEOMETRY_CHARTS
from svmstudio.views.explain.points import points_pane
from svmstudio.views.explain.worked import worked_pane
from svmstudio.views.kernel.feature_charts import FEATURE_CHARTS
from svmstudio.views.kernel.features import features_pane
from svmstudio.views.kernel.kernel_charts import KERNEL_CHARTS
from svmstudio.views.solver import race_view
from svmstudio.views.solver.solver_charts import PAIR, SOLVER_CHARTS
from svmstudio.views.solver.tab import step_pane
from svmstudio.workbench.charts.chart_view import ChartView, answer_hidden
from svmstudio.workbench.charts.view import Chart, Question
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, bind, icon_button
from svmstudio.workbench.widgets.layouts import Panel, column, fill, on_paper, row
from svmstudio.workbench.widgets.trouble_box import unless_trouble


@dataclass(frozen=True)
class SideViewEntry:
    """The declaration of one side view: its title, when it applies and how to build it."""

    title: str
    tip: str
    question: Question
    applies: Callable[[Scene], object]
    build: Callable[[Session], QWidget]
    charts: Sequence[Chart] = ()
    """The charts that stand for it in a handout. Only the first fits beside the main plot."""


def _enlarged_chart(chart: Chart, session: Session) -> QWidget:
    controls = [row(chart.controls(session), margins=(6, 2, 6, 0))] if chart.controls else []
    content = column(*controls, (ChartView(session, chart, large=True), 1), spacing=2)
    if (obstacle := chart.obstacle) is None:
        return content
    return unless_trouble(session, content, lambda: obstacle(session.scene))


def _entry(chart: Chart, build: Callable[[Session], QWidget] | None = None) -> SideViewEntry:
    build = build or partial(_enlarged_chart, chart)
    return SideViewEntry(chart.title, chart.caption, chart.question, chart.applies, build, [chart])


def _always(_: Scene) -> bool:
    return True


SIDE_VIEWS = {
    "points": SideViewEntry(
        "Table of points",
        "List every point with its multiplier and its slack.",
        Question.BOUNDARY,
        _always,
        points_pane,
    ),
    **{chart.name: _entry(chart) for chart in GEOMETRY_CHARTS},
    "worked": SideViewEntry(
        "Worked solution",
        "See a small problem solved by hand, in exact fractions.",
        Question.BOUNDARY,
        lambda scene: scene.task == Task.CLASSIFY,
        worked_pane,
    ),
    "step": SideViewEntry(
        "This step, explained",
        "See what the solver did in this step, and why.",
        Question.SOLVER,
        race_view.applies,
        step_pane,
        [PAIR],
    ),
    **{
        chart.name: _entry(chart)
        for chart in (
            *SOLVER_CHARTS,
            *KERNEL_CHARTS,
            *TUNING_CHARTS,
            *THRESHOLD_CHARTS,
            *FEATURE_CHARTS,
            *GENERALISATION_CHARTS,
            RIVALS_CHART,
        )
    },
    CURVES.name: replace(_entry(CURVES, curves_pane), charts=[CURVES, LOWER_CURVE]),
    "features": SideViewEntry(
        "The features, written out",
        "See the features φ, w and f as formulas.",
        Question.KERNEL,
        _always,
        features_pane,
    ),
    "race": SideViewEntry(
        "The optimisers' race",
        "Run every optimiser on this problem.",
        Question.SOLVER,
        race_view.applies,
        race_view.race_pane,
        [race_view.PRINTED],
    ),
    "columns": SideViewEntry(
        "The file's columns",
        "Choose the features and the label.",
        Question.OTHER,
        source_of,
        columns_pane,
    ),
    "notes": SideViewEntry(
        "Notes",
        "Write notes that are saved with this scene.",
        Question.OTHER,
        _always,
        help.notes_pane,
    ),
    "keys": SideViewEntry(
        "Keys and mouse", "List every shortcut.", Question.OTHER, _always, help.KeysPane
    ),
    "glossary": SideViewEntry(
        "Glossary", "Read every definition.", Question.OTHER, _always, help.glossary_pane
    ),
}
# These views do not reveal the solution, so they stay visible while the answer is hidden.
_SHOWN_WITHOUT_ANSWER = (
    "points", "similarity", "gram", "spectrum", "columns", "notes", "keys", "glossary", "worked",
    "cover",
)  # fmt: skip
# The list leaves these out. Each opens from a menu, or from its small chart in a tab.
_UNLISTED = (
    "pair", "single", "violation", "objective", "precision", "notes", "keys", "glossary",
)  # fmt: skip
# A view that is kept remembers its scrolling, but costs memory, and time after every edit.
_MAX_PANES = 4


def _is_listed(name: str, session: Session) -> bool:
    if name == session.state.layout.side_view:
        return True
    return name not in _UNLISTED and (name != "pinned" or session.scene.pinned is not None)


def may_be_shown(name: str, scene: Scene) -> bool:
    return scene.show.answer or name in _SHOWN_WITHOUT_ANSWER


def side_view_chooser(session: Session, name: str, read: Callable[[], str | None]) -> Chooser:
    """Return a list of the views that apply, grouped by the question that each answers."""

    def options() -> list[Option]:
        return [
            Option(view_name, view.title, view.tip, group=question)
            for question in Question
            for view_name, view in SIDE_VIEWS.items()
            if view.question == question
            and view.applies(session.scene)
            and _is_listed(view_name, session)
        ]

    return Chooser(
        session, name, "Choose a view to show beside the plot.", options, read,
        lambda view_name: session.set_layout(side_view=view_name, browsing=False),
    )  # fmt: skip


def active_side_view(session: Session) -> str | None:
    """Return the name of the requested side view, or None if none applies to this scene."""
    name = session.state.layout.side_view
    return name if name in SIDE_VIEWS and SIDE_VIEWS[name].applies(session.scene) else None


class SideView(Panel):
    """The panel beside the canvas, which builds a view when it is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stack = session, QStackedWidget()
        self._panes: dict[str, QWidget] = {}
        self._hidden_notice = answer_hidden()
        self._stack.addWidget(self._hidden_notice)

        chooser = side_view_chooser(session, "View", lambda: session.state.layout.side_view)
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
        bind(session, self, self._refresh)

    def _refresh(self) -> None:
        name = active_side_view(self._session)
        if name is not None and not may_be_shown(name, self._session.scene):
            self._stack.setCurrentWidget(self._hidden_notice)
        elif name is not None:
            self._stack.setCurrentWidget(self._pane(name))

    def _pane(self, name: str) -> QWidget:
        """Return a view's widget, and delete the one that has gone unused for longest."""
        pane = self._panes.pop(name, None)
        if pane is None:
            pane = SIDE_VIEWS[name].build(self._session)
            self._stack.addWidget(pane)
        self._panes[name] = pane
        if len(self._panes) > _MAX_PANES:
            self._panes.pop(next(iter(self._panes))).deleteLater()
        return pane

"""The side view sits beside the canvas and holds one large view that is linked to it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from svmstudio.views.table import VIEWS, open_view, view_for
from svmstudio.workbench.charts.chart_view import ChartView, answer_hidden
from svmstudio.workbench.charts.view import Question, View
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, icon_button
from svmstudio.workbench.widgets.layouts import Panel, column, fill, on_paper, row
from svmstudio.workbench.widgets.trouble_box import unless_trouble


def _build(view: View, session: Session) -> QWidget:
    if view.pane:
        return view.pane(session)
    controls = [row(view.controls(session), margins=(6, 2, 6, 0))] if view.controls else []
    content = column(*controls, (ChartView(session, view, large=True), 1), spacing=2)
    return unless_trouble(session, content, lambda: view.obstacle(session.scene))


# A view that is kept remembers its scrolling, but costs memory, and time after every edit.
_MAX_PANES = 4


def side_view_chooser(session: Session, name: str, read: Callable[[], object]) -> Chooser:
    """Return a list of the views that apply, grouped by the question that each answers."""

    def options() -> list[Option]:
        scene, opened = session.scene, open_view(session)
        return [
            Option(view.name, view.title, view.caption, group=question)
            for question in Question
            for view in VIEWS
            if view.heading == question
            and view.applies(scene)
            and (view is opened or view.listed(scene))
        ]

    return Chooser(
        session, name, "Choose a view to show beside the plot.", options, read,
        lambda view_name: session.set_layout(side_view=view_name, browsing=False),
    )  # fmt: skip


class SideView(Panel):
    """The panel beside the canvas, which builds a view when it is shown."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stack = session, QStackedWidget()
        self._panes: dict[View, QWidget] = {}
        self._hidden_notice = answer_hidden()
        self._stack.addWidget(self._hidden_notice)

        chooser = side_view_chooser(
            session, "View", lambda: (view := open_view(session)) and view.name
        )
        hide, tip = partial(session.set_layout, side_view=None), "Close this view. (Esc)"
        close = icon_button(session, "close", "Close this view", tip, hide, "flat", 16)
        top = row((chooser, 1), close, margins=(6, 4, 4, 0))
        fill(QVBoxLayout(self), top, (self._stack, 1), spacing=3, margins=(3, 3, 3, 3))
        on_paper(self)
        session.occasion_arose.connect(self._open_for)
        bind(session, self, self._refresh)

    def _open_for(self, occasion: Occasion) -> None:
        self._session.set_layout(side_view=view_for(occasion).name)

    def _refresh(self) -> None:
        if view := open_view(self._session):
            is_shown = view.may_be_shown(self._session.scene)
            self._stack.setCurrentWidget(self._pane(view) if is_shown else self._hidden_notice)

    def _pane(self, view: View) -> QWidget:
        """Return a view's widget, and delete the one that has gone unused for longest."""
        pane = self._panes.pop(view, None)
        if pane is None:
            pane = _build(view, self._session)
            self._stack.addWidget(pane)
        self._panes[view] = pane
        if len(self._panes) > _MAX_PANES:
            self._panes.pop(next(iter(self._panes))).deleteLater()
        return pane

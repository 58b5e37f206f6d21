"""The right panel, whose tabs explain the solution."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from svmstudio.session.session import Session
from svmstudio.ui.views.chart_view import answer_hidden
from svmstudio.ui.views.kernel_tab import kernel_tab
from svmstudio.ui.views.points_tab import points_tab
from svmstudio.ui.views.solver_tab import solver_tab
from svmstudio.ui.views.tune_tab import tune_tab
from svmstudio.ui.widgets.controls import Option, Segmented, bind
from svmstudio.ui.widgets.layouts import Panel, fill, row

# Each tab has a tooltip, a width and a function that builds it.
TABS: dict[str, tuple[str, int, Callable[[Session], QWidget]]] = {
    "Solver": ("Why each step was taken.", 310, solver_tab),
    "Points": ("Each point's α, ξ and KKT state.", 452, points_tab),
    "Kernel": ("Feature space, the Gram matrix, and a kernel of your own.", 310, kernel_tab),
    "Tune": ("Test points, cross-validation, and the best settings.", 310, tune_tab),
}


class Inspector(Panel):
    """The panel of tabs to the right of the canvas. Each tab is built when it is first chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stack = session, QStackedWidget()
        self._pages: dict[str, QWidget] = {}
        options = [Option(name, name, tip) for name, (tip, _, _) in TABS.items()]
        tabs = Segmented(
            session,
            options,
            lambda: session.state.layout.tab,
            lambda tab: session.set_layout(tab=tab),
            "tab",
        )
        self._answer_hidden_notice = answer_hidden()
        top = row(tabs, margins=(8, 0, 10, 0))
        fill(QVBoxLayout(self), top, (self._stack, 1), (self._answer_hidden_notice, 1), spacing=2)
        bind(session, self._refresh)

    def _refresh(self) -> None:
        name = self._session.state.layout.tab
        self._answer_hidden_notice.setVisible(not self._session.scene.show.answer)
        self._stack.setVisible(self._session.scene.show.answer)
        _, width, build = TABS[name]
        self.setFixedWidth(self._session.theme.px(width))
        if name not in self._pages:
            self._pages[name] = build(self._session)
            self._stack.addWidget(self._pages[name])
        self._stack.setCurrentWidget(self._pages[name])

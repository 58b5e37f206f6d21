"""The right panel, whose tabs explain the solution."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from svmstudio.views.evaluate.tab import evaluate_tab
from svmstudio.views.explain.points import points_pane
from svmstudio.views.explain.tab import explain_tab
from svmstudio.views.kernel.tab import kernel_tab
from svmstudio.views.solver.tab import solver_tab
from svmstudio.workbench.charts.chart_view import answer_hidden
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tab
from svmstudio.workbench.widgets.bindings import bind, shown_when
from svmstudio.workbench.widgets.controls import Option, Segmented
from svmstudio.workbench.widgets.layouts import Panel, fill, row

TABS: dict[str, Callable[[Session], QWidget]] = {
    Tab.EXPLAIN: explain_tab,
    Tab.SOLVER: solver_tab,
    Tab.KERNEL: kernel_tab,
    Tab.EVALUATE: evaluate_tab,
    Tab.POINTS: points_pane,
}
_OPTIONS = [
    Option(Tab.EXPLAIN, "Explain", "Read what the plot shows. (Ctrl+1)"),
    Option(Tab.SOLVER, "Solver", "Follow the search step by step. (Ctrl+2)", term="solver"),
    Option(Tab.KERNEL, "Kernel", "See what the kernel does. (Ctrl+3)", term="kernel"),
    Option(Tab.EVALUATE, "Evaluate", "Test and tune the model. (Ctrl+4)", term="generalise"),
    Option(Tab.POINTS, "Points", "List every point."),
]


class Inspector(Panel):
    """The panel of tabs to the right of the canvas. Each tab is built when it is first chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stack = session, QStackedWidget()
        self._pages: dict[str, QWidget] = {}
        link = (lambda: session.state.layout.tab), lambda tab: session.set_layout(tab=tab)
        tabs = Segmented(session, _OPTIONS, *link, "tab")
        self._answer_hidden_notice = answer_hidden()
        # Only a file that asks for this tab and for a side view as well needs the table here.
        shown_when(session, tabs.buttons[-1], lambda: session.state.layout.tab == Tab.POINTS)
        top = row(tabs, margins=(0, 0, 8, 0))
        top.setObjectName("tabs")
        fill(QVBoxLayout(self), top, (self._stack, 1), (self._answer_hidden_notice, 1), spacing=2)
        bind(session, self, self._refresh)

    def _refresh(self) -> None:
        name = self._session.state.layout.tab
        self._answer_hidden_notice.setVisible(not self._session.scene.show.answer)
        self._stack.setVisible(self._session.scene.show.answer)
        if name not in self._pages:
            self._pages[name] = TABS[name](self._session)
            self._stack.addWidget(self._pages[name])
        self._stack.setCurrentWidget(self._pages[name])

"""Choose what the pane shows: a tab, one of its small pictures, and one of that view's sections."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from svmstudio.views.table import open_section, open_view, show, show_tab, views_beside
from svmstudio.workbench.charts.view import Section, Tab, View
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, checked_when
from svmstudio.workbench.widgets.controls import Option, Segmented, tool_button
from svmstudio.workbench.widgets.layouts import column, row, rule, set_accessible_text
from svmstudio.workbench.widgets.style import view_icon

_MAX_VIEWS = 5
_TABS = [
    Option(Tab.EXPLAIN, "Explain", "Why is the boundary where it is? (Ctrl+1)"),
    Option(Tab.SOLVER, "Solver", "How is it found? (Ctrl+2)", term="solver"),
    Option(Tab.KERNEL, "Kernel", "How does it bend? (Ctrl+3)", term="kernel"),
    Option(Tab.EVALUATE, "Evaluate", "How good is it? (Ctrl+4)", term="generalise"),
]
# In a window that is shorter than this, the small pictures give some room to the large one.
_MIN_ROOMY_HEIGHT = 740


class _ViewButtons(QWidget):
    """A row of small pictures, one for each view of the open tab."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._views = session, list[View]()
        self._arranged_for: object = None
        self._buttons = [self._button(index) for index in range(_MAX_VIEWS)]
        bind(session, self, self._refresh)

    def _button(self, index: int) -> QToolButton:
        widget = tool_button("", "", lambda: show(self._session, self._views[index]), "view")
        widget.setParent(self)
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        return checked_when(
            self._session,
            widget,
            lambda: views_beside(self._session)[index : index + 1] == [open_view(self._session)],
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        session, theme = self._session, self._session.theme
        self._views = views_beside(session)
        is_roomy = self.window().height() >= theme.px(_MIN_ROOMY_HEIGHT)
        if (key := (self._views, self.width(), theme, is_roomy)) == self._arranged_for:
            return
        self._arranged_for, picture_height = key, theme.px(42 if is_roomy else 26)
        self.setFixedHeight(picture_height + theme.px(28))
        edges = [0, *accumulate(self._widths())]
        for index, widget in enumerate(self._buttons):
            widget.setVisible(index < len(self._views))
            if index < len(self._views):
                view = self._views[index]
                widget.setText(view.title)
                widget.setIcon(view_icon(view.icon, theme.name))
                widget.setIconSize(QSize(round(1.5 * picture_height), picture_height))
                set_accessible_text(
                    widget, f"{view.title} view", view.offered(session.scene)[0].question
                )
                widget.setGeometry(edges[index], 0, edges[index + 1] - edges[index], self.height())

    def _widths(self) -> list[int]:
        """Give every tab the same pitch if its names allow, or else share out the room."""
        first = self._buttons[0]
        first.ensurePolished()
        needed = [first.fontMetrics().horizontalAdvance(view.title) + 6 for view in self._views]
        for n_places in (_MAX_VIEWS, max(len(needed), _MAX_VIEWS - 1)):
            if max(needed) <= (pitch := self.width() // n_places):
                return [pitch] * len(needed)
        spare = min((self.width() - sum(needed)) // len(needed), self._session.theme.px(24))
        return [width + spare for width in needed]


def view_chooser(session: Session) -> QWidget:
    tabs = Segmented(
        session, _TABS, lambda: open_view(session).tab, partial(show_tab, session), "tab"
    )
    top = row(tabs)
    top.setObjectName("tabs")
    pictures = column(_ViewButtons(session), margins=(2, 5, 2, 5))
    return column(top, rule(), pictures, rule(), spacing=0)


def section_switch(session: Session, offered: Sequence[Section]) -> QWidget | None:
    """Return the switch between a view's sections, or None if there is nothing to choose."""
    choices = {section.title: section for section in reversed(offered)}
    options = [
        Option(each.title, each.title, each.question)
        for each in offered
        if choices[each.title] is each
    ]
    if len(options) < 2:
        return None
    return Segmented(
        session, options, lambda: open_section(session).title,
        lambda title: editing.show_view(session, choices[title].name),
    )  # fmt: skip

"""Show the legend's switches under the main plot, in as many rows as they need."""

import math

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from svmstudio.workbench.canvas.legend_switches import SWITCHES, LegendSwitch, offered_switches
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind, checked_when
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import set_accessible_text
from svmstudio.workbench.widgets.style import icon, key_icon
from svmstudio.workbench.widgets.terms import defined

_GAP, _HEIGHT = 4, 24


def _switch(session: Session, declared: LegendSwitch) -> QPushButton:
    read, write = declared.link(session)

    def refresh() -> None:
        text, theme = declared.label(session.scene), session.theme
        symbol = key_icon(declared.symbol(theme)) if read() else icon("add", theme)
        if widget.icon().cacheKey() != symbol.cacheKey():
            widget.setIcon(symbol)
        if widget.text() != text:
            widget.setText(text)
            set_accessible_text(widget, f"Show {text}", declared.tip)
        widget.setIconSize(QSize(theme.px(14), theme.px(14)))

    widget = button("", declared.tip, lambda: write(not read()), "key")
    bind(session, widget, refresh)
    term = declared.terms[0] if declared.terms else ""
    return checked_when(session, defined(session, widget, term, declared.tip), read)


class LegendBar(QWidget):
    """A switch takes the same room whether it is on or off, so none moves under the pointer."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._arranged_for: object = None
        self._buttons = {declared: _switch(session, declared) for declared in SWITCHES}
        for widget in self._buttons.values():
            widget.setParent(self)
        bind(session, self, self._arrange)

    def resizeEvent(self, event: QResizeEvent) -> None:
        height = self.minimumHeight()
        self._arrange()
        if self.minimumHeight() != height:  # Qt would not lay out a resize inside this one.
            call_later(0, self, self.updateGeometry)

    def _arrange(self) -> None:
        offered, theme = offered_switches(self._session), self._session.theme
        shown = [self._buttons[each] for each in offered]
        if (key := ([each.text() for each in shown], self.width(), theme)) == self._arranged_for:
            return
        self._arranged_for, gap, height = key, theme.px(_GAP), theme.px(_HEIGHT)
        for widget in self._buttons.values():
            widget.setVisible(widget in shown)
            widget.ensurePolished()
            widget.resize(widget.sizeHint().width(), height)
        n_rows = math.ceil(sum(each.width() + gap for each in shown) / max(0.95 * self.width(), 1))
        per_row = math.ceil(len(shown) / max(n_rows, 1)) or 1
        rows = [shown[start : start + per_row] for start in range(0, len(shown), per_row)]
        for index, widgets in enumerate(rows):
            left = (self.width() - sum(each.width() + gap for each in widgets) + gap) // 2
            for widget in widgets:
                widget.move(left, index * (height + gap))
                left += widget.width() + gap
        self.setFixedHeight(len(rows) * (height + gap))

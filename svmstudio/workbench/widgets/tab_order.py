"""Make Tab follow the layout. Qt follows the order in which the widgets joined the window."""

import math
from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

_TAB_KEYS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


def tab_straight_to(first: QWidget, second: QWidget) -> None:
    """Make an exception to the order, for two controls that are filled in one after the other."""
    first.setProperty("next_stop", second)


def tab_stops(window: QWidget) -> list[QWidget]:
    """Return the controls that Tab can reach, in the order in which they are laid out."""
    stops = list(_stops_in(window))
    for first in stops.copy():
        if (second := first.property("next_stop")) in stops:
            stops.remove(second)
            stops.insert(stops.index(first) + 1, second)
    return stops


def _stops_in(parent: QWidget) -> Iterator[QWidget]:
    layout = parent.layout()

    def place(child: QWidget) -> tuple[float, int, int]:
        index = layout.indexOf(child) if layout else -1
        return index if index >= 0 else math.inf, child.y(), child.x()

    children = [each for each in parent.children() if isinstance(each, QWidget)]
    for child in sorted(children, key=place):
        if child.isVisible() and child.isEnabled() and not child.isWindow():
            if child.focusPolicy() & Qt.FocusPolicy.TabFocus and not child.focusProxy():
                yield child
            yield from _stops_in(child)


class TabOrder(QObject):
    """An event filter that puts a window's controls in order just before Qt handles Tab."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._watch)

    @Slot(QWidget, QWidget)
    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if new is not None:
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _TAB_KEYS:
            assert isinstance(watched, QWidget)
            for first, second in pairwise(tab_stops(watched.window())):
                QWidget.setTabOrder(first, second)
        return False

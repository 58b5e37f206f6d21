"""A list of names with ticks, which follows the session."""

import math
from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QListWidget, QListWidgetItem

from svmstudio.base import shortened
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.controls import Option

_MAX_ROWS_SHOWN = 5


class TickList(QListWidget):
    """A list of names, each with a tick, that flows over a few rows."""

    def __init__(
        self,
        session: Session,
        options: Callable[[], list[Option]],
        read: Callable[[], Collection[Any]],
        write: Callable[[Any, bool], object],
    ) -> None:
        super().__init__()
        self._session, self._options, self._read, self._write = session, options, read, write
        self._listed: list[Option] = []
        self._theme: object = None
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.itemChanged.connect(self._on_ticked)
        bind(session, self, self._refresh)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Let a click on the name tick it too."""
        if item := self.itemAt(event.position().toPoint()):
            is_ticked = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if is_ticked else Qt.CheckState.Checked)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _on_ticked(self, item: QListWidgetItem) -> None:
        self._write(self._listed[self.row(item)].value, item.checkState() == Qt.CheckState.Checked)

    def _refresh(self) -> None:
        if not (options := self._options()):
            return
        self.blockSignals(True)
        if (options, self._session.theme) != (self._listed, self._theme):
            self._listed, self._theme = options, self._session.theme
            self._fill()
        ticked = set(self._read())
        for row, option in enumerate(options):
            state = Qt.CheckState.Checked if option.value in ticked else Qt.CheckState.Unchecked
            self.item(row).setCheckState(state)
        self.blockSignals(False)

    def _fill(self) -> None:
        self.clear()
        self.addItems([shortened(each.text, 26) for each in self._listed])
        self._fit()

    def _fit(self) -> None:
        """Measure the names, whose font is known only once the list is in the window."""
        px, items = self._session.theme.px, list(map(self.item, range(self.count())))
        widest = max(
            (self.fontMetrics().horizontalAdvance(item.text()) for item in items), default=0
        )
        size = QSize(widest + px(34), px(21))
        self.setGridSize(size)
        with QSignalBlocker(self):
            for item in items:
                item.setSizeHint(size)
        n_columns = max((self.width() - px(20)) // size.width(), 1)
        n_rows = math.ceil(self.count() / n_columns)
        self.setFixedHeight(min(n_rows, _MAX_ROWS_SHOWN) * size.height() + px(6))

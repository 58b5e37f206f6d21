"""The controls that choose a table's label and tick its features."""

from functools import lru_cache, partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QListWidget, QListWidgetItem

from svmstudio.base import shortened
from svmstudio.data.columns import choice_edits
from svmstudio.data.columns.choice import possible_features
from svmstudio.data.columns.choice_edits import Columns
from svmstudio.data.columns.source import source_of
from svmstudio.data.tables.table import Table
from svmstudio.workbench.commands import columns
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.layouts import set_accessible_text

_COLUMN_INDEX = Qt.ItemDataRole.UserRole
_MAX_ROWS_SHOWN = 5


@lru_cache(2)
def _options_of(table: Table) -> list[Option]:
    return [Option(index, column.name) for index, column in enumerate(table.columns)]


def column_options(session: Session) -> list[Option]:
    source = source_of(session.scene)
    return _options_of(source.table) if source else []


def choose_label(session: Session, index: int) -> None:
    columns.change_target(session, partial(choice_edits.with_label, index=index))


def label_chooser(session: Session, name: str) -> Chooser:
    chooser = Chooser(
        session, name, "Choose the column to predict.", partial(column_options, session),
        lambda: (used := Columns.of(session.scene)) and used.choice.label,
        partial(choose_label, session),
    )  # fmt: skip
    chooser.setPlaceholderText("choose a column")
    return chooser


class FeatureList(QListWidget):
    """A list of every possible feature, with a tick for each one that the model uses."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: object = None
        set_accessible_text(self, "Features", "Tick the features to learn from.")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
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

    def _on_ticked(self, item: QListWidgetItem) -> None:
        index, on = item.data(_COLUMN_INDEX), item.checkState() == Qt.CheckState.Checked
        columns.change_features(
            self._session, lambda used: choice_edits.with_feature_ticked(used, index, on)
        )

    def _refresh(self) -> None:
        session = self._session
        used = Columns.of(session.scene)
        if used is None:
            return
        self.blockSignals(True)
        listed = sorted({*possible_features(used.table, used.choice.label), *used.features})
        if (used.table, listed, session.theme) != self._listed:
            self._listed = used.table, listed, session.theme
            self._fill(used.table, listed)
        ticked = set(used.features)
        for row, index in enumerate(listed):
            state = Qt.CheckState.Checked if index in ticked else Qt.CheckState.Unchecked
            self.item(row).setCheckState(state)
        self.blockSignals(False)

    def _fill(self, table: Table, listed: list[int]) -> None:
        px, names = self._session.theme.px, [shortened(table.columns[i].name, 26) for i in listed]
        size = QSize(max(map(self.fontMetrics().horizontalAdvance, names)) + px(34), px(21))
        self.clear()
        self.setGridSize(size)
        for index, name in zip(listed, names, strict=True):
            item = QListWidgetItem(name, self)
            item.setData(_COLUMN_INDEX, index)
            item.setSizeHint(size)
        n_rows = -(-len(listed) // max(px(380) // size.width(), 1))
        self.setFixedHeight(min(n_rows, _MAX_ROWS_SHOWN) * size.height() + px(6))

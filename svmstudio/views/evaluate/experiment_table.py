"""Show an experiment's table as it fills in. Choosing a row puts that model on the plot."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from svmstudio.base import shortened
from svmstudio.data.writers.experiment_tables import (
    TITLES,
    all_quantities,
    main_quantities,
    quantity_text,
)
from svmstudio.scene.document.experiment import ExperimentTable, Quantity
from svmstudio.scene.validation.varying import symbol_of, typed_text
from svmstudio.views.evaluate import experiment_commands
from svmstudio.views.evaluate.experiment_controls import ALL_COLUMNS
from svmstudio.views.evaluate.experiment_job import TABLE, present_result
from svmstudio.views.evaluate.maths.experiment_plans import row_on_plot
from svmstudio.workbench.drawing.theme import Theme, mixed
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind_while_visible
from svmstudio.workbench.widgets.layouts import set_accessible_text

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MIN_ROWS_IN_VIEW, _MAX_ROWS_IN_VIEW, _ROWS_MEASURED = 3, 12, 40
_COLUMN_WIDTH = 58
_TIPS = {
    Quantity.VALIDATION_SPREAD: "The standard deviation over the repeats, or else the folds.",
    Quantity.TEST_SPREAD: "The standard deviation over the repeats.",
    Quantity.WINS: "How often this setting had the lowest error. A tie goes to the earlier one.",
}


@dataclass(frozen=True)
class _Shown:
    table: ExperimentTable
    quantities: list[Quantity]
    best: list[int]
    current: int | None
    is_stale: bool
    theme: Theme

    @property
    def shape(self) -> tuple[object, ...]:
        return self.table.experiment, self.quantities, self.theme


class _Model(QAbstractTableModel):
    """The cells, which are formatted only when they are in view."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: _Shown | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return (
            len(self.shown.table.experiment.settings) if self.shown and not parent.isValid() else 0
        )

    def columnCount(self, parent: Index = _ROOT) -> int:
        shown = self.shown
        return len(shown.table.experiment.varied) + len(shown.quantities) if shown else 0

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if (
            self.shown is None
            or orientation != Qt.Orientation.Horizontal
            or section >= self.columnCount()
        ):
            return None
        names = self.shown.table.experiment.names
        quantity = self.shown.quantities[section - len(names)] if section >= len(names) else None
        if role == Qt.ItemDataRole.DisplayRole:
            return (TITLES[quantity] if quantity else symbol_of(names[section])).replace(" ", "\n")
        return _TIPS.get(quantity) if quantity and role == Qt.ItemDataRole.ToolTipRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        shown, row = self.shown, index.row()
        if shown is None:
            return None
        match role:
            case Qt.ItemDataRole.DisplayRole:
                setting = shown.table.experiment.settings[row]
                if (position := index.column() - len(setting)) < 0:
                    return shortened(typed_text(setting[position]), 24)
                return quantity_text(shown.table, shown.quantities[position], row)
            case Qt.ItemDataRole.TextAlignmentRole:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            case Qt.ItemDataRole.ForegroundRole if shown.is_stale:
                return QColor(shown.theme.muted)
            case Qt.ItemDataRole.BackgroundRole if row == shown.current:
                return QColor(mixed(shown.theme.paper, shown.theme.accent, 0.16))
            case Qt.ItemDataRole.FontRole if row in shown.best:
                font = QFont()
                font.setBold(True)
                return font
        return None


class ExperimentTableView(QTableView):
    """The table, with the lowest error in bold, and a tint on the model that the plot shows."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, _Model()
        self.setModel(self._model)
        set_accessible_text(
            self, "The experiment's table", "Choose a row to see that model on the plot."
        )
        self.setToolTip("")
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        header.setResizeContentsPrecision(_ROWS_MEASURED)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionsClickable(False)
        self.clicked.connect(self._choose)
        session.jobs.advanced.connect(self._on_advanced)
        bind_while_visible(session, self, self._refresh)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before or event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
        ):
            self._choose(self.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        call_later(0, self, self._refresh)
        self._fit_columns()

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            experiment_commands.choose_row(self._session, index.row())

    def _on_advanced(self, kinds: set[str]) -> None:
        if TABLE.kind in kinds and self.isVisible():
            self._refresh()

    def _wanted(self) -> _Shown | None:
        session = self._session
        result = present_result(session) if session.scene.show.answer else None
        if result is None or (table := result.latest) is None:
            return None
        has_all = session.setting(ALL_COLUMNS) or session.state.layout.enlarged
        quantities = all_quantities(table) if has_all else main_quantities(table)
        # In a narrow pane, the least needed columns make room for the errors that are compared.
        n_fitting = self.width() // session.theme.px(_COLUMN_WIDTH) - len(table.experiment.varied)
        for spare in () if has_all else (Quantity.SUPPORT, Quantity.TRAINING):
            if len(quantities) > max(n_fitting, 2):
                quantities.remove(spare)
        is_stale = result.value is None
        return _Shown(
            table,
            quantities,
            table.best_rows if table.progress == 1 and not is_stale else [],
            None if is_stale else row_on_plot(session.scene),
            is_stale or bool(result.error),
            session.theme,
        )

    def _refresh(self) -> None:
        model, before, shown = self._model, self._model.shown, self._wanted()
        if shown == before:
            return
        if shown and before and shown.shape == before.shape:
            model.shown = shown
            model.dataChanged.emit(
                model.index(0, 0), model.index(model.rowCount() - 1, model.columnCount() - 1)
            )
        else:
            model.beginResetModel()
            model.shown = shown
            model.endResetModel()
        self._fit_columns()
        if shown and (
            before is None or (shown.current, shown.best) != (before.current, before.best)
        ):
            has_ended = shown.best and not (before and before.best)
            row = shown.best[0] if has_ended else shown.current
            position = self.horizontalScrollBar().value()
            if row is not None:
                self.scrollTo(model.index(row, 0))
            self.horizontalScrollBar().setValue(position)

    def _fit_columns(self) -> None:
        """Share out the spare width, and be no taller than the rows need."""
        header = self.horizontalHeader()
        n_columns = self._model.columnCount()
        px = self._session.theme.px
        widths = [
            max(self.sizeHintForColumn(k), header.sectionSizeHint(k)) for k in range(n_columns)
        ]
        spare = self.viewport().width() - sum(widths)
        for position, width in enumerate(widths):
            header.resizeSection(position, width + max(spare, 0) // n_columns)
        height = self.fontMetrics().height() + px(5)
        self.verticalHeader().setDefaultSectionSize(height)
        frame = (
            header.sizeHint().height()
            + px(4)
            + (self.horizontalScrollBar().sizeHint().height() if spare < 0 else 0)
        )
        n_rows = self._model.rowCount()
        self.setMinimumHeight(frame + height * min(n_rows, _MIN_ROWS_IN_VIEW))
        self.setMaximumHeight(frame + height * min(n_rows, _MAX_ROWS_IN_VIEW))

"""Ask which column to predict, and on which sheet, beside the first rows of the table."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem, QWidget

from svmstudio.base import shortened
from svmstudio.data.columns import choice_edits
from svmstudio.data.columns.choice_edits import Columns
from svmstudio.data.columns.shaping import kept_rows, unshaped
from svmstudio.data.columns.source import source_of
from svmstudio.data.tables.table import Table
from svmstudio.views.data.column_controls import choose_label, label_chooser
from svmstudio.views.data.opening import ask_for_labels, open_path
from svmstudio.workbench.commands import columns, editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, button, live_label
from svmstudio.workbench.widgets.layouts import column, label, row, set_accessible_text
from svmstudio.workbench.widgets.task_choices import TASKS

_ROWS, _ROWS_IN_VIEW, _COLUMNS, _MAX_DIGITS = 20, 5, 60, 12


class Preview(QTableWidget):
    """The table's first rows, with the label marked. A click on a column makes it the label."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: object = None
        self._indices: list[int] = []
        set_accessible_text(self, "The first rows of the file", "Click a column to predict it.")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().sectionClicked.connect(self._choose)
        self.cellClicked.connect(lambda _, position: self._choose(position))
        bind(session, self, self._refresh)

    def _choose(self, position: int) -> None:
        used = Columns.of(self._session.scene)
        if used and self._indices[position] != used.choice.label:
            choose_label(self._session, self._indices[position])

    def _refresh(self) -> None:
        used, theme = Columns.of(self._session.scene), self._session.theme
        if used is None or (used.table, used.choice.label, theme) == self._shown:
            return
        self._shown = used.table, used.choice.label, theme
        self._fill(used.table, used.choice.label)
        row_height = self.fontMetrics().height() + theme.px(4)
        self.verticalHeader().setMinimumSectionSize(row_height)
        self.verticalHeader().setDefaultSectionSize(row_height)
        frame = self.horizontalHeader().sizeHint().height() + theme.px(18)
        self.setFixedHeight(frame + min(self.rowCount(), _ROWS_IN_VIEW) * row_height)

    def _fill(self, table: Table, target: int | None) -> None:
        """List the label and any derived columns first, so that they are always in view."""
        others = [index for index in range(len(table.columns)) if index != target]
        others.sort(key=lambda index: index < len(unshaped(table).columns))
        if len(others) > _COLUMNS:
            others[_COLUMNS // 2 : -_COLUMNS // 2] = []
        self._indices = others if target is None else [target, *others]
        rows = np.flatnonzero(kept_rows(table))[:_ROWS].tolist()
        self.setRowCount(len(rows))
        self.setColumnCount(len(self._indices))
        names = [shortened(table.columns[index].name, 40) for index in self._indices]
        if target is not None:
            names[0] = f"Predict: {names[0]}"
        self.setHorizontalHeaderLabels(names)
        tint = QColor(self._session.theme.accent)
        tint.setAlphaF(0.15)
        for position, index in enumerate(self._indices):
            numbers = table.columns[index].numbers
            for line, table_row in enumerate(rows):
                text, value = table.cell(table_row, index), numbers[table_row]
                is_long = len(text) > _MAX_DIGITS and np.isfinite(value) and value % 1
                item = QTableWidgetItem(f"{value:.6g}" if is_long else shortened(text, 40))
                if index == target:
                    item.setBackground(tint)
                self.setItem(line, position, item)
        self.resizeColumnsToContents()
        self.horizontalScrollBar().setValue(0)


def _answer_so_far(session: Session) -> str:
    used, how = Columns.of(session.scene), "Click another column to predict that one."
    if used is None or used.choice.label is None:
        return "No column is being predicted. Click one to predict it."
    if used.choice.other_labels is None:
        return how
    name, *others = (
        shortened(used.table.columns[index].name, 30)
        for index in (used.choice.label, *used.choice.other_labels)
    )
    alternatives = f" Other likely columns: {', '.join(others)}." if others else ""
    return f"The file does not say, so the plot shows a guess: {name}.{alternatives} {how}"


def _sheet_chooser(session: Session) -> QWidget:
    def sheets() -> list[Option]:
        source = source_of(session.scene)
        return [Option(name, name) for name in source.table.sheets] if source else []

    def open_sheet(sheet: str) -> None:
        if (source := source_of(session.scene)) and source.path:
            open_path(session, source.path, sheet)

    chooser = Chooser(
        session, "Sheet", "Choose the sheet to read.", sheets,
        lambda: (source := source_of(session.scene)) and source.table.sheet, open_sheet,
    )  # fmt: skip
    question = column(
        label("WHICH SHEET HOLDS THE DATA?", "heading", wrap=True), chooser, 4, spacing=4
    )
    return shown_when(session, question, sheets)


def _labels_elsewhere(session: Session) -> QWidget:
    def options() -> list[Option]:
        table = source.table if (source := source_of(session.scene)) and source.path else None
        sheets = [name for name in table.sheets if name != table.sheet] if table else []
        return [*(Option(name, f"the sheet {name}") for name in sheets), Option("", "a file…")]

    def choose(sheet: str) -> None:
        if sheet:
            columns.take_labels(session, Path(sheet))
        else:
            ask_for_labels(session, chooser)

    tip = "Add a column of labels that are kept apart, with one for each row."
    chooser = Chooser(session, "Take the labels from", tip, options, lambda: None, choose)
    chooser.setPlaceholderText("Take the labels from elsewhere")
    return chooser


def label_question(session: Session) -> QWidget:
    task = Chooser(
        session, "Task", "Choose what to learn from the file.", lambda: TASKS,
        lambda: session.scene.task,
        lambda task: columns.change_target(session, partial(choice_edits.with_task, task=task)),
    )  # fmt: skip
    done = button(
        "Done", "Close this view. Data ▸ Table opens it again.",
        partial(editing.show_earlier_view, session, ("rows", "formulas")), "primary",
    )  # fmt: skip
    answer = live_label(session, partial(_answer_so_far, session))
    answer.setAccessibleName("The guess at the label")
    return column(
        _sheet_chooser(session),
        label("WHICH COLUMN DO YOU WANT TO PREDICT?", "heading", wrap=True),
        answer,
        Preview(session),
        label_chooser(session, "Column to predict"),
        _labels_elsewhere(session),
        row((task, 2), (done, 1)),
        6,
        spacing=4,
    )

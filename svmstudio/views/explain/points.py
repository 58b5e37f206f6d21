"""Show each point's values in a table, and say how b was found."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from svmstudio.base import count, shortened
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.views.explain import points_table as table
from svmstudio.views.explain.maths.offset import explain_offset
from svmstudio.workbench.charts.view import Finding, Section, no_work
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, enabled_when, shown_when
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import column, row, set_accessible_text
from svmstudio.workbench.words.phrases import share_of

_WIDEST_NUMBER = "−0.888"
_MAX_RANGES = 500


class PointsView(QTableView):
    """An editable table of the points, whose selection follows the canvas's selection."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, table.PointsModel(session)
        self._shown_selection: object = None
        self._fitted_for: object = None
        self._syncing = True
        """True while the program, rather than the user, is changing the selection."""
        # Painting cells from Python is slow, so the table follows a drag ten times a second.
        self._refresh_timer = QTimer(self, singleShot=True, interval=100)
        self._refresh_timer.timeout.connect(self._refresh)
        self.setModel(self._model)
        set_accessible_text(self, "Points")
        self.setToolTip("")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(
            QAbstractItemView.EditTrigger.DoubleClicked
            | QAbstractItemView.EditTrigger.EditKeyPressed
            | QAbstractItemView.EditTrigger.AnyKeyPressed
        )
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(8)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setSortIndicator(table.NUMBER, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        header.sortIndicatorChanged.connect(lambda *_: self._refresh(force=True))
        bind(session, self, self._on_session_changed, results=True)

    def add_row(self) -> None:
        """Add a point at the middle of the view, and start editing its first coordinate."""
        session = self._session
        coords = np.array([[float(f"{value:.3g}") for value in session.scene.view.centre]])
        label = session.state.pointer.active_class
        if not session.edit("Add a point", lambda scene: edits.add_points(scene, coords, label)):
            return
        session.select([len(session.scene.points) - 1])
        self._refresh()
        index = self._model.index(int(self._model.order.argmax()), table.X)
        self.setCurrentIndex(index)
        self.edit(index)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._syncing:
            selection, order = self.selectionModel().selection(), self._model.order
            spans = [
                order[selection.at(k).top() : selection.at(k).bottom() + 1]
                for k in range(selection.size())
            ]
            rows = np.unique(np.concatenate([order[:0], *spans]))
            self._shown_selection = rows
            self._session.select(rows)

    def _on_session_changed(self) -> None:
        session = self._session
        if not self.isVisible():
            return
        moving = session.dragging or (session.frame is not None and session.frame.timeline.playing)
        if not moving or len(session.scene.points) != len(self._model.order):
            self._refresh()
        elif not self._refresh_timer.isActive():
            self._refresh_timer.start()

    def _refresh(self, force: bool = False) -> None:
        session, scene = self._session, self._session.scene
        if self.state() == QAbstractItemView.State.EditingState and self._model.has_same_rows:
            # Wait, because sorting now could move the row that is being edited.
            self._refresh_timer.start()
            return
        self._syncing = True
        selection_changed = session.selection is not self._shown_selection
        if self._model.refresh() or force or selection_changed:
            self._show_selection(selection_changed)
            self.viewport().update()
        self._syncing = False
        self.verticalHeader().setDefaultSectionSize(session.theme.px(19))
        self._fit_columns()
        header = self.horizontalHeader()  # The first column is too narrow for an arrow.
        header.setSortIndicatorShown(header.sortIndicatorSection() != table.NUMBER)
        self.setColumnHidden(table.CLASS, scene.task in (Task.REGRESS, Task.NOVELTY))
        for column_index in (table.ALPHA, table.MARGIN, table.STATE):
            self.setColumnHidden(column_index, not scene.show.answer)
        self.setColumnHidden(table.SLACK, not (scene.on_smo and scene.show.answer))

    def _fit_columns(self) -> None:
        """Make each column wide enough for its heading, and the class column for its names."""
        scene, px, header = self._session.scene, self._session.theme.px, self.horizontalHeader()
        n_digits, names = len(str(len(scene.points))), self._model.state_names
        key = scene.axis_names, scene.plotted, scene.classes, self._session.theme, n_digits, names
        if key == self._fitted_for:
            return
        self._fitted_for, metrics = key, self.fontMetrics()
        examples = {
            table.NUMBER: [f"{len(scene.points)}"],
            table.CLASS: [f" {shortened(name, 24)}" for name in scene.classes],
            table.ALPHA: [_WIDEST_NUMBER[scene.on_smo :]],  # A multiplier is never negative.
            table.SLACK: [_WIDEST_NUMBER[1:]],
            table.STATE: [f" {name}" for name in self._model.state_names],
        }
        header.setStretchLastSection(False)  # Otherwise each width would lay out every column.
        for index in range(self._model.columnCount()):
            title = self._model.headerData(index, header.orientation())
            texts = [title, *examples.get(index, [_WIDEST_NUMBER])]
            self.setColumnWidth(index, max(map(metrics.horizontalAdvance, texts)) + px(8))
        header.setStretchLastSection(True)

    def _show_selection(self, scroll: bool) -> None:
        self._shown_selection, model = self._session.selection, self._model
        is_selected = np.isin(model.order, self._session.selection)
        spans = np.flatnonzero(np.diff(is_selected, prepend=False, append=False)).reshape(-1, 2)
        first_visible = max(self.rowAt(0), 0)
        if scroll and len(spans):
            self.scrollTo(model.index(int(spans[0, 0]), 0))
        elif len(spans) > _MAX_RANGES:
            spans = spans[spans[:, 1] > first_visible]
        selection = QItemSelection()
        for start, stop in spans[:_MAX_RANGES].tolist():
            selection.select(model.index(start, 0), model.index(stop - 1, model.columnCount() - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)


def _table(session: Session) -> QWidget:
    view = PointsView(session)
    delete = button(
        "Delete", "Delete the selected points.", partial(editing.delete_selection, session)
    )
    add = button(
        "Add a row",
        "Add a point, and type its coordinates. Double-click a cell to change it.",
        view.add_row,
    )
    buttons = row(add, enabled_when(session, delete, lambda: len(session.selection)), spacing=4)
    return column((view, 1), buttons, spacing=5)


def _keep_button(session: Session) -> QWidget:
    keep = button(
        "Keep only support vectors",
        "Delete all the other points. This is offered only if the boundary would not move.",
        partial(editing.keep_support_vectors, session),
    )  # fmt: skip
    enabled_when(session, keep, partial(editing.can_keep_support_vectors, session))
    return shown_when(
        session,
        keep,
        lambda: session.scene.machine.ignores_idle_points and session.scene.show.answer,
    )


def _find(session: Session, scene: Scene) -> Finding:
    report = session.frame.report if session.frame and scene.show.answer else None
    if report is None or scene.task == Task.FEATURES:
        return Finding(
            f"The data has {count(len(scene.points), 'point')}", "Double-click a cell to change it."
        )
    n_support, n_used = int(report.support.sum()), int(report.used.sum())
    role = "a support vector" if n_support < 2 else "support vectors"
    headline = f"{share_of(n_support, n_used, 'point', 'is')} {role if report.sparse else 'in use'}"
    return Finding(headline, "The others do not push at all." if n_support < n_used else "")


def _mathematics(session: Session) -> str:
    report = session.frame.report if session.frame and session.scene.show.answer else None
    offset = explain_offset(report) if report else ""
    slack = (
        r"A point's slack says how far it falls short of the margin: $$\xi_i = \max(0, 1 - y_i "
        r"f(x_i)).$$"
    )
    return f"{offset}\n\n{slack}" if session.scene.task == Task.CLASSIFY else offset


TABLE = Section(
    name="points",
    title="Table",
    question="What part does each point play?",
    keywords="list rows coordinates type alpha multiplier slack offset b values",
    lesson="support-vectors",
    reveals_answer=False,
    work=no_work,
    find=_find,
    body=_table,
    controls=_keep_button,
    mathematics=_mathematics,
)

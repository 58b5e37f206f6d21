"""Give the table of points its cells, with one row for each point.

Cells are formatted only when they are shown, so it stays fast with any number of rows.
"""

from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from svmstudio.base import Floats, InputError, Ints, number, shortened
from svmstudio.base.typed_numbers import typed_number
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved import roles
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.uniqueness import touching
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.glossary import glossary

NUMBER, X, Y, CLASS, ALPHA, MARGIN, SLACK, STATE = range(8)
"""The columns. Wide data has its other features after these."""
Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_TERMS = {CLASS: "class", ALPHA: "multiplier", MARGIN: "f", SLACK: "slack", STATE: "kkt"}
_SHORT_PLACES = "beyond", "on the edge", "inside"


class PointsModel(QAbstractTableModel):
    """A Qt table model of each point's coordinates, class and role in the solution."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._scene = session, session.scene
        self._report: Report | None = None
        self._columns: list[Floats | Ints] = []
        self._features = {X: 0, Y: 1}
        """The scene's column that each of the table's columns of values shows."""
        self._sorting = (NUMBER, False)
        self.order: Ints = np.empty(0, np.int64)
        """The index of the point in each row, with shape (n_points,)."""

    @property
    def has_same_rows(self) -> bool:
        """Whether the rows still stand for the session's points, though their values may differ."""
        shown, scene = self._scene, self._session.scene
        return shown.dataset_id is scene.dataset_id and shown.points.shape == scene.points.shape

    @property
    def state_names(self) -> list[str]:
        """The names in the last column. Beside the plot, "beyond" needs no "the margin"."""
        if self._report is None:
            return []
        names = list(roles.state_names(self._report))
        names[roles.BREAKS] = "unfinished"
        if self._scene.task == Task.CLASSIFY and self._report.solution is not None:
            names[: roles.WRONG] = _SHORT_PLACES
        return names

    def refresh(self, force: bool = False) -> bool:
        """Reload the columns from the session, and return False if nothing had changed."""
        scene, frame = self._session.scene, self._session.frame
        report = frame.report if frame and len(frame.scene.points) == len(scene.points) else None
        if (
            self._columns
            and self.has_same_rows
            and not force
            and report is self._report
            and (scene.problem_key, scene.plotted) == (self._scene.problem_key, self._scene.plotted)
        ):
            return False
        size, is_new = len(scene.points), not (self._columns and self.has_same_rows)
        if is_new:
            self.beginResetModel()
        self._scene, self._report = scene, report
        others = [index for index in range(scene.n_columns) if index not in scene.plotted]
        sections = [X, Y, *range(STATE + 1, STATE + 1 + len(others))]
        self._features = dict(zip(sections, [*scene.plotted, *others], strict=True))
        self._columns = [np.arange(size), *scene.coords.T, scene.labels]
        if report is None:
            self._columns += [np.full(size, np.nan)] * 4
        else:
            self._columns += [report.weights, report.margins, report.slack, _places(report)]
        self._columns += [scene.points[:, index] for index in others]
        column, descending = self._sorting
        column = column if column < len(self._columns) else NUMBER
        self.order = np.argsort(
            -self._columns[column] if descending else self._columns[column], kind="stable"
        )
        if is_new:
            self.endResetModel()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)
        return True

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else STATE - 1 + len(self._features)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (max(column, 0), order == Qt.SortOrder.DescendingOrder)
        self.refresh(force=True)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        name = (
            self._scene.axis_names[self._features[section]] if section in self._features else None
        )
        if role == Role.ToolTipRole and name is not None:
            return f"<p>{escape(shortened(name, 200))}</p>"
        if role == Role.ToolTipRole and section in _TERMS:
            term = glossary()[_TERMS[section]]
            return f"<p><b>{escape(term.title)}.</b> {escape(term.text)}</p>"
        if role == Role.TextAlignmentRole and section in (CLASS, STATE):
            return _LEFT
        if role != Role.DisplayRole or orientation != Qt.Orientation.Horizontal:
            return None
        if name is not None:
            return shortened(name, 24)
        scene, sparse = self._scene, self._scene.on_smo
        return {
            NUMBER: "#",
            CLASS: "class",
            ALPHA: "α" if sparse or scene.many_classes else "c",
            MARGIN: roles.margin_name(scene.task),
            SLACK: "ξ",
            STATE: "place" if sparse else "",
        }.get(section)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() in (CLASS, *self._features) else _READ_ONLY

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ROLES:
            return None
        column = index.column()
        if role == Role.TextAlignmentRole:
            return _LEFT if column in (CLASS, STATE) else _RIGHT
        value = self._columns[column][self.order[index.row()]].item()
        if role == Role.ForegroundRole:
            theme = self._session.theme
            if column == STATE and value == roles.BREAKS:
                return QColor(theme.accent)
            return QColor(theme.colour(value)) if column == CLASS else None
        if column == NUMBER:
            return f"{value + 1}"
        if column == CLASS:
            if role == Role.DisplayRole:
                return f" {shortened(self._scene.classes[value], 200)}"
            return self._scene.classes[value]
        if column == STATE:
            return f" {self.state_names[value]}" if self._report else ""
        return repr(value) if role == Role.EditRole else _format_cell(value)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if not self.has_same_rows:  # An editor also commits its text when the table is hidden.
            return False
        rows, column, text = self.order[[index.row()]], index.column(), str(value).strip()

        def apply_edit(scene: Scene) -> Scene:
            if column == CLASS:
                if text not in scene.classes:
                    raise InputError(
                        f"There is no class {text}. Type one of {', '.join(scene.classes)}."
                    )
                return edits.relabel(scene, rows, scene.classes.index(text))
            coordinate, coords = typed_number(text), scene.points[rows]
            if isinstance(coordinate, str):
                raise InputError(f"“{text}” is not a number. Type one such as 1.5 or -2e3.")
            coords[0, self._features[column]] = coordinate
            return edits.move_points(scene, rows, coords)

        is_accepted = self._session.edit("Type in the table", apply_edit)
        # The other columns wait until the editing ends, but the typed value must show at once.
        scene = self._session.scene
        if self.has_same_rows:
            values = scene.labels if column == CLASS else scene.points[:, self._features[column]]
            self._columns[column] = values
        return is_accepted


def _places(report: Report) -> Ints:
    """Return each point's role. One that only touches the edge still lies on it."""
    places = roles.roles(report)
    if report.solution is not None and report.sparse:
        places[(places == roles.IDLE) & touching(report)] = roles.FREE
    return places


def _format_cell(value: float) -> str:
    if not 0 < abs(value) < 0.1:
        return number(value)
    if abs(value) >= 0.01:
        return number(value, 2)
    return f"{value:.0e}".replace("e-0", "e-").replace("-", "−")


_ROLES = {
    int(role)
    for role in (Role.DisplayRole, Role.EditRole, Role.ForegroundRole, Role.TextAlignmentRole)
}
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

"""Show the table of students against questions. Selecting a cell shows that answer."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from svmstudio.base import percent
from svmstudio.base.wording import short_line
from svmstudio.classroom.playing import marking
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.grading.class_summary import summaries
from svmstudio.course.grading.grades import Grade, GradedClass
from svmstudio.course.grading.tables import flags_of, marks_text
from svmstudio.workbench.drawing.theme import Theme, mixed
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.key_names import ENTER
from svmstudio.workbench.widgets.layouts import set_accessible_text

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
# The student and their ID come before the questions. The total and the flags come after them.
FIRST_QUESTION = 2
_MAX_WIDTH, _MARK_WIDTH, _ROWS_MEASURED = 170, 58, 300


class _Model(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.graded = GradedClass((), ())
        self.book, self.theme = MarkBook(), theme
        self.titles: list[str] = []

    def show(self, graded: GradedClass, book: MarkBook, theme: Theme) -> None:
        is_new = graded is not self.graded
        if is_new:
            self.beginResetModel()
        self.graded, self.book, self.theme = graded, book, theme
        questions = [
            f"{question.heading.capitalize()}\nout of {marks_text(question.exercise.weight)}\n"
            + ("" if summary.mean_share is None else f"mean {percent(summary.mean_share, 0)}")
            for question, summary in zip(graded.questions, summaries(graded, book), strict=True)
        ]
        total = f"Total\nout of {marks_text(graded.out_of)}\n"
        self.titles = ["Student\n\n", "ID\n\n", *questions, total, "Needs a look\n\n"]
        if is_new:
            self.endResetModel()
        else:
            last = self.index(self.rowCount() - 1, self.columnCount() - 1)
            self.dataChanged.emit(self.index(0, 0), last)
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.graded.students)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.titles)

    def question_at(self, section: int) -> int | None:
        column = section - FIRST_QUESTION
        return column if 0 <= column < len(self.graded.questions) else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.titles):
            return None
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        return self.titles[section] if role == Role.DisplayRole else None

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        is_number = FIRST_QUESTION <= section < len(self.titles) - 1
        side = Qt.AlignmentFlag.AlignHCenter if is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        grade, section = self.graded.students[index.row()], index.column()
        if role == Role.TextAlignmentRole:
            return self._alignment(section)
        if (column := self.question_at(section)) is not None:
            return self._mark_data(grade, column, role)
        is_flags = section == len(self.titles) - 1
        if role == Role.ForegroundRole and is_flags:
            return QColor(self.theme.warning)
        if role != Role.DisplayRole:
            return None
        if is_flags:
            return ", ".join(flags_of(self.graded, grade, self.book))
        if section >= FIRST_QUESTION:
            return marks_text(self.graded.total(grade, self.book))
        return short_line(grade.submission.hand_in.student_id, 40) if section else grade.name

    def _mark_data(self, grade: Grade, column: int, role: int) -> Any:
        graded, theme = self.graded, self.theme
        share = graded.share(grade, column, self.book)
        entry = self.book.entry(graded.cell(grade, column))
        is_waiting = share is None and grade.answers[column].awaits_teacher
        match role:
            case Role.DisplayRole:
                text = marks_text(graded.marks(grade, column, self.book))
                return (text or ("?" if is_waiting else "–")) + " ✎" * bool(entry.comment.strip())
            case Role.BackgroundRole if is_waiting:
                return QColor(mixed(theme.paper, theme.accent, 0.2))
            case Role.BackgroundRole if share is not None and share < 1:
                return QColor(mixed(theme.paper, theme.warning, 0.2 - 0.12 * share))
            case Role.FontRole if entry.share is not None:
                font = QFont()
                font.setBold(True)
                return font
        return None


class MarksTable(QTableView):
    """The table. Typing a number in it begins the selected answer's mark."""

    def __init__(self, session: Session, begin_mark: Callable[[str], None]) -> None:
        super().__init__()
        self._session, self._model, self._begin_mark = session, _Model(session.theme), begin_mark
        self._is_following = False
        self.setModel(self._model)
        self.setObjectName("marks")
        set_accessible_text(self, "Table of marks", "Select a cell to see that answer.")
        self.setToolTip("")
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSectionsClickable(False)
        header.setStretchLastSection(True)
        header.setResizeContentsPrecision(_ROWS_MEASURED)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.selectionModel().selectionChanged.connect(self._on_selected)
        self.clicked.connect(self._on_selected)
        bind(session, self, self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit(self._session.theme)  # Only now does it have the window's font.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in ENTER
        if self._session.state.marking.selection and (event.text().isdigit() or is_enter):
            self._begin_mark("" if is_enter else event.text())
        else:
            super().keyPressEvent(event)

    def _on_selected(self) -> None:
        if self._is_following or not (indexes := self.selectedIndexes()):
            return
        grade = self._model.graded.students[indexes[0].row()]
        if (column := self._model.question_at(indexes[0].column())) is None:
            # Only an answer can be selected, so that a typed mark goes where the highlight is.
            doubtful = self._model.graded.doubtful(grade, self._model.book)
            column = doubtful[0] if doubtful else self._session.state.marking.column
        marking.select(self._session, grade.student_key, column)

    def _refresh(self) -> None:
        state, theme, model = self._session.state.marking, self._session.theme, self._model
        if state.graded is None:
            return
        self._is_following = True
        if (state.graded, state.book, theme) != (model.graded, model.book, model.theme):
            needs_sizes = state.graded is not model.graded or theme != model.theme
            titles = model.titles
            model.show(state.graded, state.book, theme)
            if needs_sizes or titles != model.titles:
                self._fit(theme)
        if selection := state.selection:
            row = state.graded.students.index(selection.grade)
            index = model.index(row, FIRST_QUESTION + selection.column)
            if self.currentIndex() != index:
                self.setCurrentIndex(index)
        self._is_following = False

    def _fit(self, theme: Theme) -> None:
        self.ensurePolished()
        for section in range(self._model.columnCount()):
            is_name = section < FIRST_QUESTION
            needed = max(self.sizeHintForColumn(section) * is_name, theme.px(_MARK_WIDTH))
            needed = max(
                needed + theme.px(8) * is_name, self.horizontalHeader().sectionSizeHint(section)
            )
            self.setColumnWidth(section, min(needed, theme.px(_MAX_WIDTH)))
        students = self._model.graded.students
        self.setColumnHidden(1, not any(each.submission.hand_in.student_id for each in students))
        self.verticalHeader().setDefaultSectionSize(theme.px(26))

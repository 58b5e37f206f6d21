"""A combo box whose options follow the session."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelection, Qt
from PySide6.QtGui import QAccessible, QPaintEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QStylePainter,
)

from svmstudio.base import shortened
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.controls import Option
from svmstudio.workbench.widgets.layouts import escape_mnemonics, label, set_accessible_text

_MAX_OPTION_LENGTH, _MAX_ROWS = 120, 28


class Chooser(QComboBox):
    """A combo box whose options and current value follow the session."""

    def __init__(
        self, session: Session, name: str, tip: str, options: Callable[[], Sequence[Option]],
        read: Callable[[], Any], write: Callable[[Any], object],
    ) -> None:  # fmt: skip
        super().__init__()
        self._options, self._read, self._write = options, read, write
        self._listed_options: list[Option] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # The default one ignores the style sheet.
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(3)
        self.setMaxVisibleItems(_MAX_ROWS)
        set_accessible_text(self, name, tip)
        self._title: QLabel | None = None
        self.activated.connect(self._choose)
        self.view().selectionModel().selectionChanged.connect(self._on_selected)
        bind(session, self, self._refresh)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the panel.

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()
        if popup := self.view().window():  # A wide list must not run off the window.
            overshoot = popup.geometry().right() - self.window().geometry().right()
            popup.move(popup.x() - max(overshoot, 0), popup.y())

    def hidePopup(self) -> None:
        super().hidePopup()
        self.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)  # The list took the leave event.
        self.update()

    def _choose(self, index: int) -> None:
        self._write(self._listed_options[index].value)
        self._refresh()

    def _on_selected(self, selection: QItemSelection) -> None:
        """Take a screen reader's choice, which selects a row without making it the current one."""
        rows = [index.row() for index in selection.indexes()] if QAccessible.isActive() else []
        if rows and rows[0] not in (self.view().currentIndex().row(), self.currentIndex()):
            self.hidePopup()
            self._choose(rows[0])

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._name_by_label()

    def _name_by_label(self) -> None:
        """On Linux, Qt gives the chosen text as the name, and only a label can say what it is."""
        if not (QAccessible.isActive() and self.isVisible() and self.parentWidget()):
            return
        if self._title is None:
            self._title = label()
            self._title.setParent(self.parentWidget())
            self._title.hide()
            self._title.setBuddy(self)
        self._title.setText(escape_mnemonics(self.accessibleName()))

    def _refresh(self) -> None:
        self._name_by_label()
        options = list(self._options())
        if options != self._listed_options:
            self._listed_options = options
            self.clear()
            for index, option in enumerate(options):
                self.addItem(shortened(option.text, _MAX_OPTION_LENGTH))
                if option.tip:
                    self.setItemData(index, option.tip, Qt.ItemDataRole.ToolTipRole)
        value = self._read()
        chosen = next((k for k, option in enumerate(options) if option.value == value), -1)
        self.setCurrentIndex(chosen)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the box with its text elided, where Qt would cut it off."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, self.text_width
        )
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    @property
    def text_width(self) -> int:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        field = QStyle.SubControl.SC_ComboBoxEditField
        return (
            self.style()
            .subControlRect(QStyle.ComplexControl.CC_ComboBox, option, field, self)
            .width()
        )

"""Boxes for free text, which pass on every key as it is typed."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from svmstudio.documents.fields import LONGEST_TEXT
from svmstudio.ui.controls import follow
from svmstudio.ui.layouts import describe
from svmstudio.ui.studio import Studio


def line_box(
    studio: Studio, name: str, read: Callable[[], str], write: Callable[[str], object]
) -> QLineEdit:
    def refresh() -> None:
        if box.text() != read():
            box.setText(read())
            box.setCursorPosition(0)

    box = QLineEdit(placeholderText=name)
    describe(box, name)
    box.textEdited.connect(write)
    box.returnPressed.connect(lambda: box.window().setFocus())
    follow(studio, refresh)
    return box


class _Box(QPlainTextEdit):
    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() and not source.hasUrls()  # a dropped file is the window's


def text_box(
    studio: Studio, name: str, read: Callable[[], str], write: Callable[[str], object]
) -> QPlainTextEdit:
    def refresh() -> None:
        if box.toPlainText() != read():
            box.blockSignals(True)
            box.setPlainText(read())
            box.blockSignals(False)

    box = _Box()
    box.setTabChangesFocus(True)
    describe(box, name)
    box.setToolTip("")
    box.textChanged.connect(lambda: write(box.toPlainText()[:LONGEST_TEXT]))
    follow(studio, refresh)
    return box

"""Text boxes that report their text after every keystroke."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData, QObject, QSignalBlocker
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from svmstudio.data.scene_files.fields import MAX_TEXT_LENGTH
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.layouts import set_accessible_text

_TOO_LONG = f"That does not fit: the limit is {MAX_TEXT_LENGTH:,} characters. Use a shorter text."


def line_box(
    session: Session, name: str, read: Callable[[], str], write: Callable[[str], object]
) -> QLineEdit:
    def refresh() -> None:
        if box.text() != read():
            box.setText(read())
            box.setCursorPosition(0)

    box = QLineEdit(placeholderText=name, maxLength=MAX_TEXT_LENGTH)
    box.inputRejected.connect(lambda: session.show_status(_TOO_LONG, warning=True))
    set_accessible_text(box, name)
    box.textEdited.connect(write)
    box.returnPressed.connect(lambda: box.window().setFocus())
    bind(session, box, refresh)
    return box


class _TextBox(QPlainTextEdit):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() and not source.hasUrls()  # The window handles dropped files.

    def insertFromMimeData(self, source: QMimeData) -> None:
        kept_length = len(self.toPlainText()) - len(self.textCursor().selectedText())
        if kept_length + len(source.text()) > MAX_TEXT_LENGTH:
            self._session.show_status(_TOO_LONG, warning=True)
        else:
            self.set_wrap_mode_for(self.toPlainText() + source.text())
            super().insertFromMimeData(source)

    def set_wrap_mode_for(self, text: str) -> None:
        """Break lines anywhere if a word is enormous, because Qt takes seconds to lay it out."""
        modes, enormous = QTextOption.WrapMode, max(map(len, text.split()), default=0) > 1000
        self.setWordWrapMode(modes.WrapAnywhere if enormous else modes.WrapAtWordBoundaryOrAnywhere)


def text_box(
    session: Session, name: str, read: Callable[[], str], write: Callable[[str], object]
) -> QPlainTextEdit:
    def refresh() -> None:
        if box.toPlainText() != read():
            with QSignalBlocker(box):
                box.clear()
                box.set_wrap_mode_for(read())
                box.setPlainText(read())

    def changed() -> None:
        if len(box.toPlainText()) > MAX_TEXT_LENGTH:
            session.show_status(_TOO_LONG, warning=True)  # This also puts the last text back.
        else:
            write(box.toPlainText())

    box = _TextBox(session)
    box.setTabChangesFocus(True)
    set_accessible_text(box, name)
    box.setToolTip("")
    box.textChanged.connect(changed)
    bind(session, box, refresh)
    return box


def focus_on_request(session: Session, box: QWidget, field: TextField) -> None:
    """Take the focus when a command asks, so that the next letters are not read as shortcuts."""

    def focus(requested: TextField) -> None:
        if requested is field and box.isVisible():
            box.setFocus()
            # A widget that has just been hidden hands the focus to the canvas a moment later.
            call_later(0, box, lambda: box.setFocus() if box.isVisible() else None)

    connection = session.focus_requested.connect(focus)
    box.destroyed.connect(lambda: QObject.disconnect(connection))

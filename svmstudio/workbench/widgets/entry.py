"""Provide a text field that shows a value of the session, and writes it when it is finished."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit

from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.key_names import ENTER


class Entry(QLineEdit):
    """A text field that shows a value until the user types over it.

    Enter commits the text, and Esc cancels the edit. With `keep_rejected_text`, text that `write`
    rejects by returning False stays in the field, so that a long text can be corrected.
    """

    def __init__(
        self,
        session: Session,
        read: Callable[[], str],
        write: Callable[[str], object],
        keep_rejected_text: bool = False,
        max_length: int = 1000,
    ) -> None:
        super().__init__(maxLength=max_length)
        self._read, self._write, self._keep_rejected_text = read, write, keep_rejected_text
        self._session = session
        self.editingFinished.connect(self.commit)
        bind(session, self, self.refresh)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_cancelled = event.key() == Qt.Key.Key_Escape
        if is_cancelled:
            self.setModified(False)
            self.refresh()
        earlier = self._session.state.messages.notice
        super().keyPressEvent(event)
        if self.isModified() or not (is_cancelled or event.key() in ENTER):
            return
        notice = self._session.state.messages.notice
        if notice is not earlier and notice and notice.warning:
            self.selectAll()  # The user will type a correction, which must not reach the plot.
        else:
            self.finish(is_cancelled)

    def finish(self, is_cancelled: bool) -> None:
        """Give the keys back to the main plot, after Enter or Esc."""
        self.window().setFocus()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.setCursorPosition(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        select_all = not self.isModified() and not self.hasSelectedText() and len(self.text()) < 12
        super().mousePressEvent(event)
        if select_all:
            self.selectAll()

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            text = self.text()
            if self._write(text) is False and self._keep_rejected_text:
                self.setText(text)
                self.setModified(True)
            self.refresh()

    def refresh(self) -> None:
        text = self._read()[: self.maxLength()]
        if not self.isModified() and self.text() != text:
            self.setText(text)
            self.setCursorPosition(0)  # A long text shows its beginning.

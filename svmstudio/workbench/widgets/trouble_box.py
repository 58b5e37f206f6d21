"""The box that says what is wrong, and offers to put it right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import escape_mnemonics, fill, set_accessible_text, tinted
from svmstudio.workbench.widgets.terms import TermLabel
from svmstudio.workbench.words.troubles import Trouble

_MAX_REMEDIES = 2


class TroubleBox(QWidget):
    """A box that names a trouble, with a button for each remedy."""

    def __init__(self, session: Session, read: Callable[[], Trouble | None]) -> None:
        super().__init__()
        self._session, self._read, self._text = session, read, TermLabel(session, role="prose")
        self._text.setAccessibleName("Diagnosis")
        self._buttons: list[QPushButton] = [
            button("", "", partial(self._apply, index)) for index in range(_MAX_REMEDIES)
        ]
        tinted(self)
        fill(QVBoxLayout(self), self._text, *self._buttons, spacing=6, margins=(10, 8, 10, 10))
        self.hide()

    def refresh(self) -> None:
        trouble = self._read()
        self.setVisible(trouble is not None)
        if trouble is None:
            return
        self._text.setText(trouble.text)
        is_staged = self._session.state.staging.limits_controls
        for index, widget in enumerate(self._buttons):
            widget.setVisible(index < len(trouble.remedies) and not is_staged)
            if index < len(trouble.remedies):
                text = trouble.remedies[index].label
                widget.setText(escape_mnemonics(text))
                set_accessible_text(widget, text, "Make this change. Undo reverses it.")

    def _apply(self, index: int) -> None:
        if trouble := self._read():
            self._session.edit(trouble.remedies[index].label, trouble.remedies[index].edit)

"""The card that defines the term at which the user is pointing."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.layouts import fill, label
from svmstudio.workbench.words.glossary import glossary

_WIDTH, _GAP = 300, 6


class DefinitionCard(QFrame):
    """A card that floats over the window, below the term or else above it."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._session, self._window = session, window
        self.title, self.definition = label(role="name", wrap=True), label(wrap=True)
        self._note = label(role="hint", wrap=True)
        self.setObjectName("definition")
        self.setAccessibleName("Definition")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        fill(
            QVBoxLayout(self),
            self.title,
            self.definition,
            self._note,
            spacing=3,
            margins=(10, 7, 10, 8),
        )
        bind(session, self, self._refresh)

    def _refresh(self) -> None:
        pointed, px = self._session.state.guide.term, self._session.theme.px
        if pointed is None:
            self.hide()
            return
        term = glossary()[pointed.key]
        self.title.setText(term.title)
        self.definition.setText(term.text)
        self._note.setText(pointed.note)
        self._note.setVisible(bool(pointed.note))
        self.setAccessibleDescription(f"{term.title}: {term.text}")
        self.ensurePolished()
        anchor, room = QRect(*pointed.box), self._window.rect().adjusted(_GAP, _GAP, -_GAP, -_GAP)
        width = min(px(_WIDTH), room.width())
        height = self.heightForWidth(width)
        left = max(room.left(), min(anchor.left(), room.right() - width))
        top = anchor.bottom() + _GAP
        if top + height > room.bottom():
            top = max(room.top(), anchor.top() - _GAP - height)
        self.setGeometry(left, top, width, height)
        self.show()
        self.raise_()

"""Let a focused control keep the keys that would otherwise be shortcuts."""

import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QLineEdit,
    QMainWindow,
    QScrollArea,
    QTextBrowser,
    QWidget,
)

from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.forms import is_in_form
from svmstudio.workbench.widgets.plot_view import PlotView

_Key, _Modifier = Qt.Key, Qt.KeyboardModifier
_ALT_GR = _Modifier.ControlModifier | _Modifier.AltModifier  # This is how Windows reports it.


class ShortcutOverride(QObject):
    """This event filter lets a control that was reached with Tab keep its keys, such as Space."""

    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self._session = session
        window.installEventFilter(self)

    def watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None and old is not self.parent():
            old.removeEventFilter(self)
        if new is not None and not isinstance(new, PlotView | QMainWindow):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return False
        if watched is self.parent():
            is_kept = self._hides_plot and _is_character(event)
        else:
            is_kept = _types_into(watched, event) or _operates(watched, event)
        if is_kept:
            event.accept()
        return bool(is_kept)

    @property
    def _hides_plot(self) -> bool:
        """Whether a stray letter would change a plot that the user cannot see."""
        state = self._session.state
        return state.layout.browsing or (state.authoring.step is not None and not state.has_plot)


def _is_character(event: QKeyEvent) -> bool:
    is_plain = not event.modifiers() & (_ALT_GR | _Modifier.MetaModifier)
    return is_plain and bool(event.text()) and event.text().isprintable()


def _operates(control: QObject, event: QKeyEvent) -> bool:
    key, is_sideways = event.key(), event.key() in (_Key.Key_Left, _Key.Key_Right)
    is_vertical = key in (_Key.Key_Up, _Key.Key_Down)
    if event.modifiers() & _Modifier.ControlModifier:
        return False
    if isinstance(control, Entry):
        return key == _Key.Key_Escape and control.isModified()
    if isinstance(control, QAbstractItemView):
        edits = key in (_Key.Key_F2, _Key.Key_Minus) or event.text().isdigit()
        pages = key in (_Key.Key_PageUp, _Key.Key_PageDown) and is_in_form(control)
        return is_sideways or is_vertical or edits or pages
    if isinstance(control, QAbstractSlider):
        return is_sideways or is_vertical or key in (_Key.Key_Home, _Key.Key_End)
    if isinstance(control, QComboBox):
        return key == _Key.Key_Space or is_vertical
    if isinstance(control, QAbstractButton):
        return key == _Key.Key_Space or ((is_sideways or is_vertical) and control.property("tiled"))
    return is_vertical and not isinstance(control, QLineEdit)


def _types_into(control: QObject, event: QKeyEvent) -> bool:
    """Return whether a character is being typed into a text box or a form.

    Qt's text boxes do not claim a character that needs AltGr, or Option on a Mac.
    """
    if not (isinstance(control, QWidget) and event.text() and event.text().isprintable()):
        return False
    held = event.modifiers() & (_ALT_GR | _Modifier.GroupSwitchModifier | _Modifier.MetaModifier)
    if not held:
        # A page of text is only read, and the one that lists the keys must let them be tried.
        return is_in_form(control) and not isinstance(control, QTextBrowser | QScrollArea)
    if not control.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled):
        return False
    if sys.platform == "darwin":
        return held == _Modifier.AltModifier
    return held in (_ALT_GR, _Modifier.GroupSwitchModifier)

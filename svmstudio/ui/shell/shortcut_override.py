"""This module lets a focused control keep the keys that would otherwise be shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QWidget,
)


class ShortcutOverride(QObject):
    """This event filter lets a control that was reached with Tab keep its keys, such as Space."""

    def watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if old is not None:
            old.removeEventFilter(self)
        if isinstance(new, QAbstractButton | QAbstractSlider | QComboBox | QAbstractItemView):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            key = Qt.Key
            if isinstance(watched, QAbstractItemView):
                needs_key = (
                    event.key() in (key.Key_Left, key.Key_Right, key.Key_F2, key.Key_Minus)
                    or event.text().isdigit()
                )
            elif isinstance(watched, QAbstractSlider):
                needs_key = event.key() in (key.Key_Left, key.Key_Right, key.Key_Home, key.Key_End)
            else:
                needs_key = event.key() == key.Key_Space or (
                    event.key() in (key.Key_Left, key.Key_Right) and bool(watched.property("tiled"))
                )
            if needs_key and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                event.accept()
                return True
        return False

"""Call a function a little later, unless the object that it belongs to has gone."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def call_later(milliseconds: int, owner: QObject, callback: Callable[[], object]) -> None:
    """Do the work of `QTimer.singleShot`.

    That keeps its callback for ever if the owner is deleted first, and so keeps a closed window.
    """
    timer = QTimer(owner, singleShot=True)
    timer.timeout.connect(callback)
    timer.timeout.connect(timer.deleteLater)
    timer.start(milliseconds)

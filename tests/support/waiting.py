"""Waits for a condition by handling Qt's events, and says what it waited for if it gives up."""

import inspect
import os

from PySide6.QtCore import QDeadlineTimer, QEvent, QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

TIMEOUT = int(os.environ.get("SVMSTUDIO_TIMEOUT", "60")) * 1000


def until(condition, describe_state=str):
    """Handle events, and look again after each batch. A tick covers what posts no event."""
    __tracebackhide__ = True
    deadline, tick = QDeadlineTimer(TIMEOUT), QTimer(interval=10)
    tick.start()
    while not condition():
        if deadline.hasExpired():
            source = (
                inspect.getsource(condition).strip() if inspect.isfunction(condition) else condition
            )
            raise TimeoutError(f"This never became true: {source}\n{describe_state()}")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

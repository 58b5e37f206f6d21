"""Have a screen reader say something, wherever the focus is."""

import sys

from PySide6 import QtGui
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QWidget

from svmstudio.workbench.widgets.accessible import NoticeInterface, expose, notify

# Qt has had announcements since 6.8. An older Orca ignores them, but speaks a notification.
_ANNOUNCEMENT = getattr(QtGui, "QAccessibleAnnouncementEvent", None)
_USES_NOTIFICATION = sys.platform == "linux"


class Voice(QWidget):
    """A widget with no area, whose name is the last thing that it said."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setFixedSize(0, 0)
        self.hide()

    def say(self, text: str) -> None:
        if not expose(self, NoticeInterface):
            return
        self.hide()
        self.setAccessibleName(text)
        if _ANNOUNCEMENT and not _USES_NOTIFICATION:
            QAccessible.updateAccessibility(_ANNOUNCEMENT(self.window(), text))
            return
        self.show()
        if not _USES_NOTIFICATION:
            notify(self, QAccessible.Event.Alert)

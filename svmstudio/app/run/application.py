"""Create Qt's application object, which must exist before any window or picture."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFileOpenEvent, QFont, QPixmapCache
from PySide6.QtWidgets import QApplication, QMessageBox

_PIXMAP_CACHE_KB = 2048


class Application(QApplication):
    """An application that passes on the files that macOS asks it to open."""

    file_requested = Signal(Path)

    def event(self, event: QEvent) -> bool:
        # macOS also sends the command's own arguments, which have been dealt with.
        if isinstance(event, QFileOpenEvent) and event.file() not in (*sys.orig_argv, *sys.argv):
            self.file_requested.emit(Path(event.file()))
        return super().event(event)


def application() -> QApplication:
    """Return the application. One that a notebook or a script has started is left as it is."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = Application(["svmstudio"])
        app.setStyle("Fusion")
        if app.platformName().startswith("wayland"):  # Its desktop would call the window "python3".
            app.setDesktopFileName("svmstudio")
        choose_offscreen_font()
        limit_pixmap_cache()
    return app


def limit_pixmap_cache() -> None:
    """Qt would keep 10 MB of icons, mostly at sizes of text that are no longer in use."""
    QPixmapCache.setCacheLimit(_PIXMAP_CACHE_KB)


def choose_offscreen_font() -> None:
    """Without a display on Windows, Qt would use whichever font comes first in the alphabet."""
    if sys.platform == "win32" and QApplication.platformName() == "offscreen":
        QApplication.setFont(QFont(["Segoe UI", "Arial", "DejaVu Sans"], 9))


def show_refusal(message: str) -> None:
    """Say in a dialog why the window did not open."""
    application()
    box = QMessageBox(QMessageBox.Icon.Warning, "SVM Studio", message.strip())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()

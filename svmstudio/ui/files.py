"""The file dialogs."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from svmstudio.ui.opening import open_path
from svmstudio.ui.studio import Studio
from svmstudio.ui.tuning import open_tests


def _ask(parent: QWidget, title: str, use: Callable[[Path], None]) -> None:
    dialog = QFileDialog(parent.window(), title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: use(Path(name)))
    dialog.open()


def ask_to_open(studio: Studio, parent: QWidget) -> None:
    _ask(parent, "Open a data file", lambda path: open_path(studio, path))


def ask_for_tests(studio: Studio, parent: QWidget) -> None:
    _ask(parent, "Open test points", lambda path: open_tests(studio, path))

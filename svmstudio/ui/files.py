"""The file dialogs."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from svmstudio.ui.opening import open_path
from svmstudio.ui.studio import Studio


def ask_to_open(studio: Studio, parent: QWidget) -> None:
    dialog = QFileDialog(parent, "Open a data file")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: open_path(studio, Path(name)))
    dialog.open()

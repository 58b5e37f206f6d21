"""The file dialogs, and saving the scene."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from svmstudio.documents.scenes import scene_file
from svmstudio.formats.writers.atomic import write_atomically
from svmstudio.ui.chores import run_call
from svmstudio.ui.desk import with_recent
from svmstudio.ui.opening import open_path
from svmstudio.ui.studio import Studio
from svmstudio.ui.tuning import open_tests


def _dialog(
    studio: Studio, parent: QWidget, title: str, use: Callable[[Path], None]
) -> QFileDialog:
    recent = studio.desk.recent
    dialog = QFileDialog(parent.window(), title, str(recent[0].parent) if recent else "")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: use(Path(name)))
    return dialog


def ask_to_open(studio: Studio, parent: QWidget) -> None:
    _dialog(studio, parent, "Open data, a scene or a lesson", partial(open_path, studio)).open()


def ask_for_tests(studio: Studio, parent: QWidget) -> None:
    _dialog(studio, parent, "Open test points", partial(open_tests, studio)).open()


def ask_to_save(
    studio: Studio,
    parent: QWidget,
    title: str,
    suffix: str,
    save: Callable[[Path], None],
    name: str = "",
) -> None:
    dialog = _dialog(studio, parent, title, save)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    stem = re.sub(r"\W+", "-", (name or studio.scene.title).lower()).strip("-")[:60]
    dialog.selectFile(f"{stem or 'points'}.{suffix}")
    dialog.open()


def save_scene(studio: Studio, parent: QWidget, ask: bool = False) -> None:
    """Without asking, only over the file that these same points came from."""
    scene, saved = studio.scene, studio.desk.saved_as

    def save(path: Path) -> None:
        def report(_: None) -> None:
            recent = with_recent(studio.desk.recent, path)
            studio.arrange(saved_as=(path, scene.lineage), recent=recent)
            studio.tell(f"Saved {path.name}.")

        run_call(studio, lambda: write_atomically(path, scene_file(scene)), report)

    if saved and saved[1] is scene.lineage and not ask:
        save(saved[0])
    else:
        ask_to_save(studio, parent, "Save the scene", "json", save)

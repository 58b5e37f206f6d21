"""Leads each of the File menu's exports to its dialog or its writer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmstudio.formats.writers.sklearn_script import sklearn_script
from svmstudio.formats.writers.svm_train import svm_train_command
from svmstudio.formats.writers.trained import Trained
from svmstudio.ui.exports import models
from svmstudio.ui.exports.picture_dialog import ExportDialog
from svmstudio.ui.exports.pictures import copy_figure
from svmstudio.ui.widgets.file_dialogs import ask_to_save
from svmstudio.ui.widgets.plot_view import PlotView

_TEXTS = {
    "script": (sklearn_script, "Copied a script that holds the points and trains this model."),
    "command": (
        svm_train_command,
        "Copied the command. It reads points.libsvm, which File ▸ Export data writes.",
    ),
}


def export(window: QWidget, canvas: PlotView, what: str) -> None:
    session = canvas.session
    files: dict[str, tuple[str, Callable[[Trained, Path], str]]] = {
        "csv": ("Save the points as CSV", models.save_csv),
        "libsvm": ("Save the points for LIBSVM", models.save_libsvm_points),
        "model": ("Save the LIBSVM model", partial(models.save_model, session.known_files)),
    }
    if what in files:
        title, write = files[what]
        save = partial(models.save_result, session, write)
        ask_to_save(session, window, title, what, save, "points" * (what == "libsvm"))
    elif what in _TEXTS:
        models.copy_result(session, *_TEXTS[what])
    elif what == "clipboard":
        copy_figure(canvas)
    else:
        ExportDialog(window, canvas).open()

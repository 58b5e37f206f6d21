"""Leads each of the File menu's exports to its dialog or its writer."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.formats.writers.libsvm_model import save_libsvm_model
from svmstudio.formats.writers.sklearn_script import sklearn_script
from svmstudio.formats.writers.svm_train import svm_train_command
from svmstudio.ui.exports import results
from svmstudio.ui.exports.dialog import ExportDialog
from svmstudio.ui.exports.figures import copy_figure
from svmstudio.ui.files import ask_to_save
from svmstudio.ui.plot_view import PlotView

# By suffix: the dialog's title and the writer.
_FILES = {
    "csv": ("Save the points as CSV", results.save_csv),
    "libsvm": ("Save the points for LIBSVM", results.save_libsvm_points),
    "model": ("Save the LIBSVM model", save_libsvm_model),
}
_TEXTS = {
    "script": (sklearn_script, "Copied a script that holds the points and trains this model."),
    "command": (
        svm_train_command,
        "Copied the command. It reads points.libsvm, which File ▸ Export data writes.",
    ),
}


def export(window: QWidget, canvas: PlotView, what: str) -> None:
    studio = canvas.studio
    if what in _FILES:
        title, write = _FILES[what]
        save = partial(results.save_result, studio, write)
        ask_to_save(studio, window, title, what, save, "points" * (what == "libsvm"))
    elif what in _TEXTS:
        results.copy_result(studio, *_TEXTS[what])
    elif what == "clipboard":
        copy_figure(canvas)
    else:
        ExportDialog(window, canvas).open()

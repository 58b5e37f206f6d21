"""Provide `show`, which opens the window from a script or a notebook."""

import gc
import os
import sys
import threading
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmstudio.base import Floats
from svmstudio.base.qt_process import call_in_qt_process
from svmstudio.scene.document.importing import axis_names, with_data, with_data_defaults
from svmstudio.scene.document.keywords import with_keywords
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.held_out import without_tests
from svmstudio.svm.machines.inputs import as_data, column_names, feature_names, target_name
from svmstudio.svm.machines.keywords import fit_options, machine_named, with_numeric_gamma
from svmstudio.svm.machines.options import Task
from svmstudio.svm.step_check import StepsReport, as_steps, report_on_steps

CheckedSteps = tuple[Floats, StepsReport]
_OTHER_BINDINGS = ("PyQt5", "PyQt6", "PySide2")


def show(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    steps: Iterable[Any] | None = None,
    **options: Any,
) -> tuple[Floats, NDArray[Any] | None]:
    """Open the window on these points, wait until it is closed, and return them as edited.

    X may have any number of columns; with no X the canvas starts empty. The columns of a DataFrame
    name the axes. The options are those of `fit`, and any left out take the window's defaults.
    Returns (X, y), where y is None for a machine that takes no labels. Raises DisplayError if no
    window can be opened.

    `steps` has an array of multipliers for each step of your own solver, as in `check_steps`. They
    are played in place of ours, and options that are left out then take the defaults of `fit`.
    """
    machine = machine_named(options.get("model"))
    task, data, classes = as_data(
        machine, np.empty((0, 2)) if X is None else X, [] if X is None else y
    )
    axes = axis_names(feature_names(column_names(X)), target_name(y), task)
    scene = with_data_defaults(with_data(data, task, axes))
    scene = with_keywords(scene, with_numeric_gamma(options, data.points), data.classes)
    checked = None
    if steps is not None:
        scene = replace(scene, requested_options=fit_options(options, task, data))
        alphas = as_steps(steps, len(data))
        checked = alphas, report_on_steps(data, scene.options, alphas)
    if _host_runs_our_qt():
        edited = edit_in_window(scene, checked)
        gc.collect()  # Qt's objects must be freed on this thread, and not by one of the host's.
    else:
        edited = call_in_qt_process(f"{__name__}:edit_in_own_process", scene, checked)
    if task == Task.REGRESS:
        return edited.points[:, :-1].copy(), edited.points[:, -1].copy()
    return edited.points.copy(), _labels(edited, classes) if task == Task.CLASSIFY else None


def _host_runs_our_qt() -> bool:
    """Return whether the window can join a PySide6 application that the caller has started."""
    widgets = sys.modules.get("PySide6.QtWidgets")
    return (
        widgets is not None
        and isinstance(widgets.QApplication.instance(), widgets.QApplication)
        and threading.current_thread() is threading.main_thread()
        and not any(binding in sys.modules for binding in _OTHER_BINDINGS)
        and os.environ.get("PYQTGRAPH_QT_LIB") not in _OTHER_BINDINGS
    )


def edit_in_own_process(scene: Scene, checked: CheckedSteps | None) -> Scene:
    from svmstudio.app.run.display_check import explain_aborts, prepare_display

    prepare_display()
    explain_aborts()
    return edit_in_window(scene, checked)


def edit_in_window(scene: Scene, checked: CheckedSteps | None = None) -> Scene:
    """Show the scene until the window is closed, and return its points as they were edited."""
    from svmstudio.app.run import app
    from svmstudio.app.run.application import application
    from svmstudio.views.solver.progress import play_own_steps
    from svmstudio.workbench.session.session import Session
    from svmstudio.workbench.session.state import UiState

    application()
    with app.running(Session(scene, UiState()), None) as window:
        if checked:
            play_own_steps(window.session, *checked)
        app.wait_until_closed(window)
        edited = without_tests(window.session.own_scene)
    return Scene(edited.points, edited.labels, edited.classes)


def _labels(scene: Scene, original_classes: NDArray[Any]) -> NDArray[Any]:
    """Return the scene's labels in the type of the caller's y.

    A class that was added in the window is labelled with its name, or with the next integer.
    """
    label_by_name = {str(label): label for label in original_classes.tolist()}
    values = [label_by_name.get(name, name) for name in scene.classes]
    if len(original_classes) and original_classes.dtype.kind in "biuf":
        largest = int(original_classes.max())
        for index, name in enumerate(scene.classes):
            if name not in label_by_name:
                is_larger = name.isdecimal() and int(name) > largest
                largest = int(name) if is_larger else largest + 1
                values[index] = largest
    labels: NDArray[Any] = np.array(values)[scene.labels]
    if len(original_classes) and all(name in label_by_name for name in scene.classes):
        return labels.astype(original_classes.dtype)
    return labels

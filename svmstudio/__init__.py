"""SVM Studio shows how kernel machines work. Importing it does not load Qt."""

from svmstudio.app.api.show_window import show
from svmstudio.base.errors import ConvergenceWarning, DisplayError, InputError
from svmstudio.svm.model import Model, fit
from svmstudio.svm.step_check import check_steps

__all__ = [
    "ConvergenceWarning",
    "DisplayError",
    "InputError",
    "Model",
    "check_steps",
    "fit",
    "show",
]

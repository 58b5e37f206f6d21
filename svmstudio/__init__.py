"""SVM Studio shows how kernel machines work. Importing it does not load Qt."""

from svmstudio.errors import ConvergenceWarning, DisplayError, InputError
from svmstudio.model import Model, fit
from svmstudio.show_window import show

__all__ = ["ConvergenceWarning", "DisplayError", "InputError", "Model", "fit", "show"]

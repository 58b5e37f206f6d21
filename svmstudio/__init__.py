"""SVM Studio: see how kernel machines work. Importing it loads no Qt."""

from svmstudio.errors import ConvergenceWarning, DisplayError, InputError
from svmstudio.model import Model, fit
from svmstudio.script import show

__all__ = ["ConvergenceWarning", "DisplayError", "InputError", "Model", "fit", "show"]

"""SVM Studio: see how kernel machines work. Importing it loads no Qt."""

from svmstudio.errors import ConvergenceWarning, InputError
from svmstudio.model import Model, fit

__all__ = ["ConvergenceWarning", "InputError", "Model", "fit"]

"""This module gathers the two ways to train the same model in another program."""

from svmstudio.formats.writers.sklearn_script import sklearn_script
from svmstudio.formats.writers.svm_train import svm_train_command

__all__ = ["sklearn_script", "svm_train_command"]

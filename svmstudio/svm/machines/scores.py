"""Measure how far predictions are from the true labels or values."""

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.svm.machines.data import Data


def point_losses(predictions: Ints | Floats, data: Data) -> Floats:
    """Return each point's squared error in regression, and otherwise 1 for an error or outlier."""
    if data.values is not None:
        return np.asarray((predictions - data.values) ** 2, np.float64)
    wrong = predictions < 0 if data.labels is None else predictions != data.labels
    return np.asarray(wrong, np.float64)


def error_of(mean_loss: Floats | float, data: Data) -> Floats:
    """Turn a mean of `point_losses` into the share of errors, or the root mean squared error."""
    return np.asarray(mean_loss if data.values is None else np.sqrt(mean_loss), np.float64)


def prediction_error(predictions: Ints | Floats, data: Data) -> float:
    """Return the share of errors or outliers, or the root mean squared error."""
    if data.values is None:
        return float(point_losses(predictions, data).mean())
    errors = predictions - data.values
    unit = float(np.abs(errors).max()) or 1.0  # In this unit no square overflows.
    return unit * float(np.sqrt(np.mean((errors / unit) ** 2)))

"""Place the points of many classes on one plot, with a row for each class that is predicted.

The first class's row is at the height 0, the next at −1, and so on. From left to right, a point is
placed at its lead, which is the winning class's score against its closest rival.
"""

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.svm.machines.fitted import Fitted

_ROW_HEIGHT = 0.76


def place_in_rows(fitted: Fitted, points: Floats) -> Floats:
    decisions, present = fitted.decisions(points), np.flatnonzero(fitted.data.counts)
    winners = fitted.predictions(decisions).astype(np.int64)
    heights = _ROW_HEIGHT * _scatter(fitted.data.points, points) - present.searchsorted(winners)
    return np.column_stack([_leads(fitted, decisions, winners), heights])


def classes_at(fitted: Fitted, heights: Floats) -> Ints:
    """Return the class whose row holds each height."""
    present = np.flatnonzero(fitted.data.counts)
    classes: Ints = present.take(np.rint(-heights).astype(np.int64), mode="clip")
    return classes


def _leads(fitted: Fitted, decisions: Floats, winners: Ints) -> Floats:
    """Return each winner's smallest score, which is negative if it lost one of its contests."""
    if fitted.class_pairs[0][0] is None:
        runner_up, best = np.sort(decisions, axis=0)[-2:]
        return np.asarray(best - runner_up)
    negatives, positives = np.array(fitted.class_pairs).T[:, :, None]
    as_negative = np.where(negatives == winners, -decisions, np.inf)
    return np.asarray(np.where(positives == winners, decisions, as_negative).min(axis=0))


def _scatter(training: Floats, points: Floats) -> Floats:
    """Return evenly spread numbers within ±½. Each depends only on its point, so none jumps."""
    direction = np.random.default_rng(0).normal(size=points.shape[1])
    unit = float(np.ptp(training @ direction)) or 1.0
    shares: Floats = (points @ direction * 97 / unit) % 1 - 0.5
    return shares

"""Carries an earlier solution's coefficients over to the rows of an edited problem."""

from collections import defaultdict

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.machines.data import Part
from svmstudio.machines.solution import Solution


def carried_coefficients(previous: Solution, part: Part) -> Floats:
    """Rows keep their coefficient if they stayed in place, or can be found by their coordinates."""
    old, coefficients = previous.part, previous.coefficients
    if len(old) == len(part):
        if old.points.shape != part.points.shape or (old.target == part.target).all():
            return coefficients.copy()
        if (old.points == part.points).all(axis=1).mean() > 0.5:
            return coefficients.copy()
    guess = np.zeros(len(part))
    if old.points.shape[1] != part.points.shape[1]:
        return guess
    used = coefficients.nonzero()[0]
    known: dict[tuple[bytes, float], list[float]] = defaultdict(list)
    for row in used[::-1]:
        known[old.points[row].tobytes(), old.target[row]].append(coefficients[row])
    for row in np.isin(part.points[:, 0], old.points[used, 0]).nonzero()[0]:
        waiting = known.get((part.points[row].tobytes(), part.target[row]))
        if waiting:
            guess[row] = waiting.pop()
    return guess

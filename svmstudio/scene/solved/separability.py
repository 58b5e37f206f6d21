"""Decide whether a flat boundary can separate two classes."""

import numpy as np

from svmstudio.base import Floats, Ints

_INFEASIBLE = 2  # This is the status with which linprog reports that there is no solution.


def is_separable(points: Floats, signs: Ints) -> bool:
    """Return whether some w and b give y(w·x + b) ≥ 1 at every point: a linear programme."""
    from scipy.optimize import linprog  # It is slow to import, and seldom needed.

    if len(np.unique(signs)) < 2:
        return True
    centred = points - points.mean(axis=0)
    scaled = centred / np.where(centred.any(axis=0), np.abs(centred).max(axis=0), 1)
    constraints = -signs[:, None] * np.column_stack([scaled, np.ones(len(points))])
    cost, limits = np.zeros(constraints.shape[1]), -np.ones(len(points))
    return bool(linprog(cost, constraints, limits, bounds=(None, None)).status != _INFEASIBLE)

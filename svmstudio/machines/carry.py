"""Carries an earlier solution over to the rows of an edited problem."""

from collections import defaultdict

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.kernels import Linear
from svmstudio.machines.data import BinaryProblem
from svmstudio.machines.solution import Solution
from svmstudio.solvers.dual import Dual

# What carrying values over costs besides its kernel values, and the most that one slice can hold.
_OVERHEAD, _MAX_WORK = 20_000, 2_000_000


def carried_coefficients(previous: Solution, part: BinaryProblem) -> Floats:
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


def carried_product(
    previous: Solution, part: BinaryProblem, dual: Dual, weights: Floats
) -> Floats | None:
    """Σᵢ weights[i] K(xᵢ, x) at each row, by correcting the earlier values of f.

    None unless so few rows have moved or changed their weight that this is cheaper than the sum.
    """
    old, new, kernel = previous.part.points, part.points, dual.kernel
    if not (previous.converged and previous.expansion.kernel == kernel and old.shape == new.shape):
        return None
    terms = int(np.count_nonzero(weights != 0))
    budget = min(dual.kernel_sums.cost(terms) - _OVERHEAD, _MAX_WORK)
    if budget <= 0 or dual.ridge is not None or isinstance(kernel, Linear):  # which is centred
        return None
    moved = np.zeros(len(new), bool)
    moved[(old != new).ravel().nonzero()[0] // new.shape[1]] = True
    changed = (moved | (weights != previous.coefficients)).nonzero()[0]
    if 3 * len(changed) * len(new) > budget:
        return None
    product = previous.values - previous.expansion.offset
    if len(changed):
        centres = np.concatenate([new[changed], old[changed]])
        rows = kernel.matrix(centres, new)
        product += np.concatenate([weights[changed], -previous.coefficients[changed]]) @ rows
        product[changed] = rows[: len(changed)] @ weights
    return product

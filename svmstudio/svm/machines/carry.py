"""Carry an earlier solution over to the rows of an edited problem, for a warm start."""

from collections import defaultdict

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.sparse_points import is_sparse
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.solvers.dual import Dual

# The fixed cost of updating f, and the most work that fits in one time slice, in kernel values.
_OVERHEAD, _MAX_WORK = 20_000, 2_000_000


def carried_coefficients(previous: Solution, problem: BinaryProblem) -> Floats:
    """Return the previous solution's coefficient for each row of an edited problem.

    A row keeps its coefficient if it kept its index, or can be found by its coordinates. Any other
    row gets 0.
    """
    old, coefficients = previous.problem, previous.coefficients
    if is_sparse(old.points) or is_sparse(problem.points):  # These are matched only by index.
        is_same = np.array_equal(old.target, problem.target)
        return coefficients.copy() if is_same else np.zeros(len(problem))
    if len(old) == len(problem):
        if old.points.shape != problem.points.shape or (old.target == problem.target).all():
            return coefficients.copy()
        if (old.points == problem.points).all(axis=1).mean() > 0.5:
            return coefficients.copy()
    carried = np.zeros(len(problem))
    if old.points.shape[1] != problem.points.shape[1]:
        return carried
    used = coefficients.nonzero()[0]
    by_point: dict[tuple[bytes, float], list[float]] = defaultdict(list)
    for row in used[::-1]:
        by_point[old.points[row].tobytes(), old.target[row]].append(coefficients[row])
    for row in np.isin(problem.points[:, 0], old.points[used, 0]).nonzero()[0]:
        matches = by_point.get((problem.points[row].tobytes(), problem.target[row]))
        if matches:
            carried[row] = matches.pop()
    return carried


def carried_product(
    previous: Solution, problem: BinaryProblem, dual: Dual, weights: Floats
) -> Floats | None:
    """Return Σᵢ weights[i] K(xᵢ, x) at each row, by correcting the earlier values of f.

    Return None unless so few rows have moved or changed their weight that the correction is cheaper
    than the full sum.
    """
    old, new, kernel = previous.problem.points, problem.points, dual.kernel
    if not (previous.converged and previous.expansion.kernel == kernel and old.shape == new.shape):
        return None
    if is_sparse(old) or is_sparse(new):
        return None
    terms = int(np.count_nonzero(weights != 0))
    budget = min(dual.kernel_sums.cost(terms) - _OVERHEAD, _MAX_WORK)
    # The linear kernel may work on centred points, whose centre moves with every edit.
    if budget <= 0 or dual.ridge is not None or isinstance(kernel, Linear):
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

"""Find whether other multipliers, or another offset, would solve a problem just as well."""

import math
from functools import lru_cache

import numpy as np

from svmstudio.base import Floats, Ints, Mask
from svmstudio.base.sparse_points import is_sparse, row_keys, with_column
from svmstudio.scene.solved.report import Report, has_free_support_vectors, report_on
from svmstudio.svm.kernels import Kernel, Linear, Polynomial
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import NU, Task
from svmstudio.svm.machines.table import MACHINES

# With a larger KKT violation, a point near the edge cannot be told from one that is on it.
_EXACT = 1e-6
# More points would take too long. Any freedom among some of the points is a freedom of them all.
_MAX_EDGE_POINTS = 200
_ZERO_EIGENVALUE, _ZERO_LENGTH = 1e-13, 1e-6


def on_edge(report: Report) -> Mask:
    """Return the points that are known to lie exactly on an edge of the margin, tube or region."""
    solution = report.solution
    if solution is None or not report.sparse or solution.violation > _EXACT:
        return np.zeros(len(report.alpha), bool)
    error = max(report.noise, 1e-8 * float(np.ptp(solution.values)))
    edge: Mask = (np.abs(report.signed_slack) <= error) & (report.limits > 0)
    return edge


def touching(report: Report) -> Mask:
    """Return the points that lie on the edge, and yet are not support vectors."""
    return on_edge(report) & ~report.support


@lru_cache(1)  # The Summary asks whenever it is refreshed.
def has_other_multipliers(fitted: Fitted) -> bool:
    """Return whether the multipliers of any of the binary problems are known not to be unique."""
    reports = (report_on(Fitted(fitted.options, fitted.data, (s,))) for s in fitted.solutions)
    return fitted.converged and any(_can_be_shared_otherwise(report) for report in reports)


def has_other_offsets(fitted: Fitted) -> bool:
    """Return whether b can move in any binary problem, because every α is 0 or at its limit."""
    machine = MACHINES[fitted.options.model]
    if machine.formulation is None or not machine.boxed or fitted.options.offset != "free":
        return False
    return not has_free_support_vectors(fitted)


def _can_be_shared_otherwise(report: Report) -> bool:
    options = report.fitted.options
    is_strictly_concave = not report.machine.boxed and math.isfinite(options.C)
    if not report.sparse or is_strictly_concave:
        return False
    if _copies_can_trade(report):
        return True
    rows = np.flatnonzero(on_edge(report))
    if not _has_few_features(options.kernel):  # Only points at one position can be dependent.
        positions = _position_numbers(report.fitted.data.points[rows])
        rows = rows[np.bincount(positions)[positions] > 1]
    rows = rows[np.argsort(~report.support[rows], kind="stable")[:_MAX_EDGE_POINTS]]
    return len(rows) > 1 and _has_feasible_change(report, rows)


def _has_few_features(kernel: Kernel) -> bool:
    return isinstance(kernel, Linear | Polynomial) and kernel.is_psd


def _position_numbers(points: Floats) -> Ints:
    """Number the distinct rows, and return each row's number."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in row_keys(points)], np.int64)


def _copies_can_trade(report: Report) -> bool:
    """Return whether a support vector could pass some of its α to a copy of itself.

    This holds for any kernel, and can be seen even in a solution that is not exact.
    """
    assert report.solution is not None
    problem, error = report.solution.problem, report.solution.violation + report.noise
    is_near = (np.abs(report.signed_slack) <= error) & (report.limits > 0)
    near = is_near[problem.rows]
    cases = _position_numbers(with_column(problem.points[near], problem.target[near]))
    can_give = np.bincount(cases, report.support[is_near]) > 0
    can_take = np.bincount(cases, ~report.bounded[is_near]) > 0
    return bool((can_give & can_take & (np.bincount(cases) > 1)).any())


def _has_feasible_change(report: Report, rows: Ints) -> bool:
    """Return whether these multipliers can change, within their limits, and leave w as it is."""
    sides, gram = _sides(report)[rows], _gram(report, rows)
    gram = gram * np.outer(sides, sides)  # A change of α changes its coefficient by side·α.
    if NU in report.machine.parameters:  # Σα is fixed too.
        gram += 1.0
    values, vectors = np.linalg.eigh(gram)
    changes = vectors[:, values <= _ZERO_EIGENVALUE * values[-1]]
    if not changes.size:
        return False
    # An α of 0 can only rise, and one at its limit can only fall.
    directions = np.select([~report.support[rows], report.bounded[rows]], [1.0, -1.0], 0.0)
    limited = (directions[:, None] * changes)[directions != 0]
    if len(limited) < changes.shape[1]:
        return True
    basis, lengths, _ = np.linalg.svd(limited, full_matrices=False)
    return bool(lengths[-1] < _ZERO_LENGTH) or _spans_a_non_negative_vector(basis)


def _spans_a_non_negative_vector(basis: Floats) -> bool:
    from scipy.optimize import nnls  # It is slow to import.

    # Look for v ≥ 0 that has no part outside the span, and whose entries add up to 1.
    size = len(basis)
    conditions = np.vstack([np.eye(size) - basis @ basis.T, np.ones(size)])
    try:
        _, miss = nnls(conditions, np.append(np.zeros(size), 1.0))
    except RuntimeError:  # It ran out of iterations, so nothing is known.
        return False
    return bool(miss < _ZERO_LENGTH)


def _sides(report: Report) -> Floats:
    """Return the sign that each point's coefficient has, or would have if it were not 0."""
    assert report.solution is not None
    problem, task = report.solution.problem, report.fitted.options.task
    sides = np.ones(len(report.alpha))
    if task == Task.CLASSIFY:
        sides[problem.rows] = problem.target
    elif task == Task.REGRESS:
        coefficients = report.solution.coefficients
        sides = np.copysign(1.0, np.where(coefficients != 0, coefficients, report.margins))
    return sides


def _gram(report: Report, rows: Ints) -> Floats:
    """Return a Gram matrix with the same linear dependences as the points' features and offset.

    These do not depend on the units, so the points are rescaled to keep it well conditioned.
    """
    options, points = report.fitted.options, report.fitted.data.points[rows]
    kernel, has_offset = options.kernel, options.offset != "none"
    if not _has_few_features(kernel):
        positions = _position_numbers(points)
        return np.equal.outer(positions, positions).astype(float)
    if is_sparse(points):  # Features that all these points lack make no difference.
        points = np.asarray(points[:, np.union1d(np.flatnonzero(points.any(axis=0)), [0])])
    degree = kernel.degree if isinstance(kernel, Polynomial) else 1
    has_lower_powers = kernel.coef0 > 0 if isinstance(kernel, Polynomial) else has_offset
    if has_lower_powers:
        points = points - points[0]
    reach = np.abs(points).max(axis=0)
    points = points / np.where(reach > 0, reach, 1.0)
    products = points @ points.T / points.shape[1]
    gram: Floats = ((products + has_lower_powers) / (1 + has_lower_powers)) ** degree + has_offset
    return gram

"""Train a small classifier at several values of C, and score other points with each model.

It only saves time, so whatever is unusual or hard is left for `training` to solve on its own.
"""

import math
from collections.abc import Sequence

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.base.sparse_points import joined
from svmstudio.svm.machines.classifiers import Svc
from svmstudio.svm.machines.data import BinaryProblem, Data
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.space import Space
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import prepare
from svmstudio.svm.solvers.fast.c_path import solve_c_path
from svmstudio.svm.solvers.fast.lazy_rows import NO_RIDGE, NO_SLOTS, given_rows, lazy_rows
from svmstudio.svm.solvers.fast.stack import LAST_OFFSET, ROUNDING_HEADROOM
from svmstudio.svm.solvers.optimisers import AUTO
from svmstudio.svm.solvers.row_store import is_wide

# The first limit is for rows that are computed on demand, and the second for a whole matrix.
_MAX_POINTS, _MAX_POINTS_IN_MATRIX = 1200, 600


def can_share_rows(options: Options, n_points: int) -> bool:
    """Return whether models that differ from this one only in C can be trained together."""
    kernel = options.kernel
    return (
        MACHINES[options.model].formulation is Svc
        and (options.solver, options.offset) == (AUTO.name, "free")
        and math.isfinite(options.C)
        and kernel.is_psd
        and n_points <= (_MAX_POINTS_IN_MATRIX if kernel.jit_params is None else _MAX_POINTS)
    )


def train_at_penalties(
    data: Data, others: Floats, options: Options, penalties: Sequence[float], threshold: float = 0.0
) -> Sliced[list[tuple[Fitted, Floats] | None]]:
    """Return each C's model with its decisions at the other points, or None if it proved hard."""
    order, by_problem = np.argsort(penalties, kind="stable"), []
    for problem in prepare(data, options):
        work = _solutions(problem, others, options, np.array(penalties, float)[order], threshold)
        by_problem.append((yield from work))
    models: list[tuple[Fitted, Floats] | None] = [None] * len(penalties)
    for index, solved in zip(order.tolist(), zip(*by_problem, strict=True), strict=True):
        solutions, decisions = zip(*solved, strict=True)
        if all(solution.converged for solution in solutions):
            own = options.updated(C=penalties[index])
            models[index] = Fitted(own, data, solutions), np.array(decisions)
    return models


def _solutions(
    problem: BinaryProblem, others: Floats, options: Options, penalties: Floats, threshold: float
) -> Sliced[list[tuple[Solution, Floats]]]:
    size, kernel = len(problem), options.kernel
    space = Space.of(kernel, joined([problem.points, others]), "free")
    target, weights = np.zeros((2, len(space.points)))
    target[:size], weights[:size] = problem.target, problem.weights
    if kernel.jit_params is None or is_wide(space.points):
        cache = given_rows(kernel.matrix(space.points, space.points))
    else:
        rows, members = np.empty((len(target) + 1, len(target))), np.arange(len(target))
        cache = lazy_rows(kernel.jit_params, space.points, NO_SLOTS, members, NO_RIDGE, rows)
    betas, residuals, results = yield from solve_c_path(
        cache, space.diagonal, target, weights, penalties, float(options.tol), float(threshold)
    )
    own_space = Space(kernel, space.points[:size], space.origin, space.diagonal[:size])
    values, solved = target - residuals + results[:, LAST_OFFSET, None], []
    for penalty, beta, f, result in zip(
        penalties.tolist(), betas, values, results.tolist(), strict=True
    ):
        steps, violation, rounding, objective, norm_squared, _, offset = result
        is_solved = max(violation, ROUNDING_HEADROOM * rounding) < min(options.tol, 1)
        solution = Solution(
            problem, own_space, beta[:size], offset, f[:size], penalty * problem.weights,
            objective, norm_squared, int(steps), violation, is_solved, rounding,
        )  # fmt: skip
        solved.append((solution, f[size:]))
    return solved

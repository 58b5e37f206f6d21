"""Regularisation networks with a smooth loss, solved by Newton's method on the coefficients.

The optimum has cᵢ = −C ∂V/∂fᵢ, so each step solves (I + WK)δc + Wδb = −C ∂V/∂f − c, where W holds
C ∂²V/∂f². For the square loss one step is exact, and any more only remove rounding error.
"""

from functools import partial

import numpy as np

from svmstudio.base import EPSILON, Floats, InputError, Sliced, count, in_thread
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.losses import CERTAIN_LOG_ODDS, SQUARE, SmoothLoss
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.space import Space
from svmstudio.svm.solvers.gram import gram_of

_MAX_STEPS = 100
_STEP_TOLERANCE = 1e-7
_SINGULAR_MESSAGE = (
    "The matrix K + I/C is numerically singular, so there is no unique solution. Lower C or the "
    "degree, or standardise (scale) the data."
)


def solve_network(
    loss: SmoothLoss, problem: BinaryProblem, options: Options
) -> Sliced[list[Solution]]:
    space = Space.of(options.kernel, problem.points, options.offset)
    gram = yield from gram_of(space.kernel, space.points)
    y, penalties = problem.target, options.C * problem.weights
    target_scale = float(np.abs(y).max()) or 1.0
    c, product, b = np.zeros(len(y)), np.zeros(len(y)), 0.0

    def primal(c: Floats, product: Floats, b: float) -> float:
        return float(0.5 * c @ product + penalties @ loss.value(y, product + b))

    steps, change = 0, np.inf
    if options.offset == "free" and options.task == Task.CLASSIFY:
        signs = np.unique(y[penalties > 0])
        if len(signs) < 2:  # A class has no weight, so b alone gives the other class every point.
            b, change = float(signs.sum()) * (1.0 if loss is SQUARE else CERTAIN_LOG_ODDS), 0.0
    while change > _STEP_TOLERANCE * target_scale and steps < _MAX_STEPS:
        weights = penalties * loss.hessian(y, product + b)
        right_sides = np.column_stack(
            [penalties * loss.negative_gradient(y, product + b) - c, weights]
        )
        try:
            if not steps or loss is not SQUARE:  # The square loss has the same matrix at each step.
                solve = yield from in_thread(partial(gram.factorise, weights))
            dc, per_b = solve(right_sides).T
        except np.linalg.LinAlgError:
            raise InputError(_SINGULAR_MESSAGE) from None
        db = float((c + dc).sum() / per_b.sum()) if options.offset == "free" else 0.0
        dc = dc - db * per_b
        d_product = space.kernel.weighted_sum(space.points, dc, space.points)
        previous_change, change = change, float(np.abs(d_product + db).max())
        if steps > 1 and (loss is SQUARE or change < 1e-3) and not change < previous_change:
            break  # Only rounding error is left.
        step_size, objective_before = 1.0, primal(c, product, b)
        while loss is not SQUARE and step_size * change > 1e-2:
            trial = c + step_size * dc, product + step_size * d_product, b + step_size * db
            if primal(*trial) <= objective_before:
                break
            step_size /= 2
        c, product, b = c + step_size * dc, product + step_size * d_product, b + step_size * db
        steps += 1

    converged = change / target_scale < max(options.tol, _STEP_TOLERANCE)
    objective = primal(c, product, b)
    # A result that is worse than f = 0 means that the linear systems could not be solved.
    if not converged and not objective <= primal(0 * y, 0 * y, 0.0):
        raise InputError(_SINGULAR_MESSAGE)
    norms = np.sqrt(np.abs(space.kernel.diagonal(space.points)))
    method = "one linear system" if loss is SQUARE else f"Newton's method in {count(steps, 'step')}"
    solution = Solution(
        problem, space, c, b, product + b, np.full(len(y), np.inf),
        objective=objective,  # The dual has the same value at the optimum.
        norm_squared=float(c @ product),
        iterations=1 if loss is SQUARE else steps,
        violation=change / target_scale,
        converged=converged,
        rounding=EPSILON * float(norms.max() * (np.abs(c) @ norms)),
        method=f"{method}, using {gram.method}",
    )  # fmt: skip
    return [solution]

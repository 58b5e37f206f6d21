"""An interior-point method for duals that SMO finds too ill-conditioned.

With a huge C or a tiny ν the dual is almost flat in most directions, and SMO needs millions of
steps. It is flat because K has a low numerical rank. With a thin factor K = GGᵀ, one Newton step
over all the multipliers costs only n·rank², and a few dozen steps reach the optimum (Fine and
Scheinberg, 2001). The steps here are Mehrotra's predictor and corrector.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmstudio.base import EPSILON, Floats, Sliced
from svmstudio.svm.solvers.dual import Dual
from svmstudio.svm.solvers.gram import thin_factor
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.trace import StepKind
from svmstudio.svm.solvers.warm_start import jump_if_better

_FACTOR_ERROR, _MAX_FACTOR_ERROR = 1e-3, 1e-2
_MAX_STEPS = 60
_GAP_TOLERANCE = 1e-10  # It stops at this duality gap, as a share of the objective.
_MAX_FACTOR_SIZE = 20_000_000
_STEP_SHARE = 0.995  # A step goes this share of the way to the nearest bound.
_SLICE_WORK = 3e8
# Rows 0 and 1 of the arrays below belong to the lower and the upper bounds.
_INWARDS = np.array([[1.0], [-1.0]])


@dataclass
class _Point:
    """A position strictly inside the box, or a change of position."""

    beta: Floats
    offsets: Floats
    slacks: Floats
    """The distance to each bound."""
    bound_duals: Floats
    """The Lagrange multiplier, or dual, of each bound. It is 0 where the bound is infinite."""

    def moved(self, change: "_Point", length: float) -> "_Point":
        return _Point(
            self.beta + length * change.beta,
            self.offsets + length * change.offsets,
            self.slacks + length * change.slacks,
            self.bound_duals + length * change.bound_duals,
        )

    @property
    def gap(self) -> float:
        return float((self.slacks * self.bound_duals).sum())


def restart_near_optimum(state: Iterate) -> Sliced[None]:
    """Move to the interior-point solution, if a thin factor is close enough to K."""
    dual = state.dual
    if dual.may_diverge or not dual.kernel.is_psd:
        return
    points = dual.points[: dual.n_points]
    max_rank = min(10 * math.isqrt(len(points)), _MAX_FACTOR_SIZE // len(points))
    # An error in K moves f by about that error times a multiplier. The fast path corrects that.
    largest = float(np.abs(state.beta).max()) or 1.0
    factor, remainder = yield from thin_factor(
        dual.kernel, points, max_rank, _FACTOR_ERROR / largest
    )
    if remainder.mean() * largest > _MAX_FACTOR_ERROR:
        return
    yield from jump_if_better(
        state, (yield from interior_point(dual, factor)), StepKind.INTERIOR_POINT
    )


def interior_point(dual: Dual, factor: Floats) -> Sliced[Floats]:
    """Return multipliers that are close to the optimum. `factor` has one row for each point."""
    problem = _Problem(dual, factor)
    point = previous = problem.start()
    for _ in range(_MAX_STEPS):
        try:
            solve = yield from problem.factorise(point)
            predictor = problem.direction(point, solve, -point.slacks * point.bound_duals)
        except np.linalg.LinAlgError:
            break
        predicted = point.moved(predictor, _longest_step(point, predictor))
        centre = (predicted.gap / point.gap) ** 3 * point.gap / problem.bounded.sum()
        target_change = (
            centre - point.slacks * point.bound_duals - predictor.slacks * predictor.bound_duals
        )
        corrector = problem.direction(point, solve, target_change)
        next_point = point.moved(corrector, _STEP_SHARE * _longest_step(point, corrector))
        if not np.isfinite(next_point.gap):
            break
        previous, point = point, next_point
        if point.gap < _GAP_TOLERANCE * abs(dual.target @ point.beta):
            break
        yield
    # At the optimum either a bound's slack or its dual is 0. Take it to be the one falling faster.
    on_bound = problem.bounded & (
        point.slacks * previous.bound_duals < point.bound_duals * previous.slacks
    )
    beta = point.beta.clip(dual.lower, dual.upper)
    return np.where(on_bound[0], dual.lower, np.where(on_bound[1], dual.upper, beta))


class _Problem:
    """The dual with K replaced by its thin factor."""

    def __init__(self, dual: Dual, factor: Floats) -> None:
        self.dual, self.factor = dual, np.ascontiguousarray(factor)
        self.ridge = np.zeros(len(dual)) if dual.ridge is None else dual.ridge
        self.movable = dual.widths > 0
        self.bounded = np.isfinite([dual.lower, dual.upper]) & self.movable
        self.sums = np.array([total for _, total in dual.sums])
        self.groups = np.zeros((len(dual.sums), len(dual)))
        for row, group in zip(self.groups, dual.groups, strict=True):
            row[group] = 1

    def start(self) -> _Point:
        """Start in the middle of the box. With a ridge and no box, 1/ridge is a typical size."""
        dual = self.dual
        half = np.where(np.isfinite(dual.widths), dual.widths, 1 / (self.ridge + 1e-300)) / 2
        beta = np.where(np.isfinite(dual.lower), dual.lower + half, dual.upper - half)
        point = _Point(beta, np.zeros(len(self.sums)), np.where(self.bounded, half, 1.0), 0 * half)
        point.bound_duals = self.bounded * (np.abs(self._gradient(point)).max() + 1e-200)
        return point

    def factorise(self, point: _Point) -> Sliced[Callable[[Floats], Floats]]:
        """Return a solver for (D + GGᵀ)x = b, where D is diagonal, by Woodbury's identity."""
        from scipy.linalg import cho_factor, cho_solve  # It is slow to import.

        floor = 100 * EPSILON * np.abs(self.dual.diagonal) + 1e-300
        inverse = self.movable / (
            self.ridge + floor + (point.bound_duals / point.slacks).sum(axis=0)
        )
        roots, rank = np.sqrt(self.dual.sum_by_point(inverse)), self.factor.shape[1]
        inner, rows = np.eye(rank), int(_SLICE_WORK / rank**2) + 1
        for first in range(0, len(roots), rows):
            scaled = self.factor[first : first + rows] * roots[first : first + rows, None]
            inner += scaled.T @ scaled
            yield
        cholesky = cho_factor(inner, check_finite=False)

        def solve(right: Floats) -> Floats:
            inside = cho_solve(cholesky, self._project(inverse * right).T, check_finite=False).T
            solution: Floats = inverse * (right - self._expand(inside))
            return solution

        return solve

    def direction(
        self, point: _Point, solve: Callable[[Floats], Floats], target_change: Floats
    ) -> _Point:
        """Return the Newton step that changes each slack times its dual by `target_change`."""
        target_change = target_change * self.bounded
        barrier = (_INWARDS * (point.bound_duals + target_change / point.slacks)).sum(axis=0)
        solved = solve(np.vstack([self._gradient(point) + barrier, self.groups]))
        missing = self.sums - self.groups @ point.beta
        offsets = np.linalg.solve(self.groups @ solved[1:].T, self.groups @ solved[0] - missing)
        beta = solved[0] - offsets @ solved[1:]
        slacks = _INWARDS * beta * self.bounded
        bound_duals = (target_change - point.bound_duals * slacks) / point.slacks
        return _Point(beta, offsets.astype(float), slacks, bound_duals)

    def _gradient(self, point: _Point) -> Floats:
        product = self._expand(self._project(point.beta)) + self.ridge * point.beta
        return self.dual.target - product - point.offsets @ self.groups

    def _project(self, values: Floats) -> Floats:
        return self.dual.sum_by_point(values) @ self.factor

    def _expand(self, values: Floats) -> Floats:
        return np.tile(values @ self.factor.T, self.dual.copies)


def _longest_step(point: _Point, change: _Point) -> float:
    now = np.append(point.slacks, point.bound_duals)
    rate = np.append(change.slacks, change.bound_duals)
    return float(np.min(now[rate < 0] / -rate[rate < 0], initial=1.0))

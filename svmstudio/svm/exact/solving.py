"""Maximise the dual in exact arithmetic, and prove the answer with the KKT conditions.

SMO alone may only approach the answer for ever. So after each step, the multipliers that are not at
a bound jump straight to their best values, which solve a linear system. The dual rises each time,
and there are finitely many ways to be at the bounds, so the search ends.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmstudio.base import InputError, Sliced
from svmstudio.svm.exact.problem import ExactProblem, Fractions, Limit, zeros


@dataclass(frozen=True, eq=False)
class ExactStep:
    """One step of SMO. It moves one multiplier, or two if their sum must be kept."""

    pair: tuple[int, ...]
    before: Fractions
    direction: Fractions
    slope: Fraction
    curvature: Fraction
    room: Limit
    """How far it can go before a multiplier reaches a bound."""

    @property
    def length(self) -> Fraction:
        peak = self.slope / self.curvature if self.curvature else math.inf
        return _finite(min(peak, self.room))

    @property
    def after(self) -> Fractions:
        return np.asarray(self.before + self.length * self.direction)


@dataclass(frozen=True, eq=False)
class ExactSolution:
    """The optimal multipliers, and everything that follows from them."""

    problem: ExactProblem
    alpha: Fractions

    @property
    def free(self) -> list[int]:
        return _free(self.problem, self.alpha)

    @property
    def coefficients(self) -> Fractions:
        return np.asarray(self.alpha * self.problem.y)

    @cached_property
    def offset_range(self) -> tuple[Fraction, Fraction]:
        """The least and the greatest b that the KKT conditions allow, if the offset is free."""
        wishes = self.problem.y * self.problem.slopes(self.alpha)
        rising, falling = movable(self.problem, self.alpha)
        return max(wishes[rising]), min(wishes[falling])

    @property
    def b(self) -> Fraction:
        if self.problem.has_equality:
            return Fraction(sum(self.offset_range), 2)
        return Fraction(self.coefficients.sum() if self.problem.offset == "absorbed" else 0)

    @property
    def w(self) -> Fractions:
        """The weight vector, which means something only for the linear kernel."""
        return np.asarray(self.coefficients @ self.problem.points)

    @property
    def norm_squared(self) -> Fraction:
        return Fraction(self.alpha @ self.problem.Q @ self.alpha)

    @cached_property
    def margins(self) -> Fractions:
        """The value of y·f at each point. An absorbed offset is already in the Gram matrix."""
        offset = self.b if self.problem.has_equality else 0
        return np.asarray(self.problem.Q @ self.alpha + self.problem.y * offset)

    @property
    def dual(self) -> Fraction:
        return self.problem.dual(self.alpha)

    @property
    def slack_cost(self) -> Fraction:
        pairs = zip(self.problem.limits, 1 - self.margins, strict=True)
        return Fraction(sum(limit * slack for limit, slack in pairs if slack > 0))

    @property
    def is_optimal(self) -> bool:
        problem, alpha = self.problem, self.alpha
        in_box = ((alpha >= 0) & (alpha <= problem.limits)).all()
        is_balanced = not problem.has_equality or self.coefficients.sum() == 0
        none_too_small = (self.margins[alpha < problem.limits] >= 1).all()
        none_too_large = (self.margins[alpha > 0] <= 1).all()
        return bool(in_box and is_balanced and none_too_small and none_too_large)


def solve(problem: ExactProblem) -> Sliced[ExactSolution]:
    alpha = zeros(len(problem))
    while step := smo_step(problem, alpha):
        alpha, is_best = step.after, False
        while not is_best:
            alpha, is_best = _move_free_multipliers(problem, alpha)
            yield
    solution = ExactSolution(problem, alpha)
    assert solution.is_optimal
    return solution


def smo_step(problem: ExactProblem, alpha: Fractions) -> ExactStep | None:
    """Return the step that the real solver would choose, or None if α is optimal."""
    residuals, gram = problem.y * problem.slopes(alpha), problem.gram
    rising, falling = movable(problem, alpha)
    direction = zeros(len(problem))
    if problem.has_equality:
        i = max(rising, key=lambda k: residuals[k])

        def gain(k: int) -> Limit:
            curvature = gram[i, i] + gram[k, k] - 2 * gram[i, k]
            return (residuals[i] - residuals[k]) ** 2 / curvature if curvature else math.inf

        partners = [k for k in falling if residuals[k] < residuals[i]]
        if not partners:
            return None
        pair: tuple[int, ...] = (i, max(partners, key=gain))
        direction[list(pair)] = problem.y[list(pair)] * [1, -1]
    else:
        wrong = [k for k in rising if residuals[k] > 0] + [k for k in falling if residuals[k] < 0]
        if not wrong:
            return None
        i = max(wrong, key=lambda k: residuals[k] ** 2 / gram[k, k] if gram[k, k] else math.inf)
        pair, direction[i] = (i,), problem.y[i] * (1 if residuals[i] > 0 else -1)
    slope, curvature = problem.slopes(alpha) @ direction, direction @ problem.Q @ direction
    return ExactStep(pair, alpha, direction, slope, curvature, _room(problem, alpha, direction))


def _free(problem: ExactProblem, alpha: Fractions) -> list[int]:
    return [k for k in range(len(alpha)) if 0 < alpha[k] < problem.limits[k]]


def movable(problem: ExactProblem, alpha: Fractions) -> tuple[list[int], list[int]]:
    """Return the points whose αy can still rise, and those whose αy can still fall."""
    can_grow, can_shrink, is_positive = alpha < problem.limits, alpha > 0, problem.y > 0
    rising = np.where(is_positive, can_grow, can_shrink)
    falling = np.where(is_positive, can_shrink, can_grow)
    return np.flatnonzero(rising).tolist(), np.flatnonzero(falling).tolist()


def _room(problem: ExactProblem, alpha: Fractions, direction: Fractions) -> Limit:
    rooms: list[Limit] = [math.inf]
    for value, limit, rate in zip(alpha, problem.limits, direction, strict=True):
        if rate < 0:
            rooms.append(value / -rate)
        elif rate > 0 and limit != math.inf:
            rooms.append((limit - value) / rate)
    return min(rooms)


def _finite(length: Limit) -> Fraction:
    if not isinstance(length, Fraction):
        raise InputError(
            "This kernel cannot separate these classes, so the hard margin (C = ∞) has no "
            "solution. Choose a finite C, or another kernel."
        )
    return length


def _move_free_multipliers(problem: ExactProblem, alpha: Fractions) -> tuple[Fractions, bool]:
    """Move the free multipliers towards their best values, and say whether they arrived.

    If they do not arrive, one more of them is at a bound.
    """
    free, slopes = _free(problem, alpha), problem.slopes(alpha)
    if not free:
        return alpha, True
    matrix, target = problem.Q[np.ix_(free, free)], slopes[free]
    if problem.has_equality:  # The offset is one more unknown, and Σαy = 0 one more equation.
        signs = problem.y[free]
        matrix = np.vstack([np.column_stack([matrix, signs]), np.append(signs, zeros(1))])
        target = np.append(target, zeros(1))
    vector, is_unique = _eliminate(matrix, target)
    direction = zeros(len(problem))
    direction[free] = vector[: len(free)]
    if is_unique:
        length = min(_room(problem, alpha, direction), Fraction(1))
        return alpha + _finite(length) * direction, length == 1
    # The dual is straight in this direction, so follow it uphill, or on the level, to a bound.
    slope = slopes @ direction
    if slope < 0 or (slope == 0 and direction.min() >= 0):
        direction = -direction
    return alpha + _finite(_room(problem, alpha, direction)) * direction, False


def _eliminate(matrix: Fractions, target: Fractions) -> tuple[Fractions, bool]:
    """Solve a linear system by Gauss–Jordan elimination, and return the solution and True.

    If the matrix is singular, return a vector that it maps to zero, and False.
    """
    rows, size = np.column_stack([matrix, target]), len(target)
    for column in range(size):
        pivot = next((row for row in range(column, size) if rows[row, column]), None)
        if pivot is None:
            vector = zeros(size)
            vector[:column], vector[column] = -rows[:column, column], Fraction(1)
            return vector, False
        rows[[column, pivot]] = rows[[pivot, column]]
        pivot_row = rows[column] / rows[column, column]
        rows = rows - np.outer(rows[:, column], pivot_row)
        rows[column] = pivot_row
    return rows[:, -1], True

"""Coordinate ascent for a kernel with explicit features, which keeps w in place of the residuals.

A step then costs only one point's features, and not a row of K (Hsieh and others, 2008).

A feature that many points share, such as the word "the", would make every step tiny. So a step
moves its weight by only a share of what it should, and the weight catches up between sweeps. The
offset is treated alike. For a free offset, that is the method of multipliers.
"""

import math

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.base.sparse_points import as_matrix, is_sparse
from svmstudio.svm.kernels.products import weighted_rows
from svmstudio.svm.kernels.sparse_loops import Parts, parts, row_dots
from svmstudio.svm.solvers.fast.sweep_loop import MODULUS, sweep_for_a_pass
from svmstudio.svm.solvers.iterate import Iterate

# A step goes this many times as far as the top of its parabola, which saves sweeps.
_OVER_RELAXATION = 1.2
# An offset acts as a constant feature with this share of a point's squared length.
_PULL_SHARE = 0.1
# A feature is common if its squares, over the free points, add up to this many squared lengths.
_COMMON = 6
# The common features are found after this many passes, and again whenever the passes have doubled.
_FIRST_REVIEW = 10
# What they are still owed hides part of the violation, so the goal is this many times lower.
_HIDDEN_FACTOR = 6
# A variable this near to breaking its condition takes part in the next run.
_NEAR = 0.1


class Sweeps:
    """A series of sweeps, which has `patience` passes over the data to halve the violation."""

    def __init__(self, state: Iterate, patience: float) -> None:
        dual, points = state.dual, state.dual.kernel_sums.features
        assert points is not None
        self._state, self._dual, self._points, self._rows = state, dual, points, _rows(points)
        self._beta = state.beta.copy()
        self._w = weighted_rows(dual.sum_by_point(self._beta), points)
        self._offsets, self._sums = np.zeros((2, 2))
        self._offsets[: len(dual.sums)] = state.offsets
        self._sums[0] = 0.0 if dual.sums else self._beta.sum()
        self._ridge = np.zeros(len(dual)) if dual.ridge is None else dual.ridge
        self._common, self._shares, self._owed = np.empty(0, np.int64), np.empty(0), np.empty(0)
        self._pull = dual.kernel_sums.constant
        self._set_steps(self._rows[2], dual.diagonal - self._ridge - self._pull)
        self._random, self._patience = np.random.default_rng(0), patience
        self._first_violation = self._least_violation = state.violation or 1.0
        self._passes, self._next_review = 0.0, _FIRST_REVIEW if is_sparse(points) else math.inf

    def _set_steps(self, pushes: Floats, squared_lengths: Floats) -> None:
        """Set how far a unit step moves w through each value, and the curvature that follows."""
        pull = _PULL_SHARE * float(squared_lengths.mean()) or 1.0
        if not self._dual.sums:
            pull = min(pull, self._dual.kernel_sums.constant)
        self._offsets += (self._pull - pull) * self._sums
        self._pushes, self._pull = pushes, pull
        self._curvature = (squared_lengths + self._ridge + pull) / _OVER_RELAXATION

    @property
    def progress(self) -> float:
        """How many times the violation has been halved."""
        return math.log2(self._first_violation / self._least_violation)

    def run(self, tol: float) -> Sliced[bool]:
        """Sweep until the violation seems to be below `tol`, and return False if it gave up.

        Variables that press hard on a bound are left out, so the caller must check the result.
        """
        dual, state, violation = self._dual, self._state, self._state.violation
        active = (dual.excess(state.beta, state.residual) > -max(violation, _NEAR)).nonzero()[0]
        split, constant = dual.groups[0].stop if dual.sums else len(dual), dual.kernel_sums.constant
        while self._passes < self._patience * (1 + self.progress):
            # With a free offset, the violation is the distance between two residuals.
            goal = tol / (2 if dual.sums else 1) / (_HIDDEN_FACTOR if len(self._common) else 1)
            n_active, violation, visits = sweep_for_a_pass(
                active, int(self._random.integers(MODULUS)), self._rows, self._pushes,
                dual.target, dual.lower, dual.upper, self._ridge, self._curvature,
                split, self._pull, constant, self._beta, self._w, self._offsets, self._sums,
                self._common, self._shares, self._owed, violation, goal,
            )  # fmt: skip
            active, self._passes = active[:n_active], self._passes + visits / len(dual)
            self._least_violation = min(self._least_violation, max(violation, tol))
            if not violation > goal:
                return True
            is_slow = violation > 30 * tol and (len(self._common) > 0 or 8 * n_active > len(dual))
            if is_slow and self._passes > self._next_review:
                self._next_review = 2 * self._passes
                self._find_common_features()
            yield
        return False

    def _find_common_features(self) -> None:
        dual, (starts, features, values) = self._dual, self._rows
        is_free = dual.free(self._beta).reshape(dual.copies, -1).any(axis=0)
        free_rows = as_matrix(self._points)[is_free]
        sizes = np.bincount(free_rows.indices, free_rows.data**2, len(self._w))
        limit = math.inf
        for _ in range(3):  # The squared lengths shrink as the common features do.
            limit = _COMMON * np.minimum(sizes, limit).sum() / max(free_rows.shape[0], 1)
        shares, owed = np.ones(len(sizes)), np.zeros(len(sizes))
        owed[self._common] = self._owed
        self._common = (sizes > limit).nonzero()[0]
        self._shares, self._owed = limit / sizes[self._common], owed[self._common]
        shares[self._common], owed[self._common] = self._shares, 0.0
        self._w += owed  # A feature that is no longer common is paid in full.
        pushes = values * shares.take(features)
        self._set_steps(pushes, np.tile(row_dots(starts, values, pushes), dual.copies))

    @property
    def beta(self) -> Floats:
        """The multipliers, after the error in each group's sum is spread over the free ones."""
        dual, beta = self._dual, self._beta.copy()
        for group, surplus in zip(dual.groups, self._sums, strict=False):
            is_free = dual.free(beta)[group]
            beta[group][is_free] -= surplus / max(np.count_nonzero(is_free), 1)
        return beta.clip(dual.lower, dual.upper)


def _rows(points: Floats) -> Parts:
    """Return points as `parts` does, with no list of features if they are dense."""
    if is_sparse(points):
        return parts(as_matrix(points))
    starts = np.arange(0, points.size + 1, points.shape[1], dtype=np.int64)
    return starts, np.empty(0, np.int32), points.ravel()

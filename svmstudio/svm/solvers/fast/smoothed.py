"""Newton's method in w, for a kernel with far fewer explicit features than there are points.

Tying β to its last value by a spring rounds off the corners of the loss. Each β then follows from
its own residual, which leaves a smooth problem in w and the offsets. Its solution gives the next β,
and the spring weakens. This is the proximal point method (Rockafellar, 1976).
"""

from contextlib import suppress

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.base.arrays import spans
from svmstudio.base.cores import shared_map
from svmstudio.svm.kernels.products import times, weighted_rows
from svmstudio.svm.solvers.dual import Dual

_MAX_FEATURES, _MIN_POINTS_PER_FEATURE = 1500, 4
_MIN_SPRINGS, _MAX_SPRINGS, _MAX_NEWTON_STEPS, _MAX_LINE_STEPS = 4, 20, 40, 30
# Each spring rounds the corners over this share of the last one's width.
_NARROWING = 0.25
# The curvature is estimated from about this many points for each feature.
_SAMPLE_PER_FEATURE = 6
_MIN_SHARED_WORK = 30_000_000


def suits(dual: Dual) -> bool:
    features = dual.kernel_sums.features
    if features is None:
        return False
    n_features: int = features.shape[1]
    return n_features <= min(_MAX_FEATURES, len(features) / _MIN_POINTS_PER_FEATURE)


def smoothed_optimum(dual: Dual, start: Floats, width: float, tol: float) -> Sliced[Floats]:
    """Return multipliers of which few are left for SMO to move. `width` is a typical residual."""
    primal, beta = _Primal(dual), start
    with suppress(np.linalg.LinAlgError):
        for spring in range(_MAX_SPRINGS):
            primal.tie(beta, width)
            previous, beta = beta, (yield from primal.solve(width / 10))
            has_few_free = np.count_nonzero(dual.free(beta)) < 1.5 * len(primal.position) + 50
            is_still = (abs(beta - previous) <= primal.give * tol / 4).all()
            if is_still or (has_few_free and spring >= _MIN_SPRINGS - 1):
                # A slight error in w is a large one in β when C is large.
                return (yield from primal.solve(width / 1000))
            width *= _NARROWING
    return beta


class _Primal:
    """The smooth problem. Its `position` holds w, and then the offset of each group."""

    def __init__(self, dual: Dual) -> None:
        features = dual.kernel_sums.features
        assert features is not None
        self._dual, self._features, n_features = dual, features, features.shape[1]
        is_absorbed = bool(dual.kernel_sums.constant)
        self._groups = [slice(0, len(dual))] if is_absorbed else dual.groups
        self.position = np.zeros(n_features + len(self._groups))
        self._is_penalised = (np.arange(len(self.position)) < n_features) | is_absorbed
        self._totals = np.zeros(len(self.position))
        self._totals[n_features : n_features + len(dual.sums)] = [total for _, total in dual.sums]
        self._ridge = 0.0 if dual.ridge is None else dual.ridge
        self._residual = dual.target.copy()
        self._beta, self._pull = np.zeros(len(dual)), np.zeros(len(self.position))

    def tie(self, anchor: Floats, width: float) -> None:
        """Set springs with which a residual of `width` moves a multiplier across its box."""
        self.give = 1 / (width / self._dual.widths + self._ridge)
        self._rest = anchor * (1 - self._ridge * self.give)

    def solve(self, tol: float) -> Sliced[Floats]:
        """Take Newton steps until they change f by less than `tol`, and return β."""
        for _ in range(_MAX_NEWTON_STEPS):
            if not self._newton_step() > tol:
                break
            yield
        return self._unclipped().clip(self._dual.lower, self._dual.upper)

    def _unclipped(self) -> Floats:
        return self._rest + self.give * self._residual

    def _newton_step(self) -> float:
        """Take a step, and return the most that a whole step would have changed f."""
        unclipped = self._unclipped()
        beta = unclipped.clip(self._dual.lower, self._dual.upper)
        self._pull += self._weighted_features(beta - self._beta)
        self._beta, restraint = beta, self._is_penalised * self.position + self._totals
        downhill = self._pull - restraint
        step = np.linalg.solve(self._curvature((beta == unclipped).nonzero()[0]), downhill)
        rise = self._values(step)
        fall, bend = self.give * rise, step @ (self._is_penalised * step)
        # Along the line the slope only falls, so close in on its zero from both sides.
        low, high, low_slope, high_slope, length = 0.0, np.inf, step @ downhill, 0.0, 1.0
        for _ in range(_MAX_LINE_STEPS):
            moved = (unclipped - length * fall).clip(self._dual.lower, self._dual.upper)
            slope = moved @ rise - step @ restraint - length * bend
            if not abs(slope) > step @ downhill / 10:
                break
            if slope > 0:
                low, low_slope = length, slope
            else:
                high, high_slope = length, slope
            share = min(max(low_slope / (low_slope - high_slope), 0.1), 0.9)
            length = 2 * length if high == np.inf else low + share * (high - low)
        self.position += length * step
        self._residual -= length * rise
        return float(np.abs(rise).max())

    def _curvature(self, inside: Ints) -> Floats:
        """Return the Hessian, to which only the variables inside their boxes add."""
        n_points, n_features = self._features.shape
        stride = len(inside) // (_SAMPLE_PER_FEATURE * (n_features + 100)) + 1
        sample = inside[::stride]
        rows = np.empty((len(sample), len(self.position)))
        rows[:, :n_features] = self._features[sample % n_points]
        for column, group in enumerate(self._groups, n_features):
            rows[:, column] = (group.start <= sample) & (sample < group.stop)
        rows *= np.sqrt(stride * self.give[sample])[:, None]
        # A free offset has no curvature of its own, and needs a little if no variable is inside.
        own = np.where(self._is_penalised, 1.0, self.give.max() / 1000)
        is_shared = rows.size * n_features > _MIN_SHARED_WORK
        halves = [rows[span] for span in spans(len(rows), len(rows) + 1, 1 + is_shared)]
        return sum(shared_map(lambda half: half.T @ half, halves), np.diag(own))

    def _weighted_features(self, weights: Floats) -> Floats:
        w = weighted_rows(self._dual.sum_by_point(weights), self._features)
        return np.append(w, [weights[group].sum() for group in self._groups])

    def _values(self, position: Floats) -> Floats:
        n_features = self._features.shape[1]
        values = np.tile(times(self._features, position[:n_features]), self._dual.copies)
        for group, offset in zip(self._groups, position[n_features:], strict=True):
            values[group] += offset
        return values

"""Evaluate all of a machine's functions together, since they share most of their points."""

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.arrays import SINGLE_EPSILON
from svmstudio.base.sparse_points import contiguous, is_sparse
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.expansion import shifted
from svmstudio.svm.machines.solution import Solution

# With more functions than this, most weights are zero, and it is quicker to take each alone.
MAX_FUNCTIONS = 300
FEW_POINTS = 3
_MIN_POINTS_FOR_SINGLE = 200
# A value is in doubt unless it is this many times the largest error that is to be expected.
_SAFETY = 16


class Predictor:
    """The functions of some solutions, as one set of centres and a matrix of weights."""

    def __init__(self, solutions: tuple[Solution, ...]) -> None:
        first = solutions[0].expansion
        self._kernel, self._origin = first.kernel, first.origin
        if isinstance(self._kernel, Linear):
            functions = [solution.expansion for solution in solutions]
            self._weights: Floats = np.array([f.w for f in functions])
            offsets = [f.offset + float(f.w @ (self._origin - f.origin)) for f in functions]
        else:
            rows = np.concatenate([solution.problem.rows for solution in solutions])
            coefficients = np.concatenate([solution.coefficients for solution in solutions])
            owners = np.arange(len(solutions)).repeat([len(s.problem) for s in solutions])
            used = coefficients.nonzero()[0]
            centre_rows, positions = np.unique(rows[used], return_inverse=True)
            self._centres = solutions[0].problem.all_points[centre_rows]
            self._fill = self._kernel.against(self._centres)
            self._weights = np.zeros((len(solutions), len(centre_rows)))
            self._weights[owners[used], positions] = coefficients[used]
            offsets = [s.space.constant(s.coefficients, s.offset) for s in solutions]
        self._offsets = np.array(offsets)[:, None]

    @np.errstate(all="ignore")
    def __call__(self, points: Floats) -> Floats:
        """Return each function at the points, with shape (n_functions, n_points)."""
        values: Floats
        if isinstance(self._kernel, Linear):
            if is_sparse(points):  # Shifting would fill in their zeros.
                values = (points @ self._weights.T - self._weights @ self._origin).T
            else:
                values = self._weights @ shifted(points, self._origin).T
        elif len(points) <= FEW_POINTS:
            block = np.empty((len(points), len(self._centres)))
            self._fill(block, points)
            values = self._weights @ block.T
        else:
            values = self._kernel.weighted_sum(self._centres, self._weights, contiguous(points))
        values += self._offsets
        return values

    def saves_time_on_signs(self, points: Floats) -> bool:
        """Return whether `with_exact_signs` suits these points, and is quicker than a call."""
        return (
            not isinstance(self._kernel, Linear)
            and self._kernel.uses_product(self._centres, points, np.float32)
            and self._kernel.is_psd
            and not (is_sparse(points) or is_sparse(self._centres))
            and min(len(points), len(self._centres)) >= _MIN_POINTS_FOR_SINGLE
            and self._kernel.fits_single_precision(self._centres)
        )

    @np.errstate(all="ignore")
    def with_exact_signs(self, points: Floats) -> Floats:
        """Return each function in single precision, but in double where its sign is in doubt."""
        kernel, weights = self._kernel, self._weights
        values = kernel.weighted_sum(self._centres, weights.astype(np.float32), contiguous(points))
        values += self._offsets
        # The errors of the kernel values add up like a random walk, but the sum's own may not.
        terms = weights * np.sqrt(kernel.diagonal(self._centres))
        sizes = np.sqrt(points.shape[1] * np.square(terms).sum(axis=1)) + abs(terms).sum(axis=1) / 2
        errors = np.outer(_SAFETY * SINGLE_EPSILON * sizes, np.sqrt(kernel.diagonal(points)))
        is_sure = np.abs(values) > errors
        if len(doubtful := np.flatnonzero(~(is_sure & np.isfinite(values)).all(axis=0))):
            values[:, doubtful] = self(points[doubtful])
        return values

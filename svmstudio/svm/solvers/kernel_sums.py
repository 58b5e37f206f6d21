"""Compute Kβ for one set of points, by the cheapest of four ways.

They agree to rounding error, which is that of single precision if a sum may be rough.
"""

from functools import cached_property

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.base.arrays import Precision, spans
from svmstudio.base.cores import shared_map
from svmstudio.base.sparse_points import is_sparse
from svmstudio.svm.kernels import Kernel, Rbf
from svmstudio.svm.kernels.absorbed import Absorbed
from svmstudio.svm.kernels.products import TILE, TILES_IN_SLICE, times, weighted_rows
from svmstudio.svm.solvers.fast_gauss import GaussGrid, grid_cost
from svmstudio.svm.solvers.row_store import (
    MAX_CHEAP_FEATURES,
    MAX_WHOLE_POINTS,
    MIN_ROWS,
    RowStore,
    capacity,
    is_wide,
    whole_matrix,
)

_SLICE_WORK = 6_000_000
# A large problem takes many rounds, so storing its rows pays with fewer features than usual.
_MIN_FEATURES_IF_LARGE = 26


class KernelSums:
    """The product of a kernel matrix with any vector, which stores rows only where that pays."""

    def __init__(self, kernel: Kernel, points: Floats) -> None:
        self.constant = float(isinstance(kernel, Absorbed))
        """What is added to every value that the features or the stored rows give."""
        self._kernel = kernel.inner if isinstance(kernel, Absorbed) else kernel
        origin = self._kernel.better_origin(points)
        self._points = points if origin is None else points - origin
        self.features = self._kernel.features(points)
        self.store: RowStore | None = None
        is_large = len(points) > MAX_WHOLE_POINTS and self.features is None
        is_single = is_large and self._kernel.fits_single_precision(self._points)
        self._precision: Precision = np.float32 if is_single else np.float64
        self.is_wide = is_wide(points) or (is_large and points.shape[1] >= _MIN_FEATURES_IF_LARGE)
        """Whether rows are stored from the start, and never computed one at a time."""
        if self.is_wide:
            self.keep_rows()

    def keep_rows(self) -> None:
        """Store the rows from now on, unless the sums have a shortcut or too few rows would fit."""
        size = len(self._points)
        if self.store or self._grid or (self.features is not None and size > MAX_WHOLE_POINTS):
            return
        if capacity(size, self._precision) >= min(size, MIN_ROWS):
            self.store = RowStore(self._kernel, self._points, self._precision)

    @property
    def is_rough(self) -> bool:
        """Whether sums that may be rough are computed in single precision."""
        points = self._points
        return self._precision is np.float32 and (
            self.store is not None or self._kernel.uses_product(points, points, np.float32)
        )

    def use_double_precision(self) -> None:
        self._precision = np.float64
        if self.store:
            self.store = None
            self.keep_rows()

    @cached_property
    def _grid(self) -> GaussGrid | None:
        kernel = self._kernel
        return GaussGrid.around(self._points, kernel.gamma) if isinstance(kernel, Rbf) else None

    def cost(self, terms: int) -> int:
        """Return the cost, in kernel evaluations, of a sum with that many non-zero weights."""
        size = len(self._points)
        if self.features is not None:
            return self.features.size // 4
        if self.store:
            return terms * size // 3
        grid = self._grid_for(terms)
        return grid_cost(terms + size, grid.size) if grid else terms * size

    def _grid_for(self, terms: int) -> GaussGrid | None:
        size = len(self._points)
        if grid_cost(terms + size, 0) >= terms * size or self._grid is None:
            return None
        is_cheaper = grid_cost(terms + size, self._grid.size) < terms * size
        return self._grid if is_cheaper else None

    def block(self, members: Ints) -> Floats:
        """Return the kernel matrix of some of the points, from the stored rows if it can."""
        is_costly = (
            len(self._points) <= MAX_WHOLE_POINTS or self._points.shape[1] > MAX_CHEAP_FEATURES
        )
        if self.store and is_costly and len(members) and self.store.slot[members].min() >= 0:
            gram = self.store.block(members)
        else:
            gram = whole_matrix(self._kernel, self._points.take(members, axis=0))
        return gram + self.constant if self.constant else gram

    def of(self, weights: Floats, may_be_rough: bool = False) -> Sliced[Floats]:
        """Return Σᵢ weights[i] K(points[i], x) at each of the points."""
        store, precision = self.store, self._precision if may_be_rough else np.float64
        if self.features is not None:
            total = times(self.features, weighted_rows(weights, self.features))
        elif store and (store.is_exact or may_be_rough):
            if len(weights) <= MAX_WHOLE_POINTS:
                yield from store.load(weights.nonzero()[0])
            total, rest = store.product(weights), np.where(store.slot < 0, weights, 0.0)
            if np.count_nonzero(rest):
                total += yield from self._term_by_term(rest, precision)
        else:
            total = yield from self._term_by_term(weights, precision)
        return total + float(weights.sum()) if self.constant else total

    def among(self, rows: Ints, weights: Floats) -> Sliced[Floats]:
        """Return the exact sums at some of the points, which have all the non-zero weights."""
        total = yield from _sum_by_symmetry(self._kernel, self._points.take(rows, axis=0), weights)
        return total + self.constant * float(weights.sum())

    def _term_by_term(self, all_weights: Floats, precision: Precision) -> Sliced[Floats]:
        points, used = self._points, (all_weights != 0).nonzero()[0]
        centres, weights = points.take(used, axis=0), all_weights[used]
        if grid := self._grid_for(len(used)):
            return (yield from grid.weighted_sum(centres, weights, points))
        is_quick = self._kernel.uses_product(centres, points, precision)
        if is_quick and precision is np.float32 and not is_sparse(points):
            weights = weights.astype(precision)
        elif is_quick and len(used) > max(len(points) // 5, 2 * TILE):
            return (yield from _sum_by_symmetry(self._kernel, points, all_weights))
        chunk = max(_SLICE_WORK // points.size + 1, TILE if is_quick else 0)
        total = np.zeros(len(points))
        for span in spans(len(used), chunk):
            if span.start:
                yield
            total += self._kernel.weighted_sum(centres[span], weights[span], points)
        return total


def _sum_by_symmetry(kernel: Kernel, points: Floats, weights: Floats) -> Sliced[Floats]:
    """Sum term by term, but use each kernel value between two centres for both of them."""
    used, idle = (
        [rows[span] for span in spans(len(rows), TILE)]
        for rows in (weights.nonzero()[0], (weights == 0).nonzero()[0])
    )
    batches, total = used + idle, np.zeros(len(weights))
    blocks = [points[rows] for rows in batches]

    def both_sums(pair: tuple[int, int]) -> tuple[Floats, Floats]:
        gram = kernel.matrix(blocks[pair[0]], blocks[pair[1]])
        return weights[batches[pair[0]]] @ gram, gram @ weights[batches[pair[1]]]

    pairs = [(first, second) for first in range(len(used)) for second in range(first, len(blocks))]
    for wave in spans(len(pairs), TILES_IN_SLICE):
        for (first, second), sums in zip(
            pairs[wave], shared_map(both_sums, pairs[wave]), strict=True
        ):
            total[batches[second]] += sums[0]
            if first != second:
                total[batches[first]] += sums[1]
        yield
    return total

"""Compute Kβ for one set of points, by the cheapest of four ways that agree to rounding error."""

from functools import cached_property

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.svm.kernels import Kernel, Rbf
from svmstudio.svm.kernels.absorbed import Absorbed
from svmstudio.svm.kernels.products import is_worthwhile
from svmstudio.svm.solvers.fast_gauss import GaussGrid, grid_cost
from svmstudio.svm.solvers.row_store import RowStore

_SLICE_WORK = 6_000_000


class KernelSums:
    """The product of a kernel matrix with any vector, which stores rows only for wide data."""

    def __init__(self, kernel: Kernel, points: Floats) -> None:
        self._absorbed = isinstance(kernel, Absorbed)
        self._kernel = kernel.inner if isinstance(kernel, Absorbed) else kernel
        self._points = points
        self._features = self._kernel.features(points)
        is_stored = RowStore.suits(self._kernel, points)
        self.store = RowStore(self._kernel, points) if is_stored else None

    @cached_property
    def _grid(self) -> GaussGrid | None:
        kernel = self._kernel
        return GaussGrid.around(self._points, kernel.gamma) if isinstance(kernel, Rbf) else None

    def cost(self, terms: int) -> int:
        """Return the cost, in kernel evaluations, of a sum with that many non-zero weights."""
        size = len(self._points)
        if self._features is not None:
            return self._features.size // 4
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

    def of(self, weights: Floats) -> Sliced[Floats]:
        """Return Σᵢ weights[i] K(points[i], x) at each of the points."""
        if self._features is not None:
            total: Floats = self._features @ (weights @ self._features)
        elif self.store:
            total = yield from self.store.product(weights)
        else:
            total = yield from self._term_by_term(weights)
        return total + float(weights.sum()) if self._absorbed else total

    def _term_by_term(self, weights: Floats) -> Sliced[Floats]:
        points, used = self._points, (weights != 0).nonzero()[0]
        centres, weights = points.take(used, axis=0), weights[used]
        if grid := self._grid_for(len(used)):
            return (yield from grid.weighted_sum(centres, weights, points))
        is_quick = self._kernel.has_product_form and is_worthwhile(centres, points)
        chunk = (
            max(8, 16 * _SLICE_WORK // points.size) if is_quick else _SLICE_WORK // points.size + 1
        )
        total = np.zeros(len(points))
        for first in range(0, len(used), chunk):
            if first:
                yield
            span = slice(first, first + chunk)
            total += self._kernel.weighted_sum(centres[span], weights[span], points)
        return total

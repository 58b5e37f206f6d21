"""Keeps the kernel rows of wide data, which cost too much to compute more than once."""

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.base.compiling import compiled
from svmstudio.svm.kernels import Kernel

# With fewer features, a row is computed about as quickly as it is fetched.
MIN_FEATURES = 40
# The whole matrix of this many points takes 128 MB.
MAX_POINTS = 4096
_SLICE_WORK = 150_000_000
_BATCH = 128
# If more than this share of the rows is missing, computing the whole matrix costs little more.
WHOLE_SHARE = 1 / 3


class RowStore:
    """The rows of a kernel matrix, computed in batches by matrix products.

    slot[i] is i if rows[i] has been computed, and otherwise −1.
    """

    def __init__(self, kernel: Kernel, points: Floats) -> None:
        self.rows, self.slot = np.empty((len(points), len(points))), np.full(len(points), -1)
        self._kernel, self._points = kernel, points

    @staticmethod
    def suits(kernel: Kernel, points: Floats) -> bool:
        size, n_features = points.shape
        return kernel.has_product_form and n_features >= MIN_FEATURES and size <= MAX_POINTS

    @property
    def share(self) -> float:
        """The share of the rows that have been computed."""
        return np.count_nonzero(self.slot >= 0) / len(self.slot)

    def load(self, indices: Ints) -> Sliced[None]:
        """Compute those of the rows that are absent."""
        is_wanted = np.bincount(indices, minlength=len(self.slot)) > 0
        missing = (is_wanted & (self.slot < 0)).nonzero()[0]
        if len(missing) > WHOLE_SHARE * len(self.slot):
            yield from self._load_all()
            return
        batch_size = max(_BATCH, _SLICE_WORK // self._points.size)
        for start in range(0, len(missing), batch_size):
            batch = missing[start : start + batch_size]
            self.rows[batch] = self._kernel.matrix(self._points[batch], self._points)
            self.slot[batch] = batch
            yield

    def _load_all(self) -> Sliced[None]:
        """Compute the whole matrix, which takes half the work because it is symmetric."""
        points, first = self._points, self._points[: 2 * _BATCH]
        self.rows[: len(first), : len(first)] = self._kernel.matrix(first, first)
        for start in range(len(first), len(points), _BATCH):
            yield
            end = min(start + _BATCH, len(points))
            block = self._kernel.matrix(points[start:end], points[:end])
            self.rows[start:end, :end], self.rows[:start, start:end] = block, block[:, :start].T
        self.slot[:] = np.arange(len(points))

    def product(self, weights: Floats) -> Sliced[Floats]:
        """Return the kernel matrix times a vector."""
        yield from self.load(weights.nonzero()[0])
        return held_product(self.rows, self.slot, weights)[0]


@compiled
def held_product(rows: Floats, slot: Ints, beta: Floats) -> tuple[Floats, Floats]:
    """Return Kβ over the rows in memory, and a copy of β with those rows' entries set to 0."""
    product, rest = np.empty(len(beta)), np.empty(len(beta))
    for k in range(len(beta)):
        product[k], rest[k] = 0.0, beta[k] if slot[k] < 0 else 0.0
    for i in range(len(beta)):
        weight, row = beta[i], slot[i]
        if weight and row >= 0:
            for k in range(len(beta)):
                product[k] += weight * rows[row, k]
    return product, rest

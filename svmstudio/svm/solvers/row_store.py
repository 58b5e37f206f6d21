"""Keep the kernel rows of wide data, which cost too much to compute more than once.

Those of a large problem have single precision. They then take half the time and memory, and only
guide the steps: the result is checked on a residual in double precision.
"""

from itertools import combinations_with_replacement

import numpy as np

from svmstudio.base import Floats, Ints, Mask, Sliced, run_to_end
from svmstudio.base.arrays import Precision, spans
from svmstudio.base.compiling import compiled, uint
from svmstudio.base.cores import shared_map, tasks_at_once
from svmstudio.base.sparse_points import is_sparse
from svmstudio.svm.kernels import Kernel
from svmstudio.svm.kernels.products import TILE, TILES_IN_SLICE

# With fewer features, a row is computed about as quickly as it is fetched.
MIN_FEATURES = 40
# With up to this many features, a value is computed again sooner than it is copied across rows.
MAX_CHEAP_FEATURES = 128
# The matrix of this many points takes 134 MB, and can be a single working set.
MAX_WHOLE_POINTS = 4095
# Problems that are solved at the same time share MAX_BYTES, but each gets at least MIN_BYTES.
MAX_BYTES, MIN_BYTES = 800_000_000, 135_000_000
# A store that holds fewer rows than this could not hold a working set.
MIN_ROWS = 2000
# If more than this share of the rows is missing, computing the whole matrix costs little more.
WHOLE_SHARE = 1 / 3
# Fewer values than this are read before another thread could help.
_MIN_SHARED_VALUES = 500_000


def is_wide(points: Floats) -> bool:
    """Return whether kernel rows should come from matrix products, and not from a loop."""
    return points.shape[1] >= MIN_FEATURES or is_sparse(points)


def capacity(n_points: int, precision: Precision) -> int:
    """Return how many rows fit in this problem's share of the memory."""
    n_bytes = max(MAX_BYTES // tasks_at_once.get(), MIN_BYTES)
    return min(n_points, n_bytes // (n_points * np.dtype(precision).itemsize))


def whole_matrix(kernel: Kernel, points: Floats) -> Floats:
    gram = np.empty((len(points), len(points)))
    run_to_end(_fill_by_symmetry(gram, kernel, points))
    return gram


def _fill_by_symmetry(gram: Floats, kernel: Kernel, points: Floats) -> Sliced[None]:
    """Compute the blocks on one side of the diagonal, and copy them to the other."""
    blocks = [(span, points[span]) for span in spans(len(points), TILE)]

    def compute(pair: tuple[tuple[slice, Floats], ...]) -> None:
        (top, left), (side, right) = pair
        gram[top, side] = block = kernel.matrix(left, right, gram.dtype.type)
        if top != side:
            gram[side, top] = block.T

    pairs = list(combinations_with_replacement(blocks, 2))
    for wave in spans(len(pairs), TILES_IN_SLICE):
        shared_map(compute, pairs[wave])
        yield


class RowStore:
    """Rows of a kernel matrix. Row i is rows[slot[i]], or absent if that slot is −1.

    Several generators may use it in turn, so it is consistent whenever one of them yields.
    """

    def __init__(self, kernel: Kernel, points: Floats, precision: Precision = np.float64) -> None:
        self._kernel, self._points, self._precision = kernel, points, precision
        self._empty(capacity(len(points), precision))

    def _empty(self, n_rows: int) -> None:
        size = len(self._points)
        self.rows: Floats = np.empty((n_rows, size), self._precision)
        self.slot, self._owner = np.full(size, -1), np.full(n_rows, -1)

    @property
    def is_exact(self) -> bool:
        return self._precision is np.float64

    @property
    def fits_whole(self) -> bool:
        return len(self.rows) == len(self.slot)

    @property
    def share(self) -> float:
        """The share of the rows that are there."""
        return np.count_nonzero(self.slot >= 0) / len(self.slot)

    @property
    def _is_whole(self) -> bool:
        return np.array_equal(self.slot, np.arange(len(self.slot)))

    def is_cheaper_whole(self, is_violator: Mask) -> bool:
        """Return whether a few rounds have left so many violators that most rows are needed."""
        if not self.fits_whole or self._points.shape[1] <= MAX_CHEAP_FEATURES:
            return False
        n_missing = np.count_nonzero(is_violator & (self.slot < 0))
        return bool(self.share > 1 / 8 and n_missing > 0.4 * len(self.slot))

    def load(self, indices: Ints, worth: Floats | None = None) -> Sliced[None]:
        """Compute any of the rows that are absent. They replace those of least `worth`.

        An empty slot has a worth of 0.
        """
        is_wanted = np.bincount(indices, minlength=len(self.slot)) > 0
        worth = np.where(is_wanted, np.inf, 1.0 if worth is None else worth)
        while len(missing := (is_wanted & (self.slot < 0)).nonzero()[0]):
            if self.fits_whole and len(missing) > WHOLE_SHARE * len(self.slot):
                yield from self.load_whole()
            else:
                batch = missing[spans(len(missing), TILE)[0]]
                self._load_batch(batch, worth)
                yield

    def _load_batch(self, batch: Ints, worth: Floats) -> None:
        slots = np.where(self._owner < 0, 0.0, worth[self._owner]).argsort(kind="stable")
        slots, centres = slots[: len(batch)], self._points[batch]

        def compute(span: slice) -> None:
            block = self._kernel.matrix(centres, self._points[span], self._precision)
            self.rows[slots, span] = block

        evicted = self._owner[slots]
        self.slot[evicted[evicted >= 0]], self._owner[slots] = -1, -1
        shared_map(compute, spans(len(self.slot), TILE * min(TILE // len(batch), 4), 2))
        self.slot[batch], self._owner[slots] = slots, batch

    def load_whole(self) -> Sliced[None]:
        """Compute the whole matrix, which takes half the work because it is symmetric."""
        size = len(self.slot)
        if self._is_whole:
            return
        self._empty(size)
        rows = np.empty_like(self.rows)
        yield from _fill_by_symmetry(rows, self._kernel, self._points)
        self.hold_whole(rows)

    def hold_whole(self, gram: Floats) -> None:
        self.rows, self.slot, self._owner = gram, np.arange(len(gram)), np.arange(len(gram))

    def block(self, members: Ints) -> Floats:
        """Return the rows and columns of some points, whose rows must be there."""
        if self.is_exact and self._is_whole and np.array_equal(members, self.slot):
            return self.rows
        out, slots = np.empty((len(members), len(members))), self.slot[members]
        parts = spans(len(members), _MIN_SHARED_VALUES // len(members) + 1)
        shared_map(lambda span: _gather(out[span], self.rows, slots[span], members), parts)
        return out

    def product(self, weights: Floats) -> Floats:
        """Return the kernel matrix times a vector, over the rows that are there."""
        total, size = np.zeros(len(weights)), len(weights)
        is_shared = np.count_nonzero(weights) * size > 2 * _MIN_SHARED_VALUES
        shared_map(
            lambda span: add_rows(total[span], self.rows, self.slot, weights, span.start),
            spans(size, 3000, 2) if is_shared else [slice(0, size)],
        )
        return total


@compiled
def _gather(out: Floats, rows: Floats, slots: Ints, members: Ints) -> None:
    for i in range(len(slots)):
        for j in range(len(members)):
            out[i, j] = rows[slots[i], uint(members[j])]


@compiled
def add_rows(total: Floats, rows: Floats, slot: Ints, weights: Floats, first: int) -> None:
    """Add the weighted rows that are in memory to `total`, from the column `first` on."""
    for i in range(len(weights)):
        weight, row = weights[i], slot[i]
        if weight and row >= 0:
            for k in range(uint(len(total))):
                total[k] += weight * rows[row, uint(first) + k]

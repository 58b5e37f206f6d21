"""The base class of all kernels. `fill` defines K, and the methods after it are for speed."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, ClassVar, Self

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.parameters import Parameter
from svmstudio.svm.kernels import products
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.kernels.loops import JitParams, add_weighted_rows

# A block of this shape stays in the processor's cache.
_BLOCK_ROWS, _BLOCK_COLUMNS = 32, 2048
_TILE = 384
# A sum over this many centres on a grid takes a few milliseconds, with and without a shortcut.
QUICK_BATCH, SLOW_BATCH = 256, 16


@dataclass(frozen=True)
class Kernel(ABC):
    """A kernel with its parameter values. The defaults are the window's, not LIBSVM's.

    Points are the rows of C-ordered float64 arrays.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]
    """The formula, as rich text."""
    help: ClassVar[str] = ""
    """A sentence that says how it measures similarity."""
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    """The parameters, each of which names a field of the dataclass. Tuning searches the first."""
    featured: ClassVar[bool] = False
    """Whether it has a button on the first screen. The others are under "More kernels"."""
    universal: ClassVar[bool] = False
    """Whether it has infinitely many features, and so can separate any distinct points."""
    libsvm: ClassVar[tuple[int, str] | None] = None
    """Its number and name in LIBSVM, if LIBSVM and scikit-learn have it built in."""
    numpy_source: ClassVar[str] = ""
    """K as NumPy code, for exported scripts when it is not built in. It may name parameters in
    braces, and the points are `x` and `z`, with their coordinates along the last axis."""

    proven: ClassVar[bool] = True
    """Whether `is_psd` is a theorem, and not the result of a test."""

    @classmethod
    def fit_defaults(cls, n_features: int) -> dict[str, float]:
        """Return the defaults of `fit`, where they differ from the window's."""
        return {}

    @property
    def searched(self) -> Parameter | None:
        """The parameter that tuning searches."""
        return self.parameters[0] if self.parameters else None

    @property
    def values(self) -> dict[str, Any]:
        """Each parameter's value, by its name."""
        return {parameter.name: getattr(self, parameter.name) for parameter in self.parameters}

    def updated(self, **values: Any) -> Self:
        return replace(self, **values)

    @property
    def keyword(self) -> str:
        """The value of the `kernel=` argument that selects this kernel."""
        return self.name

    def check(self, points: Floats) -> None:  # noqa: B027 - most kernels suit any points
        """Raise `InputError` if this is not a valid kernel on these points."""

    @property
    def is_psd(self) -> bool:
        """Whether every Gram matrix is positive semi-definite, which makes the dual convex."""
        return True

    @property
    def width(self) -> float | None:
        """The size of the smallest feature that f can have, where the kernel has one."""
        return None

    @property
    def jit_params(self) -> JitParams | None:
        """The parameters with which a compiled loop can replace `fill`, or None if it cannot."""
        return None

    @abstractmethod
    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        """Set out[i, j] = K(points[i], columns[:, j]).

        `points` has shape (m, n_features), `columns` (n_features, n), and `out` (m, n).
        """

    def diagonal(self, points: Floats) -> Floats:
        """Return K(x, x) for each point."""
        blocks = np.split(points, range(_BLOCK_ROWS, len(points), _BLOCK_ROWS))
        return np.concatenate([self.matrix(block, block).diagonal() for block in blocks])

    def features(self, points: Floats) -> Floats | None:
        """Return a thin matrix Φ with K = ΦΦᵀ, or None if there is none worth computing."""
        return None

    def fill_by_product(self, out: Floats, left: Floats, right: Floats) -> None:
        """Do the work of `fill_matrix` with a matrix product, if the kernel has such a form."""
        raise NotImplementedError

    @property
    def has_product_form(self) -> bool:
        return type(self).fill_by_product is not Kernel.fill_by_product

    def fill_matrix(self, out: Floats, left: Floats, right: Floats) -> None:
        """Set out[i, j] = K(left[i], right[j])."""
        if products.is_worthwhile(left, right) and self.has_product_form:
            self.fill_by_product(out, left, right)
        else:
            self.fill(out, left, np.ascontiguousarray(right.T))

    def matrix(self, left: Floats, right: Floats) -> Floats:
        out = np.empty((len(left), len(right)))
        self.fill_matrix(out, left, right)
        return out

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        """Return Σᵢ weights[i] K(centres[i], x) at each point x, using bounded memory."""
        if products.is_worthwhile(centres, points) and self.has_product_form:
            return self.sum_in_blocks(centres, weights, points)
        total = np.zeros(len(points))
        for first_column in range(0, len(points), _BLOCK_COLUMNS):
            span = slice(first_column, first_column + _BLOCK_COLUMNS)
            columns = np.ascontiguousarray(points[span].T)
            block = np.empty((_BLOCK_ROWS, columns.shape[1]))
            block_total = total[span]
            for first_row in range(0, len(centres), _BLOCK_ROWS):
                rows = centres[first_row : first_row + _BLOCK_ROWS]
                self.fill(block[: len(rows)], rows, columns)
                add_weighted_rows(block_total, block, weights[first_row : first_row + _BLOCK_ROWS])
        return total

    def sum_in_blocks(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        """Return `weighted_sum` from blocks of the matrix, for each row of `weights`."""
        total = np.zeros((*weights.shape[:-1], len(points)))
        for top, left in product(*(range(0, len(each), _TILE) for each in (centres, points))):
            rows, columns = slice(top, top + _TILE), slice(left, left + _TILE)
            total[..., columns] += weights[..., rows] @ self.matrix(centres[rows], points[columns])
        return total

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """Return `weighted_sum` on a grid in the plane, with shape (len(ys), len(xs))."""
        return self.weighted_sum(centres, weights, mesh_of(xs, ys)).reshape(len(ys), len(xs))

    @property
    def grid_batch(self) -> int:
        """The number of centres to give `grid_sum` at once, so that each call stays short."""
        has_shortcut = self.proven and type(self).grid_sum is not Kernel.grid_sum
        return QUICK_BATCH if has_shortcut else SLOW_BATCH

    def slice_sum(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, cut: Cut
    ) -> Floats:
        """Return `grid_sum` on a plane through more than two features."""
        points = cut.embed(mesh_of(xs, ys))
        return self.weighted_sum(centres, weights, points).reshape(len(ys), len(xs))

    @property
    def slices_quickly(self) -> bool:
        """Whether a slice costs no more than a grid over two features."""
        return type(self).slice_sum is not Kernel.slice_sum


def mesh_of(xs: Floats, ys: Floats) -> Floats:
    """Return the points of a grid, one row after another."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])

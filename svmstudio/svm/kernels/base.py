"""The base class of all kernels. `fill` defines K, and the methods after it are for speed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self, cast

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.arrays import Precision, spans
from svmstudio.base.cores import shared_map
from svmstudio.base.parameters import Parameter
from svmstudio.base.sparse_points import as_sparse, is_sparse
from svmstudio.svm.kernels import products
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.kernels.loops import JitParams

# A block of this shape stays in the processor's cache.
_LOOP_ROWS = 256
# A smaller sum, counted in multiplications, is done before another thread could help.
_MIN_SHARED_WORK, _MIN_SHARED_PRODUCT = 4_000_000, 8_000_000
# A sum over this many centres on a grid takes a few milliseconds, with and without a shortcut.
QUICK_BATCH, SLOW_BATCH = 256, 16


@dataclass(frozen=True)
class Kernel(ABC):
    """A kernel with its parameter values. The defaults are the window's, not LIBSVM's.

    Points are the rows of C-ordered float64 arrays. Except in `fill`, they may be `SparsePoints`.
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
    diagonal_block: ClassVar[int] = 32
    """The side of the blocks from which `diagonal` reads. Larger ones take fewer calls."""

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
        values = np.empty(len(points))
        for span in spans(len(points), self.diagonal_block):
            block = points[span]
            values[span] = self.matrix(block, block).diagonal()
        return values

    def features(self, points: Floats) -> Floats | None:
        """Return a thin matrix Φ with K = ΦΦᵀ, or None if there is none worth computing."""
        return None

    def fill_by_product(self, out: Floats, left: Floats, right: Floats) -> None:
        """Do the work of `fill_matrix` with a matrix product, if the kernel has such a form."""
        raise NotImplementedError

    @property
    def has_product_form(self) -> bool:
        return type(self).fill_by_product is not Kernel.fill_by_product

    def uses_product(self, left: Floats, right: Floats, precision: Precision) -> bool:
        return products.is_worthwhile(left, right, precision) and self.has_product_form

    def fill_matrix(self, out: Floats, left: Floats, right: Floats) -> None:
        """Set out[i, j] = K(left[i], right[j]). Without a product form, sparse points go dense."""
        if self.uses_product(left, right, out.dtype.type):
            self.fill_by_product(out, left, right)
        else:
            self.fill(out, np.asarray(left), np.ascontiguousarray(np.asarray(right).T))

    def matrix(self, left: Floats, right: Floats, precision: Precision = np.float64) -> Floats:
        """Return K(left[i], right[j]). Single precision is used only where it saves time."""
        is_single = precision is np.float32 and not is_sparse(left)
        is_single = is_single and self.uses_product(left, right, precision)
        out = np.empty((len(left), len(right)), np.float32 if is_single else np.float64)
        self.fill_matrix(out, left, right)
        return out

    def better_origin(self, points: Floats) -> Floats | None:
        """Return a point to subtract from all others, which leaves K as it is but saves time."""
        return None

    def fits_single_precision(self, points: Floats) -> bool:
        """Return whether single precision holds the values on these points, with room to spare."""
        sizes = self.diagonal(points), products.squared_norms(points)
        return all(1e-8 < np.abs(values).max() < 1e20 for values in sizes)

    def against(self, points: Floats) -> Callable[[Floats, Floats], None]:
        """Return a function of (out, left) that fills a few rows of K(left[i], points[j])."""
        if is_sparse(points):
            return partial(self.fill_matrix, right=points)
        return partial(self._fill_rows, np.ascontiguousarray(points.T))

    def _fill_rows(self, columns: Floats, out: Floats, left: Floats) -> None:
        self.fill(out, np.ascontiguousarray(left), columns)

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        """Return Σᵢ weights[i] K(centres[i], x) at each point x, using bounded memory.

        If `weights` has several rows, so has the result. If it has single precision, so may K.
        """
        by_product = self.uses_product(centres, points, weights.dtype.type)
        height, width = products.TILE if by_product else _LOOP_ROWS, products.TILE
        origin = self.better_origin(centres) if by_product and len(points) > width else None
        if origin is not None and not is_sparse(points):
            centres, points = centres - origin, points - origin
        height = min(height, len(centres)) or 1
        batches = [(centres[span], weights[..., span]) for span in spans(len(centres), height)]

        @np.errstate(all="ignore")  # Results are checked for overflow where they are used.
        def sum_at(span: slice) -> Floats:
            own = points[span]
            if by_product and is_sparse(centres):
                own = cast(Floats, as_sparse(own))  # It is then transposed only once.
            total = np.zeros((*weights.shape[:-1], len(own)))
            block = np.empty((height, len(own)), weights.dtype if by_product else np.float64)
            fill = partial(self.fill_by_product, right=own) if by_product else self.against(own)
            for batch, own_weights in batches:
                fill(block[: len(batch)], batch)
                total += own_weights @ block[: len(batch)]
            return total

        min_work = _MIN_SHARED_PRODUCT if by_product else _MIN_SHARED_WORK
        is_shared = len(centres) * points.size > min_work
        parts = spans(len(points), width, 2 if is_shared else 1) or [slice(0)]
        sums = shared_map(sum_at, parts) if is_shared else [sum_at(part) for part in parts]
        return sums[0] if len(sums) == 1 else np.concatenate(sums, axis=-1)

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

"""What every kernel offers. A new one needs only `fill` and `diagonal`; the rest is for speed."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.kernels.loops import Recipe, add_weighted_rows
from svmstudio.parameters import Parameter

# A block of this shape stays in the processor's cache.
_BLOCK_ROWS, _BLOCK_COLUMNS = 32, 2048


@dataclass(frozen=True)
class Kernel(ABC):
    """A kernel with its parameter values. The defaults are the window's, not LIBSVM's.

    Points are the rows of C-ordered float64 arrays.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    formula: ClassVar[str]
    """As rich text."""
    parameters: ClassVar[tuple[Parameter, ...]] = ()

    proven: ClassVar[bool] = True
    """Whether `positive` is a theorem, and not the result of a test."""

    @property
    def keyword(self) -> str:
        """What `kernel=` must be given to get it."""
        return self.name

    def check(self, points: Floats) -> None:  # noqa: B027 - most kernels suit any points
        """Refuse points on which it is no kernel at all."""

    @property
    def positive(self) -> bool:
        """Whether every Gram matrix is positive semi-definite, which makes the dual convex."""
        return True

    @property
    def width(self) -> float | None:
        """The size of the smallest feature that f can have, where the kernel has one."""
        return None

    @property
    def recipe(self) -> Recipe | None:
        """How a compiled loop can do what `fill` does, if it can."""
        return None

    @abstractmethod
    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        """Set out[i, j] = K(points[i], columns[:, j])."""

    @abstractmethod
    def diagonal(self, points: Floats) -> Floats:
        """K(x, x) for each point."""

    def features(self, points: Floats) -> Floats | None:
        """A thin matrix Φ with K = ΦΦᵀ, if the kernel has one that is worth making."""
        return None

    def matrix(self, left: Floats, right: Floats) -> Floats:
        out = np.empty((len(left), len(right)))
        self.fill(out, left, np.ascontiguousarray(right.T))
        return out

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        """Σᵢ weights[i] K(centres[i], x) at each point, in bounded memory."""
        total = np.zeros(len(points))
        for first in range(0, len(points), _BLOCK_COLUMNS):
            span = slice(first, first + _BLOCK_COLUMNS)
            columns = np.ascontiguousarray(points[span].T)
            block = np.empty((_BLOCK_ROWS, columns.shape[1]))
            part = total[span]
            for top in range(0, len(centres), _BLOCK_ROWS):
                self.fill(block, centres[top : top + _BLOCK_ROWS], columns)
                add_weighted_rows(part, block, weights[top : top + _BLOCK_ROWS])
        return total

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """`weighted_sum` on a grid in the plane, with shape (len(ys), len(xs))."""
        mesh = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return self.weighted_sum(centres, weights, mesh).reshape(len(ys), len(xs))


def squared_norms(points: Floats) -> Floats:
    norms: Floats = np.einsum("ij,ij->i", points, points)
    return norms

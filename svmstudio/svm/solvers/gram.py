"""The kernel matrix for machines that are solved by linear algebra, in the cheaper of two forms.

On points in the plane most kernels have a low numerical rank: a thin factor G gives K = GGᵀ to
rounding error, and a solve then costs n·rank² instead of n³.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmstudio.base import EPSILON, Floats, Sliced
from svmstudio.svm.kernels import Kernel

_SMALL_RANK = 150


class Gram(ABC):
    """A kernel matrix K, with the linear algebra that machines need from it."""

    @property
    @abstractmethod
    def method(self) -> str:
        """A phrase that tells the user how the machine was solved."""

    @abstractmethod
    def factorise(self, weights: Floats) -> Callable[[Floats], Floats]:
        """Return a function that multiplies a matrix by (I + diag(weights) K)⁻¹."""

    @abstractmethod
    def on_range(self) -> tuple[Floats | None, Floats]:
        """Return an orthonormal basis Q of K's range (None for the identity), and KQ."""

    @abstractmethod
    def centred_eigenpairs(self, count: int) -> tuple[Floats, Floats, float]:
        """Return up to `count` leading eigenvalues of HKH, their vectors, and its trace.

        H is the centring matrix. The vectors are columns.
        """


@dataclass(frozen=True)
class Factored(Gram):
    """A kernel matrix stored as a thin factor G, with K = GGᵀ."""

    factor: Floats

    @property
    def method(self) -> str:
        return f"a rank-{self.factor.shape[1]} factor of the kernel matrix"

    def factorise(self, weights: Floats) -> Callable[[Floats], Floats]:
        scaled = self.factor * weights[:, None]
        inner = self.factor.T @ scaled + np.eye(self.factor.shape[1])
        # By Woodbury's identity, only the small inner system needs solving.
        return lambda right: right - scaled @ np.linalg.solve(inner, self.factor.T @ right)

    def on_range(self) -> tuple[Floats, Floats]:
        basis, triangle = np.linalg.qr(self.factor)
        return basis, self.factor @ triangle.T

    def centred_eigenpairs(self, count: int) -> tuple[Floats, Floats, float]:
        centred = self.factor - self.factor.mean(axis=0)
        values, vectors = np.linalg.eigh(centred.T @ centred)
        leading = centred @ vectors[:, ::-1][:, :count]
        lengths = np.linalg.norm(leading, axis=0)
        return lengths**2, leading / np.where(lengths > 0, lengths, 1), float(values.sum())


@dataclass(frozen=True)
class Full(Gram):
    """A kernel matrix stored in full."""

    matrix: Floats

    @property
    def method(self) -> str:
        return "the whole kernel matrix"

    def factorise(self, weights: Floats) -> Callable[[Floats], Floats]:
        from scipy.linalg import lapack, lu_solve  # It is slow to import.

        system = self.matrix * weights[:, None]
        system[np.diag_indices(len(system))] += 1
        # LAPACK reads columns, so the transpose is factorised where it lies, without a copy.
        factors, pivots, singular = lapack.dgetrf(system.T, overwrite_a=True)
        if singular:
            raise np.linalg.LinAlgError
        return partial(lu_solve, (factors, pivots), trans=1, check_finite=False)

    def on_range(self) -> tuple[None, Floats]:
        return None, self.matrix

    def centred_eigenpairs(self, count: int) -> tuple[Floats, Floats, float]:
        means = self.matrix.mean(axis=0)
        centred = self.matrix - means
        centred -= (means - means.mean())[:, None]
        values, vectors = _leading_eigenpairs(centred, count)
        return values[::-1][:count], vectors[:, ::-1][:, :count], float(centred.trace())


def _leading_eigenpairs(matrix: Floats, count: int) -> tuple[Floats, Floats]:
    if len(matrix) > max(2 * _SMALL_RANK, 10 * count):
        from scipy.sparse.linalg import ArpackError, eigsh  # It is slow to import.

        start = np.random.default_rng(0).normal(size=len(matrix))
        # If the eigenvalues are clustered, this fails, and the full decomposition is used.
        with suppress(ArpackError):
            values, vectors = eigsh(matrix, count, which="LA", v0=start, maxiter=100)
            return values, vectors
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(values, np.float64), vectors


def gram_of(kernel: Kernel, points: Floats) -> Sliced[Gram]:
    if kernel.is_psd and getattr(kernel, "inner", kernel).proven:
        factor, remainder = yield from thin_factor(
            kernel, points, max(_SMALL_RANK, len(points) // 4)
        )
        if not remainder.any():
            return Factored(factor)
    matrix = kernel.matrix(points, points)
    if kernel.width:
        matrix[matrix < 1e-30] = 0  # Their products would be denormal, which is many times slower.
    return Full(matrix)


def thin_factor(
    kernel: Kernel, points: Floats, max_rank: int, tolerance: float = 0.0
) -> Sliced[tuple[Floats, Floats]]:
    """Return G with K ≈ GGᵀ, and the diagonal of K − GGᵀ, by Cholesky's method with pivoting.

    It stops at that rank, or when the remainder is below the tolerance or is rounding error.
    """
    diagonal = kernel.diagonal(points)
    remainder = diagonal.copy()
    fill = kernel.against(points)
    rows = np.empty((min(max_rank, len(points)), len(points)))
    rank = 0
    while True:
        remainder[remainder <= 64 * EPSILON * diagonal] = 0
        pivot = int(remainder.argmax())
        if remainder[pivot] <= tolerance or rank == len(rows):
            return rows[:rank].T if rank else np.zeros((len(points), 1)), remainder
        fill(rows[rank : rank + 1], points[pivot : pivot + 1])
        rows[rank] -= rows[:rank, pivot] @ rows[:rank]
        rows[rank] /= math.sqrt(remainder[pivot])
        remainder -= rows[rank] ** 2
        remainder[pivot] = 0
        rank += 1
        if rank % 16 == 0:
            yield

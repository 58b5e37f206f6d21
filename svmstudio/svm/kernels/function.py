"""A kernel that calls a Python function, which returns the matrix between two sets of points."""

import threading
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from svmstudio.base import Floats, InputError
from svmstudio.base.arrays import spans
from svmstudio.base.sparse_points import as_matrix
from svmstudio.svm.kernels.supplied import Supplied, check_symmetric, sample_rows

KernelFunction = Callable[[Any, Any], Any]

# A call may have a high fixed cost, so these blocks are larger than those of other kernels.
_HEIGHT, _WIDTH = 256, 4096


class Function(Supplied):
    """The caller's function(A, B). It is called on blocks of rows, by one thread at a time."""

    name = "callable"
    title = "Your function"
    diagonal_block = 128

    def __init__(self, function: KernelFunction, points: Floats, sparse_type: type | None) -> None:
        """Test the function on the points. With a `sparse_type`, its blocks have that type."""
        self._function, self._sparse_type, self._lock = function, sparse_type, threading.Lock()
        rows = sample_rows(len(points))
        sample = points.take(rows, axis=0)
        matrix = self.matrix(sample, sample)
        check_symmetric(matrix, rows, "Make the function treat its two arguments alike.")
        super().__init__(matrix)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.Lock())

    def fill_matrix(self, out: Floats, left: Floats, right: Floats) -> None:
        if out.size:  # Many functions refuse an empty array.
            blocks = self._block(left), self._block(right)
            with self._lock:
                out[:] = checked_matrix(self._function(*blocks), out.shape)

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        total = np.zeros((*weights.shape[:-1], len(points)))
        for rows, columns in product(spans(len(centres), _HEIGHT), spans(len(points), _WIDTH)):
            total[..., columns] += weights[..., rows] @ self.matrix(centres[rows], points[columns])
        return total

    def _block(self, points: Floats) -> Any:
        """Return a copy of the points, so that the function cannot change the model's own."""
        if self._sparse_type is None:
            return np.array(points, order="C")
        return self._sparse_type(as_matrix(points), copy=True)


def checked_matrix(result: Any, shape: tuple[int, ...]) -> Floats:
    """Return a kernel function's result as floats, or say why it is not the matrix asked for."""
    result = result.toarray() if hasattr(result, "toarray") else result
    try:
        matrix = np.asarray(result).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise InputError(
            f"The kernel function returned a {type(result).__name__} that is not an array of real "
            "numbers. Make kernel(A, B) return the matrix of the kernel's values."
        ) from None
    if matrix.shape != shape:
        raise InputError(
            f"The kernel function returned the shape {matrix.shape} in place of {shape}. Make "
            "kernel(A, B) return a row for each row of A, and a column for each row of B, as "
            "A @ B.T does."
        )
    if not np.isfinite(matrix).all():
        raise InputError(
            "The kernel function returned a NaN or infinite value. Look for a division by zero, an "
            "overflow, or a root or log of a negative number."
        )
    return matrix

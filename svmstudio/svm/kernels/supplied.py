"""The base class of kernels whose values come from the caller of `fit`, and so must be tested."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement

import numpy as np

from svmstudio.base import Floats, InputError, Ints, number
from svmstudio.base.arrays import spans
from svmstudio.svm.kernels.base import Kernel

_MAX_TESTED = 256
_TILE = 200
# This allows for values that were computed in single precision.
_SYMMETRY_TOLERANCE = 1e-4
_EIGENVALUE_TOLERANCE = 1e-11


class Supplied(Kernel):
    """A kernel that gives whole blocks of its matrix, and has no known formula."""

    formula = "<i>K</i>(<i>x</i>, <i>x</i>′)"
    proven = False

    # The dataclass would compare no fields, and so would find any two such kernels equal.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(self, sample_matrix: Floats) -> None:
        self._is_psd = _is_positive_semi_definite(sample_matrix)

    @property
    def is_psd(self) -> bool:
        """Whether the matrix of a sample of the training points is positive semi-definite."""
        return self._is_psd

    @abstractmethod
    def fill_matrix(self, out: Floats, left: Floats, right: Floats) -> None: ...

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        self.fill_matrix(out, points, columns.T)

    def against(self, points: Floats) -> Callable[[Floats, Floats], None]:
        return partial(self.fill_matrix, right=points)


def sample_rows(n_points: int) -> Ints:
    """Return evenly spaced rows, few enough for their matrix to be tested quickly."""
    return np.arange(0, n_points, n_points // _MAX_TESTED + 1)


def check_symmetric(matrix: Floats, rows: Ints, remedy: str) -> None:
    """Raise InputError unless the matrix of these rows of X equals its transpose."""
    # In a valid kernel the largest value is on the diagonal. The first row serves for any other.
    largest = np.abs(np.append(matrix.diagonal(), matrix[:1])).max(initial=0)
    tolerance = _SYMMETRY_TOLERANCE * largest
    for columns, own in combinations_with_replacement(spans(len(matrix), _TILE), 2):
        differences = np.abs(matrix[own, columns] - matrix[columns, own].T)
        if differences.max() > tolerance:
            i, j = np.argwhere(differences > tolerance)[0] + (own.start, columns.start)
            raise InputError(
                f"The kernel is not symmetric: it is {number(matrix[i, j])} for rows {rows[i]} and "
                f"{rows[j]}, but {number(matrix[j, i])} for rows {rows[j]} and {rows[i]}. {remedy}"
            )


def _is_positive_semi_definite(matrix: Floats) -> bool:
    """Try Cholesky's method, which fails if an eigenvalue is negative."""
    scaled = matrix / (np.abs(matrix).max(initial=0) or 1.0)
    try:
        np.linalg.cholesky(scaled + _EIGENVALUE_TOLERANCE * len(matrix) * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return False
    return True

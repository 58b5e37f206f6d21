"""Store the columns of a sparse file without their zeros."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, Ints, Mask
from svmstudio.base.sparse_points import from_matrix


class SparseNumbers(NamedTuple):
    """The numbers of one column. A row that is in neither list holds 0."""

    length: int
    rows: Ints
    """The rows that have a value, in ascending order."""
    values: Floats
    gaps: Ints
    """The rows whose value is missing."""

    @classmethod
    def zeros(cls, length: int) -> "SparseNumbers":
        return cls(length, np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))

    @classmethod
    def of(cls, numbers: "Numbers") -> "SparseNumbers":
        if isinstance(numbers, SparseNumbers):
            return numbers
        rows = np.flatnonzero(np.abs(numbers) > 0)
        return cls(len(numbers), rows, numbers[rows], gaps_in(numbers))

    def at(self, row: int) -> float:
        position = self.rows.searchsorted(row)
        if position < len(self.rows) and self.rows[position] == row:
            return float(self.values[position])
        return np.nan if row in self.gaps else 0.0

    def occurring(self) -> Floats:
        """Return each value that is stored, and one 0 if any row holds it without storing it."""
        has_zeros = len(self.rows) + len(self.gaps) < self.length
        return np.append(self.values, 0.0) if has_zeros else self.values


Numbers = Floats | SparseNumbers


def dense(numbers: Numbers) -> Floats:
    if not isinstance(numbers, SparseNumbers):
        return numbers
    filled = np.zeros(numbers.length)
    filled[numbers.rows], filled[numbers.gaps] = numbers.values, np.nan
    return filled


def gaps_in(numbers: Numbers) -> Ints:
    return numbers.gaps if isinstance(numbers, SparseNumbers) else np.isnan(numbers).nonzero()[0]


def split_into_columns(
    shape: tuple[int, int], rows: Ints, columns: Ints, values: Floats, gaps: Sequence[int] = ()
) -> list[SparseNumbers]:
    """Return the columns of entries whose rows ascend. The rows in `gaps` have no values at all."""
    blank = SparseNumbers.zeros(shape[0])._replace(gaps=np.array(gaps, np.int64))
    order = columns.argsort(kind="stable")
    rows, values = rows[order], values[order]
    edges = [0, *np.bincount(columns, minlength=shape[1]).cumsum().tolist()]
    result = [
        SparseNumbers(shape[0], rows[start:stop], values[start:stop], blank.gaps)
        if stop > start
        else blank
        for start, stop in pairwise(edges)
    ]
    for index in np.unique(columns[order[~np.isfinite(values)]]).tolist():
        own = result[index]
        is_number = np.isfinite(own.values)
        own_gaps = np.union1d(own.gaps, own.rows[~is_number])
        result[index] = SparseNumbers(
            shape[0], own.rows[is_number], own.values[is_number], own_gaps
        )
    return result


def sparse_points(columns: Sequence[SparseNumbers], rows: Mask) -> Floats:
    """Return these rows of the columns as points. They must have no gaps."""
    from scipy.sparse import csc_array  # It is slow to import.

    starts = np.cumsum([0, *(len(column.rows) for column in columns)])
    values = np.concatenate([column.values for column in columns])
    indices = np.concatenate([column.rows for column in columns])
    index_type = np.int32  # The solver's loops are compiled for this, as SciPy usually chooses it.
    parts = values, indices.astype(index_type), starts.astype(index_type)
    return from_matrix(csc_array(parts, (len(rows), len(columns))).tocsr()[rows])

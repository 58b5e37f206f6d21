"""Hold a table as it was read, before any column is chosen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from svmstudio.base import Floats
from svmstudio.data.tables.sparse_numbers import Numbers, SparseNumbers, dense


class ColumnRole(Enum):
    """A role says what a column is for, as far as the file shows."""

    PLAIN = auto()
    LABEL = auto()
    ID = auto()
    IGNORED = auto()


class DateOrder(Enum):
    """Whether the day or the month comes first in a column's dates."""

    EVIDENT = auto()
    """Each date can be read in only one way, as 2021-05-01 can."""
    DAY_FIRST = auto()
    MONTH_FIRST = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, eq=False)
class Column:
    """A column holds its cells as numbers, and also as text if some are not numbers."""

    name: str
    stored: Numbers
    texts: Sequence[str] | None = None
    """The text of each cell, kept only if some cell is not a number. A missing cell is empty."""
    role: ColumnRole = ColumnRole.PLAIN
    nominal: bool = False
    """Whether the file declares it to hold categories, even if they are written as numbers."""
    notes: tuple[str, ...] = ()
    """The messages to show if the column is used."""
    ambiguity: str = ""
    """The reason why the column cannot be read with certainty. If set, using it is an error."""
    date_order: DateOrder | None = None
    """How to read the texts as dates, or None if they are not dates."""
    decimal_mark: str = ""
    """The point or comma that the file uses in this column, or nothing if it shows neither."""
    reread: "Callable[[str], Column] | None" = None
    """A function that reads the cells with a given decimal mark, if the file proves none."""
    read_typed: Callable[[], list[str]] | None = None
    """A function that returns the cells as they were typed. A table keeps it only for IDs."""
    made_from: frozenset[int] = frozenset()
    """The columns that its formula reads, directly or not, if a formula made it."""

    @property
    def numbers(self) -> Floats:
        """The value of each cell, or NaN where a cell is missing or is not a number.

        A sparse column is filled in on every call.
        """
        return dense(self.stored)

    @property
    def n_rows(self) -> int:
        return self.stored.length if isinstance(self.stored, SparseNumbers) else len(self.stored)

    def finite_numbers(self) -> Floats:
        """Return the numbers that occur, without gaps. A sparse column gives its zeros as one."""
        stored = self.stored
        if isinstance(stored, SparseNumbers):
            return stored.occurring()
        return stored[np.isfinite(stored)]

    @cached_property
    def numeric(self) -> bool:
        """Whether most of the cells that are filled hold numbers."""
        if isinstance(self.stored, SparseNumbers):
            return len(self.stored.gaps) < self.stored.length
        count = int(np.isfinite(self.numbers).sum())
        return count > 0 and (self.texts is None or 2 * count > sum(map(bool, self.texts)))

    @property
    def is_empty(self) -> bool:
        return not (self.numeric or self.distinct)

    @property
    def is_id(self) -> bool:
        return self.role == ColumnRole.ID

    @cached_property
    def distinct(self) -> int:
        if self.texts is None:
            return len(np.unique(self.finite_numbers()))
        return len(set(self.texts) - {""})

    @cached_property
    def is_integer(self) -> bool:
        return self.numeric and not (self.finite_numbers() % 1).any()

    def cell(self, row: int) -> str:
        stored = self.stored
        number = stored.at(row) if isinstance(stored, SparseNumbers) else stored[row]
        if np.isfinite(number):
            return format_number(float(number))
        return "" if self.texts is None else self.texts[row]

    def typed_cells(self) -> list[str]:
        """Return the cells with any leading zeros, and the digits that a float cannot hold."""
        return self.read_typed() if self.read_typed else list(map(self.cell, range(self.n_rows)))


@dataclass(frozen=True, eq=False)
class Table:
    """A table holds the columns of one file or sheet, with notes on how they were read."""

    name: str
    columns: tuple[Column, ...]
    sheets: tuple[str, ...] = ()
    """The names of the file's sheets, or none unless there are several to choose from."""
    sheet: str | None = None
    has_header: bool = True
    sparse: bool = False
    """Whether a feature that the file never mentions is zero."""
    notes: tuple[str, ...] = ()
    encoding: str | None = None
    """The encoding that a text file was read in."""
    encoding_note: str = ""
    label_last: bool = False
    """Whether the format puts the label last by convention, as ARFF does."""
    features_only: bool = False
    """Whether the file declares every column to be a feature, so that none is guessed as label."""
    dropped_rows: int = 0
    """The number of rows that may have been cases, but are not in the table. Notes name them."""

    def __len__(self) -> int:
        return self.columns[0].n_rows

    @property
    def n_dense_columns(self) -> int:
        return sum(not isinstance(column.stored, SparseNumbers) for column in self.columns)

    def cell(self, row: int, column: int) -> str:
        return self.columns[column].cell(row)


def with_decimal_mark(column: Column, mark: str) -> Column:
    """Read a column with another file's decimal mark, unless its own file proves which it uses."""
    if column.reread is None or mark in ("", column.decimal_mark):
        return column
    other = column.reread(mark)
    return replace(column, stored=other.stored, notes=other.notes, ambiguity="", decimal_mark=mark)


def format_number(number: float) -> str:
    """Return the number as text, in the one spelling that 1, +1 and 1.0 share."""
    return repr(number + 0.0).removesuffix(".0")

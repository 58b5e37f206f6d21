"""A table as it was read, before any column is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from svmstudio.arrays import Floats


class Role(Enum):
    """What a column is for, as far as the file shows."""

    PLAIN = auto()
    LABEL = auto()
    ID = auto()
    IGNORED = auto()


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    numbers: Floats
    """NaN where a cell is missing or is not a number."""
    texts: Sequence[str] | None = None
    """Kept only if some cell is not a number. A missing cell is empty."""
    role: Role = Role.PLAIN
    nominal: bool = False
    """The file declares it to hold categories, even if they are written as numbers."""
    notes: tuple[str, ...] = ()
    """Told to the user if the column is used."""
    doubt: str = ""
    """Why it cannot be read with certainty. Using the column is then refused."""

    @cached_property
    def numeric(self) -> bool:
        """Most of the cells that are filled hold numbers."""
        count = int(np.isfinite(self.numbers).sum())
        return count > 0 and (self.texts is None or 2 * count > sum(map(bool, self.texts)))

    @property
    def is_id(self) -> bool:
        return self.role == Role.ID

    @cached_property
    def distinct(self) -> int:
        if self.texts is None:
            return len(np.unique(self.numbers[np.isfinite(self.numbers)]))
        return len(set(self.texts) - {""})

    @cached_property
    def whole(self) -> bool:
        return self.numeric and not (self.numbers[np.isfinite(self.numbers)] % 1).any()

    def cell(self, row: int) -> str:
        if np.isfinite(self.numbers[row]):
            return spelt(float(self.numbers[row]))
        return "" if self.texts is None else self.texts[row]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    sheets: tuple[str, ...] = ()
    """Empty unless there is a choice."""
    sheet: str | None = None
    has_header: bool = True
    sparse: bool = False
    """A feature that the file never mentions is zero."""
    notes: tuple[str, ...] = ()
    encoding: str | None = None
    """The encoding that a text file was read in."""
    encoding_note: str = ""

    def __len__(self) -> int:
        return len(self.columns[0].numbers)

    def cell(self, row: int, column: int) -> str:
        return self.columns[column].cell(row)


def spelt(number: float) -> str:
    """The one spelling that 1, +1 and 1.0 share."""
    return repr(number + 0.0).removesuffix(".0")

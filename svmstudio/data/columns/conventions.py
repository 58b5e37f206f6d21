"""Record how a training file was read, and find its columns in another file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from svmstudio.base import InputError, count
from svmstudio.data.columns.features import Encoding
from svmstudio.data.columns.names import plain_name
from svmstudio.data.tables.phrases import listed
from svmstudio.data.tables.table import Column, ColumnRole, Table, with_decimal_mark


@dataclass(frozen=True, eq=False)
class Conventions:
    """All that is needed to read another file as the training file was read.

    It holds no cell of that file, and no name of a column that is not read.
    """

    name: str
    has_header: bool
    sparse: bool
    roles: tuple[ColumnRole, ...]
    """The role of each of the file's columns, by which they are found in a file with no header."""
    encodings: tuple[Encoding, ...]
    label: Encoding | None

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for encoding in self.encodings for name in encoding.names)

    @cached_property
    def inputs(self) -> dict[Encoding, range]:
        """The inputs that each column becomes."""
        edges = accumulate((len(encoding.names) for encoding in self.encodings), initial=0)
        return dict(zip(self.encodings, (range(*pair) for pair in pairwise(edges)), strict=True))

    def columns_in(self, table: Table, wanted: Sequence[Encoding]) -> list[Column]:
        """Find the columns by name if both files have headers, and otherwise by position."""
        if table.has_header and self.has_header and table.sparse == self.sparse:
            named = {plain_name(column.name): column for column in table.columns}
            named |= {column.name: column for column in table.columns}
            columns = [self._by_name(table, named, encoding) for encoding in wanted]
        else:
            columns = self._by_position(table, [encoding.position for encoding in wanted])
        pairs = zip(columns, wanted, strict=True)
        return [with_decimal_mark(column, encoding.decimal_mark) for column, encoding in pairs]

    def _by_name(self, table: Table, named: dict[str, Column], wanted: Encoding) -> Column:
        if match := named.get(wanted.name) or named.get(plain_name(wanted.name)):
            return match
        if table.sparse and wanted is not self.label:
            return Column(wanted.name, np.zeros(len(table)))
        raise InputError(
            f"{table.name} has no column {wanted.name}, which the model was trained on. Give it "
            f"the same column names. Its columns are {listed([c.name for c in table.columns])}."
        )

    def _by_position(self, table: Table, wanted: list[int]) -> list[Column]:
        """Try the layouts that a file may have: with or without the IDs, the label or the rest."""
        every = list(range(len(self.roles)))
        no_ids = [k for k in every if self.roles[k] != ColumnRole.ID or k in wanted]
        labels = {k for k in every if self.roles[k] == ColumnRole.LABEL}
        labels |= {self.label.position} if self.label else set()
        columns = list(table.columns)
        if table.sparse and columns[-1].role == ColumnRole.LABEL:
            columns[-1:-1] = [Column("", np.zeros(len(table)))] * (len(no_ids) - len(columns))
        plain = [column for column in columns if not column.is_id]
        for positions, found in (
            (every, columns),
            (no_ids, plain),
            ([k for k in every if k not in labels], columns),
            ([k for k in no_ids if k not in labels], plain),
            ([] if labels.intersection(wanted) else sorted(wanted), columns),
        ):
            if len(positions) == len(found) and set(wanted) <= set(positions):
                by_position = dict(zip(positions, found, strict=True))
                return [by_position[position] for position in wanted]
        raise InputError(
            f"{table.name} has {count(len(table.columns), 'column')}, but {self.name} has "
            f"{len(every)}. Give it the same columns."
        )

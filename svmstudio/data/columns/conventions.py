"""Record how a training file was read, and find its columns in another file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from svmstudio.base import Floats, InputError, Mask, count
from svmstudio.data.columns.features import Encoding
from svmstudio.data.columns.formulas import FormulaParser, ParsedFormula, row_numbers, values_from
from svmstudio.data.columns.names import describe_columns, plain_name
from svmstudio.data.columns.shaping import Derived, Shaping
from svmstudio.data.tables.sparse_numbers import SparseNumbers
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
    shaping: Shaping = field(default_factory=Shaping)
    ingredients: tuple[Encoding, ...] = ()
    """The file's columns that the formulas name."""
    statistics: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(name for encoding in self.encodings for name in encoding.names)

    @cached_property
    def inputs(self) -> dict[Encoding, range]:
        """The inputs that each column becomes."""
        edges = accumulate((len(encoding.names) for encoding in self.encodings), initial=0)
        return dict(zip(self.encodings, (range(*pair) for pair in pairwise(edges)), strict=True))

    def is_derived(self, encoding: Encoding) -> bool:
        """Return whether a formula makes the column. Those come after the file's own columns."""
        return encoding.position >= len(self.roles)

    def columns_in(
        self, table: Table, wanted: Sequence[Encoding], rows: Floats | None = None
    ) -> list[Column]:
        """Find or compute the columns. `rows` replaces the rows' own numbers."""
        derived = [each.name for each in wanted if self.is_derived(each)]
        own = [each for each in wanted if not self.is_derived(each)]
        try:
            needed = list(dict.fromkeys([*own, *self.ingredients_of(derived)]))
            found = dict(zip(needed, self._own_columns_in(table, needed), strict=True))
        except InputError:  # A file that we exported holds the derived columns themselves.
            if not (derived and set(derived) <= {column.name for column in table.columns}):
                raise
            return self._own_columns_in(table, wanted)
        by_name = self.computed(
            {each.name: found[each] for each in needed},
            derived,
            row_numbers(len(table)) if rows is None else rows,
        )
        return [found[each] if each in found else by_name[each.name] for each in wanted]

    @cached_property
    def _formulas(self) -> dict[str, ParsedFormula]:
        """Each derived column's formula, by its name. The condition's has an empty name."""
        names, formulas = [each.name for each in self.ingredients], {}
        condition = [Derived("", self.shaping.where)] if self.shaping.where else []
        for derived in (*self.shaping.columns, *condition):
            parser = FormulaParser(derived.formula, derived.subject, names, dict(self.statistics))
            formulas[derived.name], names = parser.formula(), [*names, derived.name]
        return formulas

    def _needed_for(self, derived: Iterable[str]) -> set[str]:
        needed = set(derived)
        for name, formula in reversed(self._formulas.items()):
            needed |= formula.reads if name in needed else set()
        return needed

    def ingredients_of(self, derived: Iterable[str]) -> list[Encoding]:
        """Return the file's columns from which these derived columns are computed."""
        needed = self._needed_for(derived)
        return [each for each in self.ingredients if each.name in needed]

    def computed(
        self, columns: Mapping[str, Column], derived: Iterable[str], rows: Floats
    ) -> dict[str, Column]:
        """Return the columns, with the derived ones that are named and any that those need."""
        needed, known = self._needed_for(derived), dict(columns)
        for name, formula in self._formulas.items():
            if name in needed:
                read = {each: known[each] for each in formula.reads}
                ambiguity = next((each.ambiguity for each in read.values() if each.ambiguity), "")
                known[name] = Column(
                    name, values_from(formula.tree, read, rows), ambiguity=ambiguity
                )
        return known

    def kept_in(self, table: Table) -> Mask:
        """Return which rows meet the condition. A row's number counts only in training."""
        if not self.shaping.where:
            return np.ones(len(table), bool)
        unknown = np.full(len(table), np.nan)
        (values,) = self.columns_in(table, [Encoding("", len(self.roles))], unknown)
        if values.ambiguity:
            raise InputError(values.ambiguity)
        formulas = filter(None, map(self._formulas.get, self._needed_for([""])))
        counts_rows = any(formula.counts_rows for formula in formulas)
        return np.asarray(values.numbers != 0 if counts_rows else values.numbers == 1)

    def _own_columns_in(self, table: Table, wanted: Sequence[Encoding]) -> list[Column]:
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
            return Column(wanted.name, SparseNumbers.zeros(len(table)))
        raise InputError(
            f"{table.name} has no column {wanted.name}, which the model needs. Give it "
            f"the same column names. {describe_columns(table)}"
        )

    def _by_position(self, table: Table, wanted: list[int]) -> list[Column]:
        """Try the layouts that a file may have: with or without the IDs, the label or the rest."""
        every = list(range(len(self.roles)))
        no_ids = [k for k in every if self.roles[k] != ColumnRole.ID or k in wanted]
        labels = {k for k in every if self.roles[k] == ColumnRole.LABEL}
        if self.label:
            hidden = [self.label, *self.ingredients_of([self.label.name])]
            labels |= {
                each.position
                for each in hidden
                if each is self.label or each.position not in wanted
            }
        columns = list(table.columns)
        if table.sparse and columns[-1].role == ColumnRole.LABEL:
            zeros = Column("", SparseNumbers.zeros(len(table)))
            columns[-1:-1] = [zeros] * (len(no_ids) - len(columns))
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

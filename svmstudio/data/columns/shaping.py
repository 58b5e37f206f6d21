"""Add columns to a table by formulas, and keep some of its rows by a condition."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, InputError, Mask, count, number, shortened
from svmstudio.data.columns.formulas import (
    FormulaParser,
    ParsedFormula,
    are_truths,
    row_numbers,
    values_from,
)
from svmstudio.data.columns.label_inference import guess_label, usable_columns
from svmstudio.data.columns.names import indices_of, plain_name
from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.table import Column, ColumnRole, Table

MAX_DERIVED, _MAX_NAME_LENGTH = 100, 100
CONDITION = "The condition"


class Derived(NamedTuple):
    """A column that a formula makes."""

    name: str
    formula: str

    @classmethod
    def typed(cls, text: str) -> "Derived":
        """Read NAME=FORMULA. A formula alone is its own name."""
        named = re.fullmatch(r"([^=<>!~]*)=(?!=)(.*)", text, re.DOTALL)
        named = re.fullmatch(r"\s*(\w+)\s*<-\s(.*)", text, re.DOTALL) or named  # This is R's form.
        name, formula = named.groups() if named else (text[:_MAX_NAME_LENGTH], text)
        if not name.strip() or not formula.strip() or len(name) > _MAX_NAME_LENGTH:
            raise InputError(
                f"A new column needs a name of up to {_MAX_NAME_LENGTH} characters and a formula, "
                f"as in z=x1^2, but this is “{shortened(text, 40)}”."
            )
        return cls(" ".join(name.split()), formula.strip())

    @property
    def subject(self) -> str:
        return "The formula" if self.name == self.formula else f"The formula for {self.name}"

    def __str__(self) -> str:
        return self.formula if self.name == self.formula else f"{self.name}={self.formula}"


@dataclass(frozen=True)
class Shaping:
    """What is done to a table before its features and its label are chosen."""

    columns: tuple[Derived, ...] = ()
    where: str = ""
    """The condition that a row must meet."""
    folds: str = ""
    """The column that gives each row's fold, and is therefore no feature."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ShapedTable(Table):
    """A file's table, followed by its derived columns. It still has all of its rows."""

    original: Table
    shaping: Shaping
    formulas: tuple[ParsedFormula, ...]
    condition: ParsedFormula | None
    kept: Mask
    """Whether each row meets the condition."""
    statistics: Mapping[str, float]
    """The value of each statistic in the formulas, by its text."""
    fold_column: int | None


def unshaped(table: Table) -> Table:
    return table.original if isinstance(table, ShapedTable) else table


def shaping_of(table: Table) -> Shaping:
    """Return the shaping as it is stored, with each column under its own name."""
    return table.shaping if isinstance(table, ShapedTable) else Shaping()


def kept_rows(table: Table) -> Mask:
    return table.kept if isinstance(table, ShapedTable) else np.ones(len(table), bool)


def shaped(table: Table, shaping: Shaping, label: int | None = None) -> Table:
    """Return the table with this shaping, in place of any that it had.

    `label` is the column that y stands for, if that is known.
    """
    if shaping == shaping_of(table):
        return table
    original = unshaped(table)
    if shaping == Shaping():
        return original
    if len(shaping.columns) > MAX_DERIVED:
        raise InputError(f"At most {MAX_DERIVED} columns can be added. Remove some.")
    check_shape(len(original), original.n_dense_columns + len(shaping.columns))
    builder = _Builder(original, label)
    formulas = tuple(map(builder.add, shaping.columns))
    condition, kept = builder.condition(shaping.where)
    fold_column = builder.mark_folds(shaping.folds) if shaping.folds else None
    spelt = Shaping(
        tuple(Derived(c.name, f.text) for c, f in zip(shaping.columns, formulas, strict=True)),
        condition.text if condition else "",
        "" if fold_column is None else builder.columns[fold_column].name,
    )
    values = {field.name: getattr(original, field.name) for field in fields(Table)}
    values["columns"] = tuple(builder.columns)
    return ShapedTable(
        **values,
        original=original,
        shaping=spelt,
        formulas=formulas,
        condition=condition,
        kept=kept,
        statistics=builder.statistics,
        fold_column=fold_column,
    )


class _Builder:
    """The columns of a table, as its formulas are computed one after another."""

    def __init__(self, table: Table, label: int | None) -> None:
        self.columns, self._table = list(table.columns), table
        self.statistics: dict[str, float] = {}
        self._aliases = aliases_of(table, label)

    def _parser(self, text: str, subject: str) -> FormulaParser:
        by_name = {column.name: column for column in self.columns}
        return FormulaParser(text, subject, list(by_name), self.statistics, by_name, self._aliases)

    def _values(self, formula: ParsedFormula) -> Floats:
        columns = {column.name: column for column in self.columns if column.name in formula.reads}
        return values_from(formula.tree, columns, row_numbers(len(self._table)))

    def add(self, derived: Derived) -> ParsedFormula:
        if any(plain_name(column.name) == plain_name(derived.name) for column in self.columns):
            raise InputError(f"There is already a column {derived.name}. Choose another name.")
        earlier = set(self.statistics)
        formula = self._parser(derived.formula, derived.subject).formula()
        values, names = self._values(formula), formula.names
        if np.isnan(values).all():
            raise InputError(
                f"{derived.subject} has no finite value in any row. Check for a division by 0, or "
                "the logarithm or the root of a negative number."
            )
        read = {index for index, column in enumerate(self.columns) if column.name in names}
        made_from = frozenset(read.union(*(self.columns[index].made_from for index in read)))
        notes = [
            *(note for index in sorted(read) for note in self.columns[index].notes),
            *([f"{derived.name} is {formula.text}."] if formula.text != derived.formula else []),
            *self._notes_on_statistics(earlier),
        ]
        self.columns.append(Column(derived.name, values, notes=tuple(notes), made_from=made_from))
        return formula

    def _notes_on_statistics(self, earlier: set[str]) -> list[str]:
        return [
            f"Over the file's {count(len(self._table), 'row')}, {text} is {number(value, 6)}."
            for text, value in self.statistics.items()
            if text not in earlier
        ]

    def condition(self, text: str) -> tuple[ParsedFormula | None, Mask]:
        if not text.strip():
            return None, np.ones(len(self._table), bool)
        formula = self._parser(text, CONDITION).formula()
        values = self._values(formula)
        if not are_truths(values):
            raise InputError(
                f"The condition “{shortened(text, 40)}” gives numbers, and not true or false. "
                "Compare them with something, as in x > 0."
            )
        if not (values == 1).any():
            raise InputError(f"No row meets the condition “{shortened(text, 40)}”. Change it.")
        return formula, values == 1

    def mark_folds(self, name: str) -> int:
        (index,) = indices_of(replace(self._table, columns=tuple(self.columns)), [name])
        self.columns[index] = replace(self.columns[index], role=ColumnRole.ID)
        return index


def aliases_of(table: Table, label: int | None) -> dict[str, str]:
    """Return the columns that x1, x2 and y stand for, in a file that does not name its columns."""
    if table.has_header and not table.sparse:
        return {}
    if label is None or label >= len(table.columns):
        label = guess_label(table, (), None).label
    features = [table.columns[index].name for index in usable_columns(table) if index != label]
    if table.sparse:  # A feature that is always 0 keeps its number.
        aliases = {f"x{name.split()[-1]}": name for name in features}
        label = -1 if table.columns[-1].role == ColumnRole.LABEL else label
    else:
        aliases = {f"x{position}": name for position, name in enumerate(features, 1)}
    return aliases if label is None else aliases | {"y": table.columns[label].name}


def condition_note(text: str, kept: Mask) -> str:
    return f"Kept the {int(kept.sum()):,} of {count(len(kept), 'row')} where {text}."

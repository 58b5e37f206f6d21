"""Turn a column into features or classes in a way that a test file can repeat."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Mask
from svmstudio.base.wording import listed
from svmstudio.data.tables.dates import are_clock_times, fractional_years, parse_date
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.sparse_numbers import Numbers
from svmstudio.data.tables.table import Column, DateOrder, Table, format_number

MAX_CATEGORIES = 100
_ORDER_PHRASES = {
    DateOrder.DAY_FIRST: " with the day first",
    DateOrder.MONTH_FIRST: " with the month first",
}


def categories_of(column: Column) -> tuple[list[str], Ints]:
    """Return the distinct values, and each row's index among them, or −1 where it is missing."""
    present = np.isfinite(column.numbers)
    values, inverse = np.unique(column.numbers[present], return_inverse=True)
    code_by_name = {format_number(value): index for index, value in enumerate(values.tolist())}
    codes = np.full(len(present), -1)
    codes[present] = inverse
    if column.texts is not None:
        for row in np.flatnonzero(~present).tolist():
            if text := column.texts[row]:
                codes[row] = code_by_name.setdefault(text, len(code_by_name))
    return list(code_by_name), codes


def sort_categories(names: Iterable[str]) -> list[str]:
    """Sort the names as `fit` would: by value if they are all numbers, and otherwise as text."""
    ordered = sorted(names)
    try:
        return sorted(ordered, key=float)
    except ValueError:
        return ordered


def recode(names: list[str], codes: Ints, order: Iterable[str]) -> Ints:
    """Convert indices into `names` to indices into `order`, with −1 for missing or unknown ones."""
    index_by_name = {name: index for index, name in enumerate(order)}
    indices: Ints = np.array([*(index_by_name.get(name, -1) for name in names), -1])[codes]
    return indices


def holds_clock_times(column: Column) -> bool:
    return column.date_order is not None and are_clock_times(column.texts or ())


def years_of(column: Column, order: DateOrder) -> Floats:
    """Return a column's dates as fractional years, or refuse them if their order is unknown."""
    texts = column.texts or [""] * column.n_rows
    if order not in _ORDER_PHRASES and column.date_order != DateOrder.EVIDENT:
        for text in texts:
            if parse_date(text, DateOrder.DAY_FIRST) != parse_date(text, DateOrder.MONTH_FIRST):
                raise InputError(
                    f"The dates in {column.name}, such as {quoted(text)}, are ambiguous: the "
                    "column does not show whether the day or the month comes first. Write them "
                    "as year-month-day, such as 2021-05-31."
                )
    return fractional_years(texts, order)


@dataclass(frozen=True)
class Encoding:
    """The way in which one column is read as numbers, which the training rows define."""

    name: str
    position: int
    """Its index among the training file's columns."""
    categories: tuple[str, ...] = ()
    one_hot: bool = False
    date_order: DateOrder | None = None
    decimal_mark: str = ""
    is_clock: bool = False
    """Whether its dates are only times of day."""

    def __hash__(self) -> int:
        return self.position  # Hashing every field is slow on a very wide table.

    @classmethod
    def of(cls, table: Table, position: int, rows: Mask, one_hot: bool) -> "Encoding":
        column = table.columns[position]
        plain = cls(column.name, position, decimal_mark=column.decimal_mark)
        if column.numeric and not column.date_order:
            return plain
        if column.date_order:
            return replace(plain, date_order=column.date_order, is_clock=holds_clock_times(column))
        names, codes = categories_of(column)
        present = [names[code] for code in np.unique(codes[rows & (codes >= 0)]).tolist()]
        if len(present) > MAX_CATEGORIES:
            raise InputError(
                f"{column.name} is not numeric: it has {len(present):,} different text values, "
                f"such as {quoted(present[0])}, which is too many for categories. Choose another "
                "feature, or write it as plain numbers."
            )
        categories = tuple(sort_categories(present))
        return replace(plain, categories=categories, one_hot=one_hot and len(categories) > 2)

    @property
    def names(self) -> list[str]:
        return [f"{self.name}={c}" for c in self.categories] if self.one_hot else [self.name]

    @property
    def note(self) -> str:
        if self.is_clock:
            return f"{self.name} holds times of day, which were converted to hours, such as 14.5."
        if self.date_order:
            order = _ORDER_PHRASES.get(self.date_order, "")
            return f"{self.name} holds dates{order}, which were converted to years, such as 2020.5."
        if self.one_hot:
            return (
                f"{self.name} is categorical, and was encoded as one 0/1 feature for each of "
                f"{listed(self.categories, 8)}."
            )
        codes = listed([f"{name} = {code}" for code, name in enumerate(self.categories)], 8)
        return f"{self.name} is categorical, and was encoded as {codes}."

    def values(self, column: Column) -> Numbers:
        """Return the column's numbers or codes, with NaN for missing or unseen values."""
        if self.date_order:
            # A test file may be too short to show its own order of day and month.
            is_proved = column.date_order in _ORDER_PHRASES
            order = column.date_order if is_proved else self.date_order
            return years_of(column, order or self.date_order)
        if not self.categories:
            return column.stored
        codes = recode(*categories_of(column), self.categories)
        return np.where(codes < 0, np.nan, codes)

    def to_features(self, values: Floats) -> Floats:
        """Expand the values to the shape (n_rows, len(names)). A gap is NaN in every column."""
        if not self.one_hot:
            return values[:, None]
        flags = values[:, None] == np.arange(len(self.categories))
        return np.where(np.isnan(values)[:, None], np.nan, flags)

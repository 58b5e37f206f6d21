"""Read tables in JSON: lists of records or rows, JSON Lines, and columns by name."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from svmstudio.base import InputError, count
from svmstudio.data.tables import limits
from svmstudio.data.tables.cells import as_cell, pack, read_columns, shape_of
from svmstudio.data.tables.grid import NoRowsError, table_from_rows
from svmstudio.data.tables.numerals import is_number, lacks_number
from svmstudio.data.tables.table import Table

_START = re.compile(r'[\s\ufeff]*(?:\{\s*(?:"[^"]*"\s*:|\})|\[\s*(?:[\[{]|\]\s*$))')
_SPACE = re.compile(r"[\s\ufeff]*")
_NEXT_ROW = re.compile(r"\}\s*+,?\s*+\{|\]\s*+,?\s*+\[")
# The values of one column, in a list or in an object.
_LONG_RUN = re.compile(r"[\[{][^\[\]{}]{1000}[^\[\]{}]*+")
_SAMPLE = 200


def is_json(text: str) -> bool:
    return _START.match(text[:10_000]) is not None


def read_json(text: str, every_row: bool) -> Table:
    _check_size(text)
    values = list(_parse(text))
    is_one_record = isinstance(values[0], dict) and all(map(_is_cell, values[0].values()))
    if len(values) == 1 and is_one_record:
        raise _not_a_table()
    return _table(values[0] if len(values) == 1 else values, every_row)


def _check_size(text: str) -> None:
    """Refuse a table that is past a limit, by counting its punctuation before it is parsed."""
    rows = sum(1 for _ in islice(_NEXT_ROW.finditer(text), limits.MAX_ROWS + 1))
    limits.check_shape(rows, 0, other_cells=text.count(","))
    for run in _LONG_RUN.finditer(text):
        limits.check_shape(text.count(",", *run.span()), 0)


def _parse(text: str) -> Iterator[Any]:
    """Yield each value in the text. JSON Lines has one on each line."""
    # Calling back into Python for each object lets the window's thread run meanwhile.
    decoder = json.JSONDecoder(object_hook=lambda record: record)
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except (ValueError, RecursionError) as error:
            raise broken_json_error(error) from None
        yield value


def broken_json_error(error: ValueError | RecursionError) -> InputError:
    if not isinstance(error, json.JSONDecodeError):
        return InputError("It is not JSON that can be read. Use another copy.")
    return InputError(
        f"Its JSON breaks at line {error.lineno:,}, column {error.colno:,}, so it is damaged "
        "or cut short. Mend that place, or use another copy."
    )


def _table(value: Any, every_row: bool) -> Table:
    if not value:
        raise NoRowsError
    if isinstance(value, list) and None in value:  # A null stands for an empty row.
        empty: Any = {} if any(isinstance(row, dict) for row in value) else []
        value = [empty if row is None else row for row in value]
    if _is_list_of(value, dict):
        return _from_records(value)
    if _is_list_of(value, list):
        return _from_rows(value, every_row)
    if not isinstance(value, dict):
        raise _not_a_table()
    if isinstance(value.get("columns"), list) and _is_list_of(value.get("data"), list):
        return _from_named_rows(value["columns"], value["data"])  # This is pandas' "split".
    entries = list(value.values())
    if all(isinstance(entry, list) and all(map(_is_cell, entry)) for entry in entries):
        return _from_rows(entries, every_row) if _are_rows(entries) else _from_columns(value)
    if _is_list_of(entries, dict):
        keys = list(dict.fromkeys(chain.from_iterable(entries)))
        limits.check_shape(max(len(keys), len(entries)), min(len(keys), len(entries)))
        across = [[entry.get(key) for entry in entries] for key in keys]
        if _are_records(value, keys, across):
            return _from_named_rows(keys, zip(*across, strict=True))
        return _from_named_rows(list(value), across)
    wrapped = [entry for entry in entries if _is_list_of(entry, dict)]
    if len(wrapped) == 1:  # The records come with a description, as in pandas' "table".
        return _from_records(wrapped[0])
    raise _not_a_table()


def _are_rows(lists: list[list[Any]]) -> bool:
    """Return whether an object of lists has one for each row, rather than for each column."""
    if not len(lists) > len(lists[0]) > 1 or len(set(map(len, lists))) > 1:
        return False
    sample = lists[:_SAMPLE]
    return _mixing(sample, _kind) > _mixing(zip(*sample, strict=True), _kind)


def _are_records(outer: dict[str, Any], inner: list[str], across: list[list[Any]]) -> bool:
    """Return whether an object of objects has one for each row, rather than for each column."""
    numbered = all(map(str.isdecimal, outer)), all(map(str.isdecimal, inner))
    if numbered[0] != numbered[1]:  # pandas numbers the rows.
        return numbered[0]
    across = [vector[:_SAMPLE] for vector in across[:_SAMPLE]]
    entries = list(zip(*across, strict=True))
    if (difference := _mixing(entries, _kind) - _mixing(across, _kind)) != 0:
        return difference > 0
    # Where every value is a number, a column of whole numbers may still show the direction.
    if _mixing(entries, type) < _mixing(across, type):
        return False
    is_series = len(set(map(shape_of, outer))) == 1 < len(set(map(shape_of, inner)))
    return len(outer) > len(inner) > 1 and (is_series or len(outer) >= 8)


def _mixing(vectors: Iterable[Iterable[Any]], kind: Callable[[Any], type]) -> int:
    """Count the values that differ in kind from the rest of their vector. A column has few."""
    counts = (
        Counter(kind(v) for v in vector if not (v is None or (type(v) is str and lacks_number(v))))
        for vector in vectors
    )
    return sum(kinds.total() - max(kinds.values(), default=0) for kinds in counts)


def _kind(value: Any) -> type:
    is_numeral = type(value) is int or (type(value) is str and is_number(value))
    return float if is_numeral else type(value)


def _from_records(records: list[dict[str, Any]]) -> Table:
    names = list(dict.fromkeys(chain.from_iterable(records)))
    limits.check_shape(len(records), len(names))
    return _from_named_rows(names, ([record.get(name) for name in names] for record in records))


def _from_columns(columns: dict[str, list[Any]]) -> Table:
    first, *others = columns
    for name in others:
        if len(columns[name]) != len(columns[first]):
            raise InputError(
                f"Its JSON has {count(len(columns[first]), 'value')} for {first}, but "
                f"{len(columns[name]):,} for {name}. Write null for each missing value."
            )
    return _from_named_rows(list(columns), zip(*columns.values(), strict=True))


def _from_rows(rows: list[list[Any]], every_row: bool) -> Table:
    """Read rows of which the first may be a header."""
    if not all(map(_is_cell, chain.from_iterable(rows))):
        raise _not_a_table()
    texts = (list(map(as_cell, row)) for row in rows)
    return table_from_rows(enumerate((row if any(row) else [] for row in texts), 1), every_row)


def _from_named_rows(keys: Sequence[Any], rows: Iterable[Sequence[Any]]) -> Table:
    names = [" ".join(as_cell(key).split()) or f"column {i}" for i, key in enumerate(keys, 1)]
    packed = pack((_cells(row, names, number) for number, row in enumerate(rows, 1)), len(names))
    if not packed or not packed[0]:
        raise NoRowsError
    return Table("", tuple(read_columns(names, packed)))


def _cells(row: Sequence[Any], names: list[str], number: int) -> list[str]:
    if len(row) != len(names):
        raise InputError(
            f"Row {number:,} has {count(len(row), 'value')}, but the table has "
            f"{count(len(names), 'column')}. Write null for each missing value."
        )
    for name, value in zip(names, row, strict=True):
        if not _is_cell(value):
            raise InputError(
                f"In row {number:,} of its JSON, {name} holds a list or an object. Give each "
                "value a column of its own, as pandas.json_normalize does."
            )
    return [as_cell(value) for value in row]


def _is_cell(value: Any) -> bool:
    return not isinstance(value, list | dict)


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def _not_a_table() -> InputError:
    return InputError(
        "It is JSON, but not a scene or a lesson, and not a table. Save a table as CSV, or as a "
        'list of records such as [{"x": 1, "y": 2}].'
    )

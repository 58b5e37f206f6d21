"""Read Orange's tables, which have rows of names, types and flags above the data.

Orange's shorter header puts the type and the flag before each name, as in cD#species.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import merge
from itertools import product

import numpy as np

from svmstudio.base import InputError, count
from svmstudio.data.tables.cells import pack, read_categories, read_columns
from svmstudio.data.tables.comments import sort_comments
from svmstudio.data.tables.dropped_rows import DroppedRows
from svmstudio.data.tables.grid import NoRowsError
from svmstudio.data.tables.header_layout import filled_width
from svmstudio.data.tables.numerals import FORMULA_ERROR, is_number
from svmstudio.data.tables.splitting import is_comment, split
from svmstudio.data.tables.table import Column, ColumnRole, Table

_STRING_TYPES = {"s", "string", "text", "basket"}
_TYPES = {"c", "continuous", "d", "discrete", "t", "time", *_STRING_TYPES}
_ROLES = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_FLAG = re.compile(r"(?:\\.|\S)+")  # A backslash keeps a space inside a flag.
_FLAGGED_NAME = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#(.+)")
_ABSENT = frozenset({"", "?", ".", "~", "nan", "NA"})


def _header(lines: list[str]) -> tuple[str, list[list[str]], int] | None:
    """Return the separator, the three header rows and the next line's index, or None."""
    top = next((i for i, line in enumerate(lines) if line.strip() and not is_comment(line)), 0)
    filled = [i for i, line in enumerate(lines[top : top + 9], top) if line.strip()][:3]
    # The row of flags may be blank, so blank lines are counted only at the second try.
    for line_indices, separator in product((filled, range(top, min(top + 3, len(lines)))), "\t,;"):
        rows = [[cell.strip(' "') for cell in lines[i].split(separator)] for i in line_indices]
        if len(rows) < 3 or len(rows[0]) < 2 or len(rows[1]) > len(rows[0]):
            continue
        names, types, flags = rows[0], [kind.lower() for kind in rows[1]], rows[2]
        # A type may also be a list of the categories, with spaces between them.
        types_valid = all(kind in _TYPES or " " in kind or not kind for kind in types)
        if not types_valid or any(map(is_number, names)):
            continue
        words = {flag.lower() for cell in flags for flag in _FLAG.findall(cell)}
        flags_valid = all(word in _ROLES or "=" in word for word in words)
        if flags_valid and (_TYPES & set(types) or words & {"class", "meta", "ignore"}):
            return separator, [names, types, flags], line_indices[2] + 1
        if {"continuous", "discrete"} & set(types) and any(map(is_number, flags)):
            return separator, [names, types, []], line_indices[1] + 1  # The flags are left out.
    return None


def is_orange(lines: list[str]) -> bool:
    return _header(lines) is not None


def read_orange(lines: list[str], every_row: bool) -> Table:
    header = _header(lines)
    assert header is not None
    separator, (names, types, flags), start = header
    width = max(1, filled_width(names))
    dropped = DroppedRows(every_row)
    packed = pack(_rows([""] * start + lines[start:], separator, width, dropped), width)
    if not packed[0]:
        raise NoRowsError
    names = [name or f"column {i}" for i, name in enumerate(names[:width], 1)]
    columns = list(map(_with_gaps, read_columns(names, packed, separator == ";")))
    for index, kind in enumerate(types[:width]):
        if kind in ("d", "discrete") or " " in kind:
            columns[index] = read_categories(names[index], packed[index], _is_missing)
        elif kind in _STRING_TYPES:
            columns[index] = replace(columns[index], role=ColumnRole.IGNORED)
    for index, cell in enumerate(flags[:width]):
        letters = {flag[0].lower() for flag in _FLAG.findall(cell) if "=" not in flag}
        if letters:
            role = ColumnRole.LABEL if "c" in letters else ColumnRole.IGNORED
            columns[index] = replace(columns[index], role=role)
    return dropped.reported_in(Table("", tuple(columns)))


def _is_missing(cell: str) -> bool:
    return cell in _ABSENT or re.fullmatch(FORMULA_ERROR, cell) is not None


def _with_gaps(column: Column) -> Column:
    """Empty the cells that only Orange takes for missing values."""
    if column.texts is None:
        return column
    texts = ["" if text in _ABSENT else text for text in column.texts]
    has_words = sum(map(bool, texts)) > np.isfinite(column.numbers).sum()
    return replace(column, texts=texts if has_words else None)


def apply_name_flags(columns: Sequence[Column]) -> Sequence[Column]:
    """Obey and remove the flags in names such as cD#species, which show that Orange wrote them."""
    flagged = [_flagged(column) for column in columns]
    return columns if flagged == list(columns) else [_with_gaps(column) for column in flagged]


def _flagged(column: Column) -> Column:
    match = _FLAGGED_NAME.fullmatch(column.name)
    if not match or match[2].strip().isdecimal():  # S#1 is more likely "sample number 1".
        return column
    flags, role = set(match[1]), column.role
    if "c" in flags:
        role = ColumnRole.LABEL
    elif flags & set("miwS"):
        role = ColumnRole.IGNORED
    return replace(column, name=match[2].strip(), role=role, nominal=column.nominal or "D" in flags)


def _rows(
    lines: list[str], separator: str, width: int, dropped: DroppedRows
) -> Iterator[list[str]]:
    comments = sort_comments(lines, separator, width)
    rows = split(lines, separator, not_comments=comments.data)
    commented_out = set(comments.commented_out)
    for line, cells in merge(rows, ((line, []) for line in comments.commented_out)):
        if not cells:
            kind = "commented-out row" if line in commented_out else "empty row"
            yield from dropped.drop(kind, line, width)
        elif len(cells) > width and filled_width(cells) > width:
            error = InputError(
                f"Line {line:,} has {filled_width(cells)} cells, but the header has "
                f"{count(width, 'name')}. Correct that line."
            )
            yield from dropped.refuse(error, line, width)
        else:
            yield cells[:width] + [""] * (width - len(cells))

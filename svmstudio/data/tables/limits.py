"""Limit the size of what is read, and check it before the memory is spent."""

from svmstudio.base import InputError
from svmstudio.base.sparse_points import MAX_DENSE_SIZE

MAX_BYTES = 200 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 25_000
MAX_SPARSE_COLUMNS = 250_000
MAX_CELLS = MAX_DENSE_SIZE
MAX_LINES = 3_000_000
MAX_LINE_CHARACTERS = 4_000_000


class LimitError(InputError):
    """The content is too large, although it may be valid."""


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise LimitError(
            f"It is too large: the limit is {MAX_BYTES / 2**20:.0f} MB, after any unpacking. "
            "Save a copy with fewer rows or points."
        )


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise LimitError(
            f"It is too large: the limit is {MAX_LINES:,} lines, counting blank lines and "
            "comments. Save a copy without them."
        )


def check_line(characters: int) -> None:
    if characters > MAX_LINE_CHARACTERS:
        raise LimitError(
            f"A line is too long: the limit is {MAX_COLUMNS:,} columns and "
            f"{MAX_LINE_CHARACTERS:,} characters. Save a copy with one row on each line, or with "
            "fewer columns."
        )


def check_shape(rows: int, columns: int, other_cells: int = 0) -> None:
    _check_counts(rows, columns, MAX_COLUMNS, rows * columns + other_cells)


def check_sparse_shape(rows: int, columns: int, stored_cells: int = 0) -> None:
    _check_counts(rows, columns, MAX_SPARSE_COLUMNS, stored_cells)


def _check_counts(rows: int, columns: int, max_columns: int, cells: int) -> None:
    for count, limit, unit, fewer in (
        (rows, MAX_ROWS, "rows", "rows"),
        (columns, max_columns, "columns", "columns"),
        (cells, MAX_CELLS, "cells", "rows or columns"),
    ):
        if count > limit:
            raise LimitError(
                f"It is too large: the limit is {limit:,} {unit}. Save a copy with fewer {fewer}."
            )


def check_reopens(rows: int, content: bytes) -> None:
    """Refuse to export a table that would be too large to open again."""
    try:
        check_shape(rows, 1)
        check_bytes(len(content))
    except LimitError as error:
        raise LimitError(
            f"The table was not saved, because it would be impossible to open it again. {error}"
        ) from None

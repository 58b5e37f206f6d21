"""How much is read. Each check comes before the memory is spent."""

from svmstudio.errors import InputError

MOST_BYTES = 200 * 2**20
MOST_ROWS = 1_000_000
MOST_COLUMNS = 25_000
MOST_CELLS = 60_000_000


def check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise InputError(
            f"It is too large: the limit is {MOST_BYTES / 2**20:.0f} MB, after any unpacking. "
            "Save a sample of its rows in a smaller file."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, most, what, fewer in (
        (rows, MOST_ROWS, "rows", "rows"),
        (columns, MOST_COLUMNS, "columns", "columns"),
        (rows * columns, MOST_CELLS, "cells", "rows or columns"),
    ):
        if count > most:
            raise InputError(
                f"It is too large: the limit is {most:,} {what}. Save a copy with fewer {fewer}."
            )

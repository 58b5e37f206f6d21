"""Find the header and the first row of data, below any titles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from svmstudio.base import InputError, count
from svmstudio.data.tables.cells import tidy
from svmstudio.data.tables.numerals import POINT, cell_values, is_absent, is_number, lacks_number
from svmstudio.data.tables.row_ids import names_an_id
from svmstudio.data.tables.splitting import Row, is_spaced

_UNITS = {"mm", "cm", "m", "km", "g", "kg", "s", "ms", "min", "h", "%", "°c", "years", "-", "unit"}


@dataclass(frozen=True)
class HeaderLayout:
    """Where a table's header and data start, and what its columns are."""

    width: int
    names: list[str] | None
    header: int | None
    """The index of the header row, if there is one."""
    start: int
    """The index of the first row of data."""
    numeric: list[int]
    """The columns that mostly hold numbers."""


def usual_width(rows: Sequence[Row]) -> int:
    """Return the usual number of cells in a row, judged by the lower rows to avoid titles."""
    widths = Counter(len(cells) for _, cells in rows[len(rows) // 3 :])
    return max(widths, key=lambda width: (widths[width] * (1 if width > 1 else 0.4), width))


def filled_width(cells: Sequence[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def numeric_columns(rows: Sequence[Row], width: int) -> list[int]:
    """Return the columns that mostly hold numbers, judged by the lower rows."""
    body = [cells for _, cells in rows[len(rows) // 3 :] if len(cells) == width][-40:]
    return [i for i in range(width) if _mostly_numbers([tidy(row[i]) for row in body])]


def find_layout(sample: Sequence[Row], separator: str = "") -> HeaderLayout:
    """Find the header and the start of the data in a sample of the first rows.

    If the rows were split at spaces, a title among them has several cells.
    """
    spaced = is_spaced(separator)
    width = usual_width(sample)
    rows = [[tidy(cell) for cell in cells] for _, cells in sample]
    numeric = numeric_columns(sample, width)
    start = _first_data_row(rows, width, numeric, spaced)
    header = _best_header(rows[:start], width, spaced)
    if header is None and _is_header(rows[start], rows[start + 1 :], numeric):
        header, start = start, start + 1
    if header is None:
        return HeaderLayout(width if spaced else _widest(rows, width), None, None, start, numeric)

    names, below = rows[header], rows[start:]
    used = max((filled_width(row) for row in below if len(row) == width), default=width)
    if _lacks_first_name(names, [row[0] for row in below if len(row) == width], used, width):
        return HeaderLayout(width, ["", *names][:width], header, start, numeric)
    if len(names) >= used and not (spaced and len(names) > width):
        # A separator at the end of the header adds a column only if some row fills it.
        filled = max(filled_width(row) for row in [names, *below] if len(row) <= len(names))
        return HeaderLayout(max(width, filled), names, header, start, numeric)
    header_line, start_line = sample[header][0], sample[start][0]
    next_line = sample[min(start + 1, len(sample) - 1)][0]
    is_set_apart = start_line - header_line > 1 and next_line - start_line == 1
    unnamed = _unnamed_classes(below, used, numeric) if len(names) == used - 1 > 1 else None
    # A decimal comma would also give each row one cell too many.
    is_sure = separator != "," or _has_decimal_points(below)
    if unnamed is not None and is_sure and not _may_be_title(names, spaced, is_set_apart):
        return HeaderLayout(width, [*names[:unnamed], "", *names[unnamed:]], header, start, numeric)
    # When split at spaces, a bad header looks like a title, and the columns are valid without it.
    is_title = spaced or len(names) == 1 or (len(names) < used - 1 and _has_decimal_points(below))
    if is_title or is_set_apart:  # A blank line sets a title apart from the data.
        return HeaderLayout(width, None, None, start, numeric)
    raise InputError(
        f"Line {sample[header][0]:,} has {count(len(names), 'name')}, but the rows below it have "
        f"{count(used, 'cell')}. Name every column, or start the line with # if it is a title. If "
        "the numbers have decimal commas, separate the columns with semicolons."
    )


def _unnamed_classes(rows: Sequence[list[str]], width: int, numeric: list[int]) -> int | None:
    """Return the column of classes, if just one end has them, as a header of features implies."""
    ends = [i for i in (0, width - 1) if i not in numeric]
    if not ends:
        values = {i: {row[i] for row in rows if len(row) >= width} for i in (0, width - 1)}
        ends = [
            i
            for i, cells in values.items()
            if len(cells) <= min(20, len(rows) / 2) and not any(POINT in cell for cell in cells)
        ]
    return ends[0] if len(ends) == 1 and set(range(width)) - set(numeric) <= set(ends) else None


def _may_be_title(names: list[str], spaced: bool, is_set_apart: bool) -> bool:
    if spaced:
        return len(names) < 3 or (names[0].istitle() and all(map(str.isalpha, names)))
    return is_set_apart and any(" " in name for name in names)


def _widest(rows: Sequence[list[str]], width: int) -> int:
    """Return the greatest filled width, so that a trailing separator adds no column."""
    return max(1, *(filled_width(row) for row in rows if len(row) == width))


def _has_decimal_points(rows: Sequence[list[str]]) -> bool:
    return any(POINT in cell and is_number(cell) for row in rows for cell in row)


def _mostly_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not lacks_number(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)


def _first_data_row(rows: Sequence[list[str]], width: int, numeric: list[int], spaced: bool) -> int:
    def could_be_data(row: list[str]) -> bool:
        if not numeric:
            return len(row) == width and 2 * sum(map(bool, row)) > width
        cells = [row[i] for i in numeric if i < len(row) and not lacks_number(row[i])]
        numbers = sum(map(is_number, cells))
        if len(row) != width:
            return numbers > 0 and numbers == len(cells) and not (spaced and len(row) < width - 1)
        return 2 * numbers > len(cells) or (numbers > 0 and 2 * numbers == len(cells))

    def first_data_from(first: int, default: int) -> int:
        return next((k for k in range(first, len(rows)) if could_be_data(rows[k])), default)

    start = first_data_from(0, 0)
    # A line such as "Rows:,150" is not data if the real header is still to come.
    for index in range(start + 1, min(start + 8, len(rows) - 1)):
        row = rows[index]
        sparse_above = all(sum(map(bool, above)) < width for above in rows[start:index])
        if sparse_above and len(row) == width and not could_be_data(row) and _all_words(row):
            return first_data_from(index + 1, start)
    # Nor is a row that numbers the columns, or gives their totals, above their names.
    if not any(_names_the_columns(rows, index, numeric) for index in range(start)):
        for index in range(start + 1, min(start + 4, len(rows) - 2)):
            if len(rows[index]) == width and _names_the_columns(rows, index, numeric):
                return first_data_from(index + 1, start)
    # Rows just above that lack their numbers are data too.
    while start and numeric and len(rows[start - 1]) == width:
        cells = [rows[start - 1][i] for i in numeric]
        if all(map(lacks_number, cells)):
            is_data = (
                any(cells) or _recurs(rows, start - 1) or _is_bare_name(rows, start - 1, numeric)
            )
        else:  # It has words such as "unknown" in their place, below the real header.
            is_data = start > 1 and _has_usual_word(rows, start - 1, numeric)
        if not is_data:
            break
        start -= 1
    return start


def _names_the_columns(rows: Sequence[list[str]], index: int, numeric: list[int]) -> bool:
    """Return whether a row has a different word above each column of numbers, and no data."""
    row = rows[index]
    names = [row[i] for i in numeric if i < len(row)]
    if len(set(names)) < max(1, len(numeric)) or sum(map(bool, row)) < 2:
        return False
    if any(lacks_number(name) or is_number(name) for name in names):
        return False
    return not _has_usual_word(rows, index, numeric)


def _is_bare_name(rows: Sequence[list[str]], index: int, numeric: list[int]) -> bool:
    """Return whether a row with no numbers names a case, as it does below the header."""
    has_header = any(_names_the_columns(rows, above, numeric) for above in range(index))
    return has_header and not any(map(_is_unit, rows[index]))


def _has_usual_word(rows: Sequence[list[str]], index: int, numeric: list[int]) -> bool:
    """Return whether a row has a word, such as a class, that is common in its column."""
    row = rows[index]
    below = [other for other in rows[index + 1 :] if len(other) == len(row) and other != row]
    words = [i for i in set(range(len(row))) - set(numeric) if row[i]]
    return any(sum(other[i] == row[i] for other in below) > 1 for i in words)


def _all_words(row: list[str]) -> bool:
    return not any(lacks_number(cell) or is_number(cell) for cell in row[1:])


def _recurs(rows: Sequence[list[str]], index: int) -> bool:
    """Return whether a word in the row at `index` appears again lower in its column."""
    words = [(i, cell) for i, cell in enumerate(rows[index]) if cell and not is_number(cell)]
    return any(row[i : i + 1] == [cell] for row in rows[index + 1 :] for i, cell in words)


def _best_header(above: Sequence[list[str]], width: int, spaced: bool) -> int | None:
    def score(index: int) -> tuple[bool, int, int]:
        row = above[index]
        names = {cell for cell in row if cell and not _is_unit(cell)}
        fits = width - 1 <= len(row) <= width or not spaced
        return fits, min(len(names) + (len(row) == width - 1 or not row[0]), width), index

    def is_title(row: list[str]) -> bool:
        return filled_width(row) == 1 and (len(row) > 1 or width > 2)

    candidates = [index for index, row in enumerate(above) if not is_title(row)]
    if not candidates:
        return None
    last = candidates[-1]
    # Only a row of units comes between a header and its data.
    if len(set(above[last]) - {""}) >= max(2, width - 1) and not any(map(_is_unit, above[last])):
        return last if score(last)[0] or len(candidates) == 1 else max(candidates, key=score)
    return max(candidates, key=score)


def _is_unit(cell: str) -> bool:
    return cell.lower() in _UNITS or (cell.startswith(("(", "[")) and cell.endswith((")", "]")))


def _is_header(row: list[str], below: Sequence[list[str]], numeric: list[int]) -> bool:
    """Return whether a top row that looks like data is a header.

    This is not obvious, because names may be numbers and data may be words.
    """
    below = [other for other in below if len(other) == len(row)]
    if len(row) == 1:  # In a list of labels, only a word that never comes again can be a name.
        return bool(below) and row not in below and not (is_number(row[0]) or is_absent(row[0]))
    # An exact copy of the row proves nothing, because joined files repeat their header.
    if not below or _recurs([row, *(other for other in below if other != row)], 0):
        return False
    if not numeric:
        return True
    filled = [i for i in numeric if i < len(row) and not lacks_number(row[i])]
    values = {i: cell_values(row[i]).under(POINT) for i in filled if is_number(row[i])}
    if any(a >= b for a, b in pairwise(values.values())):
        return False
    if len(values) < len(filled):
        return not any(value % 1 for value in values.values())
    if len(values) < 2 or len(below) < 5:
        return False
    columns = {i: [cell_values(other[i]).under(POINT) for other in below] for i in values}
    is_sequence = list(values.values()) == list(range(len(values)))  # as pandas names columns
    if is_sequence or list(values.values()) == list(range(1, len(values) + 1)):
        fractional = any(sum(v % 1 > 0 for v in c) > 0.7 * len(c) for c in columns.values())
        return fractional or (is_sequence and (len(values) > 4 or not row[0]))
    has_word = len(values) < len(row)
    return has_word and len(below) >= 20 and all(values[i] > 2 * max(columns[i]) for i in values)


def _lacks_first_name(names: list[str], first: Sequence[str], used: int, width: int) -> bool:
    """Return whether the first column holds row names with no name above them, as R writes."""
    if filled_width(names) != used - 1 or len(set(first)) < len(first):
        return False
    values = [cell_values(cell).point for cell in first]
    if len(names) < width:
        return not any(value % 1 > 0 for value in values)
    # A spreadsheet has since padded the header, so only plain counting is proof.
    is_sequence = len(values) > 4 and values == list(range(1, len(values) + 1))
    return is_sequence and bool(names[0]) and not names_an_id(names[0])

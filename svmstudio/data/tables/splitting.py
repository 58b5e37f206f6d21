"""Split lines of text into cells at one separator."""

import csv
import re
from collections.abc import Container, Iterator, Sequence

from svmstudio.base import InputError
from svmstudio.data.tables.numerals import FORMULA_ERROR

Row = tuple[int, list[str]]
"""A line number, from 1, and that line's cells. An empty row has no cells."""

SPACES = " "
WIDE_GAPS = "  "
"""The separator that stands for two spaces or more, so that a cell may hold single ones."""

_COMMENT = re.compile(rf"\s*+(?:(?=#)(?!(?:{FORMULA_ERROR})(?! ?[a-z]))|%|//)")
_WORD = re.compile(r""""((?:[^"\\]|\\.|"")*)"(?!\S)|'([^']*)'(?!\S)|(#\s.*)|(\S+)""")
_GAP = re.compile(r"\s{2,}|\t")


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def is_spaced(separator: str) -> bool:
    return separator in (SPACES, WIDE_GAPS)


def split(
    lines: Sequence[str], separator: str, width: int = 0, not_comments: Container[int] = ()
) -> Iterator[Row]:
    """Split lines into rows, leaving out blank lines and comments.

    Knowing the `width` helps to split at spaces, and to keep the gaps in a single column.
    `not_comments` holds the numbers of lines that only look like comments.
    """
    if is_spaced(separator):
        return _split_at_spaces(lines, separator, width, not_comments)
    return _split_at(lines, separator, width, not_comments)


def _split_at(
    lines: Sequence[str], separator: str, width: int, not_comments: Container[int]
) -> Iterator[Row]:
    record: list[int] = []  # The lines of the current row; a quoted cell may span several.
    # In a single column, a blank line between two others is an empty row.
    filled = [i for i, line in enumerate(lines) if line.strip()] if width == 1 else []
    inside = range(filled[0], filled[-1]) if filled else range(0)

    def feed() -> Iterator[str]:
        for index, line in enumerate(lines):
            if record or (
                (line or index in inside)
                and (not _COMMENT.match(line) or index + 1 in not_comments)
            ):
                record.append(index)
                yield line + "\n"
        if record:
            raise _unclosed_quote_error(record[0] + 1)

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            if len(record) > 1 and _swallows_rows([lines[k] for k in record], cells, separator):
                raise _unclosed_quote_error(record[0] + 1)
            # In a file of one column, pandas writes a missing value as "".
            if "".join(cells).strip() or (width == 1 and lines[record[0]] == '""'):
                yield record[0] + 1, cells
            elif len(cells) > 1 or record[0] in inside:
                yield record[0] + 1, []
            record.clear()
    except csv.Error:
        raise InputError(
            f"Line {record[0] + 1:,} has a quotation mark that is never closed, or a cell that is "
            "far too long. Correct that line."
        ) from None


def _swallows_rows(lines: list[str], cells: list[str], separator: str) -> bool:
    """Tell whether each of the lines that a quoted cell spans could be the whole row by itself."""
    counts = {line.count(separator) for line in lines}
    return len(counts) == 1 and len(cells) <= min(counts) + 1


def _unclosed_quote_error(line: int) -> InputError:
    return InputError(
        f"Line {line:,} opens a quotation mark and does not close it. Close it or remove it."
    )


def _split_at_spaces(
    lines: Sequence[str], separator: str, width: int, not_comments: Container[int]
) -> Iterator[Row]:
    full_line = ""
    for number, line in enumerate(lines, 1):
        if not line or line.isspace() or (_COMMENT.match(line) and number not in not_comments):
            continue
        cells = _words(line) if separator == SPACES else _GAP.split(line.strip())
        if width and len(cells) != width:
            alternatives = (_GAP.split(line.strip()), _words(line), _by_position(line, full_line))
            # A header above R's row names is one cell short.
            if not full_line and width > 2 and len(alternatives[0]) == width - 1:
                cells = alternatives[0]
            cells = next((other for other in alternatives if len(other) == width), cells)
        else:
            full_line = line
        yield number, cells


def _words(line: str) -> list[str]:
    if '"' in line or "'" in line or "#" in line:
        return [
            double.replace('""', '"') or single or bare
            for double, single, comment, bare in _WORD.findall(line)
            if not comment
        ]
    return line.split() if line.isascii() else re.split(r"[ \t\u3000]+", line.strip())


def _by_position(line: str, full_line: str) -> list[str]:
    """Split an aligned line that has blank cells, by matching its words to a full line's."""
    if "   " not in line:
        return []
    spans = [match.span() for match in re.finditer(r"\S+", full_line)]
    cells = [""] * len(spans)
    for word in re.finditer(r"\S+", line):
        overlapping = [i for i, (a, b) in enumerate(spans) if a < word.end() and word.start() < b]
        if len(overlapping) != 1 or cells[overlapping[0]]:
            return []
        cells[overlapping[0]] = word[0]
    return cells

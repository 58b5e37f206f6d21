"""Splits lines of text into cells, by one separator."""

import csv
import re
from collections.abc import Iterator, Sequence

from svmstudio.errors import InputError

Row = tuple[int, list[str]]
"""A line number, from 1, and that line's cells."""

SPACES = " "
WIDE_GAPS = "  "
"""Two spaces or more, so that a cell may hold single ones."""

_COMMENT = re.compile(r"\s*(?:#(?!N/A|DIV/0|VALUE!|NUM!|REF!|NAME\?|NULL!)|%|//)")
_WORD = re.compile(r""""((?:[^"\\]|\\.|"")*)"(?!\S)|'([^']*)'(?!\S)|(#\s.*)|(\S+)""")
_GAP = re.compile(r"\s{2,}|\t")


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def split(lines: Sequence[str], separator: str, width: int = 0) -> Iterator[Row]:
    """Leaves out blank and comment lines. Knowing the `width` helps to split at spaces."""
    if separator in (SPACES, WIDE_GAPS):
        return _split_at_spaces(lines, separator, width)
    return _split_at(lines, separator)


def _split_at(lines: Sequence[str], separator: str) -> Iterator[Row]:
    record: list[int] = []  # the lines of the row being read: a quoted cell may span several

    def feed() -> Iterator[str]:
        for index, line in enumerate(lines):
            if record or (line and not _COMMENT.match(line)):
                record.append(index)
                yield line + "\n"
        if record:
            raise _open_quote(record[0] + 1)

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            if len(record) > 1 and len({lines[index].count(separator) for index in record}) == 1:
                raise _open_quote(record[0] + 1)  # it has swallowed whole rows
            if "".join(cells).strip():
                yield record[0] + 1, cells
            record.clear()
    except csv.Error:
        raise InputError(
            f"Line {record[0] + 1:,} has a quotation mark that is never closed, or a cell that is "
            "far too long. Correct that line."
        ) from None


def _open_quote(line: int) -> InputError:
    return InputError(
        f"Line {line:,} opens a quotation mark and does not close it. Close it or remove it."
    )


def _split_at_spaces(lines: Sequence[str], separator: str, width: int) -> Iterator[Row]:
    model = ""
    for number, line in enumerate(lines, 1):
        if not line or line.isspace() or _COMMENT.match(line):
            continue
        cells = _words(line) if separator == SPACES else _GAP.split(line.strip())
        if width and len(cells) != width:
            others = (_GAP.split(line.strip()), _words(line), _by_position(line, model))
            if not model and len(others[0]) == width - 1 > 1:  # a header above R's row names
                cells = others[0]
            cells = next((other for other in others if len(other) == width), cells)
        else:
            model = line
        yield number, cells


def _words(line: str) -> list[str]:
    if '"' in line or "'" in line or "#" in line:
        return [
            double.replace('""', '"') or single or bare
            for double, single, comment, bare in _WORD.findall(line)
            if not comment
        ]
    return line.split() if line.isascii() else re.split(r"[ \t\u3000]+", line.strip())


def _by_position(line: str, model: str) -> list[str]:
    """The cells of an aligned line with blanks, placed under those of a full line."""
    if "   " not in line:
        return []
    coords = [found.span() for found in re.finditer(r"\S+", model)]
    cells = [""] * len(coords)
    for word in re.finditer(r"\S+", line):
        under = [i for i, (a, b) in enumerate(coords) if a < word.end() and word.start() < b]
        if len(under) != 1 or cells[under[0]]:
            return []
        cells[under[0]] = word[0]
    return cells

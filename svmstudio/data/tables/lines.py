"""Split text into lines, and measure a large text before memory is spent on it."""

import io
import re
from collections.abc import Callable

from svmstudio.base import InputError
from svmstudio.data.tables import limits
from svmstudio.data.tables.table import Table

_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
# Matches the line break before a blank line, an empty spreadsheet row or a comment.
_NOT_DATA = re.compile(r"\n(?=[ \t,;|]*+(?:[\n#%@]|//))")
_HEAD_CHARACTERS, _HEAD_LINES = 50_000, 4
_BLOCK_CHARACTERS = 2**20
# Titles and headers take up no more lines than this.
_MAX_HEADER_LINES = 300


def split_lines(text: str) -> list[str]:
    """Split the text at any kind of line break, or refuse it if it is not really text."""
    # On Windows, Python's csv module often ends each line with two carriage returns.
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if len(_CONTROL.findall(text, 0, 2000)) > 3:
        raise InputError(
            "It is not a kind of data file that can be read. Use a text table such as CSV, a "
            "workbook, or a LIBSVM, JSON, ARFF, Orange, .mat, .npy or .npz file. If it is text, "
            "choose its encoding."
        )
    if (position := text.find("\0")) >= 0:
        line = text.count("\n", 0, position) + 1
        raise InputError(
            f"Line {line:,} contains a NUL character, so the file may be damaged. Remove the "
            "character, or save or download the file again."
        )
    lines: list[str] = []
    start = 0
    while (end := text.find("\n", start + _BLOCK_CHARACTERS)) >= 0:  # Other threads run between.
        lines += text[start:end].split("\n")
        start = end + 1
    lines += text[start:].split("\n")
    return lines


def check_text_size(content: bytes, encoding: str, parse: Callable[[str], Table]) -> None:
    """Refuse a text table that is past a limit, without parsing more than its first lines.

    Those lines show how many columns there are, and how many lines stand above the data. The
    other lines are only counted.
    """
    stream = io.TextIOWrapper(io.BytesIO(content), encoding, "replace")
    head = _read_lines(stream, _HEAD_CHARACTERS, _HEAD_LINES)
    block = _read_lines(stream, _BLOCK_CHARACTERS, 1)
    if not block:
        return
    try:
        table = parse(head)
        rows, columns = len(table), table.n_dense_columns
    except limits.LimitError:
        raise
    except InputError:  # The whole text may be valid, or else its reader will name the fault.
        rows, columns = _count_data_lines(head) - _MAX_HEADER_LINES, 1
    lines = head.count("\n")
    while block:
        rows += _count_data_lines(block)
        limits.check_shape(rows, columns)
        lines += block.count("\n")
        limits.check_line_count(lines)
        block = _read_lines(stream, _BLOCK_CHARACTERS, 1)


def _read_lines(stream: io.TextIOWrapper, characters: int, lines: int) -> str:
    """Read that many characters, and then on to the end of that many lines."""
    pieces = [stream.read(characters)]
    for _ in range(lines):
        pieces.append(stream.readline(limits.MAX_LINE_CHARACTERS + 1))
        limits.check_line(len(pieces[-1]))
    return "".join(pieces)


def _count_data_lines(text: str) -> int:
    enclosed = "\n" + text.removesuffix("\n") + "\n"
    return enclosed.count("\n") - 1 - len(_NOT_DATA.findall(enclosed))

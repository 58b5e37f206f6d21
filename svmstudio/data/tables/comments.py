"""Sort the lines that start with #, % or // into remarks and rows of data.

A cell may start with such a mark too, as the colour #ff0000 and the ticket #12 do.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from svmstudio.base import InputError
from svmstudio.data.tables.cells import shape_of, tidy
from svmstudio.data.tables.grid import sample_rows
from svmstudio.data.tables.header_layout import numeric_columns
from svmstudio.data.tables.numerals import is_number, lacks_number
from svmstudio.data.tables.splitting import Row, is_comment, split


@dataclass
class Comments:
    """The lines that look like comments, sorted by what they really are."""

    remarks: list[Row] = field(default_factory=list)
    """The comments above the data, split like it, since NumPy and others put the header in one."""
    commented_out: list[int] = field(default_factory=list)
    """The lines of rows that were made into comments."""
    data: set[int] = field(default_factory=set)
    """The lines of rows whose first cell starts with the mark."""


def sort_comments(lines: Sequence[str], separator: str, width: int) -> Comments:
    comments = Comments()
    marked = [number for number, line in enumerate(lines, 1) if is_comment(line)]
    if not marked:
        return comments
    plain = sample_rows(split(lines, separator, width))
    # If nearly every line has the mark, those lines must show what the data looks like.
    models = plain[1:] or [(n, _bare_cells(lines[n - 1], separator, width)) for n in marked[-40:]]
    numeric = numeric_columns(models, width)
    shapes = {shape_of(tidy(cells[0])) for _, cells in plain}
    top = plain[0][0] if plain else len(lines) + 1
    has_header = bool(plain) and not _fits(plain[0][1], numeric, width)
    starts_with_number = 0 in numeric and len(plain) > has_header
    for number in marked:
        cells = _bare_cells(lines[number - 1], separator, width)
        may_be_row = number > top or (bool(numeric) and not has_header)
        fits = may_be_row and _fits(cells, numeric, width)
        is_spaced = _unmarked(lines[number - 1])[:1].isspace()
        # Without its mark, the first cell would be like those of the other rows.
        is_usual = fits and (starts_with_number or shape_of(tidy(cells[0])) in shapes)
        if fits and not is_usual and not is_spaced and (width > 1 or len(plain) < 2):
            comments.data.add(number)
        elif number < top:
            comments.remarks.append((number, cells))
        elif is_usual or (fits and numeric):
            comments.commented_out.append(number)
    return comments


def _unmarked(line: str) -> str:
    return line.lstrip().lstrip("#%/")


def _bare_cells(line: str, separator: str, width: int) -> list[str]:
    """Split a comment without its mark. A remark's quotation marks need not be in pairs."""
    bare = _unmarked(line)
    for text in (bare, bare.replace('"', "")):
        with suppress(InputError):
            return next((cells for _, cells in split([text], separator, width, {1})), [])
    return []


def _fits(cells: list[str], numeric: list[int], width: int) -> bool:
    """Return whether the cells are as many as the data's, with numbers where it has them."""
    if len(cells) != width:
        return False
    filled = [cell for i in numeric if not lacks_number(cell := tidy(cells[i]))]
    return not numeric or 2 * sum(map(is_number, filled)) > len(filled)

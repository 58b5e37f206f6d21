"""Read text tables that are separated by tabs, semicolons, bars, commas or spaces."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from svmstudio.base import InputError
from svmstudio.data.tables.cells import tidy
from svmstudio.data.tables.comments import sort_comments
from svmstudio.data.tables.grid import sample_rows, table_from_rows
from svmstudio.data.tables.header_layout import usual_width
from svmstudio.data.tables.limits import LimitError
from svmstudio.data.tables.numerals import is_number
from svmstudio.data.tables.splitting import SPACES, WIDE_GAPS, is_comment, is_spaced, split
from svmstudio.data.tables.table import Table

_SEPARATORS = ("\t", ";", "|", ",", "，", SPACES, WIDE_GAPS)
"""The separators to try. If two do equally well, the earlier one wins."""
_HORIZONTAL_RULE = re.compile(r"[-=+|:\s]*[-=]{3}[-=+|:\s]*")


@dataclass(frozen=True)
class _Trial:
    """A trial records how well one separator splits the first lines."""

    separator: str
    width: int
    regular: float
    """The share of rows that have that width."""
    digits: float
    """The mean number of characters in a row that end up in numbers."""
    leftovers: bool
    """Whether some cell still holds several numbers, or ends in another separator."""
    between_digits: bool = False
    """Whether most of the separators stand between two digits."""

    @property
    def spaced(self) -> bool:
        return is_spaced(self.separator)


def read_delimited(lines: list[str], every_row: bool) -> Table:
    lines = [
        "" if len(line) < 2000 and _HORIZONTAL_RULE.fullmatch(line) else line for line in lines[:50]
    ] + lines[50:]
    separators: Sequence[str] = _SEPARATORS
    if declared := re.fullmatch(r'"?sep=([^"\w])"?[,;\s]*', lines[0]):  # Excel reads this hint.
        separators, lines[0] = (declared[1],), ""
    best = _best_trial(_telling_lines(lines), separators)
    if best.width == 1 and any(line.startswith('"') for line in lines[:50]):
        # A spreadsheet that failed to split the lines has saved each as one quoted cell.
        inner = [re.sub(r'^"(.*)"$', r"\1", line).replace('""', '"') for line in lines]
        unwrapped = _best_trial(inner, separators)
        if unwrapped.width > 1 and unwrapped.digits > best.digits:
            lines, best = inner, unwrapped
    if best.separator == "\t" and best.width > 1:
        _escape_stray_quotes(lines, best.width)
    comments = sort_comments(lines, best.separator, best.width)
    return table_from_rows(
        split(lines, best.separator, best.width, comments.data),
        every_row,
        separator=best.separator,
        comments=comments.remarks,
        commented_out=comments.commented_out,
    )


def _escape_stray_quotes(lines: list[str], width: int) -> None:
    """Keep a quotation mark as text if its cell lies between complete rows of a file with tabs.

    Such files are often written with no quoting at all, because their text holds no tabs.
    """
    for index in (index for index, line in enumerate(lines) if line.count('"') % 2):
        cells = lines[index].split("\t")
        is_open = any(cell.startswith('"') and cell.count('"') % 2 for cell in cells)
        if is_open and len(cells) == width:
            following = next(filter(None, lines[index + 1 : index + 10]), lines[index])
            if following.count("\t") == width - 1:
                lines[index] = "\t".join('"' + cell.replace('"', '""') + '"' for cell in cells)


def _telling_lines(lines: list[str]) -> list[str]:
    """Return the lines by which to choose the separator, even if every row starts with #."""
    unmarked = (line for line in lines if line.strip() and not is_comment(line))
    if len(list(islice(unmarked, 2))) == 2:
        return lines
    return [re.sub(r"^\s*[#%/]+(?=[^\s#%/])", "", line) for line in lines[:1000]]


def _best_trial(lines: list[str], separators: Sequence[str]) -> _Trial:
    trials = [trial for separator in separators if (trial := _try_separator(lines, separator))]
    if not trials:
        return _Trial(separators[0] if len(separators) == 1 else "\t", 1, 1, 0, False)
    # Commas and spaces also occur in prose, but a tab, semicolon or bar on every line does not.
    surest = max((t.regular for t in trials if t.separator in "\t;|"), default=0)
    if surest >= 0.9:
        trials = [trial for trial in trials if trial.regular > surest - 0.2]
    punctuated = [t for t in trials if not t.spaced and t.digits and not t.leftovers]
    if punctuated:  # Spaces may then be part of a cell, as in "class 1".
        max_regular = max(trial.regular for trial in punctuated)
        trials = [
            t
            for t in trials
            if not t.spaced
            or (not t.leftovers and (t.regular > max_regular or _may_be_decimal_commas(punctuated)))
        ]
    max_digits = max(trial.digits for trial in trials)
    return max((t for t in trials if t.digits >= 0.9 * max_digits), key=lambda trial: trial.regular)


def _may_be_decimal_commas(trials: Sequence[_Trial]) -> bool:
    """Return whether every trial splits at commas between digits, which may be decimal marks."""
    return all(trial.separator == "," and trial.between_digits for trial in trials)


def _try_separator(lines: list[str], separator: str) -> _Trial | None:
    try:
        rows = sample_rows(split(lines, separator))
    except LimitError:
        raise
    except InputError:
        # Judge it without quotation marks, so that the fault is reported if it is the separator.
        unquoted = [line.replace('"', "") for line in lines[:300]]
        longest = max(len(cell) for line in unquoted for cell in line.split(separator))
        if longest >= csv.field_size_limit():  # This separator leaves a wide line in one piece.
            return None
        rows = sample_rows(split(unquoted, separator))
    if not rows or (width := usual_width(rows)) == 1:
        return None
    if separator == SPACES and _are_phrases([cells for _, cells in rows[1:]], width):
        return None
    regular = [cells for _, cells in rows if len(cells) == width]
    last_rows = rows[-max(2, min(30, 2000 // width)) :]
    cells = [tidy(cell) for _, row in last_rows if len(row) == width for cell in row]
    words = [cell for cell in cells if not is_number(cell)]
    digits = (sum(map(len, cells)) - sum(map(len, words))) / len(last_rows)
    leftovers = any(
        word.endswith((";", "|", ","))
        or (len(parts := word.split()) > 1 and all(map(is_number, parts)))
        for word in words
    )
    joins = [(a[-1:] + b[:1]).isdigit() for _, row in last_rows for a, b in pairwise(row)]
    between_digits = sum(joins) > 0.7 * len(joins)
    return _Trial(separator, width, len(regular) / len(rows), digits, leftovers, between_digits)


def _are_phrases(rows: Sequence[list[str]], width: int) -> bool:
    """Return whether rows split at spaces are single labels, such as "very good" or "class 1"."""
    if not any(is_number(cell) for row in rows for cell in row):
        return width == 2 or sum(len(row) != width for row in rows) > len(rows) / 4
    if not all(len(row) == 2 and row[0] == rows[0][0] and row[1].isdecimal() for row in rows):
        return False
    numbers = {row[1] for row in rows}
    return not is_number(rows[0][0]) and len(numbers) <= min(10, len(rows) / 2)

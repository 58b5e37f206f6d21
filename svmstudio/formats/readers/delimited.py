"""Text tables: separated by tabs, semicolons, bars, commas or spaces."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from svmstudio.errors import InputError
from svmstudio.formats.limits import LimitError
from svmstudio.formats.readers.cells import tidy
from svmstudio.formats.readers.grid import sample_of, table_from
from svmstudio.formats.readers.header_layout import usual_width
from svmstudio.formats.readers.numerals import is_number
from svmstudio.formats.readers.splitting import SPACES, WIDE_GAPS, Row, is_comment, split
from svmstudio.formats.table import Table
from svmstudio.wording import count

_SEPARATORS = ("\t", ";", "|", ",", "，", SPACES, WIDE_GAPS)
"""A tie goes to the earlier."""
_RULE = re.compile(r"[-=+|:\s]*[-=]{3}[-=+|:\s]*")


@dataclass(frozen=True)
class _Trial:
    """How well one separator splits the first lines."""

    separator: str
    width: int
    regular: float
    """The share of rows that have that width."""
    digits: float
    """How many characters of a row end up in numbers."""
    leftovers: bool
    """Some cell still holds several numbers, or ends in another separator."""
    between_digits: bool = False
    """Most of the separators stand there."""

    @property
    def spaced(self) -> bool:
        return self.separator in (SPACES, WIDE_GAPS)


def read_delimited(lines: list[str]) -> Table:
    lines = [
        "" if len(line) < 2000 and _RULE.fullmatch(line) else line for line in lines[:50]
    ] + lines[50:]
    separators: Sequence[str] = _SEPARATORS
    if declared := re.fullmatch(r'"?sep=([^"\w])"?[,;\s]*', lines[0]):  # Excel's hint
        separators, lines[0] = (declared[1],), ""
    best = _best(lines, separators)
    if best.width == 1 and any(line.startswith('"') for line in lines[:50]):
        # A spreadsheet that failed to split the lines has saved each as one quoted cell.
        inner = [re.sub(r'^"(.*)"$', r"\1", line).replace('""', '"') for line in lines]
        if (unwrapped := _best(inner, separators)).width > 1 and unwrapped.digits > best.digits:
            lines, best = inner, unwrapped
    comments = _comments(lines, best)
    table = table_from(
        split(lines, best.separator, best.width), best.spaced, best.separator == ";", comments
    )
    hidden = [
        line for line, cells in comments if len(cells) == best.width and is_number(tidy(cells[-1]))
    ]
    if hidden:
        note = (
            f"Passed over {count(len(hidden), 'row')} marked as comments, from line {hidden[0]:,}."
        )
        return replace(table, notes=(*table.notes, note))
    return table


def _best(lines: list[str], separators: Sequence[str]) -> _Trial:
    trials = [trial for separator in separators if (trial := _try(lines, separator))]
    if not trials:
        return _Trial(separators[0] if len(separators) == 1 else "\t", 1, 1, 0, False)
    marked = [t for t in trials if not t.spaced and t.digits and not t.leftovers]
    if marked:  # spaces may then be part of a cell, as in "class 1"
        most = max(trial.regular for trial in marked)
        trials = [
            t
            for t in trials
            if not t.spaced or (not t.leftovers and (t.regular > most or _is_comma(marked)))
        ]
    most = max(trial.digits for trial in trials)
    return max((t for t in trials if t.digits >= 0.9 * most), key=lambda trial: trial.regular)


def _is_comma(trials: Sequence[_Trial]) -> bool:
    """A comma alone may yet be a decimal mark between spaces."""
    return all(trial.separator == "," and trial.between_digits for trial in trials)


def _try(lines: list[str], separator: str) -> _Trial | None:
    try:
        rows = sample_of(split(lines, separator))
    except LimitError:
        raise
    except InputError:
        # Judge it without quotation marks, so that the fault is reported if it is the separator.
        unquoted = [line.replace('"', "") for line in lines[:300]]
        longest = max(len(cell) for line in unquoted for cell in line.split(separator))
        if longest >= csv.field_size_limit():  # This separator leaves a wide line in one piece.
            return None
        rows = sample_of(split(unquoted, separator))
    if not rows or (width := usual_width(rows)) == 1:
        return None
    regular = [cells for _, cells in rows if len(cells) == width]
    shown = rows[-max(2, min(30, 2000 // width)) :]
    cells = [tidy(cell) for _, row in shown if len(row) == width for cell in row]
    words = [cell for cell in cells if not is_number(cell)]
    digits = (sum(map(len, cells)) - sum(map(len, words))) / len(shown)
    leftovers = any(
        word.endswith((";", "|", ","))
        or (len(parts := word.split()) > 1 and all(map(is_number, parts)))
        for word in words
    )
    joins = [(a[-1:] + b[:1]).isdigit() for _, row in shown for a, b in pairwise(row)]
    inside = sum(joins) > 0.7 * len(joins)
    return _Trial(separator, width, len(regular) / len(rows), digits, leftovers, inside)


def _comments(lines: list[str], trial: _Trial) -> list[Row]:
    """Split like the data, since NumPy and others write the header as a comment."""
    rows: list[Row] = []
    for number, line in enumerate(lines, 1):
        if len(rows) < 1000 and is_comment(line):
            bare = line.lstrip().lstrip("#%/").replace('"', "")[:100_000]
            rows += [(number, cells) for _, cells in split([bare], trial.separator, trial.width)]
    return rows

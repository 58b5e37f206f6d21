"""Turns rows of text into columns of numbers or categories."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.formats.limits import check_shape
from svmstudio.formats.phrases import quoted
from svmstudio.formats.readers.numerals import ABSENT, COMMA, POINT, cell_values, lacks_number
from svmstudio.formats.table import Column

# Work goes in batches, so that no single call keeps the GIL from the window for long.
_BATCH_CELLS = 40_000
_JOINT = "\0"

Packed = list[str]
"""A column's cells, joined in batches: a tenth of the memory of one string a cell."""


def pack(rows: Iterable[Sequence[str]], width: int) -> list[Packed]:
    """The columns of rows that all have that width."""
    check_shape(1, width)
    columns: list[Packed] = [[] for _ in range(width)]
    remaining, count = iter(rows), 0
    size = max(20, _BATCH_CELLS // max(width, 4))
    # One flat list, since thousands of live rows would set off the garbage collector.
    while batch := list(chain.from_iterable(islice(remaining, size))):
        count += len(batch) // width
        check_shape(count, width)
        for index, column in enumerate(columns):
            column.append(_JOINT.join(batch[index::width]))
    return columns


def _cells(packed: Packed) -> Iterator[str]:
    for batch in packed:
        yield from batch.split(_JOINT)


def tidy(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return cell[1:-1].strip()
    return cell


@dataclass(frozen=True)
class _Marks:
    """What a column's cells show about its decimal mark."""

    proved: frozenset[str]
    ambiguous: str
    """A cell, such as 1,234, that the two marks read differently. It ends in 000 if all do."""


_MARKED = re.compile(r"(?:^|\0)([^\0A-Za-z.,]*[.,][^\0]*)")


def _marks(packed: Packed) -> _Marks:
    present = {mark for mark in (POINT, COMMA) if any(mark in batch for batch in packed)}
    proved: set[str] = set()
    ambiguous, seen = "", set()
    for batch in packed if present else ():
        for found in _MARKED.finditer(batch):
            if found[1] in seen:
                continue
            seen.add(found[1])
            read = cell_values(tidy(found[1]))
            if read.mark:
                proved.add(read.mark)
                if len(proved) >= len(present):
                    return _Marks(frozenset(proved), ambiguous)
            elif read.ambiguous:
                ambiguous = ambiguous if ambiguous[-3:].strip("0") else tidy(found[1])
    return _Marks(frozenset(proved), ambiguous)


def read_columns(
    names: Sequence[str], packed: Sequence[Packed], commas_usual: bool = False
) -> list[Column]:
    """`commas_usual` is for a kind of file in which a comma is nearly always a decimal mark."""
    marks = [_marks(column) for column in packed]
    in_file = frozenset().union(*(found.proved for found in marks))
    columns = []
    for name, column, own in zip(names, packed, marks, strict=True):
        mark, notes, doubt = _settle(name, own, in_file, commas_usual)
        numbers, texts = _parse(column, mark)
        if any("%" in batch for batch in column) and texts is None:
            notes += (f"The percentages in {name} were read as fractions, so 50% is 0.5.",)
        columns.append(Column(name, numbers, texts, notes=notes, doubt=doubt))
    return columns


def _settle(
    name: str, own: _Marks, in_file: frozenset[str], commas_usual: bool
) -> tuple[str, tuple[str, ...], str]:
    """The column's decimal mark, with a note if it was inferred or a doubt if it cannot be."""
    if len(own.proved) == 1:
        return next(iter(own.proved)), (), ""
    if not own.ambiguous:
        return POINT, (), ""
    read = cell_values(own.ambiguous)
    if not own.proved and len(in_file) == 1:
        mark = next(iter(in_file))
    elif not own.proved and not commas_usual and COMMA not in own.ambiguous:
        mark = POINT
    elif not own.proved and commas_usual and not own.ambiguous.endswith("000"):
        mark = COMMA if COMMA in own.ambiguous else POINT
    else:
        doubt = (
            f"In {name}, {quoted(own.ambiguous)} is ambiguous: with a decimal point it is "
            f"{read.point:.10g}, and with a decimal comma {read.comma:.10g}. Save the file with "
            "decimal points and no thousands separators."
        )
        return POINT, (), doubt
    if mark == POINT and COMMA not in own.ambiguous and not commas_usual:
        return mark, (), ""
    return mark, (f"In {name}, {quoted(own.ambiguous)} was read as {read.under(mark):.10g}.",), ""


def _parse(packed: Packed, mark: str) -> tuple[Floats, list[str] | None]:
    words: set[str] = set()
    numbers = np.concatenate([np.empty(0), *(_numbers(batch, mark, words) for batch in packed)])
    numbers[np.isinf(numbers)] = np.nan
    worded = {word for word in words if not lacks_number(word)}
    if not worded and (np.isfinite(numbers).any() or words <= ABSENT):
        return numbers, None
    # Beside words, "-" and "none" are words too, unless the column is plainly one of numbers.
    plainly_numbers = np.isfinite(numbers).mean() > 0.5
    absent = ABSENT | (words - worded) if plainly_numbers else ABSENT
    return numbers, _texts(packed, absent)


def _numbers(batch: str, mark: str, words: set[str]) -> Floats:
    """Adds whatever is not a number to `words`."""
    cells = batch.split(_JOINT)
    # float() would take 1_000, and 1.000 where the point groups thousands.
    simple = "_" not in batch and (mark == POINT or POINT not in batch)
    plain = batch.replace(COMMA, POINT).split(_JOINT) if mark == COMMA else cells
    if simple:
        try:
            return np.fromiter(map(float, plain), np.float64, len(plain))
        except ValueError:
            pass
    known: dict[str, float] = {}
    for cell, pointed in dict(zip(cells, plain, strict=True)).items():
        try:
            known[cell] = float(pointed if simple else "")
        except ValueError:
            known[cell] = cell_values(tidy(cell)).under(mark)
            if math.isnan(known[cell]):
                words.add(tidy(cell))
    return np.fromiter(map(known.__getitem__, cells), np.float64, len(cells))


def _texts(packed: Packed, absent: frozenset[str]) -> list[str]:
    known: dict[str, str] = {}
    texts = []
    for cell in _cells(packed):
        if cell not in known:
            text = unicodedata.normalize("NFC", " ".join(tidy(cell).split()))
            known[cell] = "" if text in absent else text
        texts.append(known[cell])
    return texts


def read_categories(name: str, packed: Packed, absent: frozenset[str]) -> Column:
    """A column that its file declares to hold categories, where only `absent` is missing."""
    texts = _texts(packed, absent)
    known = {text: cell_values(text).point for text in set(texts)}
    numbers = np.array([known[text] for text in texts], np.float64)
    all_numbers = not any(text and math.isnan(value) for text, value in known.items())
    return Column(name, numbers, None if all_numbers else texts, nominal=True)

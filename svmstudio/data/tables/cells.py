"""Turn rows of text into columns of numbers or categories."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

import numpy as np

from svmstudio.base import Floats
from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.numerals import COMMA, POINT, cell_values, is_absent, lacks_number
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import Column

# Work goes in batches, so that no single call keeps the GIL from the window for long.
_BATCH_CELLS = 40_000
_CELL_SEPARATOR = "\0"

Packed = list[str]
"""A column's cells, joined in batches. This takes a tenth of the memory of separate strings."""


def pack(rows: Iterable[Sequence[str]], width: int) -> list[Packed]:
    """Turn rows, which must all have the given width, into packed columns."""
    check_shape(1, width)
    columns: list[Packed] = [[] for _ in range(width)]
    remaining, count = iter(rows), 0
    size = max(20, _BATCH_CELLS // max(width, 4))
    # A batch is one flat list, since thousands of live rows would trigger the garbage collector.
    while batch := list(chain.from_iterable(islice(remaining, size))):
        count += len(batch) // width
        check_shape(count, width)
        for index, column in enumerate(columns):
            column.append(_CELL_SEPARATOR.join(batch[index::width]))
    return columns


def _cells(packed: Packed) -> Iterator[str]:
    for batch in packed:
        yield from batch.split(_CELL_SEPARATOR)


def as_cell(value: object) -> str:
    """Return a value from a workbook or from JSON as a text table would hold it."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps 1.234 from ever being taken for thousands.
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, str):  # JSON can spell a NUL, or half of a character.
        return value.replace(_CELL_SEPARATOR, "").encode(errors="replace").decode()
    return "" if value is None else str(value)


def tidy(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return cell[1:-1].strip()
    return cell


def shape_of(cell: str) -> str:
    """Return what the cells of one series, such as T1 and T25, have in common."""
    return re.sub(r"\d+", "0", cell)


@dataclass(frozen=True)
class _MarkEvidence:
    """What a column's cells show about its decimal mark."""

    proved: frozenset[str]
    ambiguous: str
    """A cell, such as 1,234, that the two marks read differently. It ends in 000 if all do."""


_CELL_WITH_MARK = re.compile(r"(?:^|\0)([^\0A-Za-z.,]*[.,][^\0]*)")


def _mark_evidence(packed: Packed) -> _MarkEvidence:
    present = {mark for mark in (POINT, COMMA) if any(mark in batch for batch in packed)}
    proved: set[str] = set()
    ambiguous, seen = "", set()
    for batch in packed if present else ():
        for match in _CELL_WITH_MARK.finditer(batch):
            if match[1] in seen:
                continue
            seen.add(match[1])
            values = cell_values(tidy(match[1]))
            if values.mark:
                proved.add(values.mark)
                if len(proved) >= len(present):
                    return _MarkEvidence(frozenset(proved), ambiguous)
            elif values.ambiguous:
                ambiguous = ambiguous if ambiguous[-3:].strip("0") else tidy(match[1])
    return _MarkEvidence(frozenset(proved), ambiguous)


def read_columns(
    names: Sequence[str], packed: Sequence[Packed], commas_usual: bool = False
) -> list[Column]:
    """Parse packed columns, inferring the decimal mark of each.

    `commas_usual` is for a kind of file in which a comma is nearly always a decimal mark.
    """
    evidence = [_mark_evidence(column) for column in packed]
    proved = frozenset().union(*(found.proved for found in evidence))
    marks = [_choose_decimal_mark(found, proved, commas_usual) for found in evidence]
    used = proved or set(marks) - {""}
    file_mark = next(iter(used)) if len(used) == 1 else ""
    columns = []
    for name, cells, found, mark in zip(names, packed, evidence, marks, strict=True):
        doubtful = "" if len(found.proved) == 1 else found.ambiguous
        read = partial(_read_column, name, cells, doubtful, commas_usual)
        column = read(mark if doubtful else mark or file_mark)
        columns.append(replace(column, reread=read) if doubtful and len(proved) != 1 else column)
    return columns


def _read_column(name: str, packed: Packed, doubtful: str, commas_usual: bool, mark: str) -> Column:
    """Parse a column. `doubtful` is a cell whose value depends on a mark that is not proved."""
    numbers, texts = _parse(packed, mark or POINT)
    notes: tuple[str, ...] = ()
    ambiguity, values = "", cell_values(doubtful)
    if doubtful and not mark:
        ambiguity = (
            f"In {name}, {quoted(doubtful)} is ambiguous: with a decimal point it is "
            f"{values.point:.10g}, and with a decimal comma {values.comma:.10g}. Save the file "
            "with decimal points and no thousands separators."
        )
    elif doubtful and (mark == COMMA or COMMA in doubtful or commas_usual):
        notes += (f"In {name}, {quoted(doubtful)} was read as {values.under(mark):.10g}.",)
    if any("%" in batch for batch in packed) and texts is None:
        notes += (f"The percentages in {name} were read as fractions, so 50% is 0.5.",)
    if texts is not None and np.isfinite(numbers).mean() <= 0.5:
        notes += _missing_word_notes(name, packed, texts)
    column = Column(name, numbers, texts, notes=notes, ambiguity=ambiguity, decimal_mark=mark)
    return replace(column, read_typed=partial(_typed_cells, packed))


def _typed_cells(packed: Packed) -> list[str]:
    return list(map(tidy, _cells(packed)))


def _missing_word_notes(name: str, packed: Packed, texts: list[str]) -> tuple[str, ...]:
    """Return a note if a word such as NA was taken for a gap, since it may be a category."""
    if "" not in texts:
        return ()
    gaps = {tidy(cell) for cell, text in zip(_cells(packed), texts, strict=True) if not text}
    words = sorted(word for word in gaps if word[:1].isalpha() and ":" not in word)
    if not words:
        return ()
    return (
        f"In {name}, {' or '.join(map(quoted, words))} was read as a missing value. If it is a "
        "category, give it another name in the file.",
    )


def _choose_decimal_mark(
    evidence: _MarkEvidence, file_marks: frozenset[str], commas_usual: bool
) -> str:
    """Return the column's decimal mark, or nothing if it needs none or none can be inferred."""
    if len(evidence.proved) == 1:
        return next(iter(evidence.proved))
    if evidence.proved or not evidence.ambiguous:
        return ""
    if len(file_marks) == 1:
        return next(iter(file_marks))
    written = COMMA if COMMA in evidence.ambiguous else POINT
    if commas_usual:
        return "" if evidence.ambiguous.endswith("000") else written
    return POINT if written == POINT else ""


def _parse(packed: Packed, mark: str) -> tuple[Floats, list[str] | None]:
    words: set[str] = set()
    numbers = np.concatenate([np.empty(0), *(_numbers(batch, mark, words) for batch in packed)])
    numbers[np.isinf(numbers)] = np.nan
    real_words = {word for word in words if not lacks_number(word)}
    if not real_words and (np.isfinite(numbers).any() or all(map(is_absent, words))):
        return numbers, None
    # Beside words, "-" and "none" are words too, unless the column is plainly one of numbers.
    mostly_numbers = np.isfinite(numbers).mean() > 0.5
    return numbers, _texts(packed, lacks_number if mostly_numbers else is_absent)


def _numbers(batch: str, mark: str, words: set[str]) -> Floats:
    """Parse a batch of cells, and add each cell that is not a number to `words`."""
    cells = batch.split(_CELL_SEPARATOR)
    # float() would take 1_000, and 1.000 where the point groups thousands.
    simple = "_" not in batch and (mark == POINT or POINT not in batch)
    plain = batch.replace(COMMA, POINT).split(_CELL_SEPARATOR) if mark == COMMA else cells
    if simple:
        try:
            return np.fromiter(map(float, plain), np.float64, len(plain))
        except ValueError:
            pass
    parsed: dict[str, float] = {}
    for cell, with_point in dict(zip(cells, plain, strict=True)).items():
        try:
            parsed[cell] = float(with_point if simple else "")
        except ValueError:
            parsed[cell] = cell_values(tidy(cell)).under(mark)
            if math.isnan(parsed[cell]):
                words.add(tidy(cell))
    return np.fromiter(map(parsed.__getitem__, cells), np.float64, len(cells))


def _texts(packed: Packed, is_missing: Callable[[str], bool]) -> list[str]:
    known: dict[str, str] = {}
    texts = []
    for cell in _cells(packed):
        if cell not in known:
            text = unicodedata.normalize("NFC", " ".join(tidy(cell).split()))
            known[cell] = "" if is_missing(text) else text
        texts.append(known[cell])
    return texts


def read_categories(name: str, packed: Packed, is_missing: Callable[[str], bool]) -> Column:
    """Read a column that its file declares to be categorical, by that format's missing values."""
    texts = _texts(packed, is_missing)
    known = {text: cell_values(text).point for text in set(texts)}
    numbers = np.array([known[text] for text in texts], np.float64)
    all_numbers = not any(text and math.isnan(value) for text, value in known.items())
    column = Column(name, numbers, None if all_numbers else texts, nominal=True)
    return replace(column, read_typed=partial(_typed_cells, packed))

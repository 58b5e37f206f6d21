"""Read LIBSVM and SVMlight files.

Each line has a label, and then index:value for each feature that is not zero.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import InputError
from svmstudio.data.tables.cells import pack, read_columns
from svmstudio.data.tables.dropped_rows import DroppedRows
from svmstudio.data.tables.limits import check_sparse_shape
from svmstudio.data.tables.numerals import cell_values, lacks_number
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.sparse_numbers import split_into_columns
from svmstudio.data.tables.table import Column, ColumnRole, Table

# Work goes in batches, so that no single call keeps the GIL from the window for long.
_BATCH_WORDS = 20_000
_MAX_DIGITS = 15
_ENTRY = np.dtype([("index", np.int64), ("value", np.float64)])
_START = re.compile(r"\s*(?:[^\s:]+\s+)?(?:qid:\S+\s+)?\d+:[^\s:]+(?:\s+\d+:[^\s:]+|\s*$)")
_COMMENTED_OUT = re.compile(r"\s*#+\s*[-+.\d]+(?:\s+\d+:\S+)+\s*$")
_TIME_OF_DAY = re.compile(
    r"\s*\S+\s+\d\d:\d\d(?:[,;]\S*)?\s*"  # 5 10:30
    r"|\s*\d\d?:\d\d[,;]\S*\s*"  # 9:30,1.5
    r"|\S*\d[-/.]\d+[-/.]\d+\s+\d\d?:\d\d.*"  # 1/5/2021 9:30,1.5
)


class _Line(NamedTuple):
    """A line that holds a row."""

    number: int
    label: str
    words: list[str] | None
    """Its index:value pairs, or None if the row was made into a comment."""


def is_libsvm(lines: list[str]) -> bool:
    if not any(":" in line for line in lines):  # Most tables would be searched slowly to their end.
        return False
    bare = (line[:2000].partition("#")[0] for line in lines)
    first = list(islice((line for line in bare if len(line.split()) > 1 or ":" in line), 50))
    matching = sum(bool(_START.match(line)) and not _TIME_OF_DAY.fullmatch(line) for line in first)
    return matching > 0 and 2 * matching >= len(first)


def read_libsvm(lines: list[str], every_row: bool) -> Table:
    dropped, labels, counts = DroppedRows(every_row), list[tuple[str]](), list[int]()
    parts = [np.empty(0, _ENTRY)]
    gaps: list[int] = []  # These rows only keep a place.
    for batch in _batches(lines):
        if (entries := _plain_entries(batch)) is not None:
            labels += [(line.label,) for line in batch]
            counts += [len(line.words or ()) for line in batch]
        else:
            pairs: list[tuple[int, float]] = []
            for line, row in _careful_rows(batch, dropped):
                gaps += [len(labels)] * (row is None)
                labels.append((line.label,))
                counts.append(len(row or ()))
                pairs += (row or {}).items()
            entries = np.array(pairs, _ENTRY)
        check_sparse_shape(len(labels), int(entries["index"].max(initial=0)))
        parts.append(entries)

    indices, values = (np.concatenate([part[key] for part in parts]) for key in ("index", "value"))
    del parts
    first = int(indices.min(initial=1))  # scikit-learn counts from 0.
    shape = len(labels), int(indices.max(initial=0)) + 1 - first
    check_sparse_shape(*shape, len(values))
    rows = np.arange(len(labels), dtype=np.int32).repeat(counts)
    features = split_into_columns(shape, rows, indices - first, values, gaps)
    columns = [Column(f"feature {i}", numbers) for i, numbers in enumerate(features, first)]
    if first == 0:
        _refuse_kernel_matrix(columns)
    if any(label for (label,) in labels):
        columns.append(replace(read_columns(["label"], pack(labels, 1))[0], role=ColumnRole.LABEL))
    return dropped.reported_in(Table("", tuple(columns), sparse=True))


def _batches(lines: list[str]) -> Iterator[list[_Line]]:
    batch, size = list[_Line](), 0
    for number, line in enumerate(lines, 1):
        if words := line.partition("#")[0].split():
            size += len(words)
            label = "" if ":" in words[0] else words.pop(0)
            has_query = bool(words) and words[0].startswith("qid:")
            batch.append(_Line(number, label, words[1:] if has_query else words))
        elif _COMMENTED_OUT.match(line):
            batch.append(_Line(number, "", None))
        if size >= _BATCH_WORDS:
            yield batch
            batch, size = [], 0
    yield batch


def _plain_entries(batch: list[_Line]) -> NDArray[Any] | None:
    """Let NumPy parse the lines, which is quick. Return None if any of them needs more care."""
    words = list(chain.from_iterable(line.words or () for line in batch))
    if not words or any(line.words is None or "," in line.label for line in batch):
        return None
    if min(words) < "0":  # NumPy would accept an index that has a sign.
        return None
    try:
        entries = np.loadtxt(words, _ENTRY, comments=None, delimiter=":", ndmin=1)
    except ValueError:
        return None
    indices = entries["index"]
    rows = np.arange(len(batch)).repeat([len(line.words or ()) for line in batch])
    ascend = ((np.diff(indices) > 0) | (np.diff(rows) > 0)).all()
    return entries if ascend and indices.max() < 10**_MAX_DIGITS else None


def _careful_rows(
    batch: list[_Line], dropped: DroppedRows
) -> Iterator[tuple[_Line, dict[int, float] | None]]:
    """Yield each line with its features, or with None if it only keeps a place."""
    for line in batch:
        if line.words is None:
            if dropped.drop("commented-out row", line.number, 0):
                yield line, None
            continue
        if "," in line.label:
            raise InputError(
                f"Line {line.number:,} has several labels, {quoted(line.label)}. Give each row one "
                "label."
            )
        try:
            yield line, _features(line.words, line.number)
        except InputError as error:
            dropped.refuse(error, line.number, 0)
            yield line, None


def _refuse_kernel_matrix(columns: list[Column]) -> None:
    """Refuse a file for svm-train -t 4, in which index 0 numbers the rows of a kernel matrix."""
    serials = columns[0].numbers
    is_numbered = np.isin(serials, np.arange(1, len(columns))).all()
    if len(serials) < 3 or not is_numbered or len(np.unique(serials)) < len(serials):
        return
    square = np.array([columns[int(serial)].numbers[:200].copy() for serial in serials[:200]])
    if np.allclose(square, square.T, rtol=1e-3, atol=1e-6):
        raise InputError(
            "It holds a precomputed kernel matrix, not the features of points. Open the data that "
            "the matrix was computed from, and choose a kernel."
        )


def _features(words: list[str], line: int) -> dict[int, float]:
    row: dict[int, float] = {}
    for word in words:
        index, _, value = word.partition(":")
        if index in ("qid", "sid", "cost"):
            continue
        try:
            number = float(value)
        except ValueError:
            number = cell_values(value).comma
            if not value or (np.isnan(number) and not lacks_number(value)):
                index = ""
        if not index.isdecimal() or len(index) > _MAX_DIGITS:
            raise InputError(
                f"Line {line:,} has {quoted(word)} where a LIBSVM file needs index:value, such as "
                "3:0.5. Correct that line."
            )
        if (feature := int(index)) in row:
            raise InputError(f"Line {line:,} gives feature {feature} twice. Remove one of them.")
        row[feature] = number
    return row

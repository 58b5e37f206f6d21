"""This module reads LIBSVM and SVMlight files.

Each line has a label, and then index:value for each feature that is not zero.
"""

import re
from array import array
from dataclasses import replace
from itertools import islice

import numpy as np

from svmstudio.base import Floats, InputError
from svmstudio.data.tables.cells import pack, read_columns
from svmstudio.data.tables.dropped_rows import DroppedRows
from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.numerals import cell_values, lacks_number
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import Column, ColumnRole, Table

_START = re.compile(r"\s*(?:[^\s:]+\s+)?(?:qid:\S+\s+)?\d+:[^\s:]+(?:\s+\d+:[^\s:]+|\s*$)")
_COMMENTED_OUT = re.compile(r"\s*#+\s*[-+.\d]+(?:\s+\d+:\S+)+\s*$")
_TIME_OF_DAY = re.compile(
    r"\s*\S+\s+\d\d:\d\d(?:[,;]\S*)?\s*"  # 5 10:30
    r"|\s*\d\d?:\d\d[,;]\S*\s*"  # 9:30,1.5
    r"|\S*\d[-/.]\d+[-/.]\d+\s+\d\d?:\d\d.*"  # 1/5/2021 9:30,1.5
)


def is_libsvm(lines: list[str]) -> bool:
    bare = (line[:2000].partition("#")[0] for line in lines)
    first = list(islice((line for line in bare if len(line.split()) > 1 or ":" in line), 50))
    matching = sum(bool(_START.match(line)) and not _TIME_OF_DAY.fullmatch(line) for line in first)
    return matching > 0 and 2 * matching >= len(first)


def read_libsvm(lines: list[str], every_row: bool) -> Table:
    labels: list[tuple[str]] = []
    counts, indices, values = array("q"), array("q"), array("d")
    dropped = DroppedRows(every_row)
    gaps: list[int] = []  # These rows only keep a place.
    for number, line in enumerate(lines, 1):
        words = line.partition("#")[0].split()
        if not words:
            if _COMMENTED_OUT.match(line) and dropped.drop("commented-out row", number, 0):
                gaps.append(len(labels))
                labels.append(("",))
                counts.append(0)
            continue
        label = "" if ":" in words[0] else words.pop(0)
        if "," in label:
            raise InputError(
                f"Line {number:,} has several labels, {quoted(label)}. Give each row one label."
            )
        try:
            row = _features(words, number)
        except InputError as error:
            dropped.refuse(error, number, 0)
            gaps.append(len(labels))
            row = {}
        labels.append((label,))
        check_shape(len(labels), max(row, default=0))
        counts.append(len(row))
        indices.extend(row)
        values.extend(row.values())

    feature_indices = np.array(indices, np.int64)
    first = int(feature_indices.min(initial=1))  # scikit-learn counts from 0.
    width = int(feature_indices.max(initial=0)) + 1 - first
    check_shape(len(labels), width)
    dense = np.zeros((width, len(labels)))
    entries = np.array(values)
    entries[np.isinf(entries)] = np.nan
    dense[feature_indices - first, np.repeat(np.arange(len(labels)), counts)] = entries
    dense[:, gaps] = np.nan
    columns = [Column(f"feature {i}", numbers) for i, numbers in enumerate(dense, first)]
    if first == 0:
        _refuse_kernel_matrix(dense.T)
    if any(label for (label,) in labels):
        columns.append(replace(read_columns(["label"], pack(labels, 1))[0], role=ColumnRole.LABEL))
    return dropped.reported_in(Table("", tuple(columns), sparse=True))


def _refuse_kernel_matrix(rows: Floats) -> None:
    """Refuse a file for svm-train -t 4, in which index 0 numbers the rows of a kernel matrix."""
    serials, kernel = rows[:, 0], rows[:, 1:]
    is_numbered = np.isin(serials, np.arange(1, kernel.shape[1] + 1)).all()
    if len(rows) < 3 or not is_numbered or len(np.unique(serials)) < len(rows):
        return
    square = kernel[:200, serials[:200].astype(np.int64) - 1]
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
        if not index.isdecimal() or len(index) > 15:
            raise InputError(
                f"Line {line:,} has {quoted(word)} where a LIBSVM file needs index:value, such as "
                "3:0.5. Correct that line."
            )
        if (feature := int(index)) in row:
            raise InputError(f"Line {line:,} gives feature {feature} twice. Remove one of them.")
        row[feature] = number
    return row

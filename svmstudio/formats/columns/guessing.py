"""Guesses which column is the label, what the task is, and which features tell most."""

import re
from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.formats.table import Column, Role, Table
from svmstudio.machines.inputs import MAX_CLASSES
from svmstudio.machines.options import Task

_LABEL = re.compile(
    r"(class|label|target|species|category|outcome|diagnosis|response|klasse|classe|clase|类别|标签)"
    r"(e?s|[\s_.]?(id|name|label))?",
    re.IGNORECASE,
)
_SAMPLE_ROWS, _SHORTLIST = 400, 6


def holds_classes(column: Column) -> bool:
    count, rows = column.distinct, len(column.numbers)
    if column.nominal or not column.numeric:
        return 0 < count <= MAX_CLASSES
    if count <= 2:
        return True
    if not column.whole:
        return count <= 5 and rows >= 5 * count
    least, most = np.nanmin(column.numbers), np.nanmax(column.numbers)
    if least in (0, 1) and most == least + count - 1 and count <= MAX_CLASSES:
        return rows >= (1.5 if count <= 10 else 5) * count
    return count <= 20 and rows >= (2 if count <= 5 else 10) * count


def task_for(label: Column | None) -> Task:
    if label is None:
        return Task.NOVELTY
    return Task.REGRESS if label.numeric and not holds_classes(label) else Task.CLASSIFY


def usable(table: Table) -> list[int]:
    """The columns that a guess may use."""
    return [
        index
        for index, column in enumerate(table.columns)
        if column.role in (Role.PLAIN, Role.LABEL) and column.distinct
    ]


def evident_label(table: Table, taken: Collection[int], task: Task | None) -> int | None:
    """The column that the file declares or names as its label, or else one that holds classes."""
    columns = table.columns
    free = [index for index in usable(table) if index not in taken]
    declared = [index for index in free if columns[index].role == Role.LABEL]
    if declared or table.sparse:
        return next(iter(declared), None)
    if task == Task.REGRESS:
        free = [index for index in free if columns[index].numeric]
    named = [index for index in reversed(free) if _LABEL.fullmatch(columns[index].name)]
    called_y = [index for index in free if columns[index].name.lower() == "y"]
    if task == Task.REGRESS:
        return next(iter(named + called_y), None)
    classes = [index for index in free if holds_classes(columns[index])]
    varied = [index for index in classes if columns[index].distinct > 1]
    likely = [index for index in varied if not _seldom_the_label(columns[index])]
    everything = usable(table)
    last, first = ([i for i in likely if i in end] for end in (everything[-1:], everything[:1]))
    if not any(column.name.lower() == "x" for column in columns):  # else y is a coordinate
        named += called_y
    worded = [index for index in reversed(likely) if not columns[index].numeric]
    order = named + last + first + worded + likely[::-1] + called_y
    order += [index for index in reversed(varied) if not columns[index].numeric]
    order += [index for index in classes if index in everything[-1:] and len(everything) > 2]
    if task == Task.CLASSIFY:
        order.sort(key=lambda index: index not in classes)
    return next(iter(order), None)


def _seldom_the_label(column: Column) -> bool:
    """Sex and years have few values, but mostly describe a row."""
    return column.name.lower() in ("sex", "gender") or bool((np.abs(column.numbers) > 100).any())


def most_telling(table: Table, features: Sequence[int], label: int | None, task: Task) -> list[int]:
    """The one feature that best predicts a value, or the two that best show the classes."""
    wanted = 1 if task == Task.REGRESS else 2
    varied = [index for index in features if table.columns[index].distinct > 1]
    graded = [index for index in varied if table.columns[index].distinct > 4]
    pool = next((list(p) for p in (graded, varied) if len(p) >= wanted), list(features))
    if label is None or len(pool) <= wanted:
        return pool[:wanted]
    rows = np.random.default_rng(0).permutation(len(table))[:_SAMPLE_ROWS]
    scores = {index: _standard(table.columns[index].numbers[rows]) for index in pool}
    if task == Task.REGRESS:
        values = _standard(table.columns[label].numbers[rows])
        return [min(pool, key=lambda index: _roughness(scores[index], values))]
    labels = np.unique([table.columns[label].cell(row) for row in rows], return_inverse=True)[1]
    pool.sort(key=lambda index: -_spread_between(scores[index], labels))
    pairs = combinations(pool[:_SHORTLIST], 2)
    return sorted(max(pairs, key=lambda p: _agreement(scores[p[0]], scores[p[1]], labels)))


def _standard(numbers: Floats) -> Floats:
    """Mean 0 and deviation 1, with 0 for what is missing."""
    present = np.isfinite(numbers)
    scores = np.zeros(len(numbers))
    if present.any():
        shrunk = numbers[present] / (np.abs(numbers[present]).max() or 1)
        scores[present] = (shrunk - shrunk.mean()) / (shrunk.std() or 1)
    return scores


def _roughness(feature: Floats, values: Floats) -> float:
    return float((np.diff(values[feature.argsort(kind="stable")]) ** 2).sum())


def _spread_between(feature: Floats, labels: Ints) -> float:
    return float((np.bincount(labels, feature) ** 2 / np.bincount(labels)).sum())


def _agreement(across: Floats, up: Floats, labels: Ints) -> float:
    """How often a point's nearest neighbours in that plane share its class."""
    distances = (across[:, None] - across) ** 2 + (up[:, None] - up) ** 2
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1, kind="stable")[:, :5]
    return float((labels[nearest] == labels[:, None]).mean())

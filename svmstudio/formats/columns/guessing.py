"""This module guesses the label column, the task and the most informative features."""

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
    if not column.is_integer:
        return count <= 5 and rows >= 5 * count
    minimum, maximum = np.nanmin(column.numbers), np.nanmax(column.numbers)
    if minimum in (0, 1) and maximum == minimum + count - 1 and count <= MAX_CLASSES:
        return rows >= (1.5 if count <= 10 else 5) * count
    return count <= 20 and rows >= (2 if count <= 5 else 10) * count


def task_for(label: Column | None) -> Task:
    if label is None:
        return Task.NOVELTY
    return Task.REGRESS if label.numeric and not holds_classes(label) else Task.CLASSIFY


def usable_columns(table: Table) -> list[int]:
    """Return the indices of the columns that may be chosen automatically."""
    return [
        index
        for index, column in enumerate(table.columns)
        if column.role in (Role.PLAIN, Role.LABEL) and column.distinct
    ]


def evident_label(table: Table, taken: Collection[int], task: Task | None) -> int | None:
    """Return the column that the file declares or names as its label, or else one of classes."""
    columns = table.columns
    free = [index for index in usable_columns(table) if index not in taken]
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
    all_usable = usable_columns(table)
    last, first = ([i for i in likely if i in end] for end in (all_usable[-1:], all_usable[:1]))
    if not any(column.name.lower() == "x" for column in columns):  # Beside x, y is a coordinate.
        named += called_y
    textual = [index for index in reversed(likely) if not columns[index].numeric]
    order = named + last + first + textual + likely[::-1] + called_y
    order += [index for index in reversed(varied) if not columns[index].numeric]
    order += [index for index in classes if index in all_usable[-1:] and len(all_usable) > 2]
    if task == Task.CLASSIFY:
        order.sort(key=lambda index: index not in classes)
    return next(iter(order), None)


def _seldom_the_label(column: Column) -> bool:
    """Return whether the column, like sex or year, has few values but rarely is the label."""
    return column.name.lower() in ("sex", "gender") or bool((np.abs(column.numbers) > 100).any())


def most_informative(
    table: Table, features: Sequence[int], label: int | None, task: Task
) -> list[int]:
    """Return the one feature that best predicts a value, or the two that best show the classes."""
    wanted = 1 if task == Task.REGRESS else 2
    varied = [index for index in features if table.columns[index].distinct > 1]
    many_valued = [index for index in varied if table.columns[index].distinct > 4]
    pool = next((list(p) for p in (many_valued, varied) if len(p) >= wanted), list(features))
    if label is None or len(pool) <= wanted:
        return pool[:wanted]
    rows = np.random.default_rng(0).permutation(len(table))[:_SAMPLE_ROWS]
    scores = {index: _standardise(table.columns[index].numbers[rows]) for index in pool}
    if task == Task.REGRESS:
        values = _standardise(table.columns[label].numbers[rows])
        return [min(pool, key=lambda index: _roughness(scores[index], values))]
    labels = np.unique([table.columns[label].cell(row) for row in rows], return_inverse=True)[1]
    pool.sort(key=lambda index: -_between_class_spread(scores[index], labels))
    pairs = combinations(pool[:_SHORTLIST], 2)
    return sorted(
        max(pairs, key=lambda p: _neighbour_agreement(scores[p[0]], scores[p[1]], labels))
    )


def _standardise(numbers: Floats) -> Floats:
    """Standardise the numbers to mean 0 and deviation 1, with 0 for missing values."""
    present = np.isfinite(numbers)
    scores = np.zeros(len(numbers))
    if present.any():
        shrunk = numbers[present] / (np.abs(numbers[present]).max() or 1)
        scores[present] = (shrunk - shrunk.mean()) / (shrunk.std() or 1)
    return scores


def _roughness(feature: Floats, values: Floats) -> float:
    return float((np.diff(values[feature.argsort(kind="stable")]) ** 2).sum())


def _between_class_spread(feature: Floats, labels: Ints) -> float:
    return float((np.bincount(labels, feature) ** 2 / np.bincount(labels)).sum())


def _neighbour_agreement(x: Floats, y: Floats, labels: Ints) -> float:
    """Return how often a point's nearest neighbours in the (x, y) plane share its class."""
    distances = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1, kind="stable")[:, :5]
    return float((labels[nearest] == labels[:, None]).mean())

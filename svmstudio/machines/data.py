"""Training data, and its division into the two-sided problems that machines solve."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.errors import InputError
from svmstudio.machines.options import Options, Task

ClassPair = tuple[int | None, int | None]
"""The negative and the positive class. A negative None is "all the rest"."""

WHOLE: ClassPair = (None, None)


@dataclass(frozen=True, eq=False)
class Data:
    points: Floats
    labels: Ints | None = None
    """For classification: indices into `classes`, some of which may have no points."""
    classes: tuple[Any, ...] = ()
    values: Floats | None = None
    """For regression."""

    def __len__(self) -> int:
        return len(self.points)

    @property
    def counts(self) -> Ints:
        if self.labels is None:
            return np.empty(0, np.int64)
        return np.bincount(self.labels, minlength=len(self.classes))

    def take(self, rows: Ints) -> "Data":
        labels = None if self.labels is None else self.labels[rows]
        values = None if self.values is None else self.values[rows]
        return Data(self.points[rows], labels, self.classes, values)


@dataclass(frozen=True, eq=False)
class BinaryProblem:
    """The rows of one sub-problem."""

    sides: ClassPair
    rows: Ints
    points: Floats
    target: Floats
    """±1, the value to regress on, or 0."""
    weights: Floats

    def __len__(self) -> int:
        return len(self.rows)


def divide(data: Data, options: Options) -> list[BinaryProblem]:
    if not len(data):
        raise InputError("There are no points to learn from. Add some, or choose a sample.")
    everyone = np.arange(len(data))
    if options.task != Task.CLASSIFY or data.labels is None:
        target = np.zeros(len(data)) if data.values is None else data.values
        return [BinaryProblem(WHOLE, everyone, data.points, target, np.ones(len(data)))]

    labels, counts = data.labels, data.counts
    present = counts.nonzero()[0].tolist()
    if len(present) < 2:
        raise InputError(
            f"Every point is in class {data.classes[present[0]]}, and a boundary needs two "
            "classes. Add a point of another class."
        )
    weights = _class_weights(data.classes, counts, options)[labels]
    if len(present) == 2:
        target = np.where(labels == present[1], 1.0, -1.0)
        return [BinaryProblem((present[0], present[1]), everyone, data.points, target, weights)]
    parts = []
    for sides in all_class_pairs(present, options.multiclass):
        rows = everyone if sides[0] is None else np.isin(labels, np.array(sides)).nonzero()[0]
        target = np.where(labels[rows] == sides[1], 1.0, -1.0)
        parts.append(BinaryProblem(sides, rows, data.points[rows], target, weights[rows]))
    return parts


def all_class_pairs(present: list[int], multiclass: str) -> list[ClassPair]:
    if multiclass == "ovr" and len(present) > 2:
        return [(None, label) for label in present]
    return list(combinations(present, 2))


def _class_weights(classes: tuple[Any, ...], counts: Ints, options: Options) -> Floats:
    given = options.class_weight
    if given is None:
        return np.ones(len(classes))
    if not isinstance(given, Mapping):
        balanced: Floats = counts.sum() / (np.count_nonzero(counts) * np.maximum(counts, 1))
        return balanced
    weights = np.array([given.get(index, 1.0) for index in range(len(classes))])
    if np.count_nonzero(weights * counts) < 2:
        ignored = classes[int(np.flatnonzero((weights == 0) & (counts > 0))[0])]
        raise InputError(
            f"Class {ignored} has a weight of zero, which leaves fewer than two classes to learn "
            "from. Give it a positive weight."
        )
    return weights

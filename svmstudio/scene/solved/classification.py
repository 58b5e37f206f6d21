"""Measure a classifier by more than its error: by precision, recall and ROC curves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints, Mask, percent, shortened
from svmstudio.svm.machines.solution import Solution


@dataclass(frozen=True, eq=False)
class ClassScores:
    """Each class's precision and recall. NaN marks one that has nothing to be a share of."""

    precision: Floats
    recall: Floats

    @classmethod
    def of(cls, confusion: Ints) -> "ClassScores":
        """Compute the scores from counts by true class (rows) and predicted class (columns)."""
        with np.errstate(invalid="ignore"):
            correct = confusion.diagonal()
            return cls(correct / confusion.sum(axis=0), correct / confusion.sum(axis=1))

    @property
    def balanced_error(self) -> float:
        """The mean of the classes' own errors, so that a rare class counts as much as any other."""
        return float(1 - np.nanmean(self.recall))


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """What a two-class rule finds at each threshold on f, from the strictest to the loosest."""

    values: Floats
    """The distinct values of f, in descending order. Threshold k calls the first k positive."""
    true_positives: Ints
    false_positives: Ints

    @classmethod
    def of(cls, f: Floats, is_positive: Mask) -> "ThresholdCurve":
        order = np.argsort(-f, kind="stable")
        values, hits = f[order], is_positive[order]
        last_of_tie = np.append(np.diff(values) != 0, True)
        return cls(
            values[last_of_tie],
            np.append(0, np.cumsum(hits)[last_of_tie]),
            np.append(0, np.cumsum(~hits)[last_of_tie]),
        )

    @classmethod
    def of_machine(cls, solution: Solution, f: Floats, is_positive: Mask) -> "ThresholdCurve":
        """Return the curve of a machine's values, in which its solver's error ranks no points."""
        return cls.of(solution.for_ranking(f), is_positive)

    @property
    def thresholds(self) -> Floats:
        """Each threshold lies midway between two values, so rounding cannot change its counts."""
        edges = np.concatenate([[self.values[0] + 1], self.values, [self.values[-1] - 1]])
        midpoints: Floats = (edges[:-1] + edges[1:]) / 2
        return midpoints

    @property
    def has_both_classes(self) -> bool:
        return bool(self.true_positives[-1] and self.false_positives[-1])

    @property
    def recall(self) -> Floats:
        return self.true_positives / max(self.true_positives[-1], 1)

    @property
    def false_positive_rate(self) -> Floats:
        return self.false_positives / max(self.false_positives[-1], 1)

    @property
    def precision(self) -> Floats:
        """The share of the points called positive that are so. With none called, it is 1."""
        called = self.true_positives + self.false_positives
        return np.where(called > 0, self.true_positives / np.maximum(called, 1), 1.0)

    @property
    def area(self) -> float:
        """The area under the ROC curve, or NaN unless both classes occur."""
        heights = (self.recall[1:] + self.recall[:-1]) / 2
        return (
            float(np.diff(self.false_positive_rate) @ heights) if self.has_both_classes else np.nan
        )

    def index_of(self, threshold: float) -> int:
        """Return the index of the threshold that calls the same points positive as this one."""
        return int(np.count_nonzero(self.values >= threshold))


def wilson_interval(n_right: int, n_tested: int) -> tuple[float, float]:
    """Return the range that holds the true accuracy with 95% confidence."""
    z, share = 1.959963984540054, n_right / n_tested
    centre = share + z**2 / (2 * n_tested)
    reach = z * math.sqrt(share * (1 - share) / n_tested + z**2 / (4 * n_tested**2))
    scale = 1 + z**2 / n_tested
    return max((centre - reach) / scale, 0.0), min((centre + reach) / scale, 1.0)


def baseline_of(confusion: Ints, training_counts: Sequence[int]) -> tuple[int, float]:
    """Return the commonest class in training, and the accuracy of always answering that."""
    sizes = confusion.sum(axis=1)
    tested: list[int] = np.flatnonzero(sizes[: len(training_counts)]).tolist()
    commonest = max(tested, key=training_counts.__getitem__)
    return commonest, float(sizes[commonest] / sizes.sum())


def accuracy_in_words(
    confusion: Ints, training_counts: Sequence[int], names: Sequence[str]
) -> tuple[str, str]:
    """Say what accuracy to expect, beside that of always answering the commonest class."""
    sizes = confusion.sum(axis=1)
    low, high = wilson_interval(int(confusion.trace()), int(sizes.sum()))
    commonest, baseline = baseline_of(confusion, training_counts)
    return (
        f"On new cases like these, expect {low:.0%} to {high:.0%} to be right.",
        f"Always answering {shortened(names[commonest], 30)} gets {percent(baseline, 0)} right.",
    )

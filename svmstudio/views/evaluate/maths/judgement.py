"""Set a model's answers beside the truth, on points that it was not trained on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.classification import baseline_of, wilson_interval
from svmstudio.scene.solved.scoring import HoldoutScores, confusion_of
from svmstudio.scene.validation.estimate import Estimate
from svmstudio.scene.validation.nested import NestedEstimate
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True, eq=False)
class Judgement:
    """The answers for the test points or, without those, for the points that each fold left out."""

    scene: Scene
    truth: Floats | Ints
    predicted: Floats | Ints
    rows: Ints | None = None
    """The training rows that were judged, or None for the test points."""
    test_rows: Ints | None = None
    """The test points that were judged. A pair's machine is judged only on its own two classes."""
    nested: NestedEstimate | None = None
    """The estimate, if each fold tuned its model again."""
    is_flattered: bool = False
    """Whether the setting was chosen for its score in these very folds."""

    @classmethod
    def of_tests(cls, scene: Scene, scores: HoldoutScores) -> "Judgement":
        assert scores.predictions is not None
        truth = scores.tests.points[:, -1] if scene.task == Task.REGRESS else scores.tests.labels
        pair = [label for label in scene.active_pair or () if label is not None]
        rows = np.flatnonzero(np.isin(truth, pair)) if pair else np.arange(len(truth))
        return cls(scene, truth[rows], scores.predictions[rows], test_rows=rows)

    @classmethod
    def of_folds(cls, scene: Scene, estimate: Estimate) -> "Judgement":
        rows, predictions = estimate.rows, estimate.predictions
        assert rows is not None
        assert predictions is not None
        nested = estimate if isinstance(estimate, NestedEstimate) else None
        if scene.task == Task.REGRESS:
            return cls(scene, scene.points[rows, -1], predictions, rows, nested=nested)
        return cls(scene, scene.labels[rows], predictions.astype(np.int64), rows, nested=nested)

    def of_own_setting(self) -> "Judgement":
        """Return what the present setting answers in the same folds, if these tuned again."""
        if self.nested is None or self.nested.own is None:
            return self
        return replace(self.of_folds(self.scene, self.nested.own), is_flattered=True)

    @cached_property
    def confusion(self) -> Ints:
        truth, predicted = (each.astype(np.int64) for each in (self.truth, self.predicted))
        return confusion_of(truth, predicted, len(self.scene.classes))

    @property
    def n_right(self) -> int:
        return int(self.confusion.trace())

    @property
    def interval(self) -> tuple[float, float]:
        """The range that holds the true score with 95% confidence."""
        if self.scene.task == Task.CLASSIFY:
            return wilson_interval(self.n_right, len(self.truth))
        squares = (self.predicted - self.truth) ** 2.0
        mean = float(squares.mean())
        # On a logarithmic scale, the interval allows for the squares' long tail and stays above 0.
        factor = (
            math.exp(1.96 * float(squares.std()) / math.sqrt(len(squares)) / mean) if mean else 1.0
        )
        return math.sqrt(mean / factor), math.sqrt(mean * factor)

    @property
    def score(self) -> float:
        """The accuracy, or the root mean squared error."""
        if self.scene.task == Task.CLASSIFY:
            return self.n_right / len(self.truth)
        return math.sqrt(np.mean((self.predicted - self.truth) ** 2.0))

    @property
    def baseline(self) -> float:
        """The score of always answering the training points' commonest class or mean."""
        if self.scene.task == Task.CLASSIFY:
            return baseline_of(self.confusion, self.scene.counts)[1]
        return math.sqrt(np.mean((self.scene.points[:, -1].mean() - self.truth) ** 2))

    def indices_in(self, cell: tuple[int, int]) -> Ints:
        """Return which of the judged points have a true class and a predicted class."""
        return np.flatnonzero((self.truth == cell[0]) & (self.predicted == cell[1]))

"""Score a trained machine on points that it has never seen."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Mask, Sliced
from svmstudio.scene.document.scene import Scene, Tests
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.scores import prediction_error

_CHUNK = 2000


@dataclass(frozen=True, eq=False)
class HoldoutScores:
    """The results of a machine on the test points."""

    tests: Tests
    error: float
    """The share of errors, or the root mean squared error."""
    wrong: Mask
    confusion: Ints | None
    """Counts by true class (rows) and predicted class (columns), if every class is shown."""
    failure: str = ""
    """Why there is no score: a typed kernel may have no value at a test point."""
    ignored: int = 0
    """The number of points that are in neither class of the pair that is shown."""
    values: Floats | None = None
    """The value of f at each point, if there are exactly two classes."""
    predictions: Floats | Ints | None = None
    """The class or the value that is predicted for each point, unless a side is the rest."""

    @property
    def counted(self) -> int:
        return len(self.wrong) - self.ignored

    def at_threshold(self, scene: Scene, threshold: float) -> "HoldoutScores":
        """Return the scores of a two-class machine whose boundary is at f = threshold."""
        if self.values is None:
            return self
        negative, positive = scene.present
        predictions = np.where(self.values >= threshold, positive, negative)
        return _class_scores(scene, self.tests, predictions, self.values)


def confusion_of(labels: Ints, predictions: Ints, classes: int) -> Ints:
    return np.bincount(labels * classes + predictions, minlength=classes**2).reshape(classes, -1)


def score_tests(scene: Scene, report: Report) -> Sliced[HoldoutScores | None]:
    tests, fitted = scene.tests, report.fitted
    if tests is None or not scene.tunable:
        return None
    data, blocks = scene.data_of(scene.to_kernel(tests.points), tests.labels), []
    for start in range(0, len(data), _CHUNK):
        try:
            blocks.append(fitted.decisions(data.points[start : start + _CHUNK]))
        except InputError as failure:
            return HoldoutScores(tests, np.nan, np.zeros(len(data), bool), None, str(failure))
        yield
    decisions = np.hstack(blocks)
    if data.values is not None:
        return HoldoutScores(
            tests,
            prediction_error(decisions[0], data),
            np.zeros(len(data), bool),
            None,
            predictions=decisions[0],
        )
    if scene.active_pair is not None:
        negative, positive = scene.active_pair
        counted = (tests.labels == positive) | (negative is None or tests.labels == negative)
        wrong = counted & ((decisions[0] >= 0) != (tests.labels == positive))
        error = wrong.sum() / counted.sum() if counted.any() else np.nan
        called = None if negative is None else np.where(decisions[0] >= 0, positive or 0, negative)
        return HoldoutScores(
            tests, error, wrong, None, ignored=int((~counted).sum()), predictions=called
        )
    predictions = fitted.predictions(decisions).astype(np.int64)
    return _class_scores(scene, tests, predictions, decisions[0] if len(decisions) == 1 else None)


def _class_scores(
    scene: Scene, tests: Tests, predictions: Ints, values: Floats | None
) -> HoldoutScores:
    wrong = predictions != tests.labels
    confusion = confusion_of(tests.labels, predictions, len(scene.classes))
    return HoldoutScores(
        tests, float(wrong.mean()), wrong, confusion, values=values, predictions=predictions
    )

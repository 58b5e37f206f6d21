"""Lists the training and test points that a classifier gets wrong, with what it predicts."""

from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import Report
from svmstudio.scene.solved.scoring import HoldoutScores

MAX_LISTED = 300


class Mistake(NamedTuple):
    """One point that was given the wrong class."""

    point: Floats
    label: int
    predicted: int | None
    """The predicted class, or None if one class is set against all the others."""
    row: int | None
    """The row of a training point, or None for a test point."""


def find_mistakes(scene: Scene, report: Report, scores: HoldoutScores | None) -> list[Mistake]:
    """Return the first mistakes, with the test points' before the training points'."""
    wrong: list[tuple[Floats, int, int | None]] = []
    if scores is not None:
        tests = scores.tests
        rows = np.flatnonzero(scores.wrong)[:MAX_LISTED]
        wrong += [(tests.points[row], int(tests.labels[row]), None) for row in rows]
    for row in np.flatnonzero(report.wrong)[: MAX_LISTED - len(wrong)].tolist():
        wrong.append((scene.points[row], int(scene.labels[row]), row))
    if not wrong:
        return []
    points = np.array([point for point, _, _ in wrong])
    decisions = report.fitted.decisions(scene.features_at(points))
    if report.solution is None:
        predicted = report.fitted.predictions(decisions).tolist()
    else:
        pair = report.solution.problem.class_pair
        predicted = [pair[bool(f >= report.threshold)] for f in decisions[0]]
    return [
        Mistake(point, label, prediction, row)
        for (point, label, row), prediction in zip(wrong, predicted, strict=True)
    ]

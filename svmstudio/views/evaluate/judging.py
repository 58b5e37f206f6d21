"""Applies the chosen threshold to the test points. They judge it, but never choose it."""

from svmstudio.base.arrays import Ints
from svmstudio.scene.solved.classification import ThresholdCurve
from svmstudio.workbench.session.session import Session


def curve_of_test_points(session: Session) -> ThresholdCurve | None:
    frame = session.current_frame
    scores = frame.test_scores if frame else None
    if frame is None or scores is None or scores.values is None:
        return None
    return ThresholdCurve.of(scores.values, scores.tests.labels == frame.scene.present[-1])


def confusion(session: Session) -> Ints | None:
    """Return the test points' counts by true class (rows) and predicted class, at the threshold."""
    frame = session.frame
    return frame.test_scores.confusion if frame and frame.test_scores else None

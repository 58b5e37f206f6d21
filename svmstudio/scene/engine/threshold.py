"""Apply a threshold on f to a frame, which needs no solve and no kernel value."""

from dataclasses import replace

from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.metrics import with_test_scores


def at_threshold(frame: Frame, threshold: float) -> Frame:
    """Return the frame with the errors and the boundary that this threshold gives."""
    if not frame.scene.two_classes or frame.report is None or frame.metrics is None:
        return frame
    report, scores = frame.report.at_threshold(threshold), frame.test_scores
    n_errors = int(report.wrong.sum())
    metrics = replace(
        frame.metrics, n_errors=n_errors, training_error=n_errors / frame.metrics.n_points
    )
    if scores is not None and report is not frame.report:
        scores = scores.at_threshold(frame.scene, threshold)
        metrics = with_test_scores(metrics, scores, frame.scene.task)
    field, before = frame.field and frame.field.at_threshold(report), frame.before
    if before is not None:
        earlier = before.report.at_threshold(threshold)
        before = replace(before, report=earlier, field=before.field.at_threshold(earlier))
    return replace(
        frame, report=report, metrics=metrics, test_scores=scores, field=field, before=before
    )

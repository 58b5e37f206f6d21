"""Draw a classifier's ROC curve from the points that each fold's model never saw."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.scene.solved.classification import ThresholdCurve
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.training import train


@dataclass(frozen=True, eq=False)
class ValidatedCurves:
    """The folds' curves, averaged, with what each threshold finds in all the folds together.

    Each fold's f has an offset of its own, so one curve through all their scores would be spoilt.
    """

    roc: Floats
    precision_recall: Floats
    area: float
    pooled: ThresholdCurve


def validation_curves(setup: CvSetup, options: Options) -> Sliced[ValidatedCurves]:
    """Return the curves on which a two-class threshold may be chosen without the test points."""
    options, values, is_positive = options.updated(solver="auto"), [], []
    for rows in setup.folds():
        training, held_out = setup.split(rows)
        fitted = yield from train(training, options)
        values.append(fitted.solutions[0].for_ranking(fitted.decisions(held_out.points)[0]))
        is_positive.append(np.asarray(held_out.labels == fitted.class_pairs[0][1]))
        yield
    folds = [c for c in map(ThresholdCurve.of, values, is_positive) if c.has_both_classes]
    if not folds:
        raise InputError("No fold holds both classes. Use fewer folds, or add points.")
    return ValidatedCurves(
        mean_curve([(curve.false_positive_rate, curve.recall) for curve in folds]),
        mean_curve([(curve.recall, curve.precision) for curve in folds]),
        float(np.mean([curve.area for curve in folds])),
        ThresholdCurve.of(np.concatenate(values), np.concatenate(is_positive)),
    )


def mean_curve(curves: list[tuple[Floats, Floats]]) -> Floats:
    """Return the vertices of the mean height of curves whose x rises from 0 to 1, with jumps."""
    grid = np.unique(np.concatenate([xs for xs, _ in curves]))
    heights = np.mean([_heights(xs, ys, grid) for xs, ys in curves], axis=0)
    return np.column_stack([grid.repeat(2), heights.ravel()])


def _heights(xs: Floats, ys: Floats, grid: Floats) -> Floats:
    """Return the curve's height as it reaches each x of the grid, and as it leaves it."""
    first, last = xs.searchsorted(grid), xs.searchsorted(grid, "right") - 1
    is_vertex = first <= last
    shares = (grid - xs[last]) / np.where(is_vertex, 1, xs[first] - xs[last])
    between = ys[last] + shares * (ys[first] - ys[last])
    return np.where(is_vertex, [ys[first], ys[last]], between).T

"""Measure how much a model relies on each feature, by shuffling it in the validation folds."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Ints
from svmstudio.scene.document.preparation import Preparation
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scores import error_of
from svmstudio.svm.machines.training import train

REPEATS = 5
MAX_FEATURES, MAX_POINTS = 200, 1000


@dataclass(frozen=True, eq=False)
class Importance:
    """How far the validation error rises when each group of features is shuffled."""

    progress: float
    rises: Floats | None = None
    error: float = np.nan
    """The validation error with nothing shuffled."""


def permutation_importance(
    setup: CvSetup, options: Options, groups: Sequence[Sequence[int]]
) -> Generator[Importance | None, None, Importance]:
    """Shuffle each group of columns in turn. A group holds the 0/1 features of one text column."""
    if len(groups) > MAX_FEATURES:
        raise InputError(
            f"Importance is measured for at most {MAX_FEATURES} features. Choose fewer, or use the "
            "linear kernel to see its weights."
        )
    folds = setup.folds()
    all_weights = setup.error_weights([setup.data.take(rows) for rows in folds])
    rng, options = np.random.default_rng(0), options.updated(solver="auto")
    plain, shuffled = 0.0, np.zeros((len(groups), REPEATS))
    for done, (rows, weights) in enumerate(zip(folds, all_weights, strict=True)):
        rest = setup.without(rows)
        recipe = rest.fit()
        training, test = recipe(rest.data), recipe(setup.data.take(rows))
        fitted = yield from train(training, setup.resized(options, training))
        plain += float(setup.losses(fitted, fitted.decisions(test.points), test) @ weights)
        repeated = test.take(np.tile(np.arange(len(test)), REPEATS))
        order = np.concatenate([rng.permutation(len(test)) for _ in range(REPEATS)])
        for index, group in enumerate(groups):
            points = repeated.points.copy()
            columns = _in_fold(group, setup.preparation, recipe.preparation)
            points[:, columns] = test.points[np.ix_(order, columns)]
            point_losses = setup.losses(fitted, fitted.decisions(points), repeated)
            shuffled[index] += point_losses.reshape(REPEATS, -1) @ weights
            yield None
        yield Importance((done + 1) / len(folds))
    total = sum(float(weights.sum()) for weights in all_weights)
    error = float(error_of(plain / total, setup.data))
    return Importance(1.0, error_of(shuffled / total, setup.data).mean(axis=1) - error, error)


def _in_fold(group: Sequence[int], whole: Preparation | None, fold: Preparation | None) -> Ints:
    """Return the columns that hold these features in a fold, which may not have picked them."""
    if whole is None or fold is None or whole.projects:
        return np.array(group)
    return np.flatnonzero(np.isin(fold.used, np.take(whole.used, group)))

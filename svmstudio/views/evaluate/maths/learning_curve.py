"""Measures the training error and the test error against the number of training points."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.nested import Tuning
from svmstudio.scene.validation.pool import cores
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scores import prediction_error
from svmstudio.svm.machines.training import prepare, train
from svmstudio.views.evaluate.maths.new_points import Origin, left_out_setup, part_of, trials

N_REPEATS, _N_SIZES = 10, 12
_FRESH_SIZES = (400, 1000)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """The errors at each size that has been tried, with shape (n_sizes, N_REPEATS)."""

    progress: float
    all_sizes: Ints
    training: Floats
    test: Floats
    origin: Origin


def errors_of(training: Data, test: Data, options: Options) -> Sliced[tuple[float, float]]:
    """Return the training error and the test error, or NaNs if there is no solution."""
    with suppress(InputError):
        fitted = yield from train(training, options)
        return (
            prediction_error(fitted.predictions(fitted.training_decisions()), training),
            prediction_error(fitted.predictions(fitted.decisions(test.points)), test),
        )
    return np.nan, np.nan


def _settings_of_trials(scene: Scene, options: Options, origin: Origin) -> Sliced[list[Options]]:
    """Return the options that the trials take in turn. No fold is tested on what tuned it."""
    tuning, settings = Tuning.of(scene), []
    if tuning is None or origin != Origin.LEFT_OUT:
        return [options]
    setup = left_out_setup(scene)
    for rows in setup.folds()[:N_REPEATS]:
        settings.append((yield from tuning.choose(setup.without(rows), options, cores())))
    return settings


def learning_curve(scene: Scene) -> Generator[LearningCurve | None, None, None]:
    options, rng = replace(scene.options, solver="auto"), np.random.default_rng(0)
    prepare(scene.data, options)
    runs, origin = trials(scene, N_REPEATS, int(np.clip(4 * len(scene.points), *_FRESH_SIZES)))
    smallest = max(4, 2 * int(np.count_nonzero(scene.data.counts)))
    largest = min(len(run.training) for run in runs)
    if largest <= smallest:
        raise InputError("There are too few points for a learning curve. Add more points.")
    settings = yield from _settings_of_trials(scene, options, origin)
    sizes, rows = np.unique(np.geomspace(smallest, largest, _N_SIZES).round().astype(int)), []
    for size in sizes.tolist():
        row = []
        for (training, test), own in zip(runs, cycle(settings)):
            row.append((yield from errors_of(part_of(training, size, rng), test, own)))
        rows.append(row)
        errors = np.array(rows)
        yield LearningCurve(len(rows) / len(sizes), sizes, errors[..., 0], errors[..., 1], origin)

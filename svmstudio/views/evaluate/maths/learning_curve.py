"""Measure the training error and the test error against the number of training points."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.base.cores import cores
from svmstudio.base.slices import mapped, quietly
from svmstudio.data.samples.draws import can_draw_again
from svmstudio.scene.document.experiment import Quantity
from svmstudio.scene.document.refitting import inputs_of
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.validation.experimenting import run_experiment
from svmstudio.scene.validation.measurements import Results
from svmstudio.scene.validation.nested import NestedEstimate, Tuning, honest_estimate
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_many_settings
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.scene.validation.trials import Draw, Variant
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.training import prepare
from svmstudio.views.evaluate.maths.new_points import Unseen, trials

N_REPEATS, _N_SIZES = 10, 12
_FRESH_SIZES = (400, 1000)


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """The errors, with shape (n_sizes, n_repeats), for the repeats that have ended."""

    progress: float
    all_sizes: Ints
    training: Floats
    test: Floats
    origin: Unseen


def learning_curve(scene: Scene) -> Generator[LearningCurve | None, None, LearningCurve | None]:
    options = replace(scene.options, solver="auto")
    prepare(scene.data, options)
    draws, origin = yield from _draws(scene, options)
    smallest = max(4, 2 * int(np.count_nonzero(scene.data.counts)))
    largest = min(len(draw.setup.real_rows) for draw in draws)
    if largest <= smallest:
        raise InputError("There are too few points for a learning curve. Add more points.")
    sizes = np.unique(np.geomspace(smallest, largest, _N_SIZES).round().astype(int))
    variants = [Variant.of(draws[0].setup, options, size) for size in sizes.tolist()]

    def curve_of(results: Results) -> LearningCurve | None:
        is_done, unknown = results.is_done.all(axis=1), np.full(results.is_done.shape, np.nan)
        training, test = (
            results.values.get(quantity, unknown)[is_done].T
            for quantity in (Quantity.TRAINING, Quantity.TEST)
        )
        return (
            LearningCurve(results.progress, sizes, training, test, origin)
            if is_done.any()
            else None
        )

    work = run_experiment(draws.__getitem__, variants, N_REPEATS, cores())
    return curve_of((yield from mapped(work, curve_of)))


def _draws(scene: Scene, options: Options) -> Sliced[tuple[list[Draw], Unseen]]:
    """Return each repeat's rows. Without unseen points, the repeats take the folds in turn."""
    setup, draws = replace(for_many_settings(cv_setup_of(scene)), threshold=0.0), []
    if can_draw_again(scene):
        size = int(np.clip(4 * len(scene.points), *_FRESH_SIZES))
        runs, origin = trials(scene, N_REPEATS, size)
        draws = [Draw(CvSetup(training, setup.validation), test) for training, test in runs]
    elif scene.tests is not None:
        draws, origin = [Draw(setup, inputs_of(scene, scene.tests))], Unseen.TESTS
    else:
        tuning, origin = Tuning.of(scene), Unseen.LEFT_OUT
        estimate = tuning and (yield from quietly(honest_estimate(setup, options, tuning)))
        for fold, rows in enumerate(setup.folds()[:N_REPEATS]):
            # No fold is tested on what tuned it.
            tuned = estimate.settings[fold] if isinstance(estimate, NestedEstimate) else None
            draws.append(Draw(setup.without(rows), setup.data.take(rows), options=tuned))
    return list(map(_with_seed, cycle(draws), range(N_REPEATS))), origin


def _with_seed(draw: Draw, seed: int) -> Draw:
    validation = replace(draw.setup.validation, seed=seed)
    return replace(draw, setup=replace(draw.setup, validation=validation))

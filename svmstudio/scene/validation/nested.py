"""Estimate the error of a tuned model, by tuning it again inside each fold."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.base.cores import cores
from svmstudio.base.slices import quietly
from svmstudio.scene.document import edits
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.document.settings import Validation
from svmstudio.scene.validation.comparison import compare_kernels
from svmstudio.scene.validation.estimate import Estimate, estimate, summarised
from svmstudio.scene.validation.scene_splits import cv_setup_of, for_search
from svmstudio.scene.validation.search import search
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.svm.kernels import Kernel
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.training import train

INNER_FOLDS = 5
_CLEAR_EXCESS = 2  # in standard errors


@dataclass(frozen=True)
class Tuning:
    """What validation has chosen about a model, and each fold must therefore choose again."""

    names: tuple[str, ...]
    kernels: tuple[Kernel, ...] = ()
    """The kernels that were compared, if the kernel was chosen too."""
    is_by_hand: bool = False

    @classmethod
    def of(cls, scene: Scene) -> "Tuning | None":
        names, compared = tuned_names(scene), scene.recipe.compared
        if not names:
            return None
        was_compared = scene.options.kernel.name in compared
        kernels = [edits.kernel_named(scene, name) for name in compared if was_compared]
        return cls(tuple(names), tuple(kernels), scene.recipe.is_chosen_by_hand)

    def choose(self, setup: CvSetup, options: Options, threads: int) -> Sliced[Options]:
        """Return the options that tuning chooses from this setup's rows alone."""
        folds = max(min(INNER_FOLDS, len(setup.real_rows)), 2)
        inner = for_search(
            replace(setup, validation=Validation(folds=folds, seed=setup.validation.seed))
        )
        if self.kernels:
            work = compare_kernels(inner, options, list(self.kernels), threads)
            best = (yield from quietly(work)).best
            if best is None:
                raise InputError("No kernel has a solution in one of the folds. Add more points.")
            return best.options
        error_map = yield from quietly(search(inner, options, threads, self.names))
        assert error_map.chosen is not None
        return error_map.setting(options, *error_map.chosen)


@dataclass(frozen=True, eq=False, kw_only=True)
class NestedEstimate(Estimate):
    """The validation error of tuning, which holds for a setting that is as good as its choices."""

    settings: tuple[Options, ...]
    """What each fold chose."""
    weights: Floats
    """The weight of each loss, when settings are compared."""
    own: Estimate | None = None
    """The present setting's plain estimate, once the two have been compared."""

    def unless_worse(self, own: Estimate, tuning: Tuning) -> Estimate:
        """Return this estimate, or the present setting's own if that one is worse.

        Choosing can only flatter a setting's own estimate, so a worse one is to be believed. The
        tuner's choice is what the folds imitate, so it must be clearly worse, as after an edit.
        """
        assert own.losses is not None
        assert self.losses is not None
        with np.errstate(all="ignore"):
            excess = self.weights * (own.losses - self.losses)
            mean, standard_error = excess.mean(), excess.std() / np.sqrt(len(excess))
        is_worse = mean >= 0 if tuning.is_by_hand else mean > _CLEAR_EXCESS * standard_error
        return own if is_worse else replace(self, own=own)


def nested_estimate(
    setup: CvSetup, options: Options, tuning: Tuning, threads: int
) -> Generator[Estimate | None, None, NestedEstimate]:
    folds, predictions, settings = setup.folds(), np.zeros(len(setup.data)), []
    for done, rows in enumerate(folds):
        yield Estimate(done / len(folds))
        training, test = setup.split(rows)
        own = setup.resized(options, training)
        settings.append((yield from tuning.choose(setup.without(rows), own, threads)))
        fitted = yield from train(training, settings[-1])
        predictions[rows] = setup.predictions(fitted, fitted.decisions(test.points))
    summary = summarised(predictions, folds, setup.data)
    weights = np.concatenate(setup.error_weights([setup.data.take(rows) for rows in folds]))
    return NestedEstimate(**vars(summary), settings=tuple(settings), weights=weights)


def honest_estimate(
    setup: CvSetup, options: Options, tuning: Tuning | None
) -> Generator[Estimate | None, None, Estimate]:
    """Validate a model. If it was tuned, each fold tunes it again."""
    if tuning is None:
        return (yield from estimate(setup, options))
    nested = yield from nested_estimate(setup, options, tuning, cores())
    return nested.unless_worse((yield from quietly(estimate(setup, options))), tuning)


def honest_estimate_of(scene: Scene) -> Generator[Estimate | None, None, Estimate]:
    return honest_estimate(cv_setup_of(scene), scene.options, Tuning.of(scene))

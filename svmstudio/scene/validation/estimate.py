"""Compute the validation error of one setting, by the cheapest method that is exact."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from svmstudio.base import Floats, Ints, Sliced, in_thread
from svmstudio.base.processes import in_process
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.report import idle_points_are_irrelevant
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.scene.validation.splits import CvSetup, FittedRecipe
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.scores import error_of, point_losses
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.space import Space
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import MAX_POINTS_IN_THREAD, train


@dataclass(frozen=True, eq=False)
class Estimate:
    """The validation error of one setting, or the progress made towards it."""

    progress: float
    error: float = np.nan
    by_fold: Floats | None = None
    fits: int = 0
    bound: float = np.nan
    """An upper bound on the leave-one-out error: the support vectors' share of the points."""
    rows: Ints | None = None
    """The rows that were validated on."""
    predictions: Floats | None = None
    """What the model that was trained without each of those rows predicts for it."""
    losses: Floats | None = None
    """The loss of each of those predictions."""


def leave_one_out_remark(scene: Scene, error: float) -> str:
    """Explain a leave-one-out error that is clearly worse than that of guessing."""
    n_classes = len(scene.present) if scene.task == Task.CLASSIFY else 0
    if scene.validation.method != "loo" or not n_classes or error < 1.1 - 1 / n_classes:
        return ""
    return (
        "This is worse than guessing. Leaving a point out makes its class rarer, so a model that "
        "has learned nothing else votes against it. K-fold validation has no such bias."
    )


def estimate(setup: CvSetup, options: Options) -> Generator[Estimate | None, None, Estimate]:
    data, folds, recipe = setup.data, setup.folds(), setup.fit()
    scaled_data = recipe(data)
    fitted = yield from train(scaled_data, options, exact=True)
    predictions, bound = setup.predictions(fitted, fitted.training_decisions()), np.nan
    refitted = folds
    if setup.validation.method == "loo" and (yield from _refits_nothing(setup, recipe, options)):
        if _one_solve_suffices(fitted):
            work = partial(_left_out_values, fitted.solutions[0], options)
            large = len(data) > MAX_POINTS_IN_THREAD
            decisions = yield from (in_process(in_thread, work) if large else in_thread(work))
            predictions, refitted = setup.predictions(fitted, decisions[None]), []
        elif idle_points_are_irrelevant(fitted):
            refitted = list(np.flatnonzero(fitted.alpha)[:, None])
            # A point of weight 0, or one beyond a threshold, can be an error with α = 0.
            has_weights = all(solution.problem.weights.all() for solution in fitted.solutions)
            if data.labels is not None and has_weights and not setup.threshold:
                bound = len(refitted) / len(data)
    for done, rows in enumerate(refitted):
        training, test = setup.split(rows)
        fold = yield from train(training, setup.resized(options, training), fitted, exact=True)
        predictions[rows] = setup.predictions(fold, fold.decisions(test.points))
        yield Estimate(done / len(refitted)) if done % (len(refitted) // 50 + 1) == 0 else None
    return replace(summarised(predictions, folds, data), fits=len(refitted), bound=bound)


def estimate_of(scene: Scene) -> Generator[Estimate | None, None, Estimate]:
    """Validate the scene's present setting, with the fast path whichever optimiser is shown."""
    return estimate(cv_setup_of(scene), replace(scene.options, solver="auto"))


def summarised(predictions: Floats, folds: list[Ints], data: Data) -> Estimate:
    losses, rows = point_losses(predictions, data), np.concatenate(folds)
    by_fold = error_of(np.array([losses[fold].mean() for fold in folds]), data)
    error = float(error_of(losses[rows].mean(), data))
    return Estimate(
        1.0,
        error,
        by_fold,
        len(folds),
        rows=rows,
        predictions=predictions[rows],
        losses=losses[rows],
    )


def _refits_nothing(setup: CvSetup, recipe: FittedRecipe, options: Options) -> Sliced[bool]:
    """Return whether leaving out any one point changes nothing that comes before the solver."""
    if recipe.scaling or recipe.preparation or setup.originals is not None:
        return False
    for rows in setup.folds() if setup.decides_scaling or setup.sized else ():
        rest = setup.without(rows)
        if rest.fit().scaling or rest.resized(options, rest.data) != options:
            return False
        yield
    return True


def _one_solve_suffices(fitted: Fitted) -> bool:
    options, first = fitted.options, fitted.solutions[0]
    fixed_weights = options.class_weight != "balanced" and first.problem.weights.all()
    return bool(
        MACHINES[options.model].exact_leave_one_out and len(fitted.solutions) == 1 and fixed_weights
    )


def _left_out_values(solution: Solution, options: Options) -> Floats:
    """Return each point's decision value under the RLS model that is trained without it.

    The residual at a point that is left out is cᵢ / [(K + I/C)⁻¹]ᵢᵢ.
    """
    problem = solution.problem
    space = Space.of(options.kernel, problem.points, options.offset)
    system = space.kernel.matrix(space.points, space.points) + np.diag(
        1 / (options.C * problem.weights)
    )
    if options.offset == "free":  # The offset b is one more unknown, with the equation Σc = 0.
        system = np.pad(system, (0, 1), constant_values=1)
        system[-1, -1] = 0
    values: Floats = (
        problem.target - solution.coefficients / np.linalg.inv(system).diagonal()[: len(problem)]
    )
    return values

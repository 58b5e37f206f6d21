"""The validation error of one setting, by the cheapest method that is exact."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import partial

import numpy as np

from svmstudio.analysis.report import idle_points_are_irrelevant
from svmstudio.arrays import Floats
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.options import Options
from svmstudio.machines.scores import error_of
from svmstudio.machines.solution import Solution
from svmstudio.machines.space import Space
from svmstudio.machines.table import MACHINES
from svmstudio.machines.training import MAX_POINTS_IN_THREAD, train
from svmstudio.processes import in_process
from svmstudio.slices import in_thread
from svmstudio.tuning.splits import CvSetup, folds_of, losses


@dataclass(frozen=True, eq=False)
class Estimate:
    progress: float
    error: float = np.nan
    by_fold: Floats | None = None
    fits: int = 0
    bound: float = np.nan
    """On leave-one-out error: the support vectors' share of the points."""


def estimate(study: CvSetup, options: Options) -> Generator[Estimate | None, None, Estimate]:
    data, folds = study.data, folds_of(study.data, study.validation)
    (whole,) = study.scaled(data)
    fitted = yield from train(whole, options, exact=True)
    found, bound = losses(fitted, fitted.training_decisions(), whole), np.nan
    refitted = folds
    if study.validation.method == "loo" and not study.standardise:
        if _one_solve_suffices(fitted):
            work = partial(_left_out_values, fitted.solutions[0], options)
            large = len(data) > MAX_POINTS_IN_THREAD
            decisions = yield from (in_process(in_thread, work) if large else in_thread(work))
            found, refitted = losses(fitted, decisions[None], whole), []
        elif idle_points_are_irrelevant(fitted):
            refitted = list(np.flatnonzero(fitted.alpha)[:, None])
            # A point of weight 0 can be an error without being a support vector.
            if data.labels is not None and all(s.part.weights.all() for s in fitted.solutions):
                bound = len(refitted) / len(data)
    for done, rows in enumerate(refitted):
        training, test = study.split(rows)
        fold = yield from train(training, options, fitted, exact=True)
        found[rows] = losses(fold, fold.decisions(test.points), test)
        yield Estimate(done / len(refitted)) if done % (len(refitted) // 50 + 1) == 0 else None
    error = float(error_of(found[np.concatenate(folds)].mean(), data))
    by_fold = error_of(np.array([found[rows].mean() for rows in folds]), data)
    return Estimate(1.0, error, by_fold, len(refitted), bound)


def _one_solve_suffices(fitted: Fitted) -> bool:
    options, first = fitted.options, fitted.solutions[0]
    fixed_weights = options.class_weight != "balanced" and first.part.weights.all()
    return bool(
        MACHINES[options.model].exact_leave_one_out and len(fitted.solutions) == 1 and fixed_weights
    )


def _left_out_values(solution: Solution, options: Options) -> Floats:
    """RLS's residual at a point that is left out is cᵢ / [(K + I/C)⁻¹]ᵢᵢ."""
    part = solution.part
    space = Space.of(options.kernel, part.points, options.offset)
    system = space.kernel.matrix(space.points, space.points) + np.diag(
        1 / (options.C * part.weights)
    )
    if options.offset == "free":  # b is one more unknown, with the equation Σc = 0
        system = np.pad(system, (0, 1), constant_values=1)
        system[-1, -1] = 0
    values: Floats = (
        part.target - solution.coefficients / np.linalg.inv(system).diagonal()[: len(part)]
    )
    return values

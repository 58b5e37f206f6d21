"""Compute one fold's validation loss at each penalty, starting every solve from the last."""

from dataclasses import replace

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.scene.validation.search_axes import SearchAxis
from svmstudio.svm.machines.classifiers import Svc
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.fitted import Fitted, winners
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scores import point_losses
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import prepare, train
from svmstudio.svm.solvers.fast.c_path import MAX_VARIABLES, solve_c_path


def sweep(
    training: Data, test: Data, weights: Floats, options: Options, search_axis: SearchAxis
) -> Sliced[Floats]:
    """Return the weighted sum of the test losses at each value, or NaN where nothing solves."""
    totals = np.full(len(search_axis.values), np.nan)
    if (
        MACHINES[options.model].formulation is Svc
        and search_axis.name == "C"
        and options.kernel.is_psd
        and len(training) <= MAX_VARIABLES
    ):
        try:
            totals = yield from _sweep_with_shared_matrix(
                training, test, weights, options, np.array(search_axis.values)
            )
        except InputError:
            return totals
    fitted: Fitted | None = None
    for index in np.flatnonzero(np.isnan(totals)).tolist():
        try:
            fitted = yield from train(
                training, search_axis.with_value(options, search_axis.values[index]), fitted
            )
        except InputError:
            continue
        if fitted.converged:
            predictions = fitted.predictions(fitted.decisions(test.points))
            totals[index] = point_losses(predictions, test) @ weights
    return totals


def _sweep_with_shared_matrix(
    training: Data, test: Data, weights: Floats, options: Options, penalties: Floats
) -> Sliced[Floats]:
    """Return a small classifier's test errors at every C, computing its kernel matrix once."""
    problems, decisions = prepare(training, options), []
    if options.offset != "free":
        return np.full(len(penalties), np.nan)
    for problem in problems:
        machine = Svc(problem, replace(options, C=1.0))
        betas, offsets = yield from solve_c_path(machine.dual, penalties, options.tol)
        space = machine.space
        decisions.append(
            betas @ space.kernel.matrix(space.points, test.points - space.origin) + offsets[:, None]
        )
    stack = np.array(decisions)
    errors = (winners([problem.class_pair for problem in problems], stack) != test.labels) @ weights
    return np.where(np.isnan(stack).any(axis=(0, 2)), np.nan, errors)

"""One fold's validation loss at each penalty in turn, every solve starting from the last."""

from dataclasses import replace

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.errors import InputError
from svmstudio.machines.classifiers import Svc
from svmstudio.machines.data import Data
from svmstudio.machines.fitted import Fitted, winners
from svmstudio.machines.options import Options
from svmstudio.machines.table import MACHINES
from svmstudio.machines.training import prepare, train
from svmstudio.slices import Sliced
from svmstudio.solvers.fast.c_path import MAX_VARIABLES, climb_ladder
from svmstudio.tuning.search_axes import SearchAxis
from svmstudio.tuning.splits import losses


def sweep(training: Data, test: Data, options: Options, knob: SearchAxis) -> Sliced[Floats]:
    """The summed loss on the test part; NaN where a setting has no solution."""
    totals = np.full(len(knob.values), np.nan)
    if (
        MACHINES[options.model].formulation is Svc
        and knob.name == "C"
        and options.kernel.is_psd
        and len(training) <= MAX_VARIABLES
    ):
        try:
            totals = yield from _on_one_matrix(training, test, options, np.array(knob.values))
        except InputError:
            return totals
    fitted: Fitted | None = None
    for place in np.flatnonzero(np.isnan(totals)).tolist():
        try:
            fitted = yield from train(training, knob.turned(options, knob.values[place]), fitted)
        except InputError:
            continue
        if fitted.converged:
            totals[place] = losses(fitted, fitted.decisions(test.points), test).sum()
    return totals


def _on_one_matrix(
    training: Data, test: Data, options: Options, penalties: Floats
) -> Sliced[Floats]:
    """A small classifier's kernel matrix is computed once, and serves every C."""
    parts, decisions = prepare(training, options), []
    if options.offset != "free":
        return np.full(len(penalties), np.nan)
    for part in parts:
        machine = Svc(part, replace(options, C=1.0))
        betas, offsets = yield from climb_ladder(machine.dual, penalties, options.tol)
        space = machine.space
        decisions.append(
            betas @ space.kernel.matrix(space.points, test.points - space.origin) + offsets[:, None]
        )
    stack = np.array(decisions)
    errors = (winners([part.sides for part in parts], stack) != test.labels).sum(axis=1)
    return np.where(np.isnan(stack).any(axis=(0, 2)), np.nan, errors)

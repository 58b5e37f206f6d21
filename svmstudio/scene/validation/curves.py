"""Compute the errors, support vectors, margin and solver steps as one parameter varies."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.scene.solved.metrics import compute_metrics
from svmstudio.scene.solved.report import report_on
from svmstudio.scene.validation.search_axes import SearchAxis, kernel_axis, penalty_axis
from svmstudio.scene.validation.splits import CvSetup
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.scores import error_of
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import prepare, train
from svmstudio.svm.solvers.optimisers import SECOND_ORDER

TRAINING, VALIDATION, SPREAD, SUPPORT, MARGIN, STEPS = range(6)
_N_VALUES = 29
# This limits steps times multipliers for one value, to about a fifth of a second.
_MAX_WORK = 40_000_000


@dataclass(frozen=True, eq=False)
class Curves:
    """The measurements of a model at each value of one parameter."""

    axis: SearchAxis
    table: Floats
    """A row for each value so far, with the columns named above. NaN means no solution."""

    @property
    def progress(self) -> float:
        return len(self.table) / len(self.axis.values)

    def in_notation(self, notation: str) -> "Curves":
        return replace(self, axis=self.axis.in_notation(notation))

    @property
    def plateau(self) -> float | None:
        """The C beyond which the training error stops changing."""
        errors = self.table[:, TRAINING]
        if self.axis.name != "C" or self.progress < 1:
            return None
        same = np.isclose(errors, errors[-1], rtol=1e-3, atol=0)
        first = len(same) - int(np.append(same[::-1], False).argmin())
        return self.axis.values[first] if first < len(same) - 1 else None


def curves(
    setup: CvSetup, options: Options, of_kernel: bool
) -> Generator[Curves | None, None, None]:
    """Yield the curves after each value of the parameter, and None while working."""
    splits = [setup.split(rows) for rows in setup.folds()]
    weights = setup.error_weights([test for _, test in splits])
    scaled_data = setup.scaled()
    axis = (of_kernel and kernel_axis(scaled_data, options, _N_VALUES)) or penalty_axis(
        scaled_data, options, _N_VALUES
    )
    options = replace(options, solver="auto")
    prepare(scaled_data, axis.with_value(options, min(axis.values)))
    starts: list[Fitted | None] = [None] * len(splits)
    rows, steps = [], 0.0
    for value in axis.values:
        setting, fold_losses = axis.with_value(options, value), []
        try:
            fitted = yield from train(scaled_data, setting)
            for index, (training, test) in enumerate(splits):
                own = axis.with_value(setup.resized(options, training), value)
                fold = starts[index] = yield from train(training, own, starts[index])
                losses = setup.losses(fold, fold.decisions(test.points), test)
                fold_losses.append(losses * weights[index])
            # The steps only grow with C, so stop counting once there are too many.
            if axis.name != "C" or not np.isnan(steps):
                steps = yield from _count_smo_steps(scaled_data, setting)
        except InputError:
            rows.append([np.nan] * 6)
        else:
            metrics = compute_metrics(report_on(fitted))
            rows.append([
                _training_error(fitted, setup),
                float(error_of(np.concatenate(fold_losses).mean(), scaled_data)),
                float(error_of(np.array([fold.mean() for fold in fold_losses]), scaled_data).std()),
                metrics.n_support,
                np.nan if metrics.margin in (None, np.inf) else metrics.margin,
                steps,
            ])  # fmt: skip
        yield Curves(axis, np.array(rows))


def _training_error(fitted: Fitted, setup: CvSetup) -> float:
    point_losses = setup.losses(fitted, fitted.training_decisions(), fitted.data)
    (weights,) = setup.error_weights([fitted.data])
    return float(error_of((point_losses * weights).mean(), fitted.data))


def _count_smo_steps(data: Data, options: Options) -> Sliced[float]:
    """Return the steps that second-order SMO takes from α = 0, or NaN if they are not counted.

    The fast path's steps would hide what a large C costs.
    """
    formulate, steps = MACHINES[options.model].formulation, 0
    if formulate is None:
        return np.nan
    for problem in prepare(data, options):
        formulation = formulate(problem, options)
        state = yield from formulation.start(None)
        yield from formulation.run_optimiser(state, SECOND_ORDER, _MAX_WORK // max(len(data), 100))
        if formulation.violation(state) >= options.tol:
            return np.nan
        steps += state.steps
    return float(steps)

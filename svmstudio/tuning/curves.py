"""Errors, support vectors, margin and solver steps along one setting."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.metrics import compute_metrics
from svmstudio.analysis.report import report_on
from svmstudio.arrays import Floats
from svmstudio.errors import InputError
from svmstudio.machines.data import Data
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.options import Options
from svmstudio.machines.scores import error_of
from svmstudio.machines.table import MACHINES
from svmstudio.machines.training import prepare, train
from svmstudio.slices import Sliced
from svmstudio.solvers.optimisers import SECOND_ORDER
from svmstudio.tuning.search_axes import SearchAxis, kernel_knob, penalty_knob
from svmstudio.tuning.splits import CvSetup, folds_of, losses

TRAINING, VALIDATION, SPREAD, SUPPORT, MARGIN, STEPS = range(6)
_VALUES = 29
# Steps times multipliers, for one value: about a fifth of a second.
_MAX_WORK = 40_000_000


@dataclass(frozen=True, eq=False)
class Curves:
    knob: SearchAxis
    table: Floats
    """A row for each value so far, with the columns named above. NaN where there is no solution."""

    @property
    def progress(self) -> float:
        return len(self.table) / len(self.knob.values)

    def written(self, notation: str) -> "Curves":
        return replace(self, knob=self.knob.written(notation))

    @property
    def plateau(self) -> float | None:
        """The C beyond which the training error stops changing."""
        errors = self.table[:, TRAINING]
        if self.knob.name != "C" or self.progress < 1:
            return None
        same = np.isclose(errors, errors[-1], rtol=1e-3, atol=0)
        first = len(same) - int(np.append(same[::-1], False).argmin())
        return self.knob.values[first] if first < len(same) - 1 else None


def curves(
    study: CvSetup, options: Options, of_kernel: bool
) -> Generator[Curves | None, None, None]:
    splits = [study.split(rows) for rows in folds_of(study.data, study.validation)]
    (whole,) = study.scaled(study.data)
    knob = (of_kernel and kernel_knob(whole, options, _VALUES)) or penalty_knob(
        whole, options, _VALUES
    )
    options = replace(options, solver="auto")
    prepare(whole, knob.turned(options, min(knob.values)))
    starts: list[Fitted | None] = [None] * len(splits)
    rows, steps = [], 0.0
    for value in knob.values:
        setting, found = knob.turned(options, value), []
        try:
            fitted = yield from train(whole, setting)
            for place, (training, test) in enumerate(splits):
                fold = starts[place] = yield from train(training, setting, starts[place])
                found.append(losses(fold, fold.decisions(test.points), test))
            # Along C they only grow, so once they are too many the rest are not counted.
            if knob.name != "C" or not np.isnan(steps):
                steps = yield from _plain_steps(whole, setting)
        except InputError:
            rows.append([np.nan] * 6)
        else:
            metrics = compute_metrics(report_on(fitted))
            rows.append([
                metrics.training_error,
                float(error_of(np.concatenate(found).mean(), whole)),
                float(error_of(np.array([fold.mean() for fold in found]), whole).std()),
                metrics.n_support,
                np.nan if metrics.margin in (None, np.inf) else metrics.margin,
                steps,
            ])  # fmt: skip
        yield Curves(knob, np.array(rows))


def _plain_steps(data: Data, options: Options) -> Sliced[float]:
    """Of second-order SMO from α = 0. The fast path's would hide what a large C costs."""
    formulate, steps = MACHINES[options.model].formulation, 0
    if formulate is None:
        return np.nan
    for part in prepare(data, options):
        formulation = formulate(part, options)
        state = yield from formulation.start(None)
        yield from formulation.run_optimiser(state, SECOND_ORDER, _MAX_WORK // max(len(data), 100))
        if formulation.violation(state) >= options.tol:
            return np.nan
        steps += state.steps
    return float(steps)

"""Each point's part in a solution."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats, Mask
from svmstudio.machines.fitted import Fitted
from svmstudio.machines.machine import Machine
from svmstudio.machines.options import PENALTY, Task
from svmstudio.machines.solution import Solution
from svmstudio.machines.table import MACHINES


@dataclass(frozen=True, eq=False)
class Report:
    """Every array has one entry a point. NaN marks what does not apply to it."""

    fitted: Fitted
    solution: Solution | None
    """The one function that is shown; none when many classes are shown together."""
    used: Mask
    alpha: Floats
    limits: Floats
    bounded: Mask
    values: Floats
    """f"""
    margins: Floats
    """y·f for a classifier, y − f for regression, and otherwise f."""
    beyond: Floats
    """How far the point is past its margin, or outside the tube. ξ is the positive part."""
    wrong: Mask
    """Misclassified, or an outlier."""
    sparse: bool
    """Whether the machine has support vectors and KKT conditions on a box."""

    @property
    def machine(self) -> Machine:
        return MACHINES[self.fitted.options.model]

    @property
    def support(self) -> Mask:
        return self.alpha > 0

    @property
    def weights(self) -> Floats:
        """α, or the signed coefficient for a machine that has no multipliers."""
        if self.sparse or self.solution is None:
            return self.alpha
        weights = np.zeros(len(self.alpha))
        weights[self.solution.part.rows] = self.solution.coefficients
        return weights

    @property
    def slack(self) -> Floats:
        """Free support vectors of a finished solve are on the margin, whatever rounding says."""
        return np.where(self.beyond <= self.noise, 0.0, self.beyond)

    @property
    def noise(self) -> float:
        found = self.solution
        if found is None:
            return 0.0
        error = found.violation if found.converged and found.violation < 1e-6 else 0.0
        return error * max(1.0, found.level) + 16 * found.rounding

    @property
    def breach(self) -> Floats:
        """By how much each point breaks its KKT condition, at the present b."""
        beyond, options = self.beyond, self.fitted.options
        if not self.machine.boxed:
            assert self.solution is not None
            penalties = np.ones(len(beyond))
            penalties[self.solution.part.rows] = options.C * self.solution.part.weights
            beyond = beyond - self.alpha / (2 * np.where(penalties > 0, penalties, 1.0))
        too_small = np.where(self.alpha < self.limits, beyond, 0.0)
        return np.maximum(0, np.maximum(too_small, np.where(self.support, -beyond, 0.0)))


def report_on(fitted: Fitted, component: int = 0) -> Report:
    data, task, size = fitted.data, fitted.options.task, len(fitted.data)
    sparse = MACHINES[fitted.options.model].formulation is not None
    alpha, bounded, wrong = np.zeros(size), np.zeros(size, bool), np.zeros(size, bool)
    limits, values, margins, beyond = np.full((4, size), np.nan)
    if task == Task.CLASSIFY and len(fitted.solutions) > 1:
        for found in fitted.solutions:
            bounded[found.part.rows[found.at_limit]] = True
        wrong = fitted.predictions(fitted.training_decisions()) != data.labels
        everyone = np.ones(size, bool)
        return Report(
            fitted,
            None,
            everyone,
            fitted.alpha,
            limits,
            bounded,
            values,
            margins,
            beyond,
            wrong,
            sparse,
        )

    found = fitted.solutions[min(component, len(fitted.solutions) - 1)]
    rows, y, f = found.part.rows, found.part.target, found.values
    used = np.zeros(size, bool)
    used[rows], alpha[rows], bounded[rows] = True, found.alpha, found.at_limit
    limits[rows], values[rows], margins[rows] = found.limits, f, f
    if task == Task.CLASSIFY:
        margins[rows], wrong[rows] = y * f, (f >= 0) != (y > 0)
        beyond[rows] = found.level - y * f
    elif task == Task.REGRESS:
        margins = y - f
        # A support vector belongs to the edge of the tube that it pulls on.
        side = np.where(found.coefficients != 0, np.sign(found.coefficients), np.sign(margins))
        beyond = (
            side * margins if found.converged and sparse else np.abs(margins)
        ) - sparse * found.level
    elif task == Task.NOVELTY:
        beyond, wrong = -f, fitted.predictions(f[None]) < 0
    return Report(
        fitted, found, used, alpha, limits, bounded, values, margins, beyond, wrong, sparse
    )


def idle_points_are_irrelevant(fitted: Fitted) -> bool:
    """Whether removing points with α = 0 would leave exactly the same f.

    Not where the count of points enters the problem (ν, balanced weights), nor where b is only
    the middle of an interval that the other points help to bound.
    """
    options = fitted.options
    pinned = options.offset != "free" or all(
        ((found.alpha > 0) & ~found.at_limit).any() for found in fitted.solutions
    )
    return (
        MACHINES[options.model].ignores_idle_points
        and options.kernel.is_psd
        and options.class_weight != "balanced"
        and all(found.violation < 1e-6 for found in fitted.solutions)
        and pinned
    )


def support_vectors_suffice(report: Report) -> bool:
    """And there is something to remove, and no machine but those shown needs it."""
    labels, support = report.fitted.data.labels, report.support
    one_of_many = labels is not None and report.solution is not None and len(set(labels)) > 2
    every_class_stays = labels is None or set(labels[support]) == set(labels)
    removable = bool(support.any() and not support.all())
    return (
        removable
        and every_class_stays
        and not one_of_many
        and idle_points_are_irrelevant(report.fitted)
    )


def loss_term(report: Report) -> float:
    """CΣV, the second term of the primal; NaN where the machine has no such term."""
    found, options = report.solution, report.fitted.options
    loss = MACHINES[options.model].loss
    if found is None or math.isinf(options.C) or PENALTY not in report.machine.parameters:
        return math.nan
    if loss is not None:
        return options.C * float(found.part.weights @ loss.value(found.part.target, found.values))
    return options.C * float(report.slack.sum()) if options.task == Task.REGRESS else math.nan

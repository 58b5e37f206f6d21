"""Work out each point's multiplier, slack and error in a solution."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats, Mask
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.machine import Machine
from svmstudio.svm.machines.options import PENALTY, Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.table import MACHINES


@dataclass(frozen=True, eq=False)
class Report:
    """The values that describe each training point in a solution.

    Every array has one entry for each point. NaN marks a value that does not apply.
    """

    fitted: Fitted
    solution: Solution | None
    """The one function that is shown, or None when many classes are shown together."""
    used: Mask
    alpha: Floats
    limits: Floats
    bounded: Mask
    values: Floats
    """The value of f at each point."""
    margins: Floats
    """y·f for a classifier, y − f for regression, and otherwise f."""
    signed_slack: Floats
    """How far the point is past its margin, or outside the tube. ξ is the positive part."""
    wrong: Mask
    """Whether each point is misclassified, or is an outlier."""
    sparse: bool
    """Whether the machine has support vectors and KKT conditions on a box."""
    threshold: float = 0.0
    """The value of f from which `wrong` takes a point for positive. The margins ignore it."""

    def at_threshold(self, threshold: float) -> "Report":
        """Return the report of a two-class machine whose boundary is at f = threshold."""
        if threshold == self.threshold or self.solution is None:
            return self
        wrong, problem = self.wrong.copy(), self.solution.problem
        wrong[problem.rows] = (self.solution.values >= threshold) != (problem.target > 0)
        return replace(self, wrong=wrong, threshold=threshold)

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
        weights[self.solution.problem.rows] = self.solution.coefficients
        return weights

    @property
    def slack(self) -> Floats:
        """Each point's slack ξ. Solver noise counts as 0, so free support vectors have none."""
        return np.where(self.signed_slack <= self.noise, 0.0, self.signed_slack)

    @property
    def noise(self) -> float:
        solution = self.solution
        if solution is None:
            return 0.0
        error = solution.violation if solution.converged and solution.violation < 1e-6 else 0.0
        return error * max(1.0, solution.level) + 16 * solution.rounding

    @property
    def kkt_violation(self) -> Floats:
        """By how much each point breaks its KKT condition, at the present b."""
        signed_slack, options = self.signed_slack, self.fitted.options
        if not self.machine.boxed:
            assert self.solution is not None
            penalties = np.ones(len(signed_slack))
            penalties[self.solution.problem.rows] = options.C * self.solution.problem.weights
            signed_slack = signed_slack - self.alpha / (2 * np.where(penalties > 0, penalties, 1.0))
        too_small = np.where(self.alpha < self.limits, signed_slack, 0.0)
        return np.maximum(0, np.maximum(too_small, np.where(self.support, -signed_slack, 0.0)))


def at_any_limit(fitted: Fitted) -> Mask:
    """Return which points are at their limit in at least one of the binary problems."""
    bounded = np.zeros(len(fitted.data), bool)
    for solution in fitted.solutions:
        bounded[solution.problem.rows[solution.at_limit]] = True
    return bounded


def has_free_support_vectors(fitted: Fitted) -> bool:
    """Return whether every binary problem has a support vector below its limit, which fixes b."""
    return all(((each.alpha > 0) & ~each.at_limit).any() for each in fitted.solutions)


def report_on(fitted: Fitted, component: int = 0) -> Report:
    data, task, size = fitted.data, fitted.options.task, len(fitted.data)
    sparse = MACHINES[fitted.options.model].formulation is not None
    alpha, bounded, wrong = np.zeros(size), np.zeros(size, bool), np.zeros(size, bool)
    limits, values, margins, signed_slack = np.full((4, size), np.nan)
    if task == Task.CLASSIFY and len(fitted.solutions) > 1:
        return Report(
            fitted,
            solution=None,
            used=np.ones(size, bool),
            alpha=fitted.alpha,
            limits=limits,
            bounded=at_any_limit(fitted),
            values=values,
            margins=margins,
            signed_slack=signed_slack,
            wrong=fitted.predictions(fitted.training_decisions()) != data.labels,
            sparse=sparse,
        )
    solution = fitted.solutions[min(component, len(fitted.solutions) - 1)]
    rows, y, f = solution.problem.rows, solution.problem.target, solution.values
    used = np.zeros(size, bool)
    used[rows], alpha[rows], bounded[rows] = True, solution.alpha, solution.at_limit
    limits[rows], values[rows], margins[rows] = solution.limits, f, f
    if task == Task.CLASSIFY:
        margins[rows], wrong[rows] = y * f, (f >= 0) != (y > 0)
        signed_slack[rows] = solution.level - y * f
    elif task == Task.REGRESS:
        margins = y - f
        # A support vector belongs to the edge of the tube that it pulls on.
        side = np.where(
            solution.coefficients != 0, np.sign(solution.coefficients), np.sign(margins)
        )
        distances = side * margins if solution.converged and sparse else np.abs(margins)
        signed_slack = distances - (solution.level if sparse else 0.0)
    elif task == Task.NOVELTY:
        signed_slack, wrong = -f, fitted.predictions(f[None]) < 0
    return Report(
        fitted, solution, used, alpha, limits, bounded, values, margins, signed_slack, wrong, sparse
    )


def idle_points_are_irrelevant(fitted: Fitted) -> bool:
    """Return whether removing the points with α = 0 would leave exactly the same f.

    It would not where the number of points enters the problem (ν, balanced weights), nor where b is
    only the middle of an interval that the other points help to bound.
    """
    options = fitted.options
    return (
        MACHINES[options.model].ignores_idle_points
        and options.kernel.is_psd
        and options.class_weight != "balanced"
        and all(solution.violation < 1e-6 for solution in fitted.solutions)
        and (options.offset != "free" or has_free_support_vectors(fitted))
    )


def support_vectors_suffice(report: Report) -> bool:
    """Return whether the other points can be removed without changing the solution.

    There must be something to remove, every class must keep a point, and no binary problem that is
    not shown may need the points.
    """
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
    """Return CΣV, the second term of the primal, or NaN if the machine has no such term."""
    solution, options = report.solution, report.fitted.options
    loss = MACHINES[options.model].loss
    if solution is None or math.isinf(options.C) or PENALTY not in report.machine.parameters:
        return math.nan
    if loss is not None:
        return options.C * float(
            solution.problem.weights @ loss.value(solution.problem.target, solution.values)
        )
    return options.C * float(report.slack.sum()) if options.task == Task.REGRESS else math.nan

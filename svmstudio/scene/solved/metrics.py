"""The numbers that sum up a solution, shared by the window, the lessons and the command line."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.scene.solved.report import Report, loss_term
from svmstudio.scene.solved.scoring import HoldoutScores
from svmstudio.svm.machines.machine import Metric
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scores import prediction_error
from svmstudio.svm.machines.solution import Solution


@dataclass(frozen=True)
class Metrics:
    """The numbers that sum up a solution. None marks one that does not apply to it."""

    n_points: int
    n_support: int
    n_bounded: int
    n_errors: int
    """The number of training errors, or of outliers."""
    n_functions: int
    training_error: float
    """The share of errors or outliers, or the root mean squared error of a regression."""
    test_error: float | None = None
    n_tests: int = 0
    """The number of test points that were given a class."""
    n_test_errors: int = 0
    n_clusters: int | None = None

    # These need one function to be shown.
    total_slack: float | None = None
    n_margin_errors: int | None = None
    margin: float | None = None
    """The width 2/‖w‖."""
    tube: float | None = None
    dual: float | None = None
    primal: float | None = None
    gap: float | None = None
    violation: float | None = None
    converged: bool = True
    fisher_ratio: float | None = None
    component: int | None = None
    """The principal component that is shown, counted from 0."""
    variance_shares: tuple[float, ...] = ()


def compute_metrics(report: Report, gap: float = math.nan) -> Metrics:
    fitted, solution, task = report.fitted, report.solution, report.fitted.options.task
    n_points, n_errors = int(report.used.sum()), int(report.wrong.sum())
    regresses = task == Task.REGRESS
    error = prediction_error(report.values, fitted.data) if regresses else n_errors / n_points
    metrics = Metrics(
        n_points=n_points,
        n_support=int(np.count_nonzero(fitted.alpha if task == Task.FEATURES else report.alpha)),
        n_bounded=int(report.bounded.sum()),
        n_errors=n_errors,
        n_functions=len(fitted.solutions),
        training_error=error,
    )
    if solution is None:
        return metrics
    if task == Task.FEATURES:
        shares = tuple(float(component.share) for component in fitted.solutions)
        metrics = replace(
            metrics, component=fitted.solutions.index(solution), variance_shares=shares
        )
    slack, loss = report.slack, loss_term(report)
    has_fisher_ratio = Metric.FISHER_RATIO in report.machine.metrics
    return replace(
        metrics,
        total_slack=float(np.nansum(slack)),
        n_margin_errors=int(np.count_nonzero(slack > 0)),
        margin=margin_width(solution),
        tube=solution.level if regresses and report.sparse else None,
        dual=solution.objective,
        primal=solution.norm_squared / 2 + (0.0 if math.isnan(loss) else loss),
        gap=gap,
        violation=solution.violation,
        converged=solution.converged,
        fisher_ratio=_fisher_ratio(solution) if has_fisher_ratio else None,
    )


def with_test_scores(metrics: Metrics, scores: HoldoutScores, task: Task) -> Metrics:
    has_classes = task == Task.CLASSIFY and not scores.failure
    return replace(
        metrics,
        test_error=float(scores.error),
        n_tests=scores.counted if has_classes else 0,
        n_test_errors=int(scores.wrong.sum()),
    )


def margin_width(solution: Solution) -> float | None:
    """Return 2/‖w‖, or None for an indefinite kernel, where ‖w‖ means nothing."""
    if not solution.expansion.kernel.is_psd:
        return None
    noise = 1e-15 * float(solution.alpha.sum())  # ‖w‖² = Σα·y·f, so less than this is rounding.
    return 2 / math.sqrt(solution.norm_squared) if solution.norm_squared > noise else math.inf


def _fisher_ratio(solution: Solution) -> float:
    scatter = sum(float(solution.values[solution.problem.target == y].var()) for y in (-1, 1))
    return 4 * solution.level**2 / scatter if scatter else math.inf

"""Writes metrics as the numbers and captions that stand above the plot."""

import math
from collections.abc import Collection
from typing import NamedTuple

from svmstudio.analysis.metrics import Metrics
from svmstudio.machines.machine import Metric
from svmstudio.machines.options import Options, Task
from svmstudio.machines.table import MACHINES
from svmstudio.wording import number, percent

_FOR_MANY_CLASSES = (
    Metric.SUPPORT_VECTORS,
    Metric.MACHINES,
    Metric.TRAINING_ERROR,
    Metric.ACCURACY,
)


class Headline(NamedTuple):
    """A number as it is shown, with its caption."""

    value: str
    caption: str


def error_text(error: float, task: Task) -> str:
    """Write a share of errors, or a root mean squared error."""
    return number(error) if task == Task.REGRESS else percent(error)


def headlines(
    metrics: Metrics, options: Options, only: Collection[Metric] = (), test_name: str = "test"
) -> tuple[Headline, ...]:
    """Return the headlines that the machine declares and that apply, or `only` some of them."""
    many_classes = options.task == Task.CLASSIFY and metrics.n_functions > 1
    wanted = list(_FOR_MANY_CLASSES if many_classes else MACHINES[options.model].metrics)
    if Metric.TRAINING_ERROR in wanted:
        wanted.insert(wanted.index(Metric.TRAINING_ERROR) + 1, Metric.TEST_ERROR)
    wanted = [metric for metric in wanted if metric in only or not only]
    formatted = (_headline(metric, metrics, options, test_name) for metric in wanted)
    return tuple(Headline(*pair) for pair in formatted if pair)


def _headline(
    metric: Metric, m: Metrics, options: Options, test_name: str
) -> tuple[str, str] | None:
    machine, task = MACHINES[options.model], options.task
    match metric:
        case Metric.SUPPORT_VECTORS:
            noun = "support vectors" if machine.formulation else "non-zero coefficients"
            return f"{m.n_support:,} / {m.n_points:,}", noun
        case Metric.CLUSTERS if m.n_clusters is not None:
            return _counted(m.n_clusters, "cluster")
        case Metric.MACHINES:
            kind = "pairs" if options.multiclass == "ovo" else "classes"
            return f"{m.n_functions}", f"machines, for the {kind}"
        case Metric.MARGIN if m.margin is not None and task == Task.CLASSIFY:
            return number(m.margin), "margin 2/‖w‖"
        case Metric.TRAINING_ERROR if task == Task.REGRESS:
            return number(m.training_error), "training RMSE"
        case Metric.TRAINING_ERROR:
            return _counted(m.n_errors, "outlier" if task == Task.NOVELTY else "training error")
        case Metric.TEST_ERROR if m.test_error is not None:
            noun = "RMSE" if task == Task.REGRESS else "error"
            return error_text(m.test_error, task), f"{test_name} {noun}"
        case Metric.ACCURACY:
            return percent(1 - m.training_error), "training accuracy"
        case Metric.TUBE if m.tube is not None:
            return number(m.tube), "tube ε"
        case Metric.SLACK if m.total_slack is not None:
            return number(m.total_slack), "total slack Σξ"
        case Metric.NU_BOUNDS if m.converged and m.n_margin_errors is not None:
            low, high = m.n_margin_errors / m.n_points, m.n_support / m.n_points
            return (
                f"{low:.2f} ≤ {options.nu:.2f} ≤ {high:.2f}",
                f"{machine.margin_errors} ≤ ν ≤ SVs",
            )
        case Metric.FISHER_RATIO if m.fisher_ratio is not None:
            return number(m.fisher_ratio), "(m₊−m₋)² / (s₊²+s₋²)"
        case Metric.OPTIMALITY if m.dual is not None and not machine.formulation:
            return number(m.dual), "objective"
        case Metric.OPTIMALITY if m.dual is not None and m.gap is not None and math.isfinite(m.gap):
            return number(_zero_if_noise(m.gap, 1e-9 * abs(m.dual))), "duality gap"
        case Metric.OPTIMALITY | Metric.NU_BOUNDS if m.violation is not None:
            return number(_zero_if_noise(m.violation, 1e-9)), "KKT violation"
        case Metric.COMPONENT if m.component is not None:
            return f"{m.component + 1} of {m.n_functions}", "component"
        case Metric.EIGENVALUE if m.dual is not None:
            return number(m.dual), "eigenvalue"
        case Metric.VARIANCE if m.component is not None and options.kernel.is_psd:
            return percent(m.variance_shares[m.component]), "of the variance"
        case Metric.CUMULATIVE_VARIANCE if m.component is not None and options.kernel.is_psd:
            return percent(sum(m.variance_shares[: m.component + 1])), "with the earlier ones"
    return None


def _counted(amount: int, noun: str) -> tuple[str, str]:
    return f"{amount:,}", noun if amount == 1 else f"{noun}s"


def _zero_if_noise(value: float, noise: float) -> float:
    return value if value > noise else 0.0

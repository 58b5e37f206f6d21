"""Write metrics as the numbers and captions that stand above the plot."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from svmstudio.base import number, percent
from svmstudio.base.wording import distinct_percents
from svmstudio.scene.solved.metrics import Metrics
from svmstudio.svm.machines.machine import Metric
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.table import MACHINES

_FOR_MANY_CLASSES = (
    Metric.SUPPORT_VECTORS,
    Metric.MACHINES,
    Metric.TRAINING_ERROR,
    Metric.ACCURACY,
)
# A beginner does not need these, so they are shown only on request.
_DETAILS = (Metric.ACCURACY, Metric.SLACK, Metric.NU_BOUNDS, Metric.OPTIMALITY, Metric.EIGENVALUE)
# Only the caption says which components are summed, or whether test errors are counted.
_NAMED_BY_CAPTION = (Metric.CUMULATIVE_VARIANCE, Metric.TEST_ERROR)


@dataclass(frozen=True)
class Headline:
    """A number as it is shown, with its caption and the glossary's entry for it."""

    value: str
    caption: str
    term: str = ""
    metric: Metric | None = None

    def measures_same(self, other: "Headline") -> bool:
        """Tell whether the two values can be compared, as "1 outlier" and "3 outliers" can."""
        if self.metric in _NAMED_BY_CAPTION and self.caption != other.caption:
            return False
        return (self.metric, self.term) == (other.metric, other.term)


def error_text(error: float, task: Task) -> str:
    """Write a share of errors, or a root mean squared error."""
    return number(error) if task == Task.REGRESS else percent(error)


def error_texts(task: Task, *errors: float) -> tuple[str, ...]:
    """Write errors that are to be compared, so that shares which differ read differently."""
    return tuple(map(number, errors)) if task == Task.REGRESS else distinct_percents(*errors)


def headlines(
    metrics: Metrics, options: Options, details: bool = False, test_name: str = "test"
) -> tuple[Headline, ...]:
    """Return the headlines that the machine declares and that apply."""
    many_classes = options.task == Task.CLASSIFY and metrics.n_functions > 1
    wanted = list(_FOR_MANY_CLASSES if many_classes else MACHINES[options.model].metrics)
    if Metric.TRAINING_ERROR in wanted:
        wanted.insert(wanted.index(Metric.TRAINING_ERROR) + 1, Metric.TEST_ERROR)
    wanted = [metric for metric in wanted if details or metric not in _DETAILS]
    formatted = ((metric, _headline(metric, metrics, options, test_name)) for metric in wanted)
    return tuple(replace(headline, metric=metric) for metric, headline in formatted if headline)


def in_one_line(shown: Iterable[Headline]) -> str:
    return ", ".join(f"{headline.caption}: {headline.value}" for headline in shown)


def _headline(metric: Metric, m: Metrics, options: Options, test_name: str) -> Headline | None:
    machine, task = MACHINES[options.model], options.task
    match metric:
        case Metric.SUPPORT_VECTORS if machine.formulation:
            return _counted(m.n_support, "support vector", "support-vector")
        case Metric.SUPPORT_VECTORS:
            return Headline(_share(m.n_support, m), "points in use", "coefficient")
        case Metric.CLUSTERS if m.n_clusters is not None:
            return _counted(m.n_clusters, "cluster", "cluster")
        case Metric.INSIDE_REGION if m.n_clusters is None:
            return Headline(_share(m.n_points - m.n_errors, m), "in the normal region", "region")
        case Metric.MACHINES:
            return _counted(m.n_functions, "two-class machine", "pair")
        case Metric.MARGIN if m.margin is not None and task == Task.CLASSIFY:
            return Headline(number(m.margin), "margin width", "margin-width")
        case Metric.TRAINING_ERROR:
            return _training_error(m, task)
        case Metric.TEST_ERROR if m.n_tests:
            errors = f"{m.n_test_errors:,} of {m.n_tests:,}"
            return Headline(errors, f"{test_name} errors", "test-error")
        case Metric.TEST_ERROR if m.test_error is not None:
            return Headline(error_text(m.test_error, task), f"{test_name} error", "test-error")
        case Metric.ACCURACY:
            return Headline(percent(1 - m.training_error), "training accuracy", "accuracy")
        case Metric.TUBE if m.tube is not None:
            return Headline(number(m.tube), "tube ε", "tube")
        case Metric.OUTSIDE_TUBE if m.n_margin_errors is not None:
            return Headline(_share(m.n_margin_errors, m), "outside the tube", "tube")
        case Metric.SLACK if m.total_slack is not None:
            return Headline(number(m.total_slack), "total slack", "slack")
        case Metric.NU_BOUNDS if m.converged and m.n_margin_errors is not None:
            low, high = m.n_margin_errors / m.n_points, m.n_support / m.n_points
            return Headline(
                " ≤ ".join(_fractions(low, options.nu, high)),
                f"{machine.margin_errors} ≤ ν ≤ support",
                "nu",
            )
        case Metric.FISHER_RATIO if m.fisher_ratio is not None:
            return Headline(number(m.fisher_ratio), "Fisher's ratio", "fisher")
        case Metric.OPTIMALITY if m.dual is not None and not machine.formulation:
            return Headline(number(m.dual), "objective", "objective")
        case Metric.OPTIMALITY if m.dual is not None and m.gap is not None and math.isfinite(m.gap):
            return Headline(number(_zero_if_noise(m.gap, 1e-9 * abs(m.dual))), "duality gap", "gap")
        case Metric.OPTIMALITY | Metric.NU_BOUNDS if m.violation is not None:
            return Headline(number(_zero_if_noise(m.violation, 1e-9)), "KKT violation", "violation")
        case Metric.COMPONENT if m.component is not None:
            return Headline(f"{m.component + 1} of {m.n_functions}", "component shown", "component")
        case Metric.EIGENVALUE if m.dual is not None:
            return Headline(number(m.dual), "eigenvalue", "eigenvalue")
        case Metric.VARIANCE if m.component is not None and options.kernel.is_psd:
            return Headline(percent(m.variance_shares[m.component]), "of the variance", "variance")
        case Metric.CUMULATIVE_VARIANCE if m.component is not None and options.kernel.is_psd:
            # For the first component, the sum up to itself would repeat its own share.
            last = m.component + 1 if m.component else m.n_functions
            total = percent(sum(m.variance_shares[:last]))
            return Headline(total, f"in components 1 to {last}", "variance")
    return None


def _training_error(m: Metrics, task: Task) -> Headline:
    if task == Task.REGRESS:
        caption = "typical error" if m.test_error is None else "training error"
        return Headline(number(m.training_error), caption, "rmse")
    if task == Task.NOVELTY:
        return _counted(m.n_errors, "outlier", "outlier")
    return Headline(_share(m.n_errors, m), "training errors", "training-error")


def _share(amount: int, m: Metrics) -> str:
    return f"{amount:,} of {m.n_points:,}"


def _fractions(*shares: float) -> list[str]:
    """Write shares with enough decimals to tell them from each other, and from 0 and 1."""
    values = {0.0, 1.0, *shares}
    decimals = max(range(2, 7), key=lambda n: len({round(value, n) for value in values}))
    return [f"{share:.{decimals}f}" for share in shares]


def _counted(amount: int, noun: str, term: str) -> Headline:
    return Headline(f"{amount:,}", noun if amount == 1 else f"{noun}s", term)


def _zero_if_noise(value: float, noise: float) -> float:
    return value if value > noise else 0.0

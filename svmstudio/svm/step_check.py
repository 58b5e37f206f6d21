"""Check the steps of a solver that someone else has written for the two-class machine."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from svmstudio.base import Floats, InputError, count, number, run_to_end
from svmstudio.base.wording import distinct_numbers
from svmstudio.svm.machines.classifiers import Svc
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.inputs import as_data
from svmstudio.svm.machines.keywords import fit_options, machine_named
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.machines.training import prepare
from svmstudio.svm.solvers.dual import Dual
from svmstudio.svm.solvers.iterate import Iterate

Fault = Literal["box", "balance", "descent"]

MAX_STEPS, MAX_VALUES, MAX_POINTS = 100_000, 20_000_000, 4000
# A difference below this share of the multipliers' size is put down to rounding.
_ROUNDING, _SINGLE_PRECISION_ROUNDING = 1e-8, 1e-5
_BATCH_VALUES = 1_000_000
_BALANCE_ADVICE = (
    "Check that the second multiplier follows the first one's change, after clipping and with the "
    "right sign."
)
_SHAPE = "Give a list with one array for each step, which holds one multiplier for each point."


@dataclass(frozen=True, repr=False)
class StepsReport:
    """What `check_steps` found. Printing it explains it in sentences."""

    fault: Fault | None
    """What is wrong with the first wrong step, or None if no step is wrong."""
    fault_step: int | None
    converged: bool
    """Whether the last step meets the KKT conditions."""
    about_steps: str
    about_end: str

    def __repr__(self) -> str:
        return f"{self.about_steps} {self.about_end}"


def check_steps(X: ArrayLike, y: ArrayLike, alphas: Iterable[Any], **options: Any) -> StepsReport:
    """Find the first step that leaves the box, breaks the balance or lowers the dual.

    `alphas` has one array of multipliers for each step, beginning with step 0. The options are
    those of `fit`, such as `kernel` and `C`, and have the same defaults.
    """
    task, data, _ = as_data(machine_named(options.get("model")), X, y)
    return report_on_steps(data, fit_options(options, task, data), as_steps(alphas, len(data)))


def as_steps(alphas: Iterable[Any], n_points: int) -> Floats:
    """Return the steps with shape (n_steps + 1, n_points), or say what is wrong with them."""
    most = min(MAX_STEPS, MAX_VALUES // max(n_points, 1))
    if hasattr(alphas, "to_numpy"):  # Iterating over a DataFrame would give its columns' names.
        alphas = alphas.to_numpy()
    if isinstance(alphas, str | bytes) or not np.iterable(alphas):
        raise InputError(f"The steps are a single {type(alphas).__name__}. {_SHAPE}")
    is_too_long = isinstance(alphas, Sized) and len(alphas) > most + 1
    taken = islice(alphas, 0 if is_too_long else most + 2)
    # Each is copied as it comes, since a generator may yield one array again and again.
    rows = [_as_step(alpha, step, n_points) for step, alpha in enumerate(taken)]
    if is_too_long or len(rows) > most + 1:
        raise InputError(
            f"There are more than {most:,} steps, which is the limit for "
            f"{count(n_points, 'point')}. Record only the steps that change α, or only the first "
            "ones, as in alphas[:1000]."
        )
    if not rows:
        raise InputError(f"There are no steps. {_SHAPE} The first is the start, usually all zeros.")
    return np.array(rows)


def _as_step(alpha: Any, step: int, n_points: int) -> Floats:
    try:
        values = np.array(alpha, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"Step {step:,} is not an array of numbers. {_SHAPE}") from None
    if not values.ndim:
        raise InputError(f"Step {step:,} is a single value. {_SHAPE}")
    if values.size != n_points or n_points not in values.shape:
        raise InputError(
            f"Step {step:,} has the shape {values.shape}, but there are {n_points:,} points. "
            f"{_SHAPE}"
        )
    if not (is_finite := np.isfinite(values.ravel())).all():
        raise InputError(
            f"Step {step:,} has a missing or infinite value, at index {is_finite.argmin()}. Check "
            "whether that step divides by η = 0, which happens when two points coincide."
        )
    return values.ravel()


def report_on_steps(data: Data, options: Options, steps: Floats) -> StepsReport:
    if MACHINES[options.model].formulation is not Svc or np.count_nonzero(data.counts) != 2:
        raise InputError("Steps can be checked only for the model svc, with exactly two classes.")
    if len(data) > MAX_POINTS:
        raise InputError(f"Steps can be checked on at most {MAX_POINTS:,} points. Use a sample.")
    dual = Svc(prepare(data, options)[0], options).dual
    with np.errstate(all="ignore"):
        rounding = _rounding_of(steps)
        found = _first_fault(dual, steps, rounding)
        converged, about_end = _end(dual, steps[-1], rounding, options.tol)
    if found:
        fault, fault_step, about_steps = found
        return StepsReport(fault, fault_step, converged, about_steps, about_end)
    about_steps = "Every step stays in the box and keeps the balance, and none lowers the dual."
    if len(steps) == 1:
        about_steps = (
            "There is only step 0. If your solver never moves, check the sign of the update, "
            "because a step in the wrong direction is clipped to nothing."
        )
    elif (steps[1:] == steps[-1]).all() and (len(steps) > 3 or (steps == steps[0]).all()):
        about_steps = (
            "Every step after step 0 has the same multipliers. If one array is changed in "
            "place, record alpha.copy() after each step."
        )
    return StepsReport(None, None, converged, about_steps, about_end)


def _first_fault(dual: Dual, steps: Floats, rounding: float) -> tuple[Fault, int, str] | None:
    used = np.flatnonzero(steps.any(axis=0))
    gram, y, batch = dual.block(used), dual.target[used], _BATCH_VALUES // len(dual) + 1
    for first in range(0, len(steps), batch):
        start = max(first - 1, 0)
        alphas = steps[start : first + batch]
        betas = alphas[:, used] * y
        residuals = y - betas @ gram
        duals = (betas * (y + residuals)).sum(axis=1) / 2
        # The change is found directly, since the difference of two duals would lose its digits.
        gains = (np.diff(betas, axis=0) * (residuals[1:] + residuals[:-1])).sum(axis=1) / 2
        slack = rounding * np.maximum.accumulate(np.abs(alphas).sum(axis=1))
        falls = np.append(False, ~(gains >= -slack[1:]))
        is_wrong = falls | _is_outside(dual, alphas, rounding).any(axis=1)
        is_wrong |= _is_unbalanced(dual, alphas, slack)
        if is_wrong.any():
            k = int(is_wrong.argmax())
            fault, text = _describe(
                dual, alphas[k], rounding, slack[k], duals[max(k - 1, 0) : k + 1]
            )
            return fault, start + k, f"Step {start + k:,} {text}"
    return None


def _is_outside(dual: Dual, alphas: Floats, rounding: float) -> Any:
    limits = dual.widths
    slack = rounding * np.minimum(limits, np.maximum(np.abs(alphas).max(axis=-1, keepdims=True), 1))
    return (alphas < -slack) | (alphas > limits + slack)


def _is_unbalanced(dual: Dual, alphas: Floats, slack: Any) -> Any:
    return (np.abs(alphas @ dual.target) > slack) & bool(dual.sums)


def _describe(
    dual: Dual, alpha: Floats, rounding: float, slack: float, duals: Floats
) -> tuple[Fault, str]:
    if (is_outside := _is_outside(dual, alpha, rounding)).any():
        index = int(is_outside.argmax())
        value, limit = distinct_numbers(alpha[index], dual.widths[index])
        place = "below 0" if alpha[index] < 0 else f"above its limit of {limit}"
        advice = "Check the clipping, which must keep both multipliers between 0 and C."
        if _is_unbalanced(dual, alpha, slack):
            advice = f"It also breaks the balance. {_BALANCE_ADVICE}"
        return "box", (
            f"leaves the box: alpha[{index}], of point {index + 1}, is {value}, which is {place}. "
            f"{advice}"
        )
    if _is_unbalanced(dual, alpha, slack):
        return "balance", (
            f"breaks the balance: Σαy is {number(float(alpha @ dual.target))}, and must be 0. "
            f"{_BALANCE_ADVICE}"
        )
    before, after = distinct_numbers(duals[0], duals[-1])
    return "descent", (
        f"lowers the dual, from {before} to {after}. Check the signs of η and of Eᵢ − Eⱼ, and that "
        "the errors E are up to date."
    )


def _end(dual: Dual, alpha: Floats, rounding: float, tol: float) -> tuple[bool, str]:
    slack = rounding * float(np.abs(alpha).sum())
    if _is_outside(dual, alpha, rounding).any() or _is_unbalanced(dual, alpha, slack):
        return False, "The last step is outside the box or out of balance, so it is not optimal."
    alpha = _on_bounds(alpha, dual.widths, rounding)
    violation = run_to_end(Iterate.at(dual, alpha * dual.target)).violation
    if violation < tol:
        return True, "The last step meets the KKT conditions, so it is optimal."
    return False, (
        f"The last step is not optimal: its worst KKT violation is {number(violation)}, and the "
        f"tolerance is {number(tol)}."
    )


def _on_bounds(alphas: Floats, limits: Floats, rounding: float) -> Floats:
    """Put each multiplier that only rounding keeps off a bound on it, or it would count as free."""
    near = rounding * np.minimum(limits, np.abs(alphas).max(axis=-1, keepdims=True))
    return np.where(
        np.abs(alphas) <= near, 0.0, np.where(np.abs(alphas - limits) <= near, limits, alphas)
    )


def _rounding_of(steps: Floats) -> float:
    with np.errstate(over="ignore"):
        is_single = np.array_equal(steps, steps.astype(np.float32))
    return _SINGLE_PRECISION_ROUNDING if is_single else _ROUNDING


def without_rounding(steps: Floats, limits: Floats) -> Floats:
    """Return the steps, with each multiplier that is within rounding of a bound put on it."""
    return _on_bounds(steps, limits, _rounding_of(steps))

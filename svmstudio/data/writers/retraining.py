"""Find whether, and with which settings, another solver reaches the same model."""

import math

import numpy as np

from svmstudio.base import EPSILON, InputError
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import format_number
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.svm.machines.data import HOW_TO_REMOVE_A_CLASS
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.table import MACHINES

_MAX_TOLERANCE = 1e-5
_USUAL_ERROR = 1e-4
"""The error in f that retraining may leave, as a share of the size of f."""
_MAX_ROUNDING = 1e-3
"""The limit on the worst-case effect of rounding, as a share of the range of f."""
_MAX_CONDITION = 1e7
"""The limit on C times the trace of K, which bounds the condition number of a smooth problem."""
_MIN_ROOM = 1e-3
"""A multiplier is surely free only this far from its limits, as a share of the largest one."""
_SINGLE_EPSILON = float(np.finfo(np.float32).eps)


def machine_settings(trained: TrainedModel) -> dict[str, str]:
    """Return tol, and whichever of C, nu and epsilon the machine has, as text."""
    options = trained.fitted.options
    values = {p.name: options.value(p) for p in MACHINES[options.model].parameters}
    if _is_hard_margin(trained):
        values["C"] = 10.0 ** math.ceil(math.log10(100 * (trained.fitted.alpha.max() or 1)))
    settings = {name: format_number(float(value)) for name, value in values.items()}
    return {**settings, "tol": f"{_tolerance(trained):.2g}"}


def class_weights(trained: TrainedModel, program: str) -> dict[int, float]:
    """Return the weight of each class by index, with "balanced" worked out.

    The result is empty if the weights change nothing.
    """
    labels = trained.fitted.data.labels
    if labels is None or trained.fitted.options.task != Task.CLASSIFY:
        return {}
    by_class = np.ones(len(trained.fitted.data.classes))
    for solution in trained.fitted.solutions:
        by_class[labels[solution.problem.rows]] = solution.problem.weights
    if not by_class.all():
        raise InputError(
            f"The class {quoted(trained.class_name(int(by_class.argmin())))} has a weight of zero, "
            f"which {program} cannot train with. Give it a positive weight, or remove the class. "
            f"{HOW_TO_REMOVE_A_CLASS}"
        )
    if _is_hard_margin(trained) or (by_class == 1).all():
        return {}
    return {index: float(by_class[index]) for index in trained.present}


def comments(trained: TrainedModel) -> list[str]:
    """Return sentences that explain the settings, and mean nothing to a shell without comments."""
    if _is_hard_margin(trained):
        return ["No multiplier reaches this C, so it gives the hard margin."]
    return []


def why_retraining_may_differ(trained: TrainedModel, centred: bool = False) -> str:
    """Return why another solver could end at another model, or "" if it cannot.

    `centred` says whether that solver is given a linear model's points centred, as ours is.
    """
    fitted = trained.fitted
    if fitted.options.task == Task.FEATURES:
        return ""  # The components are unique but for their signs, which the script sets.
    if not fitted.options.kernel.is_psd:
        return "this kernel may be indefinite, so the problem may have several solutions"
    if _offset_is_undetermined(trained):
        return "there are too few free support vectors to fix b"
    if fitted.options.offset != "free" and MACHINES[fitted.options.model].libsvm is not None:
        return "scikit-learn's solver for this offset may stop short of the solution"
    if any(solution.violation > _MAX_TOLERANCE for solution in fitted.solutions):
        return "the tolerance let the solver stop before the exact solution"
    if any(_is_ill_conditioned(solution, fitted.options, centred) for solution in fitted.solutions):
        return "the problem is so ill-conditioned that another solver's rounding errors would show"
    if _has_borderline_points(trained):
        return "some points lie on the boundary, and could fall on either side of it"
    return ""


def _offset_is_undetermined(trained: TrainedModel) -> bool:
    """Return whether a whole range of offsets is optimal, or nearly so.

    To fix the offset, each equality constraint of the dual needs a free support vector.
    """
    options = trained.fitted.options
    formulation = MACHINES[options.model].formulation
    if formulation is None or options.offset != "free":
        return False
    for solution in trained.fitted.solutions:
        room = np.minimum(solution.alpha, solution.limits - solution.alpha)
        is_free = room > _MIN_ROOM * solution.alpha.max()
        if len(np.unique(solution.coefficients[is_free] > 0)) < formulation.equalities:
            return True
    return False


def _is_ill_conditioned(solution: Solution, options: Options, centred: bool) -> bool:
    """Return whether rounding, such as that of LIBSVM's single precision, could change f."""
    by_libsvm = MACHINES[options.model].libsvm is not None
    if not by_libsvm and options.C * np.abs(solution.space.diagonal).sum() > _MAX_CONDITION:
        return True
    size = solution.rounding / EPSILON
    if solution.expansion.origin.any() and not centred:
        size = solution.alpha.sum() * np.square(solution.problem.points).sum(axis=1).max()
    return bool(size * _SINGLE_EPSILON >= _MAX_ROUNDING * np.ptp(solution.values))


def _has_borderline_points(trained: TrainedModel) -> bool:
    """Return whether a slight change of f could change a training or test point's prediction."""
    fitted = trained.fitted
    if fitted.options.task == Task.REGRESS:
        return False
    points = trained.points
    if trained.tests is not None:
        points = np.vstack([points, trained.tests.points])
    decisions = trained.decisions(points)
    predictions, error = trained.predictions(decisions), _USUAL_ERROR * np.abs(decisions).mean()
    for one_function in np.eye(len(decisions))[:, :, None]:
        for change in (-error, error):
            if (trained.predictions(decisions + change * one_function) != predictions).any():
                return True
    return False


def _is_hard_margin(trained: TrainedModel) -> bool:
    options = trained.fitted.options
    return math.isinf(options.C) and MACHINES[options.model].hard_margin


def _tolerance(trained: TrainedModel) -> float:
    """Convert our tolerance, which is measured in f, to LIBSVM's, in the dual's own units."""
    fitted, unit = trained.fitted, 1.0
    if formulation := MACHINES[fitted.options.model].formulation:
        unit = min(
            formulation.libsvm_unit(solution, fitted.options) for solution in fitted.solutions
        )
    return min(fitted.options.tol, _MAX_TOLERANCE) * min(1.0, unit or 1.0)

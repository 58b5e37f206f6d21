"""The settings under which another solver reaches the same optimum."""

import math

import numpy as np

from svmstudio.errors import InputError
from svmstudio.formats.phrases import quoted
from svmstudio.formats.table import spelt
from svmstudio.formats.writers.trained import Trained
from svmstudio.machines.options import Task
from svmstudio.machines.table import MACHINES

_LOOSEST_TOLERANCE = 1e-5


def machine_settings(trained: Trained) -> dict[str, str]:
    """C, nu and epsilon as far as the machine has them, and tol."""
    options = trained.fitted.options
    values = {p.name: options.value(p) for p in MACHINES[options.model].parameters}
    if _hard_margin(trained):
        values["C"] = 10.0 ** math.ceil(math.log10(100 * (trained.fitted.alpha.max() or 1)))
    settings = {name: spelt(float(value)) for name, value in values.items()}
    return {**settings, "tol": f"{_tolerance(trained):.2g}"}


def class_weights(trained: Trained, program: str) -> dict[int, float]:
    """By class index, with "balanced" worked out; empty if they change nothing."""
    labels = trained.fitted.data.labels
    if labels is None or trained.fitted.options.task != Task.CLASSIFY:
        return {}
    by_class = np.ones(len(trained.fitted.data.classes))
    for found in trained.fitted.solutions:
        by_class[labels[found.part.rows]] = found.part.weights
    if not by_class.all():
        raise InputError(
            f"The class {quoted(trained.class_name(int(by_class.argmin())))} has a weight of zero, "
            f"which {program} cannot train with. Give it a positive weight, or remove its points."
        )
    if _hard_margin(trained) or (by_class == 1).all():
        return {}
    return {index: float(by_class[index]) for index in trained.present}


def caveats(trained: Trained) -> list[str]:
    """Comment lines, in words that mean nothing to a shell that does not know comments."""
    fitted, lines = trained.fitted, []
    if _hard_margin(trained):
        lines.append("# No multiplier reaches this C, so it gives the hard margin.")
    if not fitted.options.kernel.is_psd and MACHINES[fitted.options.model].formulation:
        lines.append("# This kernel may be indefinite, so another solver may stop elsewhere.")
    if _offset_is_loose(trained):
        lines.append("# Too few support vectors are free to fix b, so another solver may shift f.")
    if not fitted.converged:
        lines.append("# SVM Studio stopped before it converged, so its model differs from this.")
    return lines


def _offset_is_loose(trained: Trained) -> bool:
    """Each equality in the dual needs a free support vector, or a range of offsets is optimal."""
    options = trained.fitted.options
    formulation = MACHINES[options.model].formulation
    if formulation is None or options.offset != "free":
        return False
    free_sides = (
        np.unique(found.coefficients[(found.alpha > 0) & ~found.at_limit] > 0)
        for found in trained.fitted.solutions
    )
    return any(len(sides) < formulation.equalities for sides in free_sides)


def _hard_margin(trained: Trained) -> bool:
    options = trained.fitted.options
    return math.isinf(options.C) and MACHINES[options.model].hard_margin


def _tolerance(trained: Trained) -> float:
    """Ours is measured in f, and LIBSVM's in the dual's own units."""
    fitted, unit = trained.fitted, 1.0
    if formulation := MACHINES[fitted.options.model].formulation:
        unit = min(formulation.libsvm_unit(found, fitted.options) for found in fitted.solutions)
    return min(fitted.options.tol, _LOOSEST_TOLERANCE) * min(1.0, unit or 1.0)

"""Check the keyword options of the public interface and turn them into `Options`."""

import difflib
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.base import Floats, InputError
from svmstudio.base.sparse_points import as_matrix, is_sparse
from svmstudio.svm.kernels import KERNELS, Formula, Kernel, Rbf
from svmstudio.svm.kernels.precomputed import Precomputed
from svmstudio.svm.kernels.supplied import Supplied
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.machine import Machine
from svmstudio.svm.machines.options import (
    MAX_ITER,
    MULTICLASS,
    OFFSETS,
    PENALTY,
    TOLERANCE,
    WEIGHT,
    WORKING_SET,
    ClassWeight,
    Options,
    Task,
)
from svmstudio.svm.machines.table import MACHINES, machine_parameters
from svmstudio.svm.solvers.optimisers import OPTIMISERS

CHOICES = ("model", "kernel", "offset", "multiclass", "solver", "class_weight")
# These have no flag, control or stored key, so they are not among the `keyword_names`.
_ONLY_IN_FIT = ("sample_weight", "max_iter", "probability", "start")
# Text that is a mistyped name, such as "rbf2", and cannot be the start of a formula.
_PLAIN_NAME = re.compile(r"(?!(dot|dist|[xz][12])\b|(pi|e) *-)([A-Za-z_][\w -]*)?")


def keyword_names() -> list[str]:
    """Return every option of `fit`: the choices, and all that the kernels and machines declare."""
    kernels = [parameter for kernel in KERNELS.values() for parameter in kernel.parameters]
    numbers = [*machine_parameters(), *kernels, TOLERANCE, WORKING_SET]
    return list(dict.fromkeys([*CHOICES, *(parameter.name for parameter in numbers)]))


# Checking against these first saves time in a small fit.
_COMMON_NAMES = frozenset(keyword_names())


def machine_named(name: Any) -> Machine:
    """Return the machine of that name, or the default one for None."""
    return MACHINES[_choice("model", Options.model if name is None else name, MACHINES)]


def _kernel_class(name: Any) -> type[Kernel] | None:
    """Return the kernel of that name, the default one for None, or None if the table lacks it."""
    if name is None:
        return Rbf
    return KERNELS.get(name) if isinstance(name, str) else None


def fit_options(keywords: Mapping[str, Any], task: Task, data: Data) -> Options:
    """Return the options of `fit` for this data, with LIBSVM's defaults for those left out."""
    kernel = _kernel_class(keywords.get("kernel"))
    defaults = kernel.fit_defaults(data.points.shape[1]) if kernel else {}
    return options_from(with_numeric_gamma(keywords, data.points), task, data.classes, defaults)


def with_numeric_gamma(keywords: Mapping[str, Any], points: Floats) -> Mapping[str, Any]:
    """Replace gamma="scale" by 1 / (features × the variance of all the values in the points)."""
    gamma = keywords.get("gamma")
    if not (isinstance(gamma, str) and gamma.isalpha()):
        return keywords
    kernel = _kernel_class(keywords.get("kernel"))
    if kernel is None or not hasattr(kernel, "gamma") or not len(points):
        return {**keywords, "gamma": None}
    if gamma != "scale":
        raise InputError(
            f'gamma must be a number above 0 or "scale", not {gamma!r}. An estimator also takes '
            '"auto", which is 1/features.'
        )
    with np.errstate(all="ignore"):
        spread = points.shape[1] * _variance(points)
    if not math.isfinite(spread):
        raise InputError(
            'The variance of X is too large to be finite, so gamma="scale" has no value. '
            "Standardise (scale) the data."
        )
    return {**keywords, "gamma": 1 / spread if spread else 1.0}


def _variance(points: Floats) -> float:
    if not is_sparse(points):
        return float(points.var())
    stored, n_values = as_matrix(points).data, math.prod(points.shape)
    mean = stored.sum() / n_values
    return float(((stored - mean) ** 2).sum() + (n_values - len(stored)) * mean**2) / n_values


def with_step_limit(options: Options, max_iter: Any) -> Options:
    """Return the options with this limit on the solver's steps. None and −1 mean no limit."""
    limit = -1 if max_iter is None else int(MAX_ITER.check(max_iter))
    if limit == -1:
        return options
    if MACHINES[options.model].formulation is None:
        raise InputError(
            f"The model {options.model} is solved by linear algebra, so it has no solver steps to "
            "limit. Leave out max_iter."
        )
    return replace(options, max_iter=limit)


def options_from(
    keywords: Mapping[str, Any], task: Task, classes: tuple[Any, ...], defaults: Mapping[str, float]
) -> Options:
    """Check the keywords and return them as `Options`.

    `defaults` holds values for the kernel's parameters. A parameter that is in neither mapping
    takes the kernel's own default.
    """
    if not keywords.keys() <= _COMMON_NAMES:
        _check_names(keywords)
    given = {name: value for name, value in keywords.items() if value is not None}
    machine = machine_named(given.get("model"))
    numbers: dict[str, Any] = {
        parameter.name: parameter.check(given[parameter.name])
        for parameter in (*machine.parameters, TOLERANCE, WORKING_SET)
        if parameter.name in given
    }
    options = Options.of(
        task=task,
        model=machine.name,
        kernel=_kernel(given.get("kernel", Rbf.name), {**defaults, **given}),
        offset=_choice("offset", given.get("offset", machine.offsets[0]), OFFSETS),
        multiclass=_choice("multiclass", given.get("multiclass", Options.multiclass), MULTICLASS),
        solver=_choice("solver", given.get("solver", Options.solver), OPTIMISERS),
        class_weight=given.get("class_weight"),
        **numbers,
    )
    _check_compatibility(machine, options)
    if options.class_weight is None:
        return options
    return replace(options, class_weight=_class_weight(options.class_weight, classes))


def _check_names(keywords: Mapping[str, Any]) -> None:
    known = keyword_names()
    for name in keywords.keys() - known:
        if name in _ONLY_IN_FIT:
            raise InputError(f"Only svmstudio.fit has the option {name}. Leave it out here.")
        close = difflib.get_close_matches(name, [*known, *_ONLY_IN_FIT], 1)
        close = close or [n for n in known if n == name.upper()]
        advice = f"Did you mean {close[0]}?" if close else f"The options are {', '.join(known)}."
        raise InputError(f"There is no option {name!r}. {advice}")


def _choice(option: str, value: Any, allowed: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"There is no {option} {value!r}. Choose one of {', '.join(allowed)}.")
    return value


def _kernel(name: Any, values: Mapping[str, Any]) -> Kernel:
    if isinstance(name, Supplied):
        return name
    if getattr(name, "ndim", 0):
        raise InputError(
            "The kernel must be a name, a formula or a function, and not an array. To train on a "
            'kernel matrix, pass it to svmstudio.fit as X, with kernel="precomputed".'
        )
    if callable(name) or (isinstance(name, str) and name == Precomputed.name):
        raise InputError(
            "Only svmstudio.fit takes a function or a precomputed matrix as the kernel. Here, "
            f'choose one of {", ".join(KERNELS)}, or give a formula such as "exp(-dist)".'
        )
    if isinstance(name, str) and name not in KERNELS and not _PLAIN_NAME.fullmatch(name.strip()):
        return Formula(name)
    kernel_class = KERNELS[_choice("kernel", name, KERNELS)]
    return kernel_class(
        **{p.name: p.check(values[p.name]) for p in kernel_class.parameters if p.name in values}
    )


def _check_compatibility(machine: Machine, options: Options) -> None:
    sensible, model = machine.valid_options(options), f"The model {machine.name}"
    if sensible.offset != options.offset:
        raise InputError(f"{model} cannot have offset={options.offset}. Set the offset to free.")
    if sensible.solver != options.solver:
        raise InputError(
            f"{model} cannot use solver={options.solver} with the {options.kernel.name} kernel and "
            f"offset={options.offset}. Choose one of {', '.join(machine.solvers(options))}."
        )
    if sensible.class_weight is not options.class_weight:
        raise InputError(
            f"{model} does not accept class_weight for this task. Leave it out, or use the model "
            "svc."
        )
    if math.isinf(options.C) and PENALTY in machine.parameters and not machine.hard_margin:
        raise InputError(f"{model} needs a finite C. Only svc allows a hard margin (C = inf).")
    if options.multiclass != "ovo" and options.task != Task.CLASSIFY:
        raise InputError(
            f"{model} has no classes in this task, so leave out multiclass={options.multiclass}."
        )


def _class_weight(class_weight: Any, classes: tuple[Any, ...]) -> ClassWeight:
    """Check the class weights, and return them keyed by class index, or "balanced".

    A numeric label may be given as text, as it is in JSON and on the command line.
    """
    if isinstance(class_weight, str) and class_weight == "balanced":
        return "balanced"
    if not isinstance(class_weight, Mapping):
        raise InputError(
            'class_weight must be "balanced" or a dict that maps labels to weights, '
            f"not {class_weight!r}."
        )
    weights = {}
    for label, weight in class_weight.items():
        matches = [index for index, known in enumerate(classes) if known == label] or [
            index
            for index, known in enumerate(classes)
            if _normalise_label(known) == _normalise_label(label)
        ]
        if not matches:
            raise InputError(
                f"class_weight names {label!r}, which is not a class. "
                f"The classes are {', '.join(map(str, classes))}."
            )
        weights[matches[0]] = WEIGHT.check(weight)
    return weights


def _normalise_label(label: Any) -> float | str:
    try:
        return float(label)
    except (TypeError, ValueError):
        return str(label)

"""A model's options, to and from JSON. The numeric ones follow from their declarations."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from svmstudio.documents.fields import Fields
from svmstudio.kernels import KERNELS, Formula, Kernel
from svmstudio.machines import options as declared
from svmstudio.machines.options import ClassWeight, Options, Task
from svmstudio.machines.table import MACHINES
from svmstudio.solvers.optimisers import OPTIMISERS

_NUMBERS = (
    declared.PENALTY,
    declared.NU,
    declared.EPSILON_TUBE,
    declared.TOLERANCE,
    declared.WORKING_SET,
    declared.COMPONENTS,
)


def kernel_json(kernel: Kernel) -> dict[str, Any]:
    return {"name": kernel.name, **asdict(kernel)}


def kernel_from(fields: Fields) -> Kernel:
    name = fields.choice("name", [*KERNELS, Formula.name], "rbf")
    if name == Formula.name:
        return Formula(fields.text("text"))
    kind = KERNELS[name]
    return kind(**{p.name: fields.parameter(p, getattr(kind, p.name)) for p in kind.parameters})


def options_json(options: Options, classes: int) -> dict[str, Any]:
    weights: Any = options.class_weight
    if isinstance(weights, Mapping):
        weights = [weights.get(label) for label in range(classes)]
    return vars(options) | {
        "kernel": kernel_json(options.kernel),
        "C": "inf" if math.isinf(options.C) else options.C,
        "class_weight": weights,
    }


def options_from(fields: Fields, classes: int) -> Options:
    machine = MACHINES[fields.choice("model", MACHINES, "svc")]
    return Options(
        task=Task(fields.choice("task", machine.tasks, machine.tasks[0])),
        model=machine.name,
        kernel=kernel_from(fields.within("kernel")),
        class_weight=_class_weight(fields, classes),
        offset=fields.choice("offset", declared.OFFSETS, machine.offsets[0]),
        multiclass=fields.choice("multiclass", declared.MULTICLASS, "ovo"),
        solver=fields.choice("solver", OPTIMISERS, "auto"),
        **{p.name: fields.parameter(p, getattr(Options, p.name)) for p in _NUMBERS},
    )


def _class_weight(fields: Fields, classes: int) -> ClassWeight:
    if fields.raw("class_weight") == "balanced":
        return "balanced"
    given = enumerate(fields.entries("class_weight", classes))
    return {k: declared.WEIGHT.check(weight) for k, weight in given if weight is not None} or None

"""Convert a model's options to and from JSON. Numeric ones follow from their declarations."""

import math
from collections.abc import Mapping
from typing import Any

from svmstudio.base.parameters import Parameter
from svmstudio.data.scene_files.fields import Fields
from svmstudio.svm.kernels import KERNELS, Formula, Kernel, Rbf
from svmstudio.svm.machines import options as declared
from svmstudio.svm.machines.options import ClassWeight, Options, Task
from svmstudio.svm.machines.table import MACHINES, machine_parameters
from svmstudio.svm.solvers.optimisers import OPTIMISERS


def _numeric_parameters() -> list[Parameter]:
    return [*machine_parameters(), declared.TOLERANCE, declared.WORKING_SET]


def kernel_json(kernel: Kernel) -> dict[str, Any]:
    settings = {"text": kernel.text} if isinstance(kernel, Formula) else kernel.values
    return {"name": kernel.name, **settings}


def kernel_from(fields: Fields) -> Kernel:
    name = fields.choice("name", [*KERNELS, Formula.name], Rbf.name)
    if name == Formula.name:
        return Formula(fields.text("text"))
    kernel_class = KERNELS[name]
    return kernel_class(
        **{
            p.name: fields.parameter(p, getattr(kernel_class, p.name))
            for p in kernel_class.parameters
        }
    )


def options_json(options: Options, n_classes: int) -> dict[str, Any]:
    weights: Any = options.class_weight
    if isinstance(weights, Mapping):
        weights = [weights.get(label) for label in range(n_classes)]
    numbers = {parameter.name: options.value(parameter) for parameter in _numeric_parameters()}
    return {
        "task": options.task,
        "model": options.model,
        "kernel": kernel_json(options.kernel),
        **{name: "inf" if math.isinf(value) else value for name, value in numbers.items()},
        "class_weight": weights,
        "offset": options.offset,
        "multiclass": options.multiclass,
        "solver": options.solver,
    }


def options_from(fields: Fields, n_classes: int) -> Options:
    machine = MACHINES[fields.choice("model", MACHINES, Options.model)]
    numbers = {p.name: fields.parameter(p, None) for p in _numeric_parameters()}
    return Options(
        task=Task(fields.choice("task", machine.tasks, machine.tasks[0])),
        model=machine.name,
        kernel=kernel_from(fields.within("kernel")),
        class_weight=_class_weight(fields, n_classes),
        offset=fields.choice("offset", declared.OFFSETS, machine.offsets[0]),
        multiclass=fields.choice("multiclass", declared.MULTICLASS, "ovo"),
        solver=fields.choice("solver", OPTIMISERS, "auto"),
    ).updated(**{name: value for name, value in numbers.items() if value is not None})


def _class_weight(fields: Fields, n_classes: int) -> ClassWeight:
    if fields.raw("class_weight") == "balanced":
        return "balanced"
    weights = enumerate(fields.entries("class_weight", n_classes))
    return {k: declared.WEIGHT.check(weight) for k, weight in weights if weight is not None} or None

"""Everything that can be set about a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Literal

from svmstudio.base.parameters import Parameter
from svmstudio.svm.kernels import Kernel, Rbf
from svmstudio.svm.solvers.library_qp import MAX_VARIABLES

ClassWeight = Mapping[Any, float] | Literal["balanced"] | None


class Task(StrEnum):
    """The kind of learning problem that a machine solves."""

    CLASSIFY = "classify"
    REGRESS = "regress"
    NOVELTY = "novelty"
    FEATURES = "features"


OFFSETS = ("free", "absorbed", "none")
MULTICLASS = ("ovo", "ovr")

PENALTY = Parameter(
    "C", "Penalty C",
    "The cost of a badly fitted point. A small C gives a simple model, and a large C fits every "
    "point that it can.",
    slider=(1e-3, 1e6), ends=("tolerant", "strict"), may_be_infinite=True,
    search=(1e-2, 1e5), search_scaling=1, libsvm_flag="-c", term="C",
    effects=("a point {misfit} now costs less", "a point {misfit} now costs more"),
)  # fmt: skip
NU = Parameter(
    "nu", "Fraction ν",
    "At most this share of the points are margin errors, and at least this share are support "
    "vectors.",
    slider=(0.005, 1), ends=("tolerant", "strict"), descends=True, maximum=1, minimum=1e-12,
    default=0.5, search=(10**-0.05, 10**-1.75), libsvm_flag="-n", term="nu",
    effects=("fewer points may lie {misfit}", "more points may lie {misfit}"),
)  # fmt: skip
EPSILON_TUBE = Parameter(
    "epsilon", "Tube ε", "Errors smaller than this cost nothing.",
    slider=(0, 2), ends=("tight", "loose"), logarithmic=False, minimum=0,
    default=0.1, libsvm_flag="-p", term="tube",
    effects=("the tube is narrower", "the tube is wider"),
)  # fmt: skip
TOLERANCE = Parameter(
    "tol", "Tolerance", "The solver stops when the worst KKT violation is below this.",
    slider=(1e-9, 0.5), default=1e-3, libsvm_flag="-e", term="tolerance",
)  # fmt: skip
WORKING_SET = Parameter(
    "working_set", "Working set",
    "The number of multipliers that decomposition solves for at once, or that chunking adds.",
    slider=(2, 100), logarithmic=False, integer=True, minimum=2, maximum=MAX_VARIABLES, default=10,
    term="working-set",
)  # fmt: skip
COMPONENTS = Parameter(
    "components", "Components", "The number of principal components to find.",
    slider=(1, 8), logarithmic=False, integer=True, minimum=1, maximum=6000, default=8,
)  # fmt: skip
MAX_ITER = Parameter(
    "max_iter", "Step limit", "The solver stops after this many steps, or never if it is −1.",
    slider=(-1, 1e6), logarithmic=False, integer=True, minimum=-1,
)  # fmt: skip
WEIGHT = Parameter(
    "A class weight", "Weight", "This number multiplies C for the points of this class.",
    slider=(0, 20), logarithmic=False, minimum=0, term="class-weight",
)  # fmt: skip


@dataclass(frozen=True)
class Options:
    """Everything that can be set about a model. Each machine uses only its own parameters."""

    task: Task = Task.CLASSIFY
    model: str = "svc"
    kernel: Kernel = field(default_factory=Rbf)
    C: float = PENALTY.default
    nu: float = NU.default
    epsilon: float = EPSILON_TUBE.default
    tol: float = TOLERANCE.default
    class_weight: ClassWeight = None
    offset: str = "free"
    multiclass: str = "ovo"
    solver: str = "auto"
    working_set: int = int(WORKING_SET.default)
    components: int = int(COMPONENTS.default)
    max_iter: int | None = None
    """The most solver steps for each binary problem. Only `fit` sets it, and it is never stored."""
    allows_zero_margin: bool = False
    """Whether a ν-SVC with no margin is a constant f, and not an error. It is for estimators."""
    extra: Mapping[str, float] = field(default_factory=dict)
    """The values of parameters that have no field above, so that a new machine needs none."""

    @classmethod
    def of(cls, **values: Any) -> "Options":
        """Return options with these fields and these parameters."""
        extra = {name: values.pop(name) for name in values.keys() - _FIELDS}
        return cls(**values, extra=extra)

    def value(self, parameter: Parameter) -> Any:
        """Return the value of any machine's parameter."""
        if parameter.name in _FIELDS:
            return getattr(self, parameter.name)
        return self.extra.get(parameter.name, parameter.default)

    def updated(self, **changes: Any) -> "Options":
        """Return a copy with these fields, or these parameters, changed."""
        own = {name: value for name, value in changes.items() if name in _FIELDS}
        extra = {name: value for name, value in changes.items() if name not in _FIELDS}
        return replace(self, **{"extra": {**self.extra, **extra}, **own})


_FIELDS = frozenset(field.name for field in fields(Options))

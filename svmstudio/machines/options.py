"""Everything that can be set about a model."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from svmstudio.kernels import Kernel, Rbf
from svmstudio.parameters import Parameter
from svmstudio.solvers.library_qp import MOST_VARIABLES

ClassWeight = Mapping[Any, float] | Literal["balanced"] | None


class Task(StrEnum):
    CLASSIFY = "classify"
    REGRESS = "regress"
    NOVELTY = "novelty"
    FEATURES = "features"


OFFSETS = ("free", "absorbed", "none")
MULTICLASS = ("ovo", "ovr")

PENALTY = Parameter(
    "C", "Penalty C",
    "The price of a point's loss. Small C buys a simple f; large C fits every point it can.",
    slider=(1e-3, 1e6), ends=("tolerant", "strict"), may_be_infinite=True,
)  # fmt: skip
NU = Parameter(
    "nu", "Fraction ν",
    "At most this share of the points are margin errors, and at least this share support vectors.",
    slider=(0.005, 1), ends=("few errors", "many"), most=1, least=1e-12,
)  # fmt: skip
EPSILON_TUBE = Parameter(
    "epsilon", "Tube ε", "Errors smaller than this cost nothing.",
    slider=(0, 2), ends=("tight", "loose"), logarithmic=False, least=0,
)  # fmt: skip
TOLERANCE = Parameter(
    "tol", "Tolerance", "SMO stops when the worst KKT violation is below this.", slider=(1e-9, 0.5)
)
WORKING_SET = Parameter(
    "working_set", "Working set",
    "How many multipliers decomposition solves for at once, and how many chunking adds.",
    slider=(2, 100), logarithmic=False, whole=True, least=2, most=MOST_VARIABLES,
)  # fmt: skip
COMPONENTS = Parameter(
    "components", "Components", "How many principal components to find.",
    slider=(1, 8), logarithmic=False, whole=True, least=1, most=6000,
)  # fmt: skip
WEIGHT = Parameter(
    "A class weight", "Weight", "Multiplies C for this class's points.",
    slider=(0, 20), logarithmic=False, least=0,
)  # fmt: skip


@dataclass(frozen=True)
class Options:
    task: Task = Task.CLASSIFY
    model: str = "svc"
    kernel: Kernel = field(default_factory=Rbf)
    C: float = 1.0
    nu: float = 0.5
    epsilon: float = 0.1
    tol: float = 1e-3
    class_weight: ClassWeight = None
    offset: str = "free"
    multiclass: str = "ovo"
    solver: str = "auto"
    working_set: int = 10
    components: int = 8

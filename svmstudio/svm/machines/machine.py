"""What a machine declares about itself. No other code tests a machine's name."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from svmstudio.base import InputError, Sliced
from svmstudio.base.parameters import Parameter
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.machines.losses import Loss
from svmstudio.svm.machines.options import OFFSETS, PENALTY, Options, Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.solvers.optimisers import AUTO, OPTIMISERS
from svmstudio.svm.solvers.trace import StepKind

MAX_DENSE_POINTS = 6000


class Metric(Enum):
    """A number that can stand above the plot. One that does not apply is left out."""

    SUPPORT_VECTORS = auto()
    CLUSTERS = auto()
    MACHINES = auto()
    MARGIN = auto()
    TRAINING_ERROR = auto()
    """The count of errors or outliers, or the RMSE of a regression."""
    TEST_ERROR = auto()
    ACCURACY = auto()
    TUBE = auto()
    OUTSIDE_TUBE = auto()
    INSIDE_REGION = auto()
    SLACK = auto()
    NU_BOUNDS = auto()
    FISHER_RATIO = auto()
    OPTIMALITY = auto()
    """The duality gap or the KKT violation, or the objective where there is no dual."""
    COMPONENT = auto()
    EIGENVALUE = auto()
    VARIANCE = auto()
    CUMULATIVE_VARIANCE = auto()


@dataclass(frozen=True)
class Estimator:
    """A scikit-learn estimator that solves the same problem as a machine."""

    module: str
    name: str
    arguments: Mapping[str, str] = field(default_factory=dict)
    """The source text of each argument. It may name the machine's parameters in braces, and {tol},
    {intercept} and {functions}, the number of functions that were fitted."""
    offsets: tuple[str, ...] = OFFSETS
    """The forms of the offset for which it is the same problem."""
    takes_kernel: bool = True
    """Whether it accepts a kernel. If not, an exact feature map is put before it."""
    votes_in_pairs: bool = False
    """Whether it handles many classes by one-against-one voting, as we do."""
    regresses_labels: bool = False
    """Whether it is a regressor, which must be given classes as −1 and +1."""
    comment: str = ""
    definition: str = ""
    """The source text of a function that the arguments call. The argument "**" is unpacked."""


@dataclass(frozen=True)
class Machine:
    """A kernel machine: how it is solved, what can be set and shown, and how it is exported."""

    name: str
    title: str
    help: str
    """A sentence or two for a beginner, which the Summary opens with."""
    tasks: tuple[Task, ...]
    parameters: tuple[Parameter, ...]
    """Its parameters, each read with `options.value(parameter)`. Tuning searches the first."""

    # Give one of these two.
    formulation: type[Formulation] | None = None
    """The dual of a machine that runs on SMO."""
    direct: Callable[[BinaryProblem, Options], Sliced[list[Solution]]] | None = None
    """The solver of a machine that is solved by linear algebra."""

    # What it can do.
    loss: Loss | None = None
    offsets: tuple[str, ...] = ("free",)
    """The forms of the offset that it allows, with the default first."""
    weighted: bool = False
    """Whether it takes class weights."""
    takes_sample_weight: bool = False
    """Whether it honours a different weight for each point."""
    hard_margin: bool = False
    """Whether C may be infinite."""
    needs_positive_kernel: bool = False
    boxed: bool = True
    """Whether its multipliers have an upper limit. If not, they equal 2Cξ."""
    ignores_idle_points: bool = False
    """Whether removing a point with α = 0 leaves the solution as it is."""
    has_path: bool = False
    """Whether every α is piecewise linear in C."""
    settles: bool = False
    """Whether its dual is feasible for any limits on α, so that they can change gradually."""
    exact_leave_one_out: bool = False
    """Whether the leave-one-out formula of regularised least squares holds."""

    gives_log_odds: bool = False
    """Whether 1 / (1 + exp(−f)) is its own estimate of the probability."""

    # How it is shown.
    metrics: tuple[Metric, ...] = (
        Metric.SUPPORT_VECTORS,
        Metric.MARGIN,
        Metric.TRAINING_ERROR,
        Metric.OPTIMALITY,
    )
    margin_lines: tuple[str, str] = ("Margins", "")
    """The name of the dashed lines on their switch, and in the legend if that is unusual."""
    loss_term: str = ""
    """How the second term of its objective is written, if the first is ½‖w‖²."""
    margin_errors: str = "margin errors"
    """What it calls the points whose share ν bounds."""
    offset_note: str = ""
    """How b is found, if it is not in the usual way. It follows "b = …"."""

    # How it is exported.
    libsvm: tuple[int, str] | None = None
    """Its number and name in LIBSVM, if svm-train can train it."""
    estimators: tuple[Estimator, ...] = ()
    """The equivalent estimators. The export uses the first that allows the offset, or fails."""
    no_estimator: str = "scikit-learn has no estimator for this model."
    """The message that is shown when no estimator is suitable."""

    def solvers(self, options: Options) -> list[str]:
        """Return the names of the optimisers that can solve it with this kernel and offset."""
        if self.formulation is None:
            return [AUTO.name]
        one_equality = self.formulation.equalities == 1 and options.offset == "free"
        return [
            name
            for name, optimiser in OPTIMISERS.items()
            if (one_equality or optimiser.kind != StepKind.PLATT)
            and (options.kernel.is_psd or not optimiser.uses_library)
        ]

    def valid_options(self, options: Options) -> Options:
        """Return the options with any setting that this machine cannot use made valid."""
        if options.offset not in self.offsets:
            options = replace(options, offset=self.offsets[0])
        if options.solver != AUTO.name and options.solver not in self.solvers(options):
            options = replace(options, solver=AUTO.name)
        if options.class_weight is not None and not (
            self.weighted and options.task == Task.CLASSIFY
        ):
            options = replace(options, class_weight=None)
        if math.isinf(options.C) and not self.hard_margin:
            options = replace(options, C=PENALTY.slider[1])
        return options

    def check(self, options: Options, size: int) -> None:
        if self.needs_positive_kernel and not options.kernel.is_psd:
            raise InputError(
                f"The model {self.name} has no minimum with an indefinite kernel, as this "
                f"{options.kernel.name} kernel may be. Choose another kernel, or the model svc."
            )
        if self.direct and size > MAX_DENSE_POINTS:
            raise TooManyPointsError(
                f"The model {self.name} uses every point, and takes at most {MAX_DENSE_POINTS:,}; "
                f"there are {size:,}. Use a random sample of them, or a support vector machine."
            )


class TooManyPointsError(InputError):
    """The machine cannot take this many points, although a sample of them would work."""

"""The machines, declared once. Controls, flags and refusals all follow from this table."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from svmstudio.errors import InputError
from svmstudio.machines import losses
from svmstudio.machines.classifiers import NuSvc, SquaredHinge, Svc
from svmstudio.machines.data import Part
from svmstudio.machines.fisher import solve_fisher
from svmstudio.machines.formulation import Formulation
from svmstudio.machines.kpca import solve_kpca
from svmstudio.machines.networks import solve_network
from svmstudio.machines.one_class import OneClass
from svmstudio.machines.options import COMPONENTS, EPSILON_TUBE, NU, OFFSETS, PENALTY, Options, Task
from svmstudio.machines.regressors import NuSvr, Svr
from svmstudio.machines.solution import Solution
from svmstudio.parameters import Parameter
from svmstudio.slices import Sliced
from svmstudio.solvers.optimisers import OPTIMISERS

MOST_DENSE_POINTS = 6000


@dataclass(frozen=True)
class Machine:
    name: str
    title: str
    tasks: tuple[Task, ...]
    parameters: tuple[Parameter, ...]
    formulation: type[Formulation] | None = None
    """For a machine that runs on SMO."""
    direct: Callable[[Part, Options], Sliced[list[Solution]]] | None = None
    """For one that is solved by linear algebra."""
    loss: losses.Loss | None = None
    offsets: tuple[str, ...] = ("free",)
    """The default first."""
    weighted: bool = False
    hard_margin: bool = False
    needs_positive_kernel: bool = False

    def solvers(self, options: Options) -> list[str]:
        """The optimisers that can solve it with this kernel and offset."""
        if self.formulation is None:
            return ["auto"]
        one_equality = self.formulation.equalities == 1 and options.offset == "free"
        return [
            name
            for name, optimiser in OPTIMISERS.items()
            if (one_equality or name != "platt")
            and (options.kernel.positive or not optimiser.uses_library)
        ]

    def sensible(self, options: Options) -> Options:
        """The options with whatever makes no sense for this machine put back to its default."""
        if options.offset not in self.offsets:
            options = replace(options, offset=self.offsets[0])
        if options.solver not in self.solvers(options):
            options = replace(options, solver="auto")
        if options.class_weight is not None and not (
            self.weighted and options.task == Task.CLASSIFY
        ):
            options = replace(options, class_weight=None)
        if math.isinf(options.C) and not self.hard_margin:
            options = replace(options, C=PENALTY.slider[1])
        return options

    def check(self, options: Options, size: int) -> None:
        if self.needs_positive_kernel and not options.kernel.positive:
            raise InputError(
                f"The model {self.name} has no minimum with an indefinite kernel, as this "
                f"{options.kernel.name} kernel may be. Choose another kernel, or the model svc."
            )
        if self.direct and size > MOST_DENSE_POINTS:
            raise TooManyPointsError(
                f"The model {self.name} uses every point, and takes at most {MOST_DENSE_POINTS:,}; "
                f"there are {size:,}. Use a random sample of them, or a support vector machine."
            )


class TooManyPointsError(InputError):
    """A sample of the points would do."""


_CLASSIFY, _REGRESS = (Task.CLASSIFY,), (Task.REGRESS,)
MACHINES = {
    machine.name: machine
    for machine in (
        Machine(
            "svc", "Support vector classifier", _CLASSIFY, (PENALTY,), Svc,
            loss=losses.HINGE, offsets=OFFSETS, weighted=True, hard_margin=True,
        ),
        Machine("nu-svc", "ν-SVC", _CLASSIFY, (NU,), NuSvc, loss=losses.HINGE),
        Machine(
            "squared-hinge", "Squared hinge loss", _CLASSIFY, (PENALTY,), SquaredHinge,
            loss=losses.SQUARED_HINGE, offsets=OFFSETS, weighted=True, needs_positive_kernel=True,
        ),
        Machine(
            "logistic", "Logistic loss", _CLASSIFY, (PENALTY,),
            direct=partial(solve_network, losses.LOGISTIC),
            loss=losses.LOGISTIC, offsets=OFFSETS, weighted=True, needs_positive_kernel=True,
        ),
        Machine("svr", "ε-SVR", _REGRESS, (PENALTY, EPSILON_TUBE), Svr, offsets=OFFSETS),
        Machine("nu-svr", "ν-SVR", _REGRESS, (PENALTY, NU), NuSvr),
        Machine(
            "rls", "Square loss (RLS)", _CLASSIFY + _REGRESS, (PENALTY,),
            direct=partial(solve_network, losses.SQUARE),
            loss=losses.SQUARE, offsets=OFFSETS[::-1], weighted=True,
        ),
        Machine("fisher", "Kernel Fisher discriminant", _CLASSIFY, (PENALTY,), direct=solve_fisher),
        Machine("one-class", "One-class SVM", (Task.NOVELTY,), (NU,), OneClass),
        Machine("kpca", "Kernel PCA", (Task.FEATURES,), (COMPONENTS,), direct=solve_kpca),
    )
}  # fmt: skip

"""The state of an optimiser. Between slices of work its β, residual and trace always agree."""

import sys
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.svm.solvers.dual import Dual, Unbounded
from svmstudio.svm.solvers.smo import extremes
from svmstudio.svm.solvers.trace import StepKind, Trace

# With no upper bound, multipliers may grow until rounding disturbs f by this much.
ROUNDING_LIMIT = 1e-4
# The residual is recomputed if that costs at most this many times as much as updating it.
_RECOMPUTE_COST_RATIO = 1.3
# A hard solve takes this much work for each point. A well-conditioned one needs a fraction of it.
_HARD_WORK = 160_000
# Problems with fewer points get the same allowance as this many.
_MIN_POINTS = 2500


@dataclass(eq=False)
class Iterate:
    """An optimiser's current multipliers and residual, with counts of the work done so far."""

    dual: Dual
    beta: Floats
    residual: Floats
    fresh: bool = True
    """Whether the residual was computed from β, with no updates since."""
    trace: Trace | None = None
    steps: int = 0
    evaluations: int = 0
    """The number of kernel values that the steps needed. Checks of the result are not counted."""
    largest: int = 0
    """The size of the largest sub-problem."""
    rounds: int = 0
    """How many working sets the fast path has solved."""
    work: int = 0
    """What those working sets cost, in visits to a variable. Counting keeps every run the same."""
    allowance: int = 1
    """How many times the work of a hard solve the fast path may spend."""
    last_step: int = sys.maxsize
    """The step after which the fast path must stop."""

    @classmethod
    def at(cls, dual: Dual, beta: Floats) -> Sliced["Iterate"]:
        residual = (
            (yield from dual.residual(beta)) if np.count_nonzero(beta) else dual.target.copy()
        )
        return cls(dual, beta, residual)

    @property
    def stalled(self) -> bool:
        """Whether the fast path has used up its allowance of work."""
        return self.work >= self.allowance * _HARD_WORK * max(self.dual.n_points, _MIN_POINTS)

    @property
    def violation(self) -> float:
        return self.dual.violation(self.beta, self.residual)

    @property
    def objective(self) -> float:
        return self.dual.objective(self.beta, self.residual)

    @property
    def offsets(self) -> list[float]:
        return self.dual.offsets(self.beta, self.residual)

    def worst(self) -> list[int]:
        """Return the variables of each group's maximal violating pair."""
        dual, violators = self.dual, []
        for group in dual.groups or [slice(0, len(dual))]:
            ends = extremes(
                dual.lower, dual.upper, self.beta, self.residual, group.start, group.stop
            )
            violators += [index for index in ends[::2] if index >= 0]
        return violators

    def copy(self) -> "Iterate":
        """Return a copy of the current position, with no trace."""
        return Iterate(
            self.dual, self.beta.copy(), self.residual.copy(), self.fresh, steps=self.steps
        )

    def towards(self, other: "Iterate", fraction: float) -> "Iterate":
        """Return a position on the straight line to another. It is feasible if both ends are."""
        beta = self.beta + fraction * (other.beta - self.beta)
        residual = self.residual + fraction * (other.residual - self.residual)
        return Iterate(self.dual, beta, residual, fresh=False, steps=other.steps)

    def record(self, kind: StepKind, moved: Ints, values: Floats) -> None:
        """Count one step for each row of `moved`, and add them to the trace if there is one."""
        count, width = moved.shape
        if count:
            self.fresh = False
            self.steps += count
            self.largest = max(self.largest, width)
            if self.trace is not None:
                kinds, widths = np.full(count, kind), np.full(count, width)
                self.trace.add(kinds, widths, moved.ravel(), values.ravel())

    def set_position(self, beta: Floats, residual: Floats) -> None:
        self.beta, self.residual, self.fresh = beta, residual, False

    def move(self, indices: Ints, values: Floats) -> Sliced[None]:
        """Set some multipliers, and bring every residual up to date."""
        beta = self.beta.copy()
        beta[indices] = values
        change, dual = beta - self.beta, self.dual
        changed, cost = int(np.count_nonzero(change != 0)), dual.kernel_sums.cost
        # Starting afresh spares a later check, so it is worth a little more than an update.
        is_cheap = cost(int(np.count_nonzero(beta != 0))) <= _RECOMPUTE_COST_RATIO * cost(changed)
        if is_cheap and not dual.kernel_sums.is_rough:
            residual = yield from dual.residual(beta)
            self.beta, self.residual, self.fresh = beta, residual, True
        else:
            product = yield from dual.product(change, may_be_rough=True)
            self.set_position(beta, self.residual - product)
        self.evaluations += changed * dual.n_points

    def refresh(self) -> Sliced[None]:
        """Recompute the residual from β, which discards the rounding that updates collect."""
        if not self.fresh:
            if self.dual.kernel_sums.is_rough:
                self.residual = yield from self.dual.residual_from_rough(self.beta, self.residual)
            else:
                self.residual = yield from self.dual.residual(self.beta)
            self.fresh = True

    def check_divergence(self) -> None:
        """Raise `Unbounded` if multipliers with no bound have grown too large to be accurate."""
        if self.dual.may_diverge and self.dual.rounding(self.beta) > ROUNDING_LIMIT:
            raise Unbounded(self.objective)

"""The base class of machines that run on SMO."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.svm.machines.carry import carried_coefficients, carried_product
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.space import Space
from svmstudio.svm.solvers.dual import Dual, Unbounded
from svmstudio.svm.solvers.fast.driver import solve_fast
from svmstudio.svm.solvers.fast.interior_point import restart_near_optimum
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.optimisers import AUTO, OPTIMISERS, Optimiser
from svmstudio.svm.solvers.trace import StepKind
from svmstudio.svm.solvers.warm_start import warm_start

_POLISH_TOLERANCE = 1e-9
# A solution has not converged if rounding may move f by this share of the margin.
_VISIBLE_ERROR = 0.01
# After a restart, a stalled solve may spend this many times the work of a hard one.
_LAST_ALLOWANCE = 5


class Formulation(ABC):
    """A machine's dual problem, with the rules that turn its multipliers into a function f."""

    equalities: ClassVar[int] = 1
    """The number of equality constraints that the dual has when the offset is free."""
    shift_invariant: ClassVar[bool] = True
    """Whether moving all the points together only moves f, so that they may be centred."""

    def __init__(self, problem: BinaryProblem, options: Options) -> None:
        self.problem, self.options = problem, options
        offset = options.offset if self.shift_invariant else "none"
        self.space = Space.of(options.kernel, problem.points, offset)
        self.owner: Ints = np.arange(len(problem))
        """The row of the problem that each variable belongs to."""
        self.dual = self.build_dual()

    @abstractmethod
    def build_dual(self) -> Dual: ...

    @classmethod
    def check_problems(cls, problems: list[BinaryProblem], options: Options) -> None:
        """Raise InputError, before any solving, if the options do not suit one of the problems."""
        return

    @classmethod
    def libsvm_unit(cls, solution: Solution, options: Options) -> float:
        """Return the residual in LIBSVM's dual that amounts to 1 in f, for its tolerance."""
        return 1.0

    def _free_sum(self, size: int) -> tuple[tuple[int, float], ...]:
        return ((size, 0.0),) if self.options.offset == "free" else ()

    def _penalties(self) -> Floats:
        weights = self.problem.weights
        if math.isfinite(self.options.C):
            return weights * self.options.C
        return np.where(weights > 0, math.inf, 0.0)

    def unit(self, state: Iterate) -> float:
        """Return the size of residual that counts as 1, so that the tolerance is in units of f."""
        return 1.0

    def offset_terms(self, offsets: list[float]) -> tuple[float, float, float]:
        """Return b, the factor that turns β into c, and the margin's level."""
        return (offsets[0] if offsets else 0.0), 1.0, 1.0

    def _unbounded_error(self, unbounded: Unbounded) -> InputError:
        return InputError(
            "The dual problem has no maximum, so there is no solution. Choose a smaller C."
        )

    def verify(self, state: Iterate) -> None:  # noqa: B027 - most optima need no check
        """Raise InputError if the optimum does not define a function."""

    def refuse_if_hopeless(self, state: Iterate) -> None:  # noqa: B027 - most are worth a try
        """Raise InputError if more work would not bring a stalled solve to a useful answer."""

    def start(self, previous: Solution | None) -> Sliced[Iterate]:
        """Return the first iterate, warm-started from the previous solution if there is one.

        With an indefinite kernel a warm start could reach a different optimum, so it is not used.
        """
        dual = self.dual
        if previous is None or not dual.kernel.is_psd:
            return (yield from Iterate.at(dual, dual.first_point()))
        initial = carried_coefficients(previous, self.problem)
        old_limit, new_limit = float(previous.limits.max()), float(dual.widths.max())
        rescaled = old_limit != new_limit and 0 < old_limit < math.inf and new_limit < math.inf
        if rescaled and (previous.at_limit.any() or any(total for _, total in dual.sums)):
            initial *= new_limit / old_limit

        def shortcut(beta: Floats) -> Floats | None:
            product = carried_product(previous, self.problem, dual, self._sum_by_row(beta))
            return None if product is None else product[self.owner]

        return (yield from warm_start(dual, initial[self.owner], shortcut))

    def _sum_by_row(self, beta: Floats) -> Floats:
        return np.bincount(self.owner, beta, len(self.problem)).astype(np.float64, copy=False)

    def optimise(
        self, state: Iterate, optimiser: Optimiser | None = None, max_steps: int | None = None
    ) -> Sliced[None]:
        """Run an optimiser until it meets the tolerance or runs out of steps.

        By default it is the optimiser that the options name, with its own limit on steps.
        """
        chosen = optimiser or OPTIMISERS[self.options.solver]
        if chosen is not AUTO and self.dual.may_diverge:
            # Pair steps would take for ever to show that there is no solution.
            yield from self.optimise(state.copy(), AUTO)
        yield from self.run_optimiser(state, chosen, max_steps)

    def run_optimiser(
        self, state: Iterate, optimiser: Optimiser, max_steps: int | None = None
    ) -> Sliced[None]:
        """Run an optimiser as `optimise` does, on a problem that is known to have a solution."""
        tol, working_set_size = self.options.tol, self.options.working_set
        last_step = state.steps + (
            optimiser.max_steps(len(self.dual)) if max_steps is None else max_steps
        )

        if self.options.max_iter is not None:
            state.last_step = self.options.max_iter
            last_step = min(last_step, state.last_step)

        def run(goal: float) -> Sliced[None]:
            return optimiser.run(state, goal, working_set_size, last_step - state.steps)

        yield from self._run_to_tolerance(state, tol, run)
        may_go_on = state.allowance == 1 and state.steps < state.last_step
        if state.stalled and may_go_on and self.violation(state) >= tol:
            self.refuse_if_hopeless(state)
            yield from restart_near_optimum(state)
            state.allowance = _LAST_ALLOWANCE
            yield from self._run_to_tolerance(state, tol, run)

    def polish(self, state: Iterate) -> Sliced[None]:
        """Refine a converged state to rounding error, so that the picture holds at any zoom.

        This counts as one step, which is taken only if it helps.
        """
        if self.violation(state) >= self.options.tol:
            return
        rounding = self.dual.rounding(state.beta) / max(self.unit(state), 1e-300)
        tol, polished = min(self.options.tol, max(_POLISH_TOLERANCE, 16 * rounding)), state.copy()
        yield from self._run_to_tolerance(polished, tol, lambda goal: solve_fast(polished, goal))
        moved = np.flatnonzero(polished.beta != state.beta)
        if (
            len(moved)
            and polished.violation < state.violation
            and math.isfinite(polished.objective)
        ):
            state.record(StepKind.POLISH, moved[None], polished.beta[moved][None])
            state.beta, state.residual = polished.beta, polished.residual
            state.fresh = polished.fresh

    def _run_to_tolerance(
        self, state: Iterate, tol: float, run: Callable[[float], Sliced[None]]
    ) -> Sliced[None]:
        goal = math.inf
        if not state.fresh and self.violation(state) < tol:
            yield from state.refresh()
        try:
            # The unit may shrink as the solution takes shape, and the goal with it.
            while state.violation < goal and (tighter := self._goal(state, tol)) < goal:
                goal = tighter
                yield from run(goal)
                if state.violation < tol * self.unit(state):
                    break
        except Unbounded as unbounded:
            raise self._unbounded_error(unbounded) from None

    def _goal(self, state: Iterate, tol: float) -> float:
        """Return the tolerance in the units of the residual."""
        return max(tol * self.unit(state), 1e-300)

    def violation(self, state: Iterate) -> float:
        return state.violation / max(self.unit(state), 1e-300)

    def gap(self, state: Iterate) -> float:
        """Return the duality gap, which is the primal objective minus the dual objective.

        It is infinite where the dual may be unbounded, as with a hard margin, and NaN for an
        indefinite kernel, where it means nothing.
        """
        dual = self.dual
        if not dual.kernel.is_psd:
            return math.nan
        if dual.may_diverge:
            return math.inf
        negative_gradient = dual.kkt_gradient(dual.without_drift(state.beta), state.residual)
        room = np.where(negative_gradient > 0, dual.upper, dual.lower) - state.beta
        return float((negative_gradient * room).sum())

    def offsets(self, state: Iterate) -> list[float]:
        return self.dual.offsets(self.dual.without_drift(state.beta), state.residual)

    def read(self, state: Iterate, offsets: list[float] | None = None) -> Solution:
        """Return the function that a state stands for. `offsets` replaces the usual rule for b."""
        dual, size = self.dual, len(self.problem)
        variables = dual.without_drift(state.beta)
        offset, factor, level = self.offset_terms(
            offsets or dual.offsets(variables, state.residual)
        )
        beta = self._sum_by_row(variables)
        product, limits = np.empty(size), np.empty(size)
        product[self.owner] = dual.target - state.residual
        limits[self.owner] = dual.widths
        if dual.ridge is not None:
            product -= dual.ridge * beta
        violation, coefficients = self.violation(state), factor * beta
        rounding = dual.rounding(state.beta)
        # Residuals with a large rounding error can meet the conditions by chance.
        scale = rounding / max(self.options.tol, _VISIBLE_ERROR)
        is_meaningful = scale < self.unit(state) or scale < np.abs(dual.target).max()
        return Solution(
            self.problem,
            self.space,
            coefficients,
            factor * offset,
            factor * (product + offset),
            factor * limits,
            objective=factor**2 * state.objective,
            norm_squared=factor**2 * float(beta.dot(product)),
            iterations=state.steps,
            violation=violation,
            converged=bool(state.fresh and violation < self.options.tol and is_meaningful),
            rounding=factor * rounding,
            level=level,
            stalled=state.stalled,
        )

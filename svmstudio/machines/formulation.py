"""What a machine that runs on SMO must supply: its dual, and how to read f from the multipliers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.errors import InputError
from svmstudio.machines.carry import carried_coefficients, carried_product
from svmstudio.machines.data import BinaryProblem
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.space import Space
from svmstudio.slices import Sliced
from svmstudio.solvers.dual import Dual, Unbounded
from svmstudio.solvers.fast.driver import solve_fast
from svmstudio.solvers.fast.interior_point import restart_near_optimum
from svmstudio.solvers.iterate import Iterate
from svmstudio.solvers.optimisers import AUTO, OPTIMISERS, Optimiser
from svmstudio.solvers.trace import Kind
from svmstudio.solvers.warm_start import warm_start

_EXACT = 1e-9
_LAST_ALLOWANCE = 5


class Formulation(ABC):
    equalities: ClassVar[int] = 1
    """How many the dual has when the offset is free."""
    shift_invariant: ClassVar[bool] = True

    def __init__(self, part: BinaryProblem, options: Options) -> None:
        self.part, self.options = part, options
        offset = options.offset if self.shift_invariant else "none"
        self.space = Space.of(options.kernel, part.points, offset)
        self.owner: Ints = np.arange(len(part))
        """The row of the part that each variable belongs to."""
        self.dual = self.build_dual()

    @abstractmethod
    def build_dual(self) -> Dual: ...

    @classmethod
    def check_parts(cls, parts: list[BinaryProblem], options: Options) -> None:
        """Refuse options that some part could not be solved with, before any is solved."""
        return

    @classmethod
    def libsvm_unit(cls, solution: Solution, options: Options) -> float:
        """Return the residual in LIBSVM's dual that amounts to 1 in f, for its tolerance."""
        return 1.0

    def _free_sum(self, size: int) -> tuple[tuple[int, float], ...]:
        return ((size, 0.0),) if self.options.offset == "free" else ()

    def _penalties(self) -> Floats:
        weights = self.part.weights
        if math.isfinite(self.options.C):
            return weights * self.options.C
        return np.where(weights > 0, math.inf, 0.0)

    def unit(self, state: Iterate) -> float:
        """The size of residual that counts as 1, so that the tolerance means the same in f."""
        return 1.0

    def offset_terms(self, offsets: list[float]) -> tuple[float, float, float]:
        """From the groups' offsets: b, the factor that turns β into c, and the margin's level."""
        return (offsets[0] if offsets else 0.0), 1.0, 1.0

    def _refusal(self, unbounded: Unbounded) -> str:
        return "The dual has no maximum, so there is no solution. Choose a smaller C."

    def verify(self, state: Iterate) -> None:  # noqa: B027 - most optima need no check
        """Refuse an optimum that does not define a function."""

    def refuse_if_hopeless(self, state: Iterate) -> None:  # noqa: B027 - most are worth a try
        """Refuse a stalled solve that more work would not bring to a useful answer."""

    def start(self, previous: Solution | None) -> Sliced[Iterate]:
        """With an indefinite kernel a warm start would end elsewhere, so it is ignored."""
        dual = self.dual
        if previous is None or not dual.kernel.is_psd:
            return (yield from Iterate.at(dual, dual.first_point()))
        guess = carried_coefficients(previous, self.part)
        old, new = float(previous.limits.max()), float(dual.widths.max())
        rescaled = old != new and 0 < old < math.inf and new < math.inf
        if rescaled and (previous.at_limit.any() or any(total for _, total in dual.sums)):
            guess *= new / old

        def shortcut(beta: Floats) -> Floats | None:
            product = carried_product(previous, self.part, dual, self._by_row(beta))
            return None if product is None else product[self.owner]

        return (yield from warm_start(dual, guess[self.owner], shortcut))

    def _by_row(self, beta: Floats) -> Floats:
        return np.bincount(self.owner, beta, len(self.part)).astype(np.float64, copy=False)

    def optimise(
        self, state: Iterate, optimiser: Optimiser | None = None, most_steps: int | None = None
    ) -> Sliced[None]:
        """Run an optimiser to the tolerance; by default the options' own, to its own limit."""
        chosen = optimiser or OPTIMISERS[self.options.solver]
        if chosen is not AUTO and self.dual.may_diverge:
            # Pair steps would take for ever to show that there is no solution.
            yield from self.optimise(state.copy(), AUTO)
        yield from self.run_optimiser(state, chosen, most_steps)

    def run_optimiser(
        self, state: Iterate, optimiser: Optimiser, most_steps: int | None = None
    ) -> Sliced[None]:
        """As `optimise`, on a problem that is known to have a solution."""
        tol, size = self.options.tol, self.options.working_set
        last = state.steps + (
            optimiser.most_steps(len(self.dual)) if most_steps is None else most_steps
        )

        def run(goal: float) -> Sliced[None]:
            return optimiser.run(state, goal, size, last - state.steps)

        yield from self._reach(state, tol, run)
        if state.stalled and state.allowance == 1 and self.violation(state) >= tol:
            self.refuse_if_hopeless(state)
            yield from restart_near_optimum(state)
            state.allowance = _LAST_ALLOWANCE
            yield from self._reach(state, tol, run)

    def polish(self, state: Iterate) -> Sliced[None]:
        """Go on from the tolerance to rounding error, so that the picture holds at any zoom.

        It counts as one step, which is taken only if it helps.
        """
        if self.violation(state) >= self.options.tol:
            return
        rounding = self.dual.rounding(state.beta) / max(self.unit(state), 1e-300)
        tol, polished = min(self.options.tol, max(_EXACT, 16 * rounding)), state.copy()
        yield from self._reach(polished, tol, lambda goal: solve_fast(polished, goal))
        moved = np.flatnonzero(polished.beta != state.beta)
        if (
            len(moved)
            and polished.violation < state.violation
            and math.isfinite(polished.objective)
        ):
            state.record(Kind.POLISH, moved[None], polished.beta[moved][None])
            state.beta, state.residual = polished.beta, polished.residual
            state.fresh = polished.fresh

    def _reach(
        self, state: Iterate, tol: float, run: Callable[[float], Sliced[None]]
    ) -> Sliced[None]:
        goal = math.inf
        if not state.fresh and self.violation(state) < tol:
            yield from state.refresh()
        try:
            # The unit may shrink as the solution takes shape, and the goal with it.
            while (tighter := max(tol * self.unit(state), 1e-300)) < goal > state.violation:
                goal = tighter
                yield from run(goal)
                if state.violation < tol * self.unit(state):
                    break
        except Unbounded as unbounded:
            raise InputError(self._refusal(unbounded)) from None

    def violation(self, state: Iterate) -> float:
        return state.violation / max(self.unit(state), 1e-300)

    def gap(self, state: Iterate) -> float:
        """Primal minus dual. Infinite while a hard margin is broken, NaN if it means nothing."""
        dual = self.dual
        if not dual.kernel.is_psd:
            return math.nan
        if dual.may_diverge:
            return math.inf
        negative_gradient = dual.pulls(state.beta, state.residual)
        room = np.where(negative_gradient > 0, dual.upper, dual.lower) - state.beta
        return float((negative_gradient * room).sum())

    def read(self, state: Iterate) -> Solution:
        dual, size = self.dual, len(self.part)
        offset, factor, level = self.offset_terms(state.offsets)
        beta = self._by_row(state.beta)
        product, limits = np.empty(size), np.empty(size)
        product[self.owner] = dual.target - state.residual
        limits[self.owner] = dual.widths
        if dual.ridge is not None:
            product -= dual.ridge * beta
        violation, coefficients = self.violation(state), factor * beta
        return Solution(
            self.part,
            self.space.expansion(coefficients, factor * offset),
            coefficients,
            factor * (product + offset),
            factor * limits,
            objective=factor**2 * state.objective,
            norm_squared=factor**2 * float(beta.dot(product)),
            iterations=state.steps,
            violation=violation,
            converged=state.fresh and violation < self.options.tol,
            rounding=factor * dual.rounding(state.beta),
            level=level,
            stalled=state.stalled,
        )

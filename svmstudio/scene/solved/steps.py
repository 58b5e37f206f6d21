"""Recompute one step of an optimiser in terms of α, so that it can be explained."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.trace import SolverStep, StepKind

_MANY_VARIABLE_KINDS = (
    StepKind.NEWTON,
    StepKind.CHUNK,
    StepKind.DECOMPOSITION,
    StepKind.WHOLE_QP,
    StepKind.REST,
    StepKind.POLISH,
    StepKind.INTERIOR_POINT,
    StepKind.WITH_W,
)


@dataclass(frozen=True, eq=False)
class Slice:
    """The dual in the one or two multipliers that a step moved, with all the others held still."""

    limits: Floats
    slope: Floats
    """The gradient ∂D/∂α before the step."""
    curvature: Floats
    """The block of Q for these multipliers."""
    direction: Floats
    """The direction of the step, which is the only one that keeps the equality constraint."""

    @property
    def reach(self) -> float:
        """The distance along the direction to the maximum, or infinity if there is none."""
        curvature = float(self.direction @ self.curvature @ self.direction)
        return float(self.slope @ self.direction) / curvature if curvature > 0 else np.inf


@dataclass(frozen=True, eq=False)
class StepDetail:
    """The multipliers that one solver step changed, and what the step gained."""

    kind: StepKind
    rows: Ints
    """The points that it worked on."""
    starred: tuple[bool, ...]
    """For a pair in regression: whether each is the α* of its point."""
    before: Floats
    after: Floats
    gain: float
    slice: Slice | None
    start: Solution
    """The function before the step."""
    places: Ints
    """The points that it worked on, as rows of that function's problem."""

    @property
    def clipped(self) -> bool:
        if self.slice is None:
            return False
        return bool(np.abs(self.after - self.before).max() < self.slice.reach * (1 - 1e-9))


def examine(
    formulation: Formulation, step: SolverStep, beta: Floats, state: Iterate
) -> Sliced[StepDetail]:
    """Work out the details of a step.

    `beta` holds the variables before the step, and `state` is the state that it led to.
    """
    dual, moved = formulation.dual, step.indices
    residual = state.residual + (yield from dual.product(state.beta - beta))
    change = state.beta[moved] - beta[moved]
    signs = np.where(dual.lower[moved] < 0, -1.0, 1.0)
    dual_slice = None
    if step.kind not in _MANY_VARIABLE_KINDS and 1 <= len(moved) <= 2:
        dual_slice = Slice(
            (dual.upper - dual.lower)[moved],
            signs * residual[moved],
            dual.block(moved) * np.outer(signs, signs),
            signs * np.sign(residual[moved] - residual[moved].mean() * (len(moved) - 1)),
        )
    return StepDetail(
        step.kind,
        formulation.problem.rows[formulation.owner[moved]],
        tuple((signs[:2] < 0).tolist()) if dual.copies > 1 else (False, False),
        signs * beta[moved] + 0.0,
        signs * state.beta[moved] + 0.0,
        gain=0.5 * float((change * (residual + state.residual)[moved]).sum()),
        slice=dual_slice,
        start=formulation.read(Iterate(dual, beta, residual)),
        places=formulation.owner[moved],
    )

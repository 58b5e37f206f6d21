"""SMO for a problem with no equality constraint, where a multiplier can move alone."""

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.compiling import compiled, compiled_steps
from svmstudio.svm.solvers.smo import CONVERGED, NO_INDEX, PAUSED, UNBOUNDED, gain


@compiled
def step_one(
    i: int, row: Floats, lower: Floats, upper: Floats, beta: Floats, residual: Floats
) -> bool:
    """Move βᵢ to the top of its parabola, within its bounds. Return False if nothing limits it."""
    slope = residual[i]
    unclipped = beta[i] + slope / row[i] if row[i] > 0 else np.inf * slope
    value = min(max(unclipped, lower[i]), upper[i])
    if not abs(value) < np.inf:
        return False
    change, beta[i] = value - beta[i], value
    for k in range(len(beta)):
        residual[k] -= change * row[k]
    return True


@compiled_steps
def run(
    second_order: bool, rows: Floats, slot: Ints, diagonal: Floats,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, moved: Ints, values: Floats,
) -> tuple[int, int]:  # fmt: skip
    """Take steps as `smo.run` does, moving the steepest variable or the one that gains most."""
    for step in range(len(moved)):
        i, best, violation = NO_INDEX, 0.0, 0.0
        for k in range(len(beta)):
            if beta[k] < upper[k] if residual[k] > 0 else beta[k] > lower[k]:
                slope = abs(residual[k])
                violation = max(violation, slope)
                score = gain(slope, diagonal[k], 0.0, 0.0) if second_order else slope
                if score > best:
                    i, best = k, score
        if violation < tol or i < 0:
            return step, CONVERGED
        if slot[i] < 0:
            return step, i
        if not step_one(i, rows[slot[i]], lower, upper, beta, residual):
            return step, UNBOUNDED
        moved[step, 0], values[step, 0] = i, beta[i]
    return len(moved), PAUSED

"""Sequential minimal optimisation: choose two multipliers, solve for them exactly, repeat.

`dual` states the problem. Row i of the kernel matrix is rows[slot[i]]; a slot of −1 means that
the row is not in memory, and the loop returns to ask for it.
"""

from typing import cast

import numpy as np

from svmstudio.base import EPSILON, Floats, Ints
from svmstudio.base.compiling import compiled, compiled_brief, compiled_steps

# These say why a loop returned. A value of 0 or more is the row that it needs.
CONVERGED, PAUSED, UNBOUNDED = -1, -2, -3
# This means "no index yet". With a plain −1, numba would compile each function that takes it twice.
NO_INDEX = cast(int, np.int64(-1))


@compiled_brief
def extremes(
    lower: Floats, upper: Floats, beta: Floats, residual: Floats, first: int, last: int
) -> tuple[int, float, int, float]:
    """Return the maximal violating pair as (i, its residual, j, its residual).

    i has the largest residual of the variables that can rise, and j has the smallest of those that
    can fall.
    """
    i, highest, j, lowest = -1, -np.inf, -1, np.inf
    for k in range(max(first, 0), last):
        rising = residual[k] if beta[k] < upper[k] else -np.inf
        falling = residual[k] if beta[k] > lower[k] else np.inf
        i, highest = k if rising > highest else i, max(highest, rising)
        j, lowest = k if falling < lowest else j, min(lowest, falling)
    return i, highest, j, lowest


@compiled
def gain(slope: float, k_ii: float, k_jj: float, k_ij: float) -> float:
    """Return twice what an unclipped step would add to the dual, negative if it leads downhill."""
    curvature = max(k_ii + k_jj - 2 * k_ij, EPSILON * abs(k_ii + k_jj) + 1e-290)
    return slope * abs(slope) / curvature


@compiled
def step_pair(
    i: int, j: int, curvature: float, lower: Floats, upper: Floats, beta: Floats, residual: Floats
) -> float:
    """Raise βᵢ and lower βⱼ by one amount, which keeps Σβ, and return it.

    Along that line the dual is a parabola. Go to its top, or as far as the box allows; with no
    positive curvature there is no top, so go to the end.
    """
    room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
    unclipped = (residual[i] - residual[j]) / curvature if curvature > 0 else np.inf
    length = min(unclipped, room_i, room_j)
    if length < np.inf:
        # Land exactly on a bound that is within rounding, or the point would count as free.
        reach = length + 4 * EPSILON * (length + max(abs(beta[i]), abs(beta[j])))
        beta[i] = upper[i] if reach >= room_i else beta[i] + length
        beta[j] = lower[j] if reach >= room_j else beta[j] - length
    return length


@compiled
def take_step(
    i: int, j: int, row_i: Floats, row_j: Floats,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
) -> bool:  # fmt: skip
    """Take a pair step and update every residual. Return False if nothing limits the step."""
    length = step_pair(i, j, row_i[i] + row_j[j] - 2 * row_i[j], lower, upper, beta, residual)
    if length == np.inf:
        return False
    for k in range(len(beta)):
        residual[k] -= length * (row_i[k] - row_j[k])
    return True


@compiled
def select_working_set(
    second_order: bool, rows: Floats, slot: Ints, diagonal: Floats, edges: Ints,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats, tol: float,
) -> tuple[int, int]:  # fmt: skip
    """Choose the pair (i, j) for the next step. If the solution is optimal, i is `NO_INDEX`.

    Each group of variables between two `edges` keeps its own sum, so i and j share a group.
    """
    # Take the pair that violates the optimality conditions most (Keerthi and others, 2001).
    i, j, violation, group = NO_INDEX, NO_INDEX, 0.0, 0
    for g in range(len(edges) - 1):
        rising, highest, falling, lowest = extremes(
            lower, upper, beta, residual, edges[g], edges[g + 1]
        )
        if highest - lowest > violation:
            i, j, violation, group = rising, falling, highest - lowest, g
    if violation < tol or i < 0:
        return NO_INDEX, NO_INDEX

    # Keep i, and take the j that raises the dual most (Fan, Chen and Lin, 2005).
    if second_order and slot[i] >= 0:
        best, row_i = 0.0, rows[slot[i]]
        for k in range(max(edges[group], 0), edges[group + 1]):
            increase = gain(residual[i] - residual[k], diagonal[i], diagonal[k], row_i[k])
            increase = increase if beta[k] > lower[k] else 0.0
            j, best = k if increase > best else j, max(best, increase)
    return i, j


@compiled_steps
def run(
    second_order: bool, rows: Floats, slot: Ints, diagonal: Floats, edges: Ints,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, moved: Ints, values: Floats,
) -> tuple[int, int]:  # fmt: skip
    """Take up to len(moved) steps and log each. Return how many were taken, and why it stopped."""
    for step in range(len(moved)):
        i, j = select_working_set(
            second_order, rows, slot, diagonal, edges, lower, upper, beta, residual, tol
        )
        if i == NO_INDEX:
            return step, CONVERGED
        if slot[i] < 0:
            return step, i
        if slot[j] < 0:
            return step, j
        if not take_step(i, j, rows[slot[i]], rows[slot[j]], lower, upper, beta, residual):
            return step, UNBOUNDED
        moved[step, 0], moved[step, 1] = i, j
        values[step, 0], values[step, 1] = beta[i], beta[j]
    return len(moved), PAUSED

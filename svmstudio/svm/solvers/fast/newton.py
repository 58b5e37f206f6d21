"""A Newton step: move all the free multipliers at once, to the best point on their face of the box.

Pair steps zigzag along the flat valleys that a large C makes; this crosses one in a single move.
In each group one multiplier, the anchor, absorbs the others' changes to keep the sum, which leaves
an unconstrained quadratic. When a multiplier meets its bound it is dropped, and the step goes on.
"""

import numpy as np

from svmstudio.base import EPSILON, Floats, Ints, Mask
from svmstudio.base.compiling import compiled, compiled_sum
from svmstudio.svm.solvers.fast.cholesky import factor, remove, solve
from svmstudio.svm.solvers.smo import NO_INDEX

# The diagonal grows by this share, so that flat directions are followed far but not infinitely.
_RIDGE = 64 * EPSILON
# A step ends early after this many multiply-adds, so that it stays one slice of work.
_MAX_WORK = 1e8


@compiled
def _reduced_factor(block: Floats, anchor: Ints) -> Floats:
    """Factor the Gram matrix of φ(xᵢ) − φ(anchor). An anchor's own row is never used."""
    size = len(block)
    r, floor = np.empty((size, size)), np.empty(size)
    for i in range(size):
        a = anchor[i]
        for j in range(size):
            floor[j] = block[i, j] - block[a, j]
        for j in range(size):
            r[i, j] = floor[j] - floor[np.uint64(anchor[j])]
    for i in range(size):
        floor[i] = _RIDGE * (abs(block[i, i]) + abs(block[anchor[i], anchor[i]])) + 1e-290
        r[i, i] += floor[i]
    factor(r, floor)
    return r


@compiled
def _replace_anchor(r: Floats, live: Mask, anchor: Ints, old: int) -> int:
    """Make the group's first live variable its anchor, which keeps the factor triangular."""
    new = 0
    while not (live[new] and anchor[new] == old):
        new += 1
    for j in range(len(live)):
        if anchor[j] == old:
            anchor[j] = new
            if j > new:
                for i in range(new + 1):
                    r[i, j] -= r[i, new]
    return new


@compiled_sum
def _direction(
    block: Floats, r: Floats, live: Mask, anchor: Ints, gradient: Floats,
    direction: Floats, hessian_product: Floats,
) -> tuple[float, float]:  # fmt: skip
    """Set the Newton direction and its product with K. Return the slope and curvature along it."""
    size = len(live)
    for i in range(size):
        direction[i], hessian_product[i] = gradient[i] - gradient[anchor[i]], 0.0
    solve(r, live, direction)
    slope = curvature = 0.0
    for i in range(size):
        if live[i]:
            direction[anchor[i]] -= direction[i]
            slope += direction[i] * (gradient[i] - gradient[anchor[i]])
    for i in range(size):
        weight = direction[i]
        if weight != 0:
            for j in range(size):
                hessian_product[j] += weight * block[i, j]
    for i in range(size):
        curvature += direction[i] * hessian_product[i]
    return slope, curvature


@compiled
def _choose_anchors(block: Floats, free: Ints, edges: Ints, anchor: Ints) -> None:
    """Choose each group's shortest vector as its anchor, as it swamps no other in rounding."""
    first = 0
    for g in range(1, len(edges)):
        last = shortest = first
        while last < len(free) and free[last] < edges[g]:
            if abs(block[last, last]) < abs(block[shortest, shortest]):
                shortest = last
            last += 1
        for i in range(first, last):
            anchor[i] = shortest
        first = last


@compiled
def _advance(
    free: Ints, lower: Floats, upper: Floats, position: Floats, direction: Floats,
    length: float, reach: float,
) -> tuple[float, int]:  # fmt: skip
    """Move `length` along the direction, or to the first bound.

    Return the length moved, and the variable that met its bound or `NO_INDEX`.
    """
    blocker = NO_INDEX
    for i in range(len(free)):
        if direction[i] != 0:
            room = (upper[free[i]] if direction[i] > 0 else lower[free[i]]) - position[i]
            allowed = min(abs(room), reach) / abs(direction[i])
            if allowed <= length:
                length, blocker = allowed, i if abs(room) <= reach else NO_INDEX
    for i in range(len(free)):
        move = length * direction[i]
        slack = 4 * EPSILON * (abs(move) + abs(position[i]))
        position[i] += move
        if move > 0 and position[i] + slack >= upper[free[i]]:
            position[i] = upper[free[i]]
        if move < 0 and position[i] - slack <= lower[free[i]]:
            position[i] = lower[free[i]]
    return length, blocker


@compiled
def newton_step(
    rows: Floats, slot: Ints, free: Ints, edges: Ints,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats, reach: float,
) -> float:  # fmt: skip
    """Improve β[free] in place and update the residual. Return how much the dual rose.

    Row i of the kernel matrix is rows[slot[i]]. Nothing moves further than `reach`.
    """
    size = len(free)
    block, position, gradient = np.empty((size, size)), np.empty(size), np.empty(size)
    for i in range(size):
        position[i], gradient[i], row = beta[free[i]], residual[free[i]], slot[free[i]]
        for j in range(size):
            block[i, j] = rows[row, np.uint64(free[j])]
    anchor, live = np.empty(size, np.int64), np.empty(size, np.bool_)
    _choose_anchors(block, free, edges, anchor)
    for i in range(size):
        live[i] = anchor[i] != i

    r = _reduced_factor(block, anchor)
    direction, hessian_product, rise = np.empty(size), np.empty(size), 0.0
    for _ in range(min(size - 1, int(_MAX_WORK / size**2))):
        slope, curvature = _direction(block, r, live, anchor, gradient, direction, hessian_product)
        if not (0 < slope < np.inf and abs(curvature) < np.inf):
            break
        unclipped = slope / curvature if curvature > 0 else np.inf
        length, blocker = _advance(free, lower, upper, position, direction, unclipped, reach)
        rise += length * (slope - length * curvature / 2)
        if blocker < 0:
            break
        for i in range(size):
            gradient[i] -= length * hessian_product[i]
        remove(r, live, blocker if live[blocker] else _replace_anchor(r, live, anchor, blocker))

    for i in range(size):
        change, row = position[i] - beta[free[i]], slot[free[i]]
        beta[free[i]] = position[i]
        for j in range(len(beta)):
            residual[j] -= change * rows[row, j]
    return rise

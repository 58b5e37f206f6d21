"""The fast path's inner loop: second-order SMO, tuned for a small kernel matrix held in memory,
with a Newton step whenever the pair steps have cost as much as one.

A search for the best index does not vectorise, but a maximum of integers does. So each score is
turned into an integer that sorts as it does, with the variable's index in its lowest bits.
"""

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.compiling import compiled, uint
from svmstudio.solvers.newton import newton_step
from svmstudio.solvers.smo import CONVERGED, PAUSED, UNBOUNDED, gain, step_pair

_INDEX = 4095  # so a block has at most 4,096 variables
_CHEAP = 64
_NONE = -(2**63) + 1
_MAGNITUDE = 2**63 - 1


@compiled
def _ranked(score: float, index: int) -> int:
    bits = np.float64(score).view(np.int64)
    return ((bits ^ ((bits >> 63) & _MAGNITUDE)) & ~_INDEX) | np.int64(index)  # type: ignore[return-value]


@compiled
def _pair_steps(
    gram: Floats, diagonal: Floats, edges: Ints,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, count: int, moved: Ints, values: Floats, used: int,
) -> tuple[int, int]:  # fmt: skip
    i = j = 0
    length = centre = 0.0
    for step in range(count + 1):
        # One pass both finishes the last step and finds the next worst pair.
        last_i, last_j, violation, group = i, j, 0.0, -1
        for g in range(len(edges) - 1):
            top = bottom = _NONE
            for k in range(uint(edges[g]), uint(edges[g + 1])):
                r = residual[k] - length * (gram[last_i, k] - gram[last_j, k])
                residual[k] = r
                rank = _ranked(r - centre, k)
                top = max(top, rank if beta[k] < upper[k] else _NONE)
                bottom = max(bottom, ~rank if beta[k] > lower[k] else _NONE)
            up, down = top & _INDEX, ~bottom & _INDEX
            if min(top, bottom) > _NONE and residual[up] - residual[down] > violation:
                i, j, violation, group = up, down, residual[up] - residual[down], g
        if violation < tol or group < 0:
            return step, CONVERGED
        if step == count:
            break
        best, centre, k_ii = _ranked(0.0, j), residual[i], diagonal[i]
        for k in range(uint(edges[group]), uint(edges[group + 1])):
            rank = _ranked(gain(centre - residual[k], k_ii, diagonal[k], gram[i, k]), k)
            best = max(best, rank if beta[k] > lower[k] else _NONE)
        if best > _INDEX:
            j = best & _INDEX
        length = step_pair(i, j, k_ii + diagonal[j] - 2 * gram[i, j], lower, upper, beta, residual)
        if length == np.inf:
            return step, UNBOUNDED
        at = used + 2 * step
        moved[at], moved[at + 1], values[at], values[at + 1] = i, j, beta[i], beta[j]
    return count, PAUSED


@compiled
def solve_block(
    gram: Floats, diagonal: Floats, edges: Ints,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, finish: bool, reach: float, spent: int, work: int,
    widths: Ints, moved: Ints, values: Floats,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Work until `tol` is met, `work` is used up or the log is full.

    With `finish`, a last Newton step is taken if it is cheap: it usually lands on the optimum.

    The log holds each step's width (2 for a pair, more for a Newton step) and the variables that
    it moved. Returns the steps and values logged, the work `spent` since the last Newton step,
    and why it stopped. Work is counted in visits to a variable.
    """
    size = len(beta)
    free = np.empty(size, np.int64)
    steps, used, status = 0, 0, PAUSED
    while work > 0 and used + 2 * size + 256 < len(moved):
        count = 0
        for k in range(size):
            free[count] = k
            count += (lower[k] < beta[k]) & (beta[k] < upper[k])
            if abs(beta[k]) >= reach:
                return steps, used, spent, CONVERGED
        cost = count**3 // 50 + 5 * count**2 + count * size // 4 + 1000
        if status == CONVERGED:
            if not (finish and spent and 2 < count <= _CHEAP):
                return steps, used, spent, CONVERGED
            finish, spent = False, cost
        if count > 2 and spent >= cost:
            newton_step(gram, free[:count], edges, lower, upper, beta, residual, reach)
            for k in range(count):
                moved[used + k], values[used + k] = free[k], beta[free[k]]
            widths[steps] = count
            steps, used, spent, work = steps + 1, used + count, 0, work - cost
        batch = min(max((cost - spent) // size, 4), size // 2 + 128)
        taken, status = _pair_steps(
            gram, diagonal, edges, lower, upper, beta, residual, tol, batch, moved, values, used
        )
        for k in range(taken):
            widths[steps + k] = 2
        steps, used = steps + taken, used + 2 * taken
        spent, work = spent + taken * size, work - taken * size
        if status == UNBOUNDED:
            return steps, used, spent, status
    return steps, used, spent, PAUSED


def fast_path_ready() -> bool:
    """Whether it has been compiled, or loaded from the cache."""
    return bool(getattr(solve_block, "signatures", True))

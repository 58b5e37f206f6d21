"""The fast path's inner loop: second-order SMO, tuned for kernel rows that stay in memory,
with a Newton step whenever the pair steps have cost about as much as one.

A search for the best index does not vectorise, but a maximum of integers does, and positive floats
sort as their bits do. So each score is read as an integer, and its variable's tag is put in it: the
index in the lowest bits, and a minus sign if the variable may not move that way.
"""

from typing import Any

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.compiling import Loop, compiled, uint
from svmstudio.solvers.fast.lazy_rows import Rows, given_rows, load_row
from svmstudio.solvers.fast.newton import newton_step
from svmstudio.solvers.smo import CONVERGED, NO_INDEX, PAUSED, UNBOUNDED, extremes, gain, step_pair

_INDEX = 4095  # so a block has at most 4,096 variables
_BARRED = -(2**63)
_RISE, _FALL = 0, 1
_CHEAP = 64
# Newton steps come up to this many times sooner while they pay, and later while they do not.
_PATIENCE = 8.0


@compiled
def _ranked(score: float, tag: int) -> int:
    return (np.float64(score).view(np.int64) & ~_INDEX) | tag  # type: ignore[return-value]


@compiled
def _retag(tags: Ints, k: int, lower: float, value: float, upper: float) -> None:
    tags[_RISE, k] = k if value < upper else k | _BARRED
    tags[_FALL, k] = k if value > lower else k | _BARRED


@compiled
def _pair_steps(
    held: Rows, diagonal: Floats, edges: Ints, tags: Ints, windows: Floats,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, count: int, moved: Ints, values: Floats,
) -> tuple[int, int, float]:  # fmt: skip
    """Returns the steps taken, why it stopped, and how much the dual rose.

    Scores are measured from the ends of each group's window, which follows the violation down.
    When the worst pair is outside it, or too fine for it, the plain search finds them.
    """
    rows, slot = held[0], held[1]
    i = j = NO_INDEX
    row_i = row_j = 0
    length = risen = 0.0
    for step in range(count + 1):
        # One pass both finishes the last step and finds the next worst pair.
        violation, group = 0.0, -1
        for g in range(len(edges) - 1):
            top = bottom = 0
            floor, ceiling = windows[g, 0], windows[g, 1]
            for k in range(uint(edges[g]), uint(edges[g + 1])):
                r = residual[k] - length * (rows[row_i, k] - rows[row_j, k])
                residual[k] = r
                top = max(top, _ranked(r - floor, tags[_RISE, k]))
                bottom = max(bottom, _ranked(ceiling - r, tags[_FALL, k]))
            up, down = top & _INDEX, bottom & _INDEX
            highest, lowest = residual[up], residual[down]
            if min(top, bottom) <= _INDEX or highest - lowest < 1e-9 * (ceiling - floor):
                up, highest, down, lowest = extremes(
                    lower, upper, beta, residual, edges[g], edges[g + 1]
                )
            if min(up, down) >= 0:
                margin = 16 * abs(highest - lowest)
                windows[g, 0], windows[g, 1] = lowest - margin, highest + margin
                if highest - lowest > violation:
                    i, j, violation, group = up, down, highest - lowest, g
        if violation < tol or group < 0:
            return step, CONVERGED, risen
        if step == count:
            break
        row_i = slot[i] if slot[i] >= 0 else load_row(held, i)
        best, r_i, k_ii = 0, residual[i], diagonal[i]
        for k in range(uint(edges[group]), uint(edges[group + 1])):
            promise = gain(r_i - residual[k], k_ii, diagonal[k], rows[row_i, k])
            best = max(best, _ranked(promise, tags[_FALL, k]))
        if best > _INDEX:
            j = best & _INDEX
        row_j = slot[j] if slot[j] >= 0 else load_row(held, j)
        curvature = rows[row_i, i] + rows[row_j, j] - 2 * rows[row_i, j]
        length = step_pair(i, j, curvature, lower, upper, beta, residual)
        if length == np.inf:
            return step, UNBOUNDED, risen
        risen += length * (r_i - residual[j] - length * curvature / 2)
        at = 2 * step
        moved[at], moved[at + 1], values[at], values[at + 1] = i, j, beta[i], beta[j]
        _retag(tags, i, lower[i], beta[i], upper[i])
        _retag(tags, j, lower[j], beta[j], upper[j])
    return count, PAUSED, risen


@compiled
def solve_rows(
    held: Rows, diagonal: Floats, edges: Ints,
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
    size, rows, slot = len(beta), held[0], held[1]
    free, tags = np.empty(size, np.int64), np.empty((2, size), np.int64)
    windows = np.empty((len(edges), 2))
    for g in range(len(edges)):
        windows[g, 0], windows[g, 1] = np.inf, -np.inf
    for k in range(size):
        _retag(tags, k, lower[k], beta[k], upper[k])
    steps, used, status = 0, 0, PAUSED
    risen, patience = 0.0, 1.0
    while work > 0 and used + 2 * size + 256 < len(moved):
        count = 0
        for k in range(size):
            count += (tags[_RISE, k] | tags[_FALL, k]) >= 0
        if reach < np.inf:
            for k in range(size):
                if abs(beta[k]) >= reach:
                    return steps, used, spent, CONVERGED
        cost = count**3 // 20 + 2 * count**2 + count * size // 8 + 500
        if status == CONVERGED:
            if not (finish and spent and 2 < count <= _CHEAP):
                return steps, used, spent, CONVERGED
            finish, spent = False, int(patience * cost) + 1
        loaded = slot[-1]
        if count > 2 and spent >= patience * cost:
            count = 0
            for k in range(size):
                if (tags[_RISE, k] | tags[_FALL, k]) >= 0:
                    free[count], count = k, count + 1
                    if slot[k] < 0:
                        load_row(held, k)
            rise = newton_step(rows, slot, free[:count], edges, lower, upper, beta, residual, reach)
            paid = 4 * rise * spent > risen * cost  # it also shrinks the free set, hence the 4
            patience = max(patience / 2, 1 / _PATIENCE) if paid else min(patience * 2, _PATIENCE)
            risen = 0.0
            for at in range(count):
                k = free[at]
                moved[used + at], values[used + at] = k, beta[k]
                _retag(tags, k, lower[k], beta[k], upper[k])
            widths[steps] = count
            steps, used, spent, status = steps + 1, used + count, 0, PAUSED
            work -= cost
            continue
        due = min(int(patience * cost) - spent, work) // size + 1
        batch = min(max(due, 4), size // 2 + 128)
        taken, status, rise = _pair_steps(
            held, diagonal, edges, tags, windows, lower, upper, beta, residual,
            tol, batch, moved[used:], values[used:],
        )  # fmt: skip
        risen += rise
        for k in range(taken):
            widths[steps + k] = 2
        steps, used, spent = steps + taken, used + 2 * taken, spent + taken * size
        work -= (taken + (slot[-1] - loaded) * held[2].shape[1]) * size
        if status == UNBOUNDED:
            return steps, used, spent, status
    return steps, used, spent, PAUSED


def solve_block(gram: Floats, *rest: Any) -> tuple[int, int, int, int]:
    """As `solve_rows`, for a kernel matrix that is already computed."""
    return solve_rows(given_rows(gram), *rest)


def fast_path_ready() -> bool:
    """Whether it has been compiled, or loaded from the cache."""
    return isinstance(solve_rows, Loop) and solve_rows.ready

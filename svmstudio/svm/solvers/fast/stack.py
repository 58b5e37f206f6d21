"""Solve many small duals in one compiled loop, since Python would take longer than the solving.

The duals lie one after another in the same arrays. Each has the form that `dual` states.
"""

from typing import NamedTuple

import numpy as np

from svmstudio.base import EPSILON, Floats, Ints, Sliced
from svmstudio.base.arrays import spans
from svmstudio.base.compiling import compiled
from svmstudio.base.cores import own_threads, shared_map
from svmstudio.svm.kernels.loops import JitParams
from svmstudio.svm.solvers.dual import group_offset, largest_sum, snap_to_bounds
from svmstudio.svm.solvers.fast.block import LOG_SIZE, SLICE_WORK, solve_rows
from svmstudio.svm.solvers.fast.lazy_rows import Rows, lazy_rows, load_row
from svmstudio.svm.solvers.row_store import add_rows
from svmstudio.svm.solvers.smo import CONVERGED, extremes

# A solution counts only if the tolerance is this many times its rounding error.
ROUNDING_HEADROOM = 1e3

# The columns of the results, which have a row for each dual.
STEPS, VIOLATION, ROUNDING, OBJECTIVE, NORM_SQUARED, FIRST_OFFSET, LAST_OFFSET = range(7)
# A dual is left unfinished once it has needed this many solves. One that pauses counts as several.
_MAX_SOLVES, _PAUSE_COST = 12, 4
# Duals whose matrices have fewer values in all are solved before another thread could help.
_MIN_SHARED_VALUES = 400_000


class Stack(NamedTuple):
    """Several duals, with their variables laid end to end."""

    members: Ints
    """The index of each variable's point."""
    edges: Ints
    """The edges of each dual's one or two groups, with shape (n_duals, n_groups + 1)."""
    target: Floats
    lower: Floats
    upper: Floats
    beta: Floats
    """A feasible start, which the solver replaces by the solution."""


def solve_stack(
    stack: Stack, jit_params: JitParams, source: Floats, slots: Ints, diagonal: Floats, tol: float
) -> Sliced[tuple[Floats, Floats]]:
    """Solve each dual, unless it proves hard. Return the residuals and the table of results.

    The source and its slots are as in `Rows`. With two groups, the tolerance is relative to half
    the distance between their offsets.
    """
    n_duals, sizes = len(stack.edges), stack.edges[:, -1] - stack.edges[:, 0]
    residual, results = np.empty(len(stack.beta)), np.empty((n_duals, LAST_OFFSET + 1))
    largest = int(sizes.max())

    def solve(span: slice) -> Sliced[None]:
        own = stack._replace(edges=stack.edges[: span.stop])
        storage, done = np.empty((largest + 1) * largest), span.start
        while True:
            done = _solve_some(
                done, *own, residual, results, jit_params, source, slots, diagonal, storage, tol
            )
            if done == span.stop:
                return
            yield

    if n_duals == 1 or n_duals * largest**2 < _MIN_SHARED_VALUES:
        yield from solve(slice(0, n_duals))
    else:
        with own_threads() as n_cores:
            lanes = [solve(span) for span in spans(n_duals, n_duals, n_cores)]
            while lanes:
                has_ended = shared_map(lambda lane: next(lane, True), lanes)
                lanes = [lane for lane, ended in zip(lanes, has_ended, strict=True) if not ended]
                yield
    return residual, results


@compiled
def _solve_some(
    first: int, members: Ints, edges: Ints,
    target: Floats, lower: Floats, upper: Floats, beta: Floats, residual: Floats, results: Floats,
    jit_params: JitParams, source: Floats, slots: Ints, diagonal: Floats, storage: Floats,
    tol: float,
) -> int:  # fmt: skip
    """Solve the duals from `first` on for one slice of work, and return the index of the next."""
    log = np.empty(LOG_SIZE, np.int32), np.empty(LOG_SIZE, np.int32), np.empty(LOG_SIZE)
    own_edges, work = np.empty(edges.shape[1], np.int64), 0.0
    no_ridge = np.empty(0)
    for index in range(first, len(edges)):
        if work > SLICE_WORK / 4:
            return index
        start, stop = edges[index, 0], edges[index, -1]
        own_diagonal = np.empty(stop - start)
        for k in range(stop - start):
            own_diagonal[k] = diagonal[members[start + k]]
        for g in range(len(own_edges)):
            own_edges[g] = edges[index, g] - start
        rows = storage[: (stop - start + 1) * (stop - start)].reshape(-1, stop - start)
        cache = lazy_rows(jit_params, source, slots, members[start:stop], no_ridge, rows)
        solve_from(
            cache, own_diagonal, own_edges, target[start:stop],
            lower[start:stop], upper[start:stop], beta[start:stop], residual[start:stop],
            tol, log, results[index],
        )  # fmt: skip
        work += (stop - start) * (results[index, STEPS] + cache[1][-1] * len(cache[3]))
    return len(edges)


@compiled
def solve_from(
    cache: Rows, diagonal: Floats, edges: Ints, target: Floats,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, log: tuple[Ints, Ints, Floats], result: Floats,
) -> None:  # fmt: skip
    """Solve one dual from a feasible β, unless it proves hard, and fill in its row of results."""
    for k in range(len(beta)):
        if beta[k] and cache[1][k] < 0:
            load_row(cache, k)
    spent, solves, result[STEPS] = np.int64(0), 0, 0
    # Computing its rows takes work, but does not show that a dual is hard.
    product, work = np.empty(len(beta)), np.int64(SLICE_WORK + len(beta) ** 2 * len(cache[3]) // 2)
    while True:
        for k in range(len(beta)):
            product[k] = 0.0
        add_rows(product, cache[0], cache[1], beta, np.int64(0))  # type: ignore[arg-type]
        for k in range(len(beta)):
            residual[k] = target[k] - product[k]
        unit = _measure(edges, lower, upper, beta, residual, result)
        result[ROUNDING] = EPSILON * largest_sum(diagonal, target, beta)
        goal = max(tol * unit, 4 * result[ROUNDING])
        if result[VIOLATION] < goal or solves >= _MAX_SOLVES:
            break
        steps, _, spent, status = solve_rows(  # type: ignore[assignment]
            cache, diagonal, edges, lower, upper, beta, residual,
            goal, np.bool_(True), np.inf, spent, work, log[0], log[1], log[2],  # type: ignore[arg-type]
        )  # fmt: skip
        result[STEPS] += steps
        solves += 1 if status == CONVERGED else _PAUSE_COST
    snapped = snap_to_bounds(lower, upper, beta)
    objective = norm_squared = 0.0
    for k in range(len(beta)):
        beta[k] = snapped[k]
        objective += beta[k] * (target[k] + residual[k]) / 2
        norm_squared += beta[k] * product[k]
    result[OBJECTIVE], result[NORM_SQUARED] = objective, norm_squared
    _measure(edges, lower, upper, beta, residual, result)


@compiled
def _measure(
    edges: Ints, lower: Floats, upper: Floats, beta: Floats, residual: Floats, result: Floats
) -> float:
    """Store the violation and the offsets, and return the size of residual that counts as 1."""
    violation = 0.0
    for g in range(len(edges) - 1):
        _, highest, _, lowest = extremes(lower, upper, beta, residual, edges[g], edges[g + 1])
        violation = max(violation, highest - lowest)
    first = group_offset(lower, upper, beta, residual, edges[0], edges[1])
    last = group_offset(lower, upper, beta, residual, edges[-2], edges[-1])
    result[VIOLATION], result[FIRST_OFFSET], result[LAST_OFFSET] = violation, first, last
    return 1.0 if len(edges) == 2 else max(abs(last - first) / 2, violation)

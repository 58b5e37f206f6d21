"""Run the compiled SMO loops in slices, supplying their kernel rows and recording their steps."""

from typing import Any

import numpy as np

from svmstudio.base import Sliced
from svmstudio.svm.solvers import coordinate, platt, smo
from svmstudio.svm.solvers.dual import Unbounded
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.row_cache import RowCache
from svmstudio.svm.solvers.trace import StepKind

_SLICE_WORK = 300_000
_PLATT_SEED = 0
# A recomputed residual may contradict the updated one this many times before rounding is blamed.
_MAX_RECHECKS = 5


def solve_plain(state: Iterate, rule: StepKind, tol: float, max_steps: int) -> Sliced[None]:
    """Take pair steps by that selection rule until `tol` is met or the steps are used up."""
    dual = state.dual
    cache = RowCache(dual)
    sweep = platt.new_sweep(state.offsets[0], _PLATT_SEED) if rule == StepKind.PLATT else None
    second_order = rule == StepKind.SECOND_ORDER
    width, kind = (2, rule) if dual.sums else (1, StepKind.SINGLE)
    last_step, rechecks, start = state.steps + max_steps, 0, state.steps
    while state.steps < last_step and rechecks < _MAX_RECHECKS:
        # Slices start short, so that whoever follows the run sees its early steps one by one.
        count = min(
            last_step - state.steps, _SLICE_WORK // len(dual) + 1, (state.steps - start) // 8 + 1
        )
        moved, values = np.empty((count, width), np.int64), np.empty((count, width))
        done, status = 0, 0
        while status >= 0:
            box = (dual.lower, dual.upper, state.beta, state.residual)
            shared: tuple[Any, ...] = (*box, tol, moved[done:], values[done:])
            rows, slot = cache.rows, cache.slot
            if sweep is not None:
                taken, status = platt.run(sweep, rows, slot, *shared)
            elif dual.sums:
                taken, status = smo.run(
                    second_order, rows, slot, dual.diagonal, dual.edges, *shared
                )
            else:
                taken, status = coordinate.run(second_order, rows, slot, dual.diagonal, *shared)
            done += taken
            if status >= 0:
                cache.load(status)
                state.evaluations += len(dual)
        state.record(kind, moved[:done], values[:done])
        if status == smo.UNBOUNDED:
            raise Unbounded
        state.check_divergence()
        if status == smo.CONVERGED:
            yield from state.refresh()
            if state.violation < tol:
                return
            rechecks += 1
        yield
    yield from state.refresh()


def step_by_hand(state: Iterate, chosen: list[int]) -> bool:
    """Take the best step on the chosen variables. Return False if it cannot improve the dual."""
    dual = state.dual
    chosen = sorted(chosen, key=lambda index: -state.residual[index])
    cache = RowCache(dual)
    for index in chosen:
        cache.load(index)
    rows = [cache.rows[cache.slot[index]] for index in chosen]
    box = (dual.lower, dual.upper, state.beta, state.residual)
    before = state.beta[chosen]
    if dual.sums:
        i, j = chosen
        same_group = any(g.start <= min(i, j) and max(i, j) < g.stop for g in dual.groups)
        if not same_group or state.residual[i] == state.residual[j]:
            return False
        bounded = smo.take_step(i, j, rows[0], rows[1], *box)
    else:
        bounded = not state.residual[chosen[0]] or coordinate.step_one(chosen[0], rows[0], *box)
    if not bounded:
        raise Unbounded
    if (state.beta[chosen] == before).all():
        return False
    state.record(StepKind.USER, np.array([chosen]), state.beta[chosen][None])
    return True

"""The fast path: solve small working sets loosely, then update every residual once."""

from svmstudio.base import Ints, Sliced
from svmstudio.svm.solvers.fast import working_set
from svmstudio.svm.solvers.fast.linear import approach_with_w
from svmstudio.svm.solvers.fast.subproblem import Block
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.row_store import MAX_WHOLE_POINTS

# A working set is solved only to this share of the violation, since later sets will move it again.
_VIOLATION_SHARE = 0.05
# Give up on the tolerance after this many rounds within rounding error of the optimum.
_MAX_IDLE_ROUNDS = 12
# A check of a rough residual is costly, so it waits until the violation is this share of `tol`.
_ROUGH_SHARE = 0.8
# Single precision is given up after this many failed checks, or if it may move f this far.
_MAX_ROUGH_CHECKS, _MAX_ROUGH_ERROR = 2, 0.02
# A stored row makes way for a new one once its point is this far from breaking its condition.
_SAFE_DISTANCE = 0.25


def solve_fast(state: Iterate, tol: float) -> Sliced[None]:
    """Run until a recomputed residual meets `tol`, unless rounding or stalling prevents it."""
    dual, sums = state.dual, state.dual.kernel_sums
    yield from approach_with_w(state, tol)
    idle_rounds = 0
    while idle_rounds < _MAX_IDLE_ROUNDS and not state.stalled and state.steps < state.last_step:
        if sums.is_rough and (
            idle_rounds > _MAX_ROUGH_CHECKS or dual.rough_error(state.beta) > _MAX_ROUGH_ERROR
        ):
            sums.use_double_precision()
            yield from state.refresh()
        violation = state.violation
        if violation < tol and state.fresh:
            return
        rounding = dual.rounding(state.beta)
        if violation < max(_ROUGH_SHARE * tol if sums.is_rough else tol, 4 * rounding):
            if not state.fresh:
                yield from state.refresh()
                violation = state.violation
            if violation < tol:
                return
            idle_rounds += 1
        members, is_last = working_set.choose(state)
        block_tol = tol if len(members) == len(dual) else tol / 2
        if not is_last:
            block_tol = max(block_tol, _VIOLATION_SHARE * violation)
        yield from _load_rows(state, members, violation)
        block = Block(state, members, lazy=True)
        yield from block.solve(max(block_tol, rounding / 16), finish=block_tol <= tol)
        changed = yield from block.commit()
        state.check_divergence()
        idle_rounds += not changed
        yield
    yield from state.refresh()


def _load_rows(state: Iterate, members: Ints, violation: float) -> Sliced[None]:
    dual, worth = state.dual, None
    if store := dual.kernel_sums.store:
        if len(store.slot) > MAX_WHOLE_POINTS:
            excess = dual.excess(state.beta, state.residual).reshape(dual.copies, -1).max(axis=0)
            worth = excess + max(violation, _SAFE_DISTANCE)
            if store.is_cheaper_whole(excess > 0):
                yield from store.load_whole()
        yield from store.load(members % len(store.slot), worth)

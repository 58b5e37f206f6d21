"""The fast path: solve small working sets loosely, then update every residual once."""

from svmstudio.base import Sliced
from svmstudio.svm.solvers.fast import working_set
from svmstudio.svm.solvers.fast.subproblem import Block
from svmstudio.svm.solvers.iterate import Iterate

# A working set is solved only to this share of the violation, since later sets will move it again.
_VIOLATION_SHARE = 0.05
# Give up on the tolerance after this many rounds within rounding error of the optimum.
_MAX_IDLE_ROUNDS = 12


def solve_fast(state: Iterate, tol: float) -> Sliced[None]:
    """Run until a recomputed residual meets `tol`, unless rounding or stalling prevents it."""
    dual = state.dual
    idle_rounds = 0
    while idle_rounds < _MAX_IDLE_ROUNDS and not state.stalled:
        violation = state.violation
        if violation < tol and state.fresh:
            return
        rounding = dual.rounding(state.beta)
        if violation < max(tol, 4 * rounding):
            if not state.fresh:
                yield from state.refresh()
                violation = state.violation
            if violation < tol:
                return
            idle_rounds += 1
        members, is_last = working_set.choose(state, state.rounds)
        block_tol = tol if len(members) == len(dual) else tol / 2
        if not is_last:
            block_tol = max(block_tol, _VIOLATION_SHARE * violation)
        if store := dual.kernel_sums.store:
            yield from store.load(members % len(store.slot))
        block = Block(state, members, lazy=True)
        yield from block.solve(max(block_tol, rounding / 16), finish=block_tol <= tol)
        changed = yield from block.commit()
        state.check_divergence()
        idle_rounds += not changed
        yield
    yield from state.refresh()

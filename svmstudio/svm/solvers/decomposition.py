"""Optimisers that hand a working set to a QP library: chunking, decomposition, and the whole QP.

They differ only in the set that they choose. One call of the library is one step.
"""

import numpy as np

from svmstudio.base import InputError, Ints, Sliced
from svmstudio.svm.solvers.fast.subproblem import Block
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.library_qp import MAX_VARIABLES, solve_with_library
from svmstudio.svm.solvers.trace import StepKind

_MAX_RECHECKS = 5
# A QP costs the cube of its size. The optimiser gives up after a dozen of the largest.
_MAX_WORK = 12 * MAX_VARIABLES**3


def solve_in_sets(
    state: Iterate, kind: StepKind, size: int, tol: float, max_steps: int
) -> Sliced[None]:
    """Solve one working set after another until `tol` is met or the steps are used up.

    `size` is the size of the working set for decomposition, and the number of variables added at
    each step for chunking.
    """
    members: Ints = np.empty(0, np.int64)
    last_step, rechecks, work = state.steps + max_steps, 0, 0
    while state.steps < last_step and rechecks < _MAX_RECHECKS and work < _MAX_WORK:
        rounding = state.dual.rounding(state.beta)
        if state.violation < max(tol, 4 * rounding):
            yield from state.refresh()
            if state.violation < tol:
                return
            rechecks += 1
        members = _select_working_set(state, kind, size, members)
        if len(members) > MAX_VARIABLES:
            raise InputError(
                f"The QP library can solve for at most {MAX_VARIABLES:,} multipliers at once, but "
                f"this step needs {len(members):,}. Use fewer points, or choose decomposition or "
                "SMO as the optimiser."
            )
        block = Block(state, members)
        yield from solve_with_library(block, max(tol / 2, rounding))
        values = block.beta[: len(members)]
        rechecks += bool((values == state.beta[members]).all())
        yield from state.move(members, values)
        work += len(members) ** 3
        state.evaluations += len(members) ** 2
        state.record(kind, members[None], values[None])
        state.check_divergence()
        yield
    yield from state.refresh()


def _select_working_set(state: Iterate, kind: StepKind, size: int, previous: Ints) -> Ints:
    if kind == StepKind.WHOLE_QP:
        return np.arange(len(state.beta))
    ranked = _rank_by_violation(state)
    if kind == StepKind.CHUNK:
        return np.union1d(state.beta.nonzero()[0], ranked[state.beta[ranked] == 0][:size])
    # Without some of the last set's free multipliers, successive sets undo each other's work.
    kept = previous[state.dual.free(state.beta)[previous]]
    kept = kept[np.argsort(state.dual.excess(state.beta, state.residual)[kept], kind="stable")]
    candidates = np.concatenate(
        [ranked[: max(2, size // 2)], kept, ranked, np.arange(len(state.beta))]
    )
    _, first_seen = np.unique(candidates, return_index=True)
    members: Ints = np.sort(candidates[np.sort(first_seen)[:size]])
    return members


def _rank_by_violation(state: Iterate) -> Ints:
    """Return each variable once: the worst violating pair, then the next worst, and so on."""
    dual, beta, residual = state.dual, state.beta, state.residual
    if not dual.sums:
        return np.argsort(-dual.excess(beta, residual), kind="stable")
    pairs = []
    for group in dual.groups:
        order = group.start + np.argsort(-residual[group], kind="stable")
        rising = order[(beta < dual.upper)[order]]
        falling = order[(beta > dual.lower)[order]][::-1]
        count = min(len(rising), len(falling))
        pairs.append(np.column_stack([rising[:count], falling[:count]]))
    table = np.concatenate(pairs)
    ranked = table[np.argsort(residual[table[:, 1]] - residual[table[:, 0]], kind="stable")].ravel()
    unique_ranked: Ints = ranked[np.sort(np.unique(ranked, return_index=True)[1])]
    return unique_ranked

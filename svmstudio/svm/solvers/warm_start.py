"""Turn multipliers from another problem into a feasible start for this one."""

from collections.abc import Callable

import numpy as np

from svmstudio.base import EPSILON, Floats, Sliced
from svmstudio.base.compiling import compiled_brief
from svmstudio.svm.solvers.dual import Dual, share_out
from svmstudio.svm.solvers.iterate import ROUNDING_LIMIT, Iterate
from svmstudio.svm.solvers.trace import StepKind


def restore_sum(beta: Floats, lower: Floats, upper: Floats, total: float) -> None:
    """Make Σβ = total in place, disturbing as few bounds as possible."""
    missing = total - beta.sum()
    if abs(missing) <= 8 * EPSILON * np.abs(beta).sum():
        return
    bound = upper if missing > 0 else lower
    room = np.abs(bound - beta)
    # Change free multipliers first, then those that would shrink, and zero ones last.
    free = (lower < beta) & (beta < upper)
    order = np.lexsort((-room, beta == 0, ~free))
    shares = np.empty(len(beta))
    shares[order] = share_out(abs(missing), room[order])
    beta[:] = np.where(shares == room, bound, beta + np.sign(missing) * shares)


def _restore_sums(dual: Dual, beta: Floats) -> None:
    for group, (_, total) in zip(dual.groups, dual.sums, strict=True):
        restore_sum(beta[group], dual.lower[group], dual.upper[group], total)


def warm_start(
    dual: Dual, initial: Floats, shortcut: Callable[[Floats], Floats | None] = lambda _: None
) -> Sliced[Iterate]:
    """Return a feasible start close to `initial`, or a cold start if that would be better.

    `shortcut` gives Kβ if it has a cheaper way than the sum of every term.
    """
    beta = _clip_to_box(initial, dual.lower, dual.upper)
    _restore_sums(dual, beta)
    rounding = dual.rounding(beta)
    if rounding > ROUNDING_LIMIT and rounding > ROUNDING_LIMIT * np.abs(dual.target).max():
        beta = dual.first_point()
    product = shortcut(beta)
    if product is None:
        state = yield from Iterate.at(dual, beta)
    else:
        state = Iterate(dual, beta, dual.target - product, fresh=False)
    if dual.may_diverge and state.objective < 0 and not any(total for _, total in dual.sums):
        return (yield from Iterate.at(dual, dual.first_point()))
    return state


def jump_if_better(state: Iterate, beta: Floats, kind: StepKind) -> Sliced[None]:
    """Make β's sums exact, and move there in one step if that raises the dual."""
    _restore_sums(state.dual, beta)
    reached = yield from Iterate.at(state.dual, beta)
    if reached.objective > state.objective:
        moved = np.flatnonzero(beta != state.beta)
        state.record(kind, moved[None], beta[moved][None])
        state.beta, state.residual, state.fresh = beta, reached.residual, True


@compiled_brief
def _clip_to_box(initial: Floats, lower: Floats, upper: Floats) -> Floats:
    beta = np.empty(len(initial))
    for k in range(len(initial)):
        slack = 4 * EPSILON * abs(initial[k])  # A rescaled bound may be one rounding error away.
        inside = lower[k] if initial[k] - lower[k] <= slack else initial[k]
        beta[k] = upper[k] if upper[k] - initial[k] <= slack else inside
    return beta

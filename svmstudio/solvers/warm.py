"""Turns multipliers from another problem into a feasible start for this one."""

import numpy as np

from svmstudio.arrays import EPSILON, Floats
from svmstudio.slices import Sliced
from svmstudio.solvers.dual import Dual, share_out
from svmstudio.solvers.iterate import ROUNDING_LIMIT, Iterate


def restore_sum(beta: Floats, lower: Floats, upper: Floats, total: float) -> None:
    """Make Σβ = total in place, disturbing as few bounds as possible."""
    missing = total - beta.sum()
    if abs(missing) <= 8 * EPSILON * np.abs(beta).sum():
        return
    bound = upper if missing > 0 else lower
    room = np.abs(bound - beta)
    # Free multipliers first, then those that would shrink, and only then new support vectors.
    free = (lower < beta) & (beta < upper)
    order = np.lexsort((-room, beta == 0, ~free))
    given = np.empty(len(beta))
    given[order] = share_out(abs(missing), room[order])
    beta[:] = np.where(given == room, bound, beta + np.sign(missing) * given)


def warm_start(dual: Dual, guess: Floats) -> Sliced[Iterate]:
    """Start from the guess, unless it is worse than knowing nothing."""
    beta = np.clip(guess, dual.lower, dual.upper)
    for bound in (dual.lower, dual.upper):  # a rescaled bound may be one rounding away
        beta = np.where(np.abs(beta - bound) <= 4 * EPSILON * np.abs(beta), bound, beta)
    for group, (_, total) in zip(dual.groups, dual.sums, strict=True):
        restore_sum(beta[group], dual.lower[group], dual.upper[group], total)
    if dual.rounding(beta) > ROUNDING_LIMIT * max(1.0, float(np.abs(dual.target).max())):
        beta = dual.first_point()
    state = yield from Iterate.at(dual, beta)
    if state.objective < 0 and not any(total for _, total in dual.sums) and dual.may_diverge:
        return (yield from Iterate.at(dual, dual.first_point()))
    return state

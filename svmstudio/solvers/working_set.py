"""Which multipliers the fast path works on next."""

import numpy as np

from svmstudio.arrays import Floats, Ints, Mask
from svmstudio.compiling import compiled
from svmstudio.solvers.iterate import Iterate

_WHOLE = 256
_NEWCOMERS = 160
_MOST_FREE = 1500
_NEAR = 48
_RECENT = 32
_SHARE = 0.5


@compiled
def _take_largest(scores: Floats, count: int, chosen: Mask) -> None:
    """Choose `count` more, by their scores. A score of −∞ is never taken."""
    best, where = np.empty(count + 1), np.empty(count + 1, np.int64)
    held, least = 0, -np.inf
    for k in range(len(scores)):
        if scores[k] > least and not chosen[k]:
            at = held
            while at and best[at - 1] < scores[k]:
                best[at], where[at] = best[at - 1], where[at - 1]
                at -= 1
            best[at], where[at] = scores[k], k
            held = min(held + 1, count)
            least = best[count - 1] if held == count else least
    for at in range(held):
        chosen[where[at]] = True


@compiled
def _add_candidates(
    excess: Floats, changed: Ints, chosen: Mask, newcomers: int, recent: int, near: int, turn: int
) -> bool:
    """Returns whether every violator is now chosen."""
    size = len(excess)
    scores = np.empty(size)
    for k in range(size):
        scores[k] = -np.inf
    for k in changed:
        scores[k] = excess[k]
    _take_largest(scores, recent, chosen)
    violators, count = np.empty(size, np.int64), 0
    for k in range(size):
        violators[count] = k
        count += (excess[k] > 0) & (not chosen[k])
        scores[k] = -abs(excess[k])
    # The worst violators lie close together and are mended by the same step, so spread out.
    stride = count // newcomers + 1
    for at in range(turn % stride, count, stride):
        chosen[violators[at]] = True
    _take_largest(scores, near, chosen)
    return stride == 1


def choose(state: Iterate, changed: Ints, turn: int) -> tuple[Ints, bool]:
    """The free multipliers, those just changed, violators, and the points nearest the margin.

    Also returns whether no violator was left out.
    """
    dual = state.dual
    if len(dual) <= _WHOLE:
        return np.arange(len(dual)), True
    excess = dual.excess(state.beta, state.residual)
    chosen = dual.free(state.beta)
    count = int(np.count_nonzero(chosen))
    if count > _MOST_FREE:
        free = chosen.nonzero()[0]
        chosen[free[(-excess[free]).argpartition(_MOST_FREE)[_MOST_FREE:]]] = False
    newcomers = max(_NEWCOMERS, int(min(count, _MOST_FREE) * _SHARE))
    complete = _add_candidates(excess, changed, chosen, newcomers, _RECENT, _NEAR, turn)
    if not complete:
        chosen[state.worst()] = True
    return chosen.nonzero()[0], complete

"""Which multipliers the fast path works on next."""

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.solvers.iterate import Iterate

_WHOLE = 256
_NEWCOMERS = 160
_MOST_FREE = 1500
_NEAR = 48
_RECENT = 32


def largest(scores: Floats, count: int) -> Ints:
    if count >= len(scores):
        return np.arange(len(scores))
    return (-scores).argpartition(count)[:count]


def choose(state: Iterate, changed: Ints, turn: int) -> Ints:
    """The free multipliers, those just changed, violators, and the points nearest the margin."""
    dual = state.dual
    if len(dual) <= _WHOLE:
        return np.arange(len(dual))
    excess = dual.excess(state.beta, state.residual)
    chosen = dual.free(state.beta)
    free = chosen.nonzero()[0]
    if len(free) > _MOST_FREE:
        chosen[:] = False
        chosen[free[largest(excess[free], _MOST_FREE)]] = True
    changed = changed[~chosen[changed]]
    chosen[changed[largest(excess[changed], _RECENT)]] = True
    violators = ((excess > 0) & ~chosen).nonzero()[0]
    # The worst violators lie close together and are mended by the same step, so spread out.
    stride = len(violators) // max(_NEWCOMERS, min(len(free), _MOST_FREE) // 2) + 1
    chosen[violators[turn % stride :: stride]] = True
    chosen[largest(np.where(chosen, -np.inf, -np.abs(excess)), _NEAR)] = True
    chosen[state.worst()] = True
    return chosen.nonzero()[0]

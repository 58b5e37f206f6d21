"""Which multipliers the fast path works on next."""

import math

import numpy as np

from svmstudio.arrays import Floats, Ints, Mask
from svmstudio.compiling import compiled
from svmstudio.solvers.dual import Dual
from svmstudio.solvers.iterate import Iterate

# Up to these sizes the set is the whole problem: with lazy rows, and with a matrix made beforehand.
_WHOLE, _WHOLE_EAGER = 1024, 256
_MAX_WHOLE = 2000
# Together these stay within a block's 4,096 variables.
_MAX_FREE, _MAX_NEWCOMERS, _MAX_NEAR = 1500, 2000, 500
_EAGER_NEWCOMERS = 160
# A float's exponent and first two bits sort it into one of these, four to an octave.
_BIN_SHIFT, _BINS = 50, 2**13


@compiled
def _bin(excess: float) -> int:
    return np.float64(abs(excess)).view(np.int64) >> _BIN_SHIFT  # type: ignore[return-value]


@compiled
def _add_candidates(excess: Floats, chosen: Mask, newcomers: int, near: int, turn: int) -> int:
    """Returns how many violators there were to choose from."""
    size = len(excess)
    violators, count = np.empty(size, np.int64), 0
    for k in range(size):
        violators[count] = k
        count += (excess[k] > 0) & (not chosen[k])
    # The worst violators lie close together and are mended by the same step, so spread out.
    stride = count // newcomers + 1
    for at in range(turn % stride, count, stride):
        chosen[violators[at]] = True
    counts = np.empty(_BINS, np.int64)
    for place in range(_BINS):
        counts[place] = 0
    for k in range(size):
        counts[_bin(excess[k])] += not chosen[k]
    last = 0
    while last < _BINS - 1 and counts[last] < near:
        near, last = near - counts[last], last + 1
    for k in range(size):
        place = _bin(excess[k])
        if place <= last and not chosen[k]:
            chosen[k] = place < last or near > 0
            near -= place == last
    return count


def _balanced_size(dual: Dual) -> int:
    """A larger set makes each step dearer but needs fewer rounds, so the best size grows as the
    root of what a round costs: the sum over every point, a few passes, and the interpreter.
    """
    return math.isqrt(dual.kernel_sums.cost(300) + 15 * len(dual) + 50_000)


def choose(state: Iterate, turn: int) -> tuple[Ints, bool]:
    """The free multipliers, a spread of violators, and the points nearest the margin.

    Also returns whether the violators are so few that this set is likely to be the last.
    """
    dual = state.dual
    size, lazy = len(dual), dual.kernel.jit_params is not None
    if size <= (_WHOLE if lazy else _WHOLE_EAGER):
        return np.arange(size), True
    base = _balanced_size(dual) if lazy else _EAGER_NEWCOMERS
    if lazy and size <= min(4 * base, _MAX_WHOLE):
        return np.arange(size), True
    excess = dual.excess(state.beta, state.residual)
    chosen = dual.free(state.beta)
    count = int(np.count_nonzero(chosen))
    if count > _MAX_FREE:
        free = chosen.nonzero()[0]
        chosen[free[(-excess[free]).argpartition(_MAX_FREE)[_MAX_FREE:]]] = False
        count = _MAX_FREE
    newcomers = min(base + count // 2, _MAX_NEWCOMERS)
    near = min((base + count) // 4, _MAX_NEAR)
    violators = _add_candidates(excess, chosen, newcomers, near, turn)
    if violators >= newcomers:
        chosen[state.worst()] = True
    return chosen.nonzero()[0], 2 * violators < near

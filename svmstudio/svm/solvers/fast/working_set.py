"""Choose the multipliers that the fast path works on next."""

import math

import numpy as np

from svmstudio.base import Floats, Ints, Mask
from svmstudio.base.compiling import compiled
from svmstudio.svm.solvers.dual import Dual
from svmstudio.svm.solvers.iterate import Iterate
from svmstudio.svm.solvers.row_store import MAX_WHOLE_POINTS, WHOLE_SHARE, RowStore

# Up to these sizes the set is the whole problem: with lazy rows, and with a matrix made beforehand.
_FULL_SIZE, _FULL_SIZE_EAGER = 1024, 256
# Together these stay within a block's 4,096 variables.
_MAX_FREE, _MAX_NEW, _MAX_NEAR = 1500, 2000, 500
# With more free multipliers than this, even narrow data repays storing its rows.
_MANY_FREE = 2200
# A set takes this many points whose rows are stored, or more if its own rows are lazy.
_MAX_STORED, _MAX_STORED_LAZY, _MAX_UNSTORED = 900, 2000, 380
_EAGER_NEW, _WIDE_NEW = 160, 96
# A float's exponent and first two bits sort it into one of these, four to an octave.
_BIN_SHIFT, _BINS = 50, 2**13


@compiled
def _bin(excess: float) -> int:
    return np.float64(abs(excess)).view(np.int64) >> _BIN_SHIFT  # type: ignore[return-value]


@compiled
def _add_candidates(excess: Floats, chosen: Mask, n_new: int, n_near: int, round_index: int) -> int:
    """Mark violators and points near the margin in `chosen`, and return the violator count."""
    size = len(excess)
    violators, count = np.empty(size, np.int64), 0
    for k in range(size):
        violators[count] = k
        count += (excess[k] > 0) & (not chosen[k])
    # The worst violators lie close together and are fixed by the same step, so spread the choice.
    stride = count // n_new + 1
    for position in range(round_index % stride, count, stride):
        chosen[violators[position]] = True
    counts = np.empty(_BINS, np.int64)
    for bin_index in range(_BINS):
        counts[bin_index] = 0
    for k in range(size):
        counts[_bin(excess[k])] += not chosen[k]
    last_bin = 0
    while last_bin < _BINS - 1 and counts[last_bin] < n_near:
        n_near, last_bin = n_near - counts[last_bin], last_bin + 1
    for k in range(size):
        bin_index = _bin(excess[k])
        if bin_index <= last_bin and not chosen[k]:
            chosen[k] = bin_index < last_bin or n_near > 0
            n_near -= bin_index == last_bin
    return count


def _balanced_size(dual: Dual) -> int:
    """Return the working set size that balances the cost of steps against that of rounds.

    A larger set makes each step cost more but needs fewer rounds, so the best size grows as the
    square root of a round's cost: the sum over every point, a few passes, and the interpreter.
    """
    return math.isqrt(dual.kernel_sums.cost(300) + 15 * len(dual) + 50_000)


def _keep_worst(chosen: Mask, excess: Floats, limit: int) -> None:
    """Leave at most `limit` variables marked in `chosen`: those with the largest excess."""
    members = chosen.nonzero()[0]
    if len(members) > limit:
        chosen[members[(-excess[members]).argpartition(limit)[limit:]]] = False


def _choose_wide(state: Iterate, store: RowStore) -> tuple[Ints, bool]:
    """Choose as `choose` does, but take few points whose rows have yet to be computed."""
    dual, n_points, stored_share = state.dual, len(store.slot), store.share
    if n_points <= _FULL_SIZE_EAGER or (dual.copies == 1 and stored_share == 1):
        return np.arange(len(dual)), True
    excess = dual.excess(state.beta, state.residual)
    is_near = np.tile(store.slot >= 0, dual.copies) & (excess > -0.05 * state.violation)
    chosen = dual.free(state.beta) | is_near
    new = ((excess > 0) & ~chosen).nonzero()[0]
    # If many violators are left after a few rounds, most rows will be needed.
    takes_all = stored_share > 1 / 12 and len(new) > WHOLE_SHARE * n_points
    if takes_all and dual.copies == 1:
        return np.arange(len(dual)), True
    if (takes_all or stored_share == 1) and len(dual.sums) == 1:
        # With one of each point's two variables, the stored matrix serves as it is.
        urgency = np.where(state.beta != 0, np.inf, excess).reshape(2, -1)
        if (np.isfinite(urgency[0]) | np.isfinite(urgency[1])).all():
            return np.arange(n_points) + n_points * urgency.argmax(axis=0), False
    stride = 1 if takes_all else len(new) // (_WIDE_NEW + int(np.count_nonzero(state.beta))) + 1
    chosen[new[state.rounds % stride :: stride]] = True
    _keep_worst(chosen, excess, _MAX_FREE + _MAX_NEW)
    chosen[state.worst()] = True
    return chosen.nonzero()[0], len(new) < _WIDE_NEW // 6


def _choose_stored(state: Iterate, store: RowStore) -> tuple[Ints, bool]:
    """Choose as `choose` does, but among more free multipliers than one set can hold.

    The worst violators alone would zigzag, as they all point one way, so chance has a large say.
    """
    dual = state.dual
    excess = dual.excess(state.beta, state.residual)
    luck = np.random.default_rng(state.rounds).random(len(dual))
    is_stored = np.tile(store.slot >= 0, dual.copies)
    chosen, new = is_stored & (excess > -0.02 * state.violation), ~is_stored & (excess > 0)
    limit = _MAX_STORED if dual.kernel_sums.is_wide else _MAX_STORED_LAZY
    limit = min(limit, len(store.rows) - 2 * _MAX_UNSTORED)
    is_last = np.count_nonzero(chosen) <= limit and np.count_nonzero(new) < _MAX_UNSTORED / 16
    _keep_worst(chosen, excess * np.square(np.square(luck)), limit)
    _keep_worst(new, excess * np.square(luck), _MAX_UNSTORED)
    chosen |= new
    chosen[state.worst()] = True
    return chosen.nonzero()[0], bool(is_last)


def choose(state: Iterate) -> tuple[Ints, bool]:
    """Return a working set: the free multipliers, some violators, and points near the margin.

    Also return whether the violators are so few that this set is likely to be the last.
    """
    dual = state.dual
    size, lazy = len(dual), dual.kernel.jit_params is not None
    if size > MAX_WHOLE_POINTS and np.count_nonzero(dual.free(state.beta)) > _MANY_FREE:
        dual.kernel_sums.keep_rows()  # Many rounds will move the same multipliers.
    if store := dual.kernel_sums.store:
        is_small = len(store.slot) <= MAX_WHOLE_POINTS
        return (_choose_wide if is_small else _choose_stored)(state, store)
    if size <= (_FULL_SIZE if lazy else _FULL_SIZE_EAGER):
        return np.arange(size), True
    base = _balanced_size(dual) if lazy else _EAGER_NEW
    if lazy and size <= min(4 * base, MAX_WHOLE_POINTS):
        return np.arange(size), True
    excess = dual.excess(state.beta, state.residual)
    chosen = dual.free(state.beta)
    _keep_worst(chosen, excess, _MAX_FREE)
    count = int(np.count_nonzero(chosen))
    n_new = min(base + count // 2, _MAX_NEW)
    n_near = min((base + count) // 4, _MAX_NEAR)
    violators = _add_candidates(excess, chosen, n_new, n_near, state.rounds)
    if violators >= n_new:
        chosen[state.worst()] = True
    return chosen.nonzero()[0], 2 * violators < n_near

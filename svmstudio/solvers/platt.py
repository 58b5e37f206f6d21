"""SMO with Platt's heuristics (1998) for choosing the pair.

The outer loop sweeps over all points once, then over the free ones until they settle, and so on,
and examines each that breaks KKT against a running threshold b. The run stops by the same test as
the other optimisers. Platt's b can be stale enough to hide a violation (Keerthi et al., 2001), so
after a full sweep that changes nothing it is reset to the middle of the worst pair.
"""

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.compiling import compiled
from svmstudio.solvers.smo import CONVERGED, NO_INDEX, PAUSED, UNBOUNDED, extremes, take_step

# What the sweep remembers between calls.
_POSITION, _FREE_ONLY, _CHANGED, _THRESHOLD, _RANDOM = range(5)
_MODULUS, _MULTIPLIER = 2**31 - 1, 48271  # Park and Miller's generator


def new_sweep(threshold: float, seed: int) -> Floats:
    random = np.random.default_rng(seed).integers(1, _MODULUS)
    return np.array([0, 0, 0, threshold, random], np.float64)


@compiled
def _can_step(
    i: int, k: int, lower: Floats, upper: Floats, beta: Floats, residual: Floats, least: float
) -> bool:
    up, down = (i, k) if residual[i] > residual[k] else (k, i)
    steep = residual[up] - residual[down] >= least
    return bool(steep and beta[up] < upper[up] and beta[down] > lower[down])


@compiled
def _partner(
    i: int, start: int, lower: Floats, upper: Floats, beta: Floats, residual: Floats, least: float
) -> int:
    """The free point whose error differs most; else any free one; else any, from a random start."""
    size = len(beta)
    j, widest = NO_INDEX, 0.0
    for k in range(size):
        if lower[k] < beta[k] < upper[k] and abs(residual[i] - residual[k]) > widest:
            j, widest = k, abs(residual[i] - residual[k])
    if j >= 0 and _can_step(i, j, lower, upper, beta, residual, least):
        return j
    for turn in range(2 * size):
        k = (start + turn) % size
        eligible = turn >= size or lower[k] < beta[k] < upper[k]
        if eligible and _can_step(i, k, lower, upper, beta, residual, least):
            return k
    return -1


@compiled
def run(
    sweep: Floats, rows: Floats, slot: Ints,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, moved: Ints, values: Floats,
) -> tuple[int, int]:  # fmt: skip
    """As `smo.run`. Each step is logged with the examined point first."""
    size, step = len(beta), 0
    _, highest, _, lowest = extremes(lower, upper, beta, residual, 0, size)
    while highest - lowest >= tol:
        if step == len(moved):
            return step, PAUSED
        if sweep[_POSITION] == size:
            if not sweep[_FREE_ONLY] and not sweep[_CHANGED]:
                if sweep[_THRESHOLD] == (highest + lowest) / 2:
                    break  # the violation is all rounding
                sweep[_THRESHOLD] = (highest + lowest) / 2
            else:
                sweep[_FREE_ONLY] = sweep[_CHANGED]
            sweep[_POSITION] = sweep[_CHANGED] = 0
        i = int(sweep[_POSITION])
        negative_gradient = residual[i] - sweep[_THRESHOLD]
        breaks = (negative_gradient >= tol / 2 and beta[i] < upper[i]) or (
            -negative_gradient >= tol / 2 and beta[i] > lower[i]
        )
        if breaks and (not sweep[_FREE_ONLY] or lower[i] < beta[i] < upper[i]):
            j = _partner(i, int(sweep[_RANDOM]) % size, lower, upper, beta, residual, tol / 2)
            if j >= 0:
                if slot[i] < 0 or slot[j] < 0:
                    return step, i if slot[i] < 0 else j
                up, down = (i, j) if residual[i] > residual[j] else (j, i)
                if not take_step(
                    up, down, rows[slot[up]], rows[slot[down]], lower, upper, beta, residual
                ):
                    return step, UNBOUNDED
                if lower[i] < beta[i] < upper[i]:
                    sweep[_THRESHOLD] = residual[i]
                elif lower[j] < beta[j] < upper[j]:
                    sweep[_THRESHOLD] = residual[j]
                else:
                    sweep[_THRESHOLD] = (residual[i] + residual[j]) / 2
                sweep[_CHANGED] = 1
                sweep[_RANDOM] = int(sweep[_RANDOM]) * _MULTIPLIER % _MODULUS
                moved[step, 0], moved[step, 1] = i, j
                values[step, 0], values[step, 1] = beta[i], beta[j]
                step += 1
                _, highest, _, lowest = extremes(lower, upper, beta, residual, 0, size)
        sweep[_POSITION] += 1
    return step, CONVERGED

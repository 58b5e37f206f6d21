"""SMO with Platt's heuristics (1998) for choosing the pair.

The outer loop sweeps over all points once, then over the free ones until they settle, and so on,
and examines each that breaks KKT against a running threshold b. The run stops by the same test as
the other optimisers. Platt's b can be stale enough to hide a violation (Keerthi et al., 2001), so
after a full sweep that changes nothing it is reset to the middle of the worst pair.
"""

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.compiling import compiled, compiled_steps
from svmstudio.svm.solvers.smo import CONVERGED, NO_INDEX, PAUSED, UNBOUNDED, extremes, take_step

# These index the array in which the sweep keeps its state between calls.
_POSITION, _FREE_ONLY, _CHANGED, _THRESHOLD, _RANDOM = range(5)
_MODULUS, _MULTIPLIER = 2**31 - 1, 48271  # These define Park and Miller's random generator.


def new_sweep(threshold: float, seed: int) -> Floats:
    random = np.random.default_rng(seed).integers(1, _MODULUS)
    return np.array([0, 0, 0, threshold, random], np.float64)


@compiled
def _can_step(
    i: int, k: int, lower: Floats, upper: Floats, beta: Floats, residual: Floats, min_slope: float
) -> bool:
    rising, falling = (i, k) if residual[i] > residual[k] else (k, i)
    steep = residual[rising] - residual[falling] >= min_slope
    return bool(steep and beta[rising] < upper[rising] and beta[falling] > lower[falling])


@compiled
def _select_partner(
    i: int, start: int,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats, min_slope: float,
) -> int:  # fmt: skip
    """Return the variable to pair with i, or −1 if none allows a step.

    It tries the free point whose error differs most, then any free point, then any point. The last
    two searches begin at the random index `start`.
    """
    size = len(beta)
    j, max_difference = NO_INDEX, 0.0
    for k in range(size):
        if lower[k] < beta[k] < upper[k] and abs(residual[i] - residual[k]) > max_difference:
            j, max_difference = k, abs(residual[i] - residual[k])
    if j >= 0 and _can_step(i, j, lower, upper, beta, residual, min_slope):
        return j
    for attempt in range(2 * size):
        k = (start + attempt) % size
        eligible = attempt >= size or lower[k] < beta[k] < upper[k]
        if eligible and _can_step(i, k, lower, upper, beta, residual, min_slope):
            return k
    return -1


@compiled_steps
def run(
    sweep: Floats, rows: Floats, slot: Ints,
    lower: Floats, upper: Floats, beta: Floats, residual: Floats,
    tol: float, moved: Ints, values: Floats,
) -> tuple[int, int]:  # fmt: skip
    """Take steps as `smo.run` does, logging each with the examined point first."""
    size, step = len(beta), 0
    _, highest, _, lowest = extremes(lower, upper, beta, residual, 0, size)
    while highest - lowest >= tol:
        if step == len(moved):
            return step, PAUSED
        if sweep[_POSITION] == size:
            if not sweep[_FREE_ONLY] and not sweep[_CHANGED]:
                if sweep[_THRESHOLD] == (highest + lowest) / 2:
                    break  # The remaining violation is only rounding error.
                sweep[_THRESHOLD] = (highest + lowest) / 2
            else:
                sweep[_FREE_ONLY] = sweep[_CHANGED]
            sweep[_POSITION] = sweep[_CHANGED] = 0
        i = int(sweep[_POSITION])
        negative_gradient = residual[i] - sweep[_THRESHOLD]
        violates = (negative_gradient >= tol / 2 and beta[i] < upper[i]) or (
            -negative_gradient >= tol / 2 and beta[i] > lower[i]
        )
        if violates and (not sweep[_FREE_ONLY] or lower[i] < beta[i] < upper[i]):
            j = _select_partner(
                i, int(sweep[_RANDOM]) % size, lower, upper, beta, residual, tol / 2
            )
            if j >= 0:
                if slot[i] < 0 or slot[j] < 0:
                    return step, i if slot[i] < 0 else j
                rising, falling = (i, j) if residual[i] > residual[j] else (j, i)
                if not take_step(
                    rising, falling, rows[slot[rising]], rows[slot[falling]],
                    lower, upper, beta, residual,
                ):  # fmt: skip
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

"""Settle the ties that rounding error would otherwise decide at random, drawing speckle."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import EPSILON, Floats, Mask, Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.plane import values_on_grid
from svmstudio.svm.machines.data import ClassPair
from svmstudio.svm.machines.fitted import winners
from svmstudio.svm.machines.solution import CONSTANT_SPREAD, Solution

# The grid drops smaller kernel values than this, because their products are slow.
_NEGLIGIBLE = 1e-150


@dataclass(frozen=True, eq=False)
class Settled:
    """Grids of scores, moved by their rounding error so that ties always fall the same way."""

    grids: Floats
    tied: Mask | None = None
    """The samples whose prediction was a tie, if they cover an area."""


def noise_of(solution: Solution) -> float:
    """Return the largest difference in f that may be only rounding error."""
    return solution.rounding * (CONSTANT_SPREAD if solution.constant else 8)


def settle_ties(
    scene: Scene, solutions: list[Solution], grids: Floats, xs: Floats, ys: Floats
) -> Sliced[Settled]:
    """Settle the ties in a stack of grids, which has one grid for each solution."""
    pairs = [solution.problem.class_pair for solution in solutions]
    bounds = np.array([noise_of(solution) for solution in solutions])[:, None, None]
    if not _covers_an_area(_tied(pairs, grids, bounds)):
        return Settled(grids)
    noise = np.empty_like(grids)
    for index, solution in enumerate(solutions):
        noise[index] = yield from _local_noise(scene, solution, grids[index], xs, ys)
        yield
    tied = _tied(pairs, grids, noise)
    if not _covers_an_area(tied):
        return Settled(grids)
    if _by_highest_score(pairs):  # As in a prediction, a tie goes to the first class.
        ranks = np.arange(len(grids))[:, None, None]
        return Settled(grids - 2 * ranks * noise.max(axis=0), tied)
    return Settled(grids + noise, tied)  # As in a prediction, f = 0 counts as positive.


def _covers_an_area(tied: Mask) -> bool:
    """Return whether a whole cell is tied. An ordinary boundary may pass through single samples."""
    return bool((tied[:-1, :-1] & tied[:-1, 1:] & tied[1:, :-1] & tied[1:, 1:]).any())


def _by_highest_score(pairs: list[ClassPair]) -> bool:
    return len(pairs) > 1 and pairs[0][0] is None


def _tied(pairs: list[ClassPair], grids: Floats, noise: Floats) -> Mask:
    """Return the samples at which the noise could change the prediction."""
    if _by_highest_score(pairs):
        rivals = grids + noise >= (grids - noise).max(axis=0)
        return np.asarray(rivals.sum(axis=0) > 1)
    tied: Mask = np.asarray((np.abs(grids) <= noise).any(axis=0))
    if len(pairs) > 1 and tied.any():  # A tie between two classes that both lose changes nothing.
        tied &= winners(pairs, grids + noise) != winners(pairs, grids - noise)
    return tied


def _local_noise(
    scene: Scene, solution: Solution, grid: Floats, xs: Floats, ys: Floats
) -> Sliced[Floats | float]:
    """Return the rounding error at each sample.

    Far from the points, a narrow kernel gives tiny scores whose signs are still exact.
    """
    f, bound = solution.expansion, noise_of(solution)
    if np.ptp(grid) <= bound:
        return bound + math.ulp(0.0)
    if not f.kernel.width:
        return 8 * solution.rounding
    sizes = replace(f, weights=np.abs(f.weights), offset=abs(f.offset))
    total = yield from values_on_grid(scene, sizes, xs, ys)
    return 8 * EPSILON * total + _NEGLIGIBLE * float(sizes.weights.sum())

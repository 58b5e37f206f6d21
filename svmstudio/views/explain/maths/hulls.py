"""Read the dual as the search for the nearest points of two convex hulls.

This follows Bennett and Bredensteiner (2000). Everything is in the kernel's coordinates.
"""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Sliced
from svmstudio.svm.machines.data import PAIR_WITHOUT_WEIGHT
from svmstudio.svm.machines.solution import Solution

# A reduced hull of many points has thousands of corners, most of them too slight to see.
_TOLERANCE = 1e-4
_MAX_VALUES_IN_A_SLICE = 300_000


@dataclass(frozen=True, eq=False)
class ClassHull:
    """One class's convex hull, its reduced hull, and its end of the segment between the hulls."""

    whole: Floats
    reduced: Floats
    cap: float
    """The largest weight that one point may have in the reduced hull."""
    end: Floats | None
    """The mean of the class's points weighted by α, or None while every α is 0."""


@dataclass(frozen=True, eq=False)
class Hulls:
    """The hulls of the negative and the positive class for one solution."""

    solution: Solution
    sides: tuple[ClassHull, ...]

    @property
    def segment(self) -> Floats | None:
        ends = [side.end for side in self.sides if side.end is not None]
        return np.array(ends) if len(ends) == 2 else None

    @property
    def is_reduced(self) -> bool:
        return any(side.cap < 1 for side in self.sides)


def hulls_of(solution: Solution) -> Sliced[Hulls]:
    problem, sides = solution.problem, []
    for sign in (-1, 1):
        own = (problem.target == sign) & (solution.limits > 0)
        if not own.any():
            raise InputError(PAIR_WITHOUT_WEIGHT)
        points, alpha = problem.points[own], solution.alpha[own]
        total = float(alpha.sum())
        # A class's points all have the same limit.
        cap = min(1.0, float(solution.limits[own][0]) / total) if total else 1.0
        whole = yield from outline(points)
        reduced = whole if cap == 1 else (yield from outline(points, cap, _TOLERANCE))
        end = alpha @ points / total if total else None
        sides.append(ClassHull(whole, reduced, cap, end))
    return Hulls(solution, tuple(sides))


def outline(points: Floats, cap: float = 1.0, tolerance: float = 1e-12) -> Sliced[Floats]:
    """Return, anticlockwise, the corners of the set of weighted means with no weight above `cap`.

    Each round pushes every edge outwards, and adds the farthest mean if it lies beyond that edge.
    """
    centre = points.mean(axis=0)
    points, slack = points - centre, tolerance * float(np.ptp(points, axis=0).max())
    compass = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
    corners = yield from _farthest_means(points, cap, compass)
    is_open = np.ones(len(corners), bool)
    while is_open.any():
        edges = np.flatnonzero(is_open)
        along = (np.roll(corners, -1, axis=0) - corners)[edges]
        outwards = along[:, ::-1] * (1, -1)
        farthest = yield from _farthest_means(points, cap, outwards)
        reach = ((farthest - corners[edges]) * outwards).sum(axis=1)
        is_beyond = reach > slack * np.hypot(*along.T)
        is_open[edges] = is_beyond
        corners = np.insert(corners, edges[is_beyond] + 1, farthest[is_beyond], axis=0)
        is_open = np.insert(is_open, edges[is_beyond] + 1, True)
    return np.asarray(corners + centre)


def _farthest_means(points: Floats, cap: float, directions: Floats) -> Sliced[Floats]:
    """Go as far as possible in each direction, by giving the leading points their full cap."""
    weights = np.clip(1 - cap * np.arange(len(points)), 0, cap)
    weights, means = weights[weights > 0], []
    n_parts = min(len(directions), len(directions) * len(points) // _MAX_VALUES_IN_A_SLICE + 1)
    for part in np.array_split(directions, n_parts):
        # Only the last of the leaders has a smaller weight, so the others need no sorting.
        leaders = np.argpartition(-part @ points.T, len(weights) - 1, axis=1)[:, : len(weights)]
        means.append(weights @ points[leaders])
        yield
    return np.vstack(means)

"""The points in feature space, or in as much of it as three dimensions can show."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.sampling import sample_rows
from svmstudio.arrays import EPSILON, Floats, Ints
from svmstudio.errors import InputError
from svmstudio.kernels import Polynomial
from svmstudio.machines.solution import Solution
from svmstudio.slices import Sliced

MAX_POINTS = 500


@dataclass(frozen=True, eq=False)
class Lift:
    rows: Ints
    flat: Floats
    """Where those points lie in the plane that the kernel sees."""
    coords: Floats
    normal: Floats
    """Of unit length. A place's signed distance from the plane is place·normal + offset."""
    offset: float
    margin: float
    """The distance to each margin plane."""
    exact: bool
    """Whether this is the whole of feature space, and not a projection."""
    total: int


def lift(solution: Solution, previous: Lift | None = None) -> Sliced[Lift]:
    """A projection is turned about w to match the previous one, so that it never flips."""
    kernel, part = solution.expansion.kernel, solution.part
    if not kernel.is_psd:
        raise InputError(
            "This kernel may be indefinite, so there is no feature space to lift the points into. "
            "Choose another kernel, or see f as a surface."
        )
    if solution.norm_squared <= 16 * solution.rounding * solution.alpha.sum():
        raise InputError("w is 0 at this step, so there is no plane yet.")
    chosen = sample_rows(len(part), MAX_POINTS)
    rows, points = part.rows[chosen], part.points[chosen]
    if isinstance(kernel, Polynomial) and (kernel.degree, kernel.coef0) == (2, 0):
        w = solution.coefficients @ _squares(part.points, kernel.gamma)
        norm = float(np.linalg.norm(w)) or 1.0
        plane = w / norm, solution.expansion.b / norm, solution.level / norm
        return Lift(rows, points, _squares(points, kernel.gamma), *plane, True, len(part))

    norm = math.sqrt(solution.norm_squared)
    heights = solution.values[chosen] / norm
    seen = points - solution.expansion.origin
    gram = kernel.matrix(seen, seen)
    yield
    noise = 64 * EPSILON * float(gram.trace())
    along, means = heights - heights.mean(), gram.mean(axis=0)
    gram += means.mean() - means - means[:, None] - np.outer(along, along)
    values, vectors = np.linalg.eigh(gram)
    across = vectors[:, -2:] * np.sqrt(np.where(values[-2:] > noise, values[-2:], 0))
    across = np.pad(across, ((0, 0), (2 - across.shape[1], 0)))  # one point has one eigenvector
    guide = points - points.mean(axis=0)
    if previous is not None and not previous.exact and _continues(previous.flat, points):
        shared = min(len(points), len(previous.flat))
        guide = np.zeros_like(guide)
        guide[:shared] = previous.coords[:shared, :2]
    left, _, right = np.linalg.svd(across.T @ guide)
    coords = np.column_stack([across @ left @ right, heights])
    return Lift(
        rows, points, coords, np.array([0.0, 0, 1]), 0.0, solution.level / norm, False, len(part)
    )


def _squares(points: Floats, gamma: float) -> Floats:
    x1, x2 = points.T
    return np.column_stack([gamma * x1 * x1, gamma * math.sqrt(2) * x1 * x2, gamma * x2 * x2])


def _continues(old: Floats, new: Floats) -> bool:
    """Most points have not moved, or all have kept their arrangement, as when many are dragged."""
    shared = min(len(old), len(new))
    old, new = old[:shared], new[:shared]
    if (old == new).all(axis=1).mean() >= 0.5:
        return True
    old, new = old - old.mean(axis=0), new - new.mean(axis=0)
    return bool((old * new).sum() >= 0.8 * np.linalg.norm(old) * np.linalg.norm(new))

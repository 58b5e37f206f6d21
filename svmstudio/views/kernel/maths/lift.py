"""The points in feature space, or in as much of it as three dimensions can show."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.scene.solved.along_f import remove_mean_and_w
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.kernels import Polynomial
from svmstudio.svm.machines.solution import Solution

MAX_POINTS = 500


@dataclass(frozen=True, eq=False)
class Lift:
    """A sample of the points in three dimensions of feature space, with the separating plane."""

    rows: Ints
    flat: Floats
    """Where those points lie in the plane that the kernel sees."""
    coords: Floats
    normal: Floats
    """The plane's unit normal. The signed distance of a point p from it is p·normal + offset."""
    offset: float
    margin: float
    """The distance to each margin plane."""
    exact: bool
    """Whether this is the whole of feature space, and not a projection."""
    total: int


def lift(solution: Solution, previous: Lift | None = None) -> Sliced[Lift]:
    """Map a sample of the points into three dimensions of feature space.

    A projection is rotated about w to match the previous one, so that it never flips.
    """
    kernel, problem = solution.expansion.kernel, solution.problem
    if not kernel.is_psd:
        raise InputError(
            "This kernel may be indefinite, so there is no feature space to lift the points into. "
            "Choose another kernel."
        )
    if solution.norm_squared <= 16 * solution.rounding * solution.alpha.sum():
        raise InputError("w is 0 at this step, so there is no plane yet.")
    sample = sample_rows(len(problem), MAX_POINTS)
    rows, points = problem.rows[sample], problem.points[sample]
    in_a_plane = points.shape[1] == 2
    if in_a_plane and isinstance(kernel, Polynomial) and (kernel.degree, kernel.coef0) == (2, 0):
        w = solution.coefficients @ _quadratic_features(problem.points, kernel.gamma)
        norm = float(np.linalg.norm(w)) or 1.0
        plane = w / norm, solution.expansion.b / norm, solution.level / norm
        return Lift(
            rows, points, _quadratic_features(points, kernel.gamma), *plane, True, len(problem)
        )

    norm = math.sqrt(solution.norm_squared)
    heights = solution.values[sample] / norm
    shifted = points - solution.expansion.origin
    gram = kernel.matrix(shifted, shifted)
    yield
    noise = remove_mean_and_w(gram, heights - heights.mean())
    values, vectors = np.linalg.eigh(gram)
    lateral = vectors[:, -2:] * np.sqrt(np.where(values[-2:] > noise, values[-2:], 0))
    # A single point has only one eigenvector, so pad to two columns.
    lateral = np.pad(lateral, ((0, 0), (2 - lateral.shape[1], 0)))
    reference = points - points.mean(axis=0) if in_a_plane else lateral
    if (
        previous
        and not previous.exact
        and (not in_a_plane or _is_small_edit(previous.flat, points))
    ):
        n_shared = min(len(points), len(previous.flat))
        reference = np.zeros_like(reference)
        reference[:n_shared] = previous.coords[:n_shared, :2]
    left, _, right = np.linalg.svd(lateral.T @ reference)
    coords = np.column_stack([lateral @ left @ right, heights])
    flat = points if in_a_plane else coords[:, :2]  # Wide data rises straight up.
    return Lift(
        rows, flat, coords, np.array([0.0, 0, 1]), 0.0, solution.level / norm, False, len(problem)
    )


def _quadratic_features(points: Floats, gamma: float) -> Floats:
    x1, x2 = points.T
    return np.column_stack([gamma * x1 * x1, gamma * math.sqrt(2) * x1 * x2, gamma * x2 * x2])


def _is_small_edit(old: Floats, new: Floats) -> bool:
    """Return whether the new points are a small edit of the old ones.

    They are if most have not moved, or if all have kept their arrangement, as when many are dragged
    together.
    """
    shared = min(len(old), len(new))
    old, new = old[:shared], new[:shared]
    if (old == new).all(axis=1).mean() >= 0.5:
        return True
    old, new = old - old.mean(axis=0), new - new.mean(axis=0)
    return bool((old * new).sum() >= 0.8 * np.linalg.norm(old) * np.linalg.norm(new))

"""The hard-margin problem in the plane of w, and the lines that separate two classes.

Eliminating b leaves the constraint w·(x₊ − x₋) ≥ 2 for each pair of points from different classes.
Everything is in the kernel's coordinates.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Ints, Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.training import prepare, train_problem
from svmstudio.views.explain.maths.hulls import outline


@dataclass(frozen=True, eq=False)
class Primal:
    """The constraints on w, and the shortest w that meets them all."""

    scene: Scene
    problem: BinaryProblem
    w: Floats
    differences: Floats
    """The vector x₊ − x₋ for each pair of corners of the two hulls. They imply all the others."""
    pairs: Ints
    """The rows of each such pair."""

    def extents(self, w: Floats) -> tuple[Floats, Floats]:
        """Return the highest w·x of the negative class and the lowest of the positive class.

        `w` has shape (2,), or (2, k) for several at once.
        """
        scores, is_positive = self.problem.points @ w, self.problem.target > 0
        return scores[~is_positive].max(axis=0), scores[is_positive].min(axis=0)

    def best_offset(self, w: Floats) -> float:
        """Return the b that puts the boundary midway between the classes."""
        return -float(sum(self.extents(w))) / 2

    def violators(self, w: Floats) -> Ints:
        """Return the rows whose y·f is below 1, even with the best b."""
        margins = self.problem.target * (self.problem.points @ w + self.best_offset(w))
        return self.problem.rows[margins < 1 - 1e-6]

    def region(self, reach: float) -> Floats:
        """Return the part of a square about the origin that meets every constraint."""
        corners = reach * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
        for _ in self.differences:
            surplus = corners @ self.differences.T - 2
            worst = surplus.min(axis=0).argmin()
            if surplus[:, worst].min() > -1e-9:
                break
            corners = _clipped(corners, surplus[:, worst])
        return np.asarray(corners)


def _clipped(corners: Floats, heights: Floats) -> Floats:
    """Return the part of a convex polygon in which a linear function is not negative."""
    kept = []
    for k, (corner, height) in enumerate(zip(corners, heights, strict=True)):
        previous, previous_height = corners[k - 1], heights[k - 1]
        if height * previous_height < 0:
            kept.append(corner + (previous - corner) * height / (height - previous_height))
        if height >= 0:
            kept.append(corner)
    return np.array(kept)


def primal_of(scene: Scene) -> Sliced[Primal]:
    options = Options(kernel=Linear(), C=math.inf, multiclass=scene.options.multiclass)
    problem = prepare(scene.data, options, scene.active_pair)[0]
    try:
        (solution,) = yield from train_problem(problem, options, None, exact=True)
    except InputError:
        raise InputError(
            "No straight line separates these classes, and this view needs one that does. Move or "
            "delete the points that overlap, or draw a separable sample."
        ) from None
    negative = yield from _corner_indices(problem, -1)
    positive = yield from _corner_indices(problem, 1)
    pairs = np.array([(i, j) for i in negative for j in positive])
    differences = problem.points[pairs[:, 1]] - problem.points[pairs[:, 0]]
    return Primal(scene, problem, solution.expansion.w, differences, problem.rows[pairs])


def _corner_indices(problem: BinaryProblem, sign: int) -> Sliced[set[int]]:
    own = np.flatnonzero(problem.target == sign)
    points = problem.points[own]
    corners = yield from outline(points)
    return {int(own[np.abs(points - corner).sum(axis=1).argmin()]) for corner in corners}

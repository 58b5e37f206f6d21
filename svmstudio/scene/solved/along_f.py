"""Place points of any number of features on a flat plot, each at its exact value of f."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import EPSILON, Floats, InputError, Ints, Mask, Sliced
from svmstudio.base.arrays import spans
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.class_rows import place_in_rows
from svmstudio.scene.solved.report import Report, report_on
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.data import NO_PAIR
from svmstudio.svm.machines.expansion import Expansion
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution

MAX_POINTS = 500
_CHUNK = 2000
_MAX_DENSE_EIGENPROBLEM = 60


@dataclass(frozen=True, eq=False)
class Height:
    """The vertical axis: a kernel expansion, from which a multiple of f is taken away."""

    expansion: Expansion
    slope: float
    title: str


@dataclass(frozen=True, eq=False)
class Placement:
    """Where a scene's points lie along f."""

    scene: Scene
    solution: Solution | None
    """The function, or None for all of many classes' machines; see `class_rows.py`."""
    report: Report
    height: Height | None
    """The vertical axis, unless that is the target, or the predicted class."""
    points: Floats
    tests: Floats

    def place(self, points: Floats, known_f: Floats | None = None) -> Floats:
        """Return the positions of points that are given in the data's own units."""
        features = self.scene.features_at(points)
        try:
            if self.solution is None:
                return place_in_rows(self.report.fitted, features)
            f = self.solution.expansion(features) if known_f is None else known_f
            if self.height is None:
                return np.column_stack([f, points[:, -1]])
            return np.column_stack([f, self.height.expansion(features) - self.height.slope * f])
        except InputError:  # A typed kernel may have no value there.
            return np.full((len(points), 2), np.nan)

    def in_pair(self, labels: Ints) -> Mask:
        """Return which of these labels the function was trained to tell apart."""
        negative, positive = self.solution.problem.class_pair if self.solution else NO_PAIR
        if negative is None or positive is None:
            return np.ones(len(labels), bool)
        return np.isin(labels, (negative, positive))


def place_along_f(
    scene: Scene, fitted: Fitted, shown: Solution | None, previous: Placement | None = None
) -> Sliced[Placement]:
    """Place the points by the function `shown`, or by all the machines if it is None.

    The vertical axis has no natural sign, so it takes the one that agrees with `previous`.
    """
    report = report_on(fitted, fitted.solutions.index(shown) if shown else 0)
    height, nowhere = _height(scene, fitted, shown) if shown else None, np.empty((0, 2))
    yield
    placement = Placement(scene, shown, report, height, nowhere, nowhere)
    known_f = shown.values if shown and len(shown.values) == len(scene.points) else None
    points = yield from _placed(placement, scene.points, known_f)
    if height and scene.task != Task.FEATURES and _is_upside_down(points, previous):
        flipped = replace(height.expansion, weights=-height.expansion.weights)
        flipped = replace(flipped, offset=-flipped.offset)
        placement = replace(placement, height=Height(flipped, -height.slope, height.title))
        points = points * (1, -1)
    tests = scene.tests.points if scene.tests and scene.tunable else scene.points[:0]
    return replace(placement, points=points, tests=(yield from _placed(placement, tests)))


def _placed(placement: Placement, points: Floats, known_f: Floats | None = None) -> Sliced[Floats]:
    blocks = [np.empty((0, 2))]
    for span in spans(len(points), _CHUNK):
        blocks.append(placement.place(points[span], None if known_f is None else known_f[span]))
        yield
    return np.vstack(blocks)


def _is_upside_down(points: Floats, previous: Placement | None) -> bool:
    heights = np.nan_to_num(points[:, 1])
    if previous is not None and len(previous.points) == len(points):
        return bool(heights @ np.nan_to_num(previous.points[:, 1]) < 0)
    return bool(heights.max() < -heights.min())


def _height(scene: Scene, fitted: Fitted, solution: Solution) -> Height | None:
    if scene.task == Task.REGRESS:
        return None
    if scene.task == Task.FEATURES and len(fitted.solutions) > 1:
        index = (fitted.solutions.index(solution) + 1) % len(fitted.solutions)
        return Height(fitted.solutions[index].expansion, 0.0, f"score on component {index + 1}")
    rows = sample_rows(len(solution.problem), MAX_POINTS)
    return _spread_along_boundary(solution, rows) or _first_component(solution.problem.points[rows])


def _spread_along_boundary(solution: Solution, rows: Ints) -> Height | None:
    """Return the direction of largest spread that is orthogonal to w, in feature space.

    It is kernel PCA on a Gram matrix from which each point's part along w has been taken out.
    """
    f = solution.expansion
    norm_squared = float(solution.coefficients @ (solution.values - f.offset))
    if not f.kernel.is_psd or norm_squared <= 16 * solution.rounding * solution.alpha.sum():
        return None
    centres = solution.problem.points[rows] - f.origin
    gram = f.kernel.matrix(centres, centres)
    means, values = gram.mean(axis=0), solution.values[rows]
    along_w = (values - values.mean()) / np.sqrt(norm_squared)
    noise = remove_mean_and_w(gram, along_w)
    if not gram.trace() > 1000 * noise:
        return None
    eigenvalue, eigenvector = _largest_eigenpair(gram)
    weights = eigenvector / np.sqrt(eigenvalue)
    slope = float(weights @ along_w / np.sqrt(norm_squared))
    offset = float(slope * values.mean() - weights @ means)  # This centres the axis.
    expansion = Expansion(f.kernel, centres, weights, offset, f.origin)
    return Height(expansion, slope, "position along the boundary")


def remove_mean_and_w(gram: Floats, along_w: Floats) -> float:
    """Centre a Gram matrix in place, and take out each point's centred coordinate along w.

    Return the size below which its eigenvalues are rounding error.
    """
    means, noise = gram.mean(axis=0), 64 * EPSILON * float(gram.trace())
    gram += means.mean() - means - means[:, None] - np.outer(along_w, along_w)
    return noise


def _first_component(points: Floats) -> Height:
    mean = points.mean(axis=0)
    direction = np.linalg.svd(points - mean, full_matrices=False)[2][:1]
    expansion = Expansion(Linear(), direction, np.ones(1), 0.0, mean)
    return Height(expansion, 0.0, "first principal component of the features")


def _largest_eigenpair(matrix: Floats) -> tuple[float, Floats]:
    from scipy.sparse.linalg import ArpackError, eigsh  # It is slow to import.

    if len(matrix) > _MAX_DENSE_EIGENPROBLEM:
        start = np.random.default_rng(0).normal(size=len(matrix))
        with suppress(ArpackError):
            values, vectors = eigsh(matrix, 1, which="LA", v0=start, tol=1e-10, maxiter=20)
            return float(values[0]), vectors[:, 0]
    values, vectors = np.linalg.eigh(matrix)
    return float(values[-1]), vectors[:, -1]

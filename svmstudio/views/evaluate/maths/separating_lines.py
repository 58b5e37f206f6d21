"""Draw many lines that all separate the training points, and test each on new points."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.views.evaluate.maths.new_points import Unseen, unseen_points
from svmstudio.views.explain.maths.primal import Primal, primal_of

N_LINES = 60


@dataclass(frozen=True, eq=False)
class SeparatingLines:
    """Lines n·x + b = 0 in the kernel's coordinates. The first has the widest possible margin."""

    scene: Scene
    normals: Floats
    offsets: Floats
    widths: Floats
    """The width of the widest empty strip that is centred on each line."""
    errors: Floats | None
    """Each line's test error, or None if there is nothing to test on."""
    origin: Unseen


def separating_lines(scene: Scene) -> Sliced[SeparatingLines]:
    primal, rng = (yield from primal_of(scene)), np.random.default_rng(0)
    candidates = _separating_normals(primal)
    highest, lowest = primal.extents(candidates.T)
    # A direction with a wider gap has more lines, so it is drawn more often.
    gaps = np.maximum(lowest - highest, 0)
    chosen = rng.choice(len(candidates), N_LINES, p=gaps / gaps.sum())
    normals = np.vstack([primal.w / np.hypot(*primal.w), candidates[chosen]])
    highest, lowest = primal.extents(normals.T)
    shares = np.append(0.5, rng.uniform(0, 1, N_LINES))
    offsets = -(highest + shares * (lowest - highest))
    widths = 2 * np.minimum(shares, 1 - shares) * (lowest - highest)
    yield
    test, origin = unseen_points(scene)
    negative, positive = primal.problem.class_pair
    errors = None
    if test is not None and test.labels is not None:
        if negative is not None:
            test = test.take(np.flatnonzero((test.labels == negative) | (test.labels == positive)))
        is_wrong = (normals @ test.points.T + offsets[:, None] >= 0) != (test.labels == positive)
        errors = is_wrong.mean(axis=1) if len(test) else None
    return SeparatingLines(scene, normals, offsets, widths, errors, origin)


def _separating_normals(primal: Primal) -> Floats:
    """Return evenly spaced directions that are within a right angle of every x₊ − x₋."""
    w = complex(*primal.w)
    angles = np.angle(primal.differences @ (1, 1j) / w)
    turns = np.linspace(angles.max() - np.pi / 2, angles.min() + np.pi / 2, 400) + np.angle(w)
    return np.column_stack([np.cos(turns), np.sin(turns)])

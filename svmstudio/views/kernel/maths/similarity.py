"""The kernel around one point, which shows what the kernel means by "similar"."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Ints
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.kernels.base import mesh_of

_GRID_SIZE, _MAX_POINTS = 90, 600


@dataclass(frozen=True, eq=False)
class Similarity:
    """The similarity of one point to every position in a view, and to a sample of the points."""

    scene: Scene
    row: int
    view: Rect
    grid: Floats
    """K over the view, from the bottom row up. In regression it does not vary with height."""
    rows: Ints
    values: Floats


def typical_row(scene: Scene) -> int:
    """Return a point that is neither central nor extreme, so that any kernel varies around it."""
    distances = np.linalg.norm(scene.data.points - scene.data.points.mean(axis=0), axis=1)
    return int(np.argsort(distances)[len(distances) // 2])


def similarity_to(scene: Scene, row: int | None) -> Similarity:
    """Compute K around a point, over a square view."""
    if not len(scene.points):
        raise InputError("There are no points yet.")
    row = typical_row(scene) if row is None else row
    if scene.wide:  # The slice passes through the point, or it might show no similarity at all.
        scene = edits.set_plane(scene, through=tuple(scene.points[row].tolist()))
    view = Rect.around(scene.coords, 0.08)
    view = view.filling(1, 1, scene.units) if scene.units else view
    xs, ys = np.linspace(view.corners[0], view.corners[1], _GRID_SIZE).T
    mesh = scene.features_at(scene.cut.embed(mesh_of(xs, ys)))
    kernel, points = scene.options.kernel, scene.data.points
    grid = kernel.matrix(points[[row]], mesh).reshape(len(ys), len(xs))
    if not np.isfinite(grid).all():
        raise InputError("The kernel's values are too large to draw. Standardise the features.")
    rows = np.union1d(sample_rows(len(points), _MAX_POINTS), [row])
    return Similarity(scene, row, view, grid, rows, kernel.matrix(points[[row]], points[rows])[0])

"""Support vector clustering (Ben-Hur et al., 2001): the connected parts of the one-class region."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints, Mask, Sliced
from svmstudio.svm.machines.solution import Solution

_CELLS_PER_WIDTH = 12
_MAX_CELLS = 500


@dataclass(frozen=True, eq=False)
class Clusters:
    """The clusters of a one-class solution, for the points and for a grid over them."""

    labels: Ints
    """Each point's cluster, or −1. Clusters are numbered in the order of their first points."""
    count: int
    coarse: bool
    """Whether the grid was too coarse for the kernel, so that thin links may be misjudged."""
    xs: Floats
    ys: Floats
    nearest: Ints
    """For each cell of the grid, the nearest cluster."""

    def on_grid(self, xs: Floats, ys: Floats) -> Ints:
        return self.nearest.take(_cells(self.ys, ys), axis=0).take(_cells(self.xs, xs), axis=1)


def _cells(ticks: Floats, values: Floats) -> Ints:
    cells: Ints = np.rint(np.interp(values, ticks, np.arange(len(ticks)))).astype(np.int64)
    return cells


def find_clusters(solution: Solution, inside: Mask) -> Sliced[Clusters]:
    """Find the connected components of the region where f ≥ 0.

    The grid covers the points, so that the answer does not depend on the view.
    """
    from scipy import ndimage  # Imported late because the first picture does not need it.

    points, width = solution.problem.points, solution.expansion.kernel.width
    assert width is not None
    low, high = points.min(axis=0) - width, points.max(axis=0) + width
    ideal_sizes = (high - low) / width * _CELLS_PER_WIDTH
    sizes = ideal_sizes.clip(80, _MAX_CELLS).astype(int)
    xs, ys = (np.linspace(low[axis], high[axis], sizes[axis]) for axis in (0, 1))
    region = (yield from solution.expansion.grid(xs, ys)) >= 0
    cells = _cells(ys, points[:, 1]), _cells(xs, points[:, 0])
    # The region around a lone point may be narrower than a cell.
    region[cells[0][inside], cells[1][inside]] = True
    components, n_components = ndimage.label(region, np.ones((3, 3)))
    yield
    first_seen = list(dict.fromkeys(components[cells][inside].tolist()))
    cluster_ids = np.full(n_components + 1, -1)
    cluster_ids[first_seen] = np.arange(len(first_seen))
    grid = cluster_ids[components]
    labels = np.where(inside, grid[cells], -1)
    nearest = grid[
        tuple(ndimage.distance_transform_edt(grid < 0, return_distances=False, return_indices=True))
    ]
    return Clusters(
        labels, len(first_seen), bool(ideal_sizes.max() > 3 * _MAX_CELLS), xs, ys, nearest
    )

"""A plane through a space of many features, on which a kernel can be summed."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats


@dataclass(frozen=True, eq=False)
class Cut:
    """The plane in which two features vary, while the others keep the values of one point."""

    columns: tuple[int, int]
    through: Floats

    def varying(self, points: Floats) -> Floats:
        """Return the two features that vary in the plane."""
        return points.take(self.columns, axis=-1)

    def squared_distances(self, points: Floats) -> Floats:
        """Return each point's squared distance from the plane."""
        offsets = np.delete(points - self.through, self.columns, axis=1)
        distances: Floats = np.einsum("ij,ij->i", offsets, offsets)
        return distances

    def fixed_dots(self, points: Floats) -> Floats:
        """Return the part of each point's dot product that is the same all over the plane."""
        fixed = self.through.copy()
        fixed[list(self.columns)] = 0
        return points @ fixed

    def embed(self, coords: Floats) -> Floats:
        """Return the points that lie at these positions in the plane."""
        points = np.tile(self.through, (*coords.shape[:-1], 1))
        points[..., self.columns] = coords
        return points

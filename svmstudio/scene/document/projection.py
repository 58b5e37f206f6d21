"""Project wide data onto two principal components of its standardised features."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, percent
from svmstudio.svm.machines.scaling import Scaling

_MAX_DENSE_SVD_SIZE = 300


@dataclass(frozen=True, eq=False)
class Projection:
    """The map from points, once standardised, to their first two principal components."""

    scaling: Scaling
    directions: Floats
    shares: tuple[float, ...]

    @classmethod
    def of(cls, points: Floats) -> "Projection":
        scaling = Scaling.standard(points)
        centred = scaling(points)
        if min(centred.shape) < 2 or not centred.any():
            raise InputError(
                "Principal components need at least two rows and two numeric columns that vary. "
                "Choose the columns yourself."
            )
        if min(centred.shape) <= _MAX_DENSE_SVD_SIZE:
            _, singular_values, components = np.linalg.svd(centred, full_matrices=False)
        else:
            from scipy.sparse.linalg import svds

            _, singular_values, components = svds(
                centred, 2, v0=np.linspace(1, 2, min(centred.shape))
            )
        top = np.argsort(-singular_values)[:2]
        directions = components[top].T
        directions *= np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])
        shares = singular_values[top] ** 2 / np.einsum("ij,ij->", centred, centred)
        return cls(scaling, directions, tuple(shares.tolist()))

    @property
    def names(self) -> tuple[str, ...]:
        shares = enumerate(self.shares, 1)
        return tuple(f"component {k} ({percent(share)} of variance)" for k, share in shares)

    def __call__(self, points: Floats) -> Floats:
        return self.scaling(points) @ self.directions

    def moved_to(self, points: Floats, components: Floats) -> Floats:
        """Return the nearest points that have these components."""
        shifts = (components - self(points)) @ self.directions.T
        moved: Floats = points + shifts * np.array(self.scaling.deviations)
        return moved

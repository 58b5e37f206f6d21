"""The kernel and coordinates in which a problem is solved."""

from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.errors import InputError
from svmstudio.kernels import Kernel, Linear
from svmstudio.kernels.absorbed import Absorbed
from svmstudio.machines.expansion import Expansion

_LARGEST_KERNEL_VALUE = 1e150


@dataclass(frozen=True, eq=False)
class Space:
    """The kernel and points that the solver sees, which depend on the form of the offset."""

    kernel: Kernel
    points: Floats
    origin: Floats

    @classmethod
    def of(cls, kernel: Kernel, points: Floats, offset: str) -> "Space":
        kernel.check(points)
        origin = np.zeros(points.shape[1])
        with np.errstate(over="ignore", invalid="ignore"):
            if offset == "free" and isinstance(kernel, Linear):
                # Centre the points, as dot products far from 0 lose precision. A free b makes up
                # for the shift.
                origin = np.einsum("ij->j", points) / len(points)
                points = points - origin
            if not np.abs(kernel.diagonal(points)).max() < _LARGEST_KERNEL_VALUE:
                raise InputError(
                    "The kernel's values overflow: they are too large for a finite result. "
                    "Standardise (scale) the data, or lower the degree or gamma."
                )
        return cls(Absorbed(kernel) if offset == "absorbed" else kernel, points, origin)

    def expansion(self, coefficients: Floats, offset: float) -> Expansion:
        kernel = self.kernel
        if isinstance(kernel, Absorbed):
            kernel, offset = kernel.inner, float(coefficients.sum())
        used = (coefficients != 0).nonzero()[0]
        centres = self.points.take(used, axis=0)
        return Expansion(kernel, centres, coefficients[used], offset, self.origin)

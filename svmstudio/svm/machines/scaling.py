"""Map a file's units to the coordinates that the kernel sees."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from svmstudio.base import EPSILON, Floats

# svm-scale drops a constant feature. Dividing by this does the same, and can still be undone.
_DROPPED = 1e9


class Scale(StrEnum):
    """A way of scaling the features, under the name that `--scale` gives it."""

    NONE = "none"
    STANDARD = "standard"
    RANGE = "range"

    def fitted(self, points: Floats) -> "Scaling | None":
        if self == Scale.NONE:
            return None
        return Scaling.standard(points) if self == Scale.STANDARD else Scaling.to_range(points)

    @property
    def participle(self) -> str:
        return {"none": "unscaled", "standard": "standardised", "range": "scaled to [−1, 1]"}[self]


@dataclass(frozen=True)
class Scaling:
    """A map that subtracts a mean from each feature and divides it by a deviation."""

    means: tuple[float, ...]
    deviations: tuple[float, ...]
    kind: Scale = field(default=Scale.STANDARD, compare=False)

    @classmethod
    def standard(cls, points: Floats) -> "Scaling":
        """Return the scaling that gives each feature mean 0 and population deviation 1.

        A constant feature is only centred.
        """
        if not len(points):
            return cls.identity(points.shape[1])
        magnitude = np.abs(points).max(axis=0)
        magnitude[magnitude == 0] = 1
        normalised = points / magnitude  # This keeps the squares from overflowing.
        spread = normalised.std(axis=0)
        deviations = np.where(spread > 4 * EPSILON, spread * magnitude, 1.0)
        return cls(
            tuple((normalised.mean(axis=0) * magnitude).tolist()), tuple(deviations.tolist())
        )

    @classmethod
    def to_range(cls, points: Floats) -> "Scaling":
        """Return the scaling that takes each feature's least value to −1, and its greatest to 1."""
        if not len(points):
            return replace(cls.identity(points.shape[1]), kind=Scale.RANGE)
        low, high = points.min(axis=0) / 2, points.max(axis=0) / 2
        halves = np.where(high > low, high - low, _DROPPED)
        return cls(tuple((low + high).tolist()), tuple(halves.tolist()), Scale.RANGE)

    @classmethod
    def identity(cls, features: int) -> "Scaling":
        return cls((0.0,) * features, (1.0,) * features)

    def first(self, features: int) -> "Scaling":
        return Scaling(self.means[:features], self.deviations[:features], self.kind)

    @property
    def is_identity(self) -> bool:
        return self == self.identity(len(self.means))

    def __call__(self, points: Floats) -> Floats:
        scaled: Floats = (points - np.array(self.means)) / np.array(self.deviations)
        return scaled

    def undo(self, points: Floats) -> Floats:
        original: Floats = points * np.array(self.deviations) + np.array(self.means)
        return original

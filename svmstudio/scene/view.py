"""The part of the plane that is looked at, in the units of the data."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.arrays import Floats

# Below this share of its distance from the origin, a view has fewer floats than pixels.
_FINEST = 1e-12
_SMALLEST, _LARGEST = 1e-280, 1e280


@dataclass(frozen=True)
class View:
    left: float = -3.0
    right: float = 3.0
    bottom: float = -2.2
    top: float = 2.2

    @classmethod
    def around(cls, points: Floats, border: float = 0.12) -> "View":
        if not len(points):
            return cls()
        low, high = points.min(axis=0), points.max(axis=0)
        centre, half = low / 2 + high / 2, (high / 2 - low / 2) * (1 + 2 * border)
        if len(points) < 10:  # leave room for the margins of a small example
            half *= 1.5
        half = np.where(half > 0, half, half.max() or 1.0)
        return cls.centred(centre, np.maximum(half, np.abs(centre) * _FINEST))

    @classmethod
    def centred(cls, centre: Floats, half: Floats) -> "View":
        (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
        return cls(left, right, bottom, top)

    @property
    def centre(self) -> Floats:
        return np.array([self.left / 2 + self.right / 2, self.bottom / 2 + self.top / 2])

    @property
    def size(self) -> Floats:
        return np.array([self.right - self.left, self.top - self.bottom])

    @property
    def drawable(self) -> bool:
        """With room to spare around what zooming allows."""
        half = self.size / 2
        least = np.maximum(np.abs(self.centre) * _FINEST, _SMALLEST) / 1000
        return bool((half >= least).all() and half.max() < 1000 * _LARGEST)

    def filling(self, width: float, height: float, units: tuple[float, ...]) -> "View":
        """Widened to an area in pixels, so that the two units are equally long."""
        shape = np.array([max(width, 1), max(height, 1)]) * units
        return View.centred(self.centre, shape * (self.size / shape).max() / 2)

    def moved(self, by: Floats) -> "View":
        return View.centred(self.centre + by, self.size / 2)

    def zoomed(self, factor: float, about: Floats) -> "View":
        """Unchanged if float64 could not draw the result."""
        centre, half = about + (self.centre - about) / factor, self.size / 2 / factor
        too_fine = (half < np.maximum(np.abs(centre) * _FINEST, _SMALLEST)).any()
        return (
            self
            if (too_fine if factor > 1 else half.max() > _LARGEST)
            else View.centred(centre, half)
        )


@dataclass(frozen=True)
class Camera:
    """From where three dimensions are looked at."""

    azimuth: float = -0.25
    elevation: float = 0.2
    rise: float = 1.0
    """From 0, with the points in their plane, to 1."""

    def turned(self, across: float, down: float) -> "Camera":
        elevation = min(max(self.elevation + down / 150, -np.pi / 2), np.pi / 2)
        return replace(self, azimuth=self.azimuth + across / 150, elevation=elevation)

    @property
    def axes(self) -> Floats:
        """Columns: right, up, and towards the viewer."""
        (cos, lean), (sin, tilt) = (
            np.cos([self.azimuth, self.elevation]),
            np.sin([self.azimuth, self.elevation]),
        )
        return np.array(
            [[cos, sin * tilt, -sin * lean], [-sin, cos * tilt, -cos * lean], [0, lean, tilt]]
        )

    def flat(self, coords: Floats) -> Floats:
        return coords @ self.axes[:, :2]

    def nearness(self, coords: Floats) -> Floats:
        return coords @ self.axes[:, 2]

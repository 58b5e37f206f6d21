"""The visible rectangle of the plane, and the camera for three-dimensional pictures."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.base import Floats

# Below this share of its distance from the origin, a view has fewer floats than pixels.
_MIN_RELATIVE_SIZE = 1e-12
_MIN_HALF_SIZE, _MAX_HALF_SIZE = 1e-280, 1e280


@dataclass(frozen=True)
class Rect:
    """The visible rectangle of the plane, in the units of the data."""

    left: float = -3.0
    right: float = 3.0
    bottom: float = -2.2
    top: float = 2.2

    @classmethod
    def around(cls, points: Floats, border: float = 0.12) -> "Rect":
        if not len(points):
            return cls()
        # One axis at a time, because NumPy is slow on rows of length two.
        low, high = np.array([(column.min(), column.max()) for column in points.T]).T
        centre, half = low / 2 + high / 2, (high / 2 - low / 2) * (1 + 2 * border)
        if len(points) < 10:  # Leave room for the margins of a small example.
            half *= 1.5
        half = np.where(half > 0, half, half.max() or 1.0)
        return cls.centred(centre, np.maximum(half, np.abs(centre) * _MIN_RELATIVE_SIZE))

    @classmethod
    def centred(cls, centre: Floats, half: Floats) -> "Rect":
        (left, bottom), (right, top) = (centre - half).tolist(), (centre + half).tolist()
        return cls(left, right, bottom, top)

    @property
    def centre(self) -> Floats:
        return np.array([self.left / 2 + self.right / 2, self.bottom / 2 + self.top / 2])

    @property
    def corners(self) -> Floats:
        """The bottom left corner and the top right one, with shape (2, 2)."""
        return np.array([[self.left, self.bottom], [self.right, self.top]])

    @property
    def size(self) -> Floats:
        return np.array([self.right - self.left, self.top - self.bottom])

    @property
    def drawable(self) -> bool:
        """Whether float64 can draw the view. The limits are 1000 times looser than for zooming."""
        half = self.size / 2
        minimum = np.maximum(np.abs(self.centre) * _MIN_RELATIVE_SIZE, _MIN_HALF_SIZE) / 1000
        return bool((half >= minimum).all() and half.max() < 1000 * _MAX_HALF_SIZE)

    def filling(self, width: float, height: float, units: tuple[float, ...]) -> "Rect":
        """Return the view widened to fill an area in pixels, with both units equally long."""
        shape = np.array([max(width, 1), max(height, 1)]) * units
        return Rect.centred(self.centre, shape * (self.size / shape).max() / 2)

    def fractions_of(self, whole: "Rect") -> "Rect":
        """Return this view in fractions of another one, moved inside that if it sticks out."""
        half = self.size / whole.size / 2
        centre, reach = (self.centre - whole.centre) / whole.size, np.maximum(0.5 - half, 0)
        return Rect.centred(0.5 + centre.clip(-reach, reach), half)

    def window(self, fractions: "Rect") -> "Rect":
        """Return the part of this view that the fractions describe."""
        centre = self.centre + (fractions.centre - 0.5) * self.size
        return Rect.centred(centre, fractions.size * self.size / 2)

    def moved(self, by: Floats) -> "Rect":
        return Rect.centred(self.centre + by, self.size / 2)

    def zoomed(self, factor: float, about: Floats) -> "Rect":
        """Return the view zoomed about a point, or unchanged if float64 could not draw that."""
        centre, half = about + (self.centre - about) / factor, self.size / 2 / factor
        too_fine = (half < np.maximum(np.abs(centre) * _MIN_RELATIVE_SIZE, _MIN_HALF_SIZE)).any()
        if too_fine if factor > 1 else half.max() > _MAX_HALF_SIZE:
            return self
        return Rect.centred(centre, half)


@dataclass(frozen=True)
class Plane:
    """The way in which data with more than two columns is put on the flat plot."""

    along_f: bool = True
    """Whether the points are placed by their value of f. Otherwise the plot is a slice."""
    columns: tuple[int, int] = (0, 1)
    """The two columns that are the slice's axes."""
    through: tuple[float, ...] | None = None
    """The case whose values the other columns keep in the slice, or None for the mean."""
    zoom: Rect | None = None
    """The part of "Along f" that is shown, or None to follow the points."""


@dataclass(frozen=True)
class Camera:
    """The direction from which a three-dimensional picture is seen."""

    azimuth: float = -0.55
    elevation: float = 0.35
    rise: float = 1.0
    """How far the points are lifted, from 0 (in their plane) to 1 (fully lifted)."""

    def turned(self, dx: float, dy: float) -> "Camera":
        elevation = min(max(self.elevation + dy / 150, -np.pi / 2), np.pi / 2)
        return replace(self, azimuth=self.azimuth + dx / 150, elevation=elevation)

    @property
    def axes(self) -> Floats:
        """A matrix whose columns point right, up, and towards the viewer."""
        cos_az, cos_el = np.cos([self.azimuth, self.elevation])
        sin_az, sin_el = np.sin([self.azimuth, self.elevation])
        return np.array(
            [
                [cos_az, sin_az * sin_el, -sin_az * cos_el],
                [-sin_az, cos_az * sin_el, -cos_az * cos_el],
                [0, cos_el, sin_el],
            ]
        )

    def flat(self, coords: Floats) -> Floats:
        return coords @ self.axes[:, :2]

    def nearness(self, coords: Floats) -> Floats:
        return coords @ self.axes[:, 2]

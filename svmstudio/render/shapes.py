"""What is drawn, as plain shapes. Places are in a plot's units, and sizes in unscaled pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmstudio.arrays import Floats, Ints
from svmstudio.scene.view import View

LessonPosition = tuple[float, float]


@dataclass(frozen=True)
class Stroke:
    colour: str
    width: float = 1.0
    dash: tuple[float, ...] = ()
    """Lengths of dash and gap."""


@dataclass(frozen=True)
class Marker:
    symbol: str
    size: float
    fill: str | None = None
    outline: Stroke | None = None


@dataclass(frozen=True, eq=False)
class Lines:
    paths: Sequence[Floats]
    stroke: Stroke


@dataclass(frozen=True, eq=False)
class Segments:
    starts: Floats
    ends: Floats
    stroke: Stroke
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Area:
    outline: Floats
    fill: str
    stroke: Stroke | None = None


@dataclass(frozen=True, eq=False)
class Boxes:
    corners: Floats
    opposite: Floats
    fill: str


@dataclass(frozen=True, eq=False)
class Quads:
    corners: Floats
    """With shape (quads, 4, 2)."""
    palette: tuple[str, ...]
    which: Ints
    stroke: Stroke


@dataclass(frozen=True, eq=False)
class Markers:
    coords: Floats
    styles: tuple[Marker, ...]
    which: Ints | None = None
    """Each place's style, if there are several."""


@dataclass(frozen=True, eq=False)
class Image:
    cells: NDArray[np.uint8]
    """Indices into the palette, from the bottom row up."""
    palette: tuple[int, ...]
    extent: View
    smooth: bool = True


@dataclass(frozen=True)
class Text:
    place: LessonPosition
    text: str
    colour: str
    anchor: LessonPosition = (0.5, 0.5)
    """The point of the text that lies on the place, from its top left as shares of its size."""
    shift: LessonPosition = (0, 0)
    size: float = 12
    style: Literal["", "bold", "italic"] = ""
    backing: str | None = None
    optional: bool = False
    """Drawn on top of everything, and left out if it would overlap an earlier text."""


@dataclass(frozen=True)
class Card:
    """A few lines in a box that stays inside the plot: beside a place, or at an edge."""

    lines: tuple[str, ...]
    at: LessonPosition | Literal["top", "top left", "top right", "bottom", "bottom left", "centre"]
    colour: str | None = None
    titled: bool = False


Shape = Lines | Segments | Area | Boxes | Quads | Markers | Image | Text | Card
Key = tuple[Marker | Stroke, str]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    log: bool = False
    """The places are then logarithms to base 10."""
    ticks: tuple[tuple[float, str], ...] | None = None
    integer: bool = False
    percent: bool = False
    steady: str = ""
    """Keep room for this label, so that the plot stays still while its range changes."""


@dataclass(frozen=True)
class ColourBar:
    """The key to a heat map."""

    colours: tuple[int, ...]
    """As ARGB, evenly spaced from the low value to the high one."""
    low: float
    high: float
    percent: bool = False


@dataclass(eq=False)
class Plot:
    view: View = field(default_factory=View)
    shapes: list[Shape] = field(default_factory=list)
    axes: tuple[Axis, Axis] | None = None
    units: tuple[float, ...] | None = None
    """Lengths on the two axes that must look equal; the view is widened to make them so."""
    legend: list[Key] = field(default_factory=list)
    spare_key: Key | None = None
    """Added to the legend only if that needs no further row."""
    caption: str = ""
    """A sentence below the plot."""
    pickable: tuple[Floats, Ints] | None = None
    """Places that stand for points, and their rows."""
    targets: list[tuple[View, object]] = field(default_factory=list)
    """Regions that can be clicked, each with what it stands for."""
    colour_bar: ColourBar | None = None
    stale: bool = False

    @classmethod
    def saying(cls, message: str) -> "Plot":
        return cls(shapes=[Card((message,), "centre")])


def xy(xs: Floats | Sequence[float] | float, ys: Floats | Sequence[float] | float) -> Floats:
    """Places from their coordinates, either of which may be one number for all."""
    return np.column_stack(np.broadcast_arrays(np.atleast_1d(xs), np.atleast_1d(ys))).astype(float)


def span(values: Floats | Sequence[float], border: float = 0.06) -> tuple[float, float]:
    """A range that holds the finite values with some room."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    room = (high - low) * border if high - low > 1e-12 * abs(high) else abs(high) / 2 or 1.0
    return low - room, high + room

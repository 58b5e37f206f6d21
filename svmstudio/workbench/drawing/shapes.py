"""Describe what is drawn as plain shapes.

Positions are in the plot's units, and sizes are in unscaled pixels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import Floats, Ints
from svmstudio.scene.document.geometry import Rect

Point = tuple[float, float]


@dataclass(frozen=True)
class Stroke:
    """The colour, width and dash pattern of a line."""

    colour: str
    width: float = 1.0
    dash: tuple[float, ...] = ()
    """The alternating lengths of dashes and gaps."""


@dataclass(frozen=True)
class Marker:
    """The symbol, size and colours with which a point is drawn."""

    symbol: str
    size: float
    fill: str | None = None
    outline: Stroke | None = None


@dataclass(frozen=True, eq=False)
class Lines:
    """Polylines that share one stroke."""

    paths: Sequence[Floats]
    stroke: Stroke


@dataclass(frozen=True, eq=False)
class Segments:
    """Straight line segments that share one stroke, with optional arrowheads."""

    starts: Floats
    ends: Floats
    stroke: Stroke
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Area:
    """A filled polygon."""

    outline: Floats
    fill: str
    stroke: Stroke | None = None


@dataclass(frozen=True, eq=False)
class Boxes:
    """Filled rectangles, each given by two opposite corners."""

    corners: Floats
    opposite: Floats
    fill: str
    radius: float = 0.0
    """The radius of their corners."""


@dataclass(frozen=True, eq=False)
class Quads:
    """Filled quadrilaterals, each with a colour from a palette."""

    corners: Floats
    """The corners, with shape (n_quads, 4, 2)."""
    palette: tuple[str, ...]
    colour_indices: Ints
    stroke: Stroke


@dataclass(frozen=True, eq=False)
class Markers:
    """Points that are drawn as markers."""

    coords: Floats
    styles: tuple[Marker, ...]
    style_indices: Ints | None = None
    """Each point's index into `styles`, if there are several styles."""


@dataclass(frozen=True, eq=False)
class Image:
    """A grid of coloured cells that is stretched over a region of the plot."""

    cells: NDArray[np.uint8]
    """Indices into the palette, from the bottom row up."""
    palette: tuple[int, ...]
    extent: Rect
    smooth: bool = True


@dataclass(frozen=True)
class Text:
    """One line of text at a position in the plot."""

    position: Point
    text: str
    colour: str
    anchor: Point = (0.5, 0.5)
    """The point of the text that lies at `position`, in fractions of its size from its top left."""
    shift: Point = (0, 0)
    size: float = 12
    style: Literal["", "bold"] = ""
    backing: str | None = None
    optional: bool = False
    """Whether the text is drawn last, and left out if it would overlap an earlier text."""
    angle: float = 0.0
    """The clockwise rotation about `position`, in degrees."""
    term: str = ""
    """The glossary's entry that pointing at the text shows. The text must be centred."""


@dataclass(frozen=True, eq=False)
class CurveLabel:
    """A curve's name, which is written beside it wherever it hides the least."""

    curve: Floats
    text: str
    colour: str


@dataclass(frozen=True)
class Card:
    """A few lines of text in a box that stays inside the plot, beside a point or at an edge."""

    lines: tuple[str, ...]
    at: Point | Literal["top", "top left", "top right", "bottom", "bottom left", "centre"]
    colour: str | None = None
    titled: bool = False


Shape = Lines | Segments | Area | Boxes | Quads | Markers | Image | Text | CurveLabel | Card


def xy(xs: Floats | Sequence[float] | float, ys: Floats | Sequence[float] | float) -> Floats:
    """Stack x and y values into an array of shape (n, 2). Either may be a single number."""
    return np.column_stack(np.broadcast_arrays(np.atleast_1d(xs), np.atleast_1d(ys))).astype(float)


def outline_of(rect: Rect) -> Floats:
    """Return the four corners of a rectangle, in order around it."""
    return xy([rect.left, rect.right, rect.right, rect.left], [rect.bottom] * 2 + [rect.top] * 2)

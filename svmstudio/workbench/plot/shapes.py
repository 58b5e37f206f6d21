"""Describes what is drawn as plain shapes.

Positions are in the plot's units, and sizes are in unscaled pixels.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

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
    style: Literal["", "bold", "italic"] = ""
    backing: str | None = None
    optional: bool = False
    """Whether the text is drawn last, and left out if it would overlap an earlier text."""
    angle: float = 0.0
    """The clockwise rotation about `position`, in degrees."""
    term: str = ""
    """The glossary's entry that pointing at the text shows. The text must be centred."""


@dataclass(frozen=True)
class Card:
    """A few lines of text in a box that stays inside the plot, beside a point or at an edge."""

    lines: tuple[str, ...]
    at: Point | Literal["top", "top left", "top right", "bottom", "bottom left", "centre"]
    colour: str | None = None
    titled: bool = False


Shape = Lines | Segments | Area | Boxes | Quads | Markers | Image | Text | Card


class Key(NamedTuple):
    """One entry of a legend."""

    style: Marker | Stroke
    label: str
    term: str = ""
    """The glossary's entry for it."""


@dataclass(frozen=True)
class Readout:
    """What a chart says about the thing under the pointer."""

    lines: tuple[str, ...]
    position: Point
    rows: tuple[int, ...] = ()
    """The data points that it stands for, which are highlighted on the canvas."""


@dataclass(frozen=True)
class Axis:
    """The title, scale and ticks of one axis."""

    title: str = ""
    log: bool = False
    """Whether the coordinates on this axis are logarithms to base 10."""
    ticks: tuple[tuple[float, str], ...] | None = None
    integer: bool = False
    percent: bool = False
    widest_label: str = ""
    """A label to keep room for, so that the plot stays still while its range changes."""
    term: str = ""
    """The glossary's entry for the title."""


@dataclass(frozen=True)
class ColourBar:
    """The key to a heat map."""

    colours: tuple[int, ...]
    """The colours as ARGB, evenly spaced from the low value to the high one."""
    low: float
    high: float
    title: str
    percent: bool = False


@dataclass(eq=False)
class Plot:
    """Everything that one chart shows: its range, shapes, axes, legend and caption."""

    view: Rect = field(default_factory=Rect)
    shapes: list[Shape] = field(default_factory=list)
    axes: tuple[Axis, Axis] | None = None
    units: tuple[float, ...] | None = None
    """Lengths on the two axes that must look equal; the view is widened to make them so."""
    legend: list[Key] = field(default_factory=list)
    hidden_keys: frozenset[str] = frozenset()
    """The labels of keys that are not drawn. They keep their room, so that the plot stays still."""
    caption: str = ""
    """The text below the plot."""
    readout: Callable[[Floats], Readout | None] | None = None
    """A function that describes a position. Without one, the axes' values are read out."""
    pickable: tuple[Floats, Ints] | None = None
    """The coordinates that stand for data points, and those points' rows."""
    targets: list[tuple[Rect, object]] = field(default_factory=list)
    """Regions that can be clicked, each with what it stands for."""
    colour_bar: ColourBar | None = None
    stale: bool = False
    draft: bool = False
    """Whether it is one frame of a movement, which is painted quickly instead of finely."""
    interactive: bool = False
    """Whether the plot is on the screen, where its terms are underlined to be pointed at."""

    def target_at(self, position: Floats) -> object:
        """Return what the clickable region at a position stands for, or None."""
        for region, target in self.targets:
            if (np.abs(position - region.centre) <= region.size / 2).all():
                return target
        return None

    @property
    def is_message(self) -> bool:
        return all(isinstance(shape, Card) for shape in self.shapes) and self.axes is None

    @classmethod
    def from_message(cls, message: str) -> "Plot":
        """Return a plot that shows only a message."""
        return cls(shapes=[Card((message,), "centre")])


def swatch(colour: str, label: str, term: str = "") -> Key:
    """Return the key for a filled bar or area."""
    return Key(Marker("square", 10, colour), label, term)


def xy(xs: Floats | Sequence[float] | float, ys: Floats | Sequence[float] | float) -> Floats:
    """Stack x and y values into an array of shape (n, 2). Either may be a single number."""
    return np.column_stack(np.broadcast_arrays(np.atleast_1d(xs), np.atleast_1d(ys))).astype(float)


def span(values: Floats | Sequence[float], border: float = 0.06) -> tuple[float, float]:
    """Return a range that holds the finite values, padded by the fraction `border`."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    padding = (high - low) * border if high - low > 1e-12 * abs(high) else abs(high) / 2 or 1.0
    return low - padding, high + padding

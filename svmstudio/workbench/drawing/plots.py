"""Describe a whole plot as plain data: its range, its shapes, its axes and its legend."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, Ints, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.drawing.shapes import Card, CurveLabel, Lines, Marker, Point, Shape, Stroke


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

    def as_keys(self) -> list[Key]:
        """Return a key for the colour at each end."""
        low, high = (
            percent(end) if self.percent else number(end, 2) for end in (self.low, self.high)
        )
        edge = Stroke("#808080", 0.8)
        return [
            Key(Marker("square", 10, f"#{colour:08x}", edge), text)
            for colour, text in (
                (self.colours[0], f"{self.title}: {low}"),
                (self.colours[-1], high),
            )
        ]


@dataclass(eq=False)
class Plot:
    """Everything that one chart shows: its range, shapes, axes, legend and caption."""

    view: Rect = field(default_factory=Rect)
    shapes: list[Shape] = field(default_factory=list)
    axes: tuple[Axis, Axis] | None = None
    units: tuple[float, ...] | None = None
    """Lengths on the two axes that must look equal; the view is widened to make them so."""
    legend: list[Key] = field(default_factory=list)
    hidden_keys: frozenset[Key] = frozenset()
    """The keys that are not drawn. They keep their room, so that the plot stays still."""
    caption: str = ""
    """The text below the plot."""
    readout: Callable[[Floats], Readout | None] | None = None
    """A function that describes a position. Without one, the axes' values are read out."""
    pickable: tuple[Floats, Ints] | None = None
    """The coordinates that stand for data points, and those points' rows."""
    targets: list[tuple[Rect, object]] = field(default_factory=list)
    """Regions that can be clicked, each with what it stands for."""
    colour_bar: ColourBar | None = None
    square: bool = False
    """Whether the area inside the axes must be square."""
    stale: bool = False
    draft: bool = False
    """Whether it is one frame of a movement, which is painted quickly instead of finely."""
    interactive: bool = False
    """Whether the plot is on the screen, where its legend can be drawn from a cache."""

    def target_at(self, position: Floats) -> object:
        """Return what the clickable region at a position stands for, or None."""
        for region, target in self.targets:
            if (np.abs(position - region.centre) <= region.size / 2).all():
                return target
        return None

    @classmethod
    def from_message(cls, message: str) -> "Plot":
        """Return a plot that shows only a message."""
        return cls(shapes=[Card((message,), "centre")])


def named_curve(curve: Floats, name: str, stroke: Stroke) -> list[Shape]:
    """Return a curve that carries its own name, and so needs no key."""
    return [Lines([curve], stroke), CurveLabel(curve, name, stroke.colour)]


def swatch(colour: str, label: str, term: str = "") -> Key:
    """Return the key for a filled bar or area."""
    return Key(Marker("square", 10, colour), label, term)


def span(values: Floats | Sequence[float], border: float = 0.06) -> tuple[float, float]:
    """Return a range that holds the finite values, padded by the fraction `border`."""
    finite = np.asarray(values, float)[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
    padding = (high - low) * border if high - low > 1e-12 * abs(high) else abs(high) / 2 or 1.0
    return low - padding, high + padding

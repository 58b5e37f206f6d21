"""Build colour tables for shading, and the image cells that index them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import Floats
from svmstudio.workbench.drawing.plots import ColourBar
from svmstudio.workbench.drawing.theme import Theme, mixed

Cells = NDArray[np.uint8]
LEVELS = 25


def _argb(colour: str) -> int:
    return 0xFF000000 | int(colour[1:], 16)


@lru_cache(64)
def diverging(paper: str, negative: str, positive: str, depth: float) -> tuple[int, ...]:
    """Return 255 ARGB colours that run from `negative` through `paper` to `positive`."""
    fractions = np.linspace(-depth, depth, 255).tolist()
    return tuple(_argb(mixed(paper, negative if s < 0 else positive, abs(s))) for s in fractions)


def diverging_cells(values: Floats) -> Cells:
    """Convert values from −1 to 1 into indices of a diverging palette."""
    return np.asarray(127.5 + 127 * values.clip(-1, 1), np.uint8)


@lru_cache(8)
def by_class(theme: Theme, depth: float) -> tuple[int, ...]:
    """Return a palette with `LEVELS` shades of each class's colour.

    Entry LEVELS × class + level runs from the paper's colour at level 0 to the full `depth`.
    """
    fractions = np.linspace(0, depth, LEVELS).tolist()
    return tuple(
        _argb(mixed(theme.paper, colour, s)) for colour in theme.classes for s in fractions
    )


@lru_cache(32)
def ramp(*colours: str) -> tuple[int, ...]:
    """Return 256 ARGB colours that blend evenly through the given ones."""
    positions = np.linspace(0, len(colours) - 1.0001, 256).tolist()
    return tuple(_argb(mixed(colours[int(p)], colours[int(p) + 1], p % 1)) for p in positions)


def heat_map(values: Floats, title: str, theme: Theme) -> tuple[Cells, tuple[int, ...], ColourBar]:
    """Return the cells, the palette and the colour bar of a signed quantity that is not a class."""
    largest = float(np.abs(values).max()) or 1.0
    low, high = min(float(values.min()), 0.0), max(float(values.max()), 0.0)
    high = high if high > low else largest
    palette = diverging(theme.paper, theme.accent, theme.ink, 0.75)
    bar_cells = diverging_cells(np.linspace(low, high, 64) / largest)
    bar = ColourBar(tuple(palette[cell] for cell in bar_cells), low, high, title)
    return diverging_cells(values / largest), palette, bar

"""Colour tables for shading, and the cells that index them."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from svmstudio.arrays import Floats
from svmstudio.render.theme import Theme, mixed

Cells = NDArray[np.uint8]
LEVELS = 25


def _argb(colour: str) -> int:
    return 0xFF000000 | int(colour[1:], 16)


@lru_cache(64)
def diverging(paper: str, negative: str, positive: str, depth: float) -> tuple[int, ...]:
    shares = np.linspace(-depth, depth, 255).tolist()
    return tuple(_argb(mixed(paper, negative if s < 0 else positive, abs(s))) for s in shares)


def diverging_cells(values: Floats) -> Cells:
    """For values from −1 to 1."""
    return np.asarray(127.5 + 127 * values.clip(-1, 1), np.uint8)


@lru_cache(8)
def by_class(theme: Theme, depth: float) -> tuple[int, ...]:
    """Cell LEVELS × class + level is that class's colour, from none of it to the full depth."""
    shares = np.linspace(0, depth, LEVELS).tolist()
    return tuple(_argb(mixed(theme.paper, colour, s)) for colour in theme.classes for s in shares)


@lru_cache(8)
def ramp(*colours: str) -> tuple[int, ...]:
    coords = np.linspace(0, len(colours) - 1.0001, 256).tolist()
    return tuple(_argb(mixed(colours[int(p)], colours[int(p) + 1], p % 1)) for p in coords)

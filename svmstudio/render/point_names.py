"""Writes names such as "point 16" beside points, on the side that covers fewest others."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from svmstudio.analysis.field import Viewport
from svmstudio.arrays import Floats, Ints
from svmstudio.render.shapes import Shape, Text
from svmstudio.render.theme import Theme, faded

# These sizes are in pixels. The width of a letter is a generous estimate.
_LINE_HEIGHT = 17
_LETTER_WIDTH = 7.4
_POINT_RADIUS = 6
# The places around a point, in order of preference.
_DIRECTIONS = np.array(
    [(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.9), (-0.8, 0.9), (0.8, -0.9), (-0.8, -0.9)]
)


def point_names(
    coords: Floats,
    rows: Ints,
    viewport: Viewport | None,
    colour: str,
    gap: float,
    theme: Theme,
    notes: Mapping[int, str] | None = None,
) -> list[Shape]:
    """Return the names. Where there is room, they go above the higher point and below the lower.

    A row that has one of the `notes` gets it as a second line.
    """
    shapes: list[Shape] = []
    rows, backing = rows[np.isfinite(coords[rows, 0])], faded(theme.paper, 0.85)
    placer = _Placer(coords, viewport, theme) if viewport and len(rows) else None
    for row in rows.tolist():
        x, y = coords[row].tolist()
        lines = [f"point {row + 1}", *([notes[row]] if notes and row in notes else [])]
        half_size = np.array([max(map(len, lines)) * _LETTER_WIDTH, len(lines) * _LINE_HEIGHT]) / 2
        side = 1 if y >= coords[rows, 1].mean() else -1
        middles = _DIRECTIONS * (1, side) * (half_size + gap)
        middle = placer.place(row, middles, half_size) if placer else middles[0]
        shift_x, top = float(middle[0]), float(-middle[1] - half_size[1])
        name = Text((x, y), lines[0], colour, (0.5, 0), (shift_x, top), 12.5, "bold", backing)
        shapes.append(name)
        for note in lines[1:]:
            shapes.append(replace(name, text=note, style="", shift=(shift_x, top + _LINE_HEIGHT)))
    return shapes


class _Placer:
    """Chooses places for labels, in pixels across and up, and remembers those that are taken."""

    def __init__(self, coords: Floats, viewport: Viewport, theme: Theme) -> None:
        self._size = np.array([viewport.width, viewport.height]) / theme.scale
        with np.errstate(over="ignore"):
            self._pixels = (coords - viewport.view.centre) / viewport.view.size * self._size
        self._taken: list[tuple[Floats, Floats]] = []

    def place(self, row: int, middles: Floats, half_size: Floats) -> Floats:
        """Return the best of the middles, which are measured from the row's point."""
        point = self._pixels[row]
        best: Floats = middles[0]
        if (np.abs(point) <= self._size / 2).all():
            # A label above or below its point may slide sideways to stay on the plot.
            reach, slid = self._size[0] / 2 - half_size[0] - 1, middles[middles[:, 0] == 0]
            slid[:, 0] = np.clip(point[0], -reach, reach) - point[0]
            middles = np.vstack([slid, middles])
            best = min(middles, key=lambda middle: self._drawbacks(point + middle, half_size))
            self._taken.append((point + best, half_size))
        return best

    def _drawbacks(self, middle: Floats, half_size: Floats) -> tuple[bool, bool, int]:
        """Return whether a label leaves the plot or meets another, and how many points it hides."""
        leaves = (np.abs(middle) + half_size > self._size / 2).any()
        meets = any((np.abs(middle - at) < half_size + half).all() for at, half in self._taken)
        # One axis at a time, because NumPy is slow on rows of length two.
        dx, dy = (np.abs(self._pixels[:, k] - middle[k]) - _POINT_RADIUS for k in (0, 1))
        covered = (dx < half_size[0]) & (dy < half_size[1])
        return bool(leaves), meets, int(covered.sum())

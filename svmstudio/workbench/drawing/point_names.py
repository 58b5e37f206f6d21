"""Write names such as "point 16" near points, where they hide the least."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.scene.solved.field import Curves, Viewport
from svmstudio.workbench.drawing.label_room import LabelRoom
from svmstudio.workbench.drawing.shapes import Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded

# These sizes are in pixels. The width of a letter is a generous estimate.
_LINE_HEIGHT = 17
_LETTER_WIDTH = 7.4
_POINT_RADIUS = 8
# A name that has no room beside its point moves this much further away, and a line joins them.
_DETOURS = np.array([0.0, 15, 30, 50, 70, 90])
# The places around a point, in order of preference.
_DIRECTIONS = np.array(
    [
        (side * x, height * y)
        for x, y in ((0, 1), (1, 0), (0.25, 1), (0.5, 1), (0.8, 0.9), (1, 0.5))
        for height in (1, -1)
        for side in (1, -1)
    ]
)
# Each drawback of a place counts as much as moving this many pixels further away.
_LEAVES_PLOT, _MEETS_NAME, _HIDES_POINT, _HIDES_CURVE, _CROSSES_POINT = 1e9, 1e7, 500, 200, 50
_NEARER_ANOTHER = 400
_MAX_OBSTACLES = 200


class _Place(NamedTuple):
    """The middle of a name, in pixels from its point, and whether a line must join the two."""

    middle: Floats
    is_far: bool


def point_names(
    coords: Floats, rows: Ints, viewport: Viewport | None, colour: str, gap: float, theme: Theme,
    notes: Mapping[int, str] | None = None, curves: Curves | None = None,
) -> list[Shape]:  # fmt: skip
    """Return the names. Where there is room, they go above the higher point and below the lower.

    A row that has one of the `notes` gets it as a second line. If `curves` are given, names keep
    clear of them too, and may move away from their points to do so.
    """
    shapes: list[Shape] = []
    rows, backing = rows[np.isfinite(coords[rows, 0])], faded(theme.paper, 0.85)
    placer = _Placer(coords, curves, viewport, theme) if viewport and len(rows) else None
    for row in rows.tolist():
        x, y = coords[row].tolist()
        lines = [f"point {row + 1}", *([notes[row]] if notes and row in notes else [])]
        half_size = np.array([max(map(len, lines)) * _LETTER_WIDTH, len(lines) * _LINE_HEIGHT]) / 2
        side = 1 if y >= coords[rows, 1].mean() else -1
        middle = np.array([0, side * (half_size[1] + gap)])
        if placer:
            middle, is_far = placer.place(row, side, half_size, gap, rows)
            if is_far:
                start, end = coords[row] + placer.leader(middle, half_size, gap)
                shapes.append(Segments(start[None], end[None], Stroke(colour, 1)))
        shift_x, top = float(middle[0]), float(-middle[1] - half_size[1])
        name = Text((x, y), lines[0], colour, (0.5, 0), (shift_x, top), 12.5, "bold", backing)
        shapes.append(name)
        for note in lines[1:]:
            shapes.append(replace(name, text=note, style="", shift=(shift_x, top + _LINE_HEIGHT)))
    return shapes


class _Placer(LabelRoom):
    """A placer chooses places for names, and remembers those that are taken."""

    def __init__(
        self, coords: Floats, curves: Curves | None, viewport: Viewport, theme: Theme
    ) -> None:
        super().__init__(viewport, theme)
        self._coords = coords
        self._vertices = np.vstack([np.empty((0, 2)), *(curves or [])])
        self._detours = _DETOURS[:1] if curves is None else _DETOURS
        self._taken: list[tuple[Floats, Floats]] = []

    def place(self, row: int, side: int, half_size: Floats, gap: float, named: Ints) -> _Place:
        """Return the best place for a name. With `side` −1, below is preferred to above."""
        point, detours = self.to_pixels(self._coords[row]), self._detours.repeat(len(_DIRECTIONS))
        directions = np.tile(_DIRECTIONS * (1, side), (len(self._detours), 1))
        middles = point + directions * (half_size + gap + detours[:, None])
        if not (np.abs(point) <= self.size / 2).all():
            return _Place(middles[0] - point, is_far=False)
        # A name above or below its point may slide sideways to stay on the plot.
        reach, may_slide = self.size[0] / 2 - half_size[0] - 1, np.abs(directions[:, 1]) == 1
        middles[may_slide, 0] = middles[may_slide, 0].clip(-reach, reach)
        costs = detours + _LEAVES_PLOT * (np.abs(middles) + half_size > self.size / 2).any(axis=1)
        for middle, half in self._taken:
            costs += _MEETS_NAME * (np.abs(middles - middle) < half_size + half).all(axis=1)
        # A name that is nearer to another named point would be read as that point's.
        others = self.to_pixels(self._coords[named])
        nearest = np.linalg.norm(middles[:, None] - others, axis=2).argmin(axis=1)
        costs += _NEARER_ANOTHER * (named[nearest] != row)
        span = (2 * half_size + gap + self._detours[-1] + _POINT_RADIUS) * self.pixel_size
        points, vertices = (
            self.to_pixels(_sample_near(positions, self._coords[row], span))
            for positions in (self._coords, self._vertices)
        )
        costs += _HIDES_POINT * _count_hidden(points, middles, half_size + _POINT_RADIUS)
        costs += _HIDES_CURVE * (_count_hidden(vertices, middles, half_size + 2) > 0)
        # The joining line should miss the points too, unless they are a crowd.
        if costs[: len(_DIRECTIONS)].min() > _DETOURS[1] and len(points) < _MAX_OBSTACLES / 2:
            towards = (middles - point) / np.hypot(*(middles - point).T)[:, None]
            for distance in np.arange(10, self._detours[-1], 12):
                spots, box = point + (gap + distance) * towards, np.full(2, _POINT_RADIUS)
                is_crossed = (_count_hidden(points, spots, box) > 0) & (distance < detours)
                costs += _CROSSES_POINT * is_crossed
                for middle, half in self._taken:
                    is_under = (np.abs(spots - middle) < half).all(axis=1) & (distance < detours)
                    costs += _HIDES_POINT * is_under
        best = int(costs.argmin())
        self._taken.append((middles[best], half_size))
        return _Place(middles[best] - point, is_far=bool(detours[best]))

    def leader(self, middle: Floats, half_size: Floats, gap: float) -> Floats:
        """Return the ends of the line to a far name, from its point and in the data's units."""
        end = middle * (1 - 1 / (np.abs(middle) / half_size).max())  # It ends at the name's edge.
        ends: Floats = np.array([0.85 * gap * end / np.hypot(*end), end]) * self.pixel_size
        return ends


def _sample_near(positions: Floats, centre: Floats, reach: Floats) -> Floats:
    """Return the positions in a box about the centre. In a crowd, a sample of them is enough."""
    # One axis at a time, because NumPy is slow on rows of length two.
    is_near_x, is_near_y = (np.abs(positions[:, k] - centre[k]) < reach[k] for k in (0, 1))
    near = np.flatnonzero(is_near_x & is_near_y)
    return positions[near[:: len(near) // _MAX_OBSTACLES + 1]]


def _count_hidden(positions: Floats, middles: Floats, half_size: Floats) -> Ints:
    """Count the positions in a box about each middle."""
    dx, dy = (np.abs(positions[:, k] - middles[:, k, None]) for k in (0, 1))
    counts: Ints = ((dx < half_size[0]) & (dy < half_size[1])).sum(axis=1)
    return counts

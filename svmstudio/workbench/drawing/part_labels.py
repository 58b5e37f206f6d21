"""Name the boundary, the margin and one support vector on the plot, clear of the points."""

import math

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import Floats, Mask
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.solved.field import Curves, Field
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.label_room import LabelRoom
from svmstudio.workbench.drawing.shapes import Segments, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded

Pixels = NDArray[np.complex128]
"""Positions x + iy in unscaled pixels, counted from the bottom left of the plot."""

_DIRECTIONS = np.exp(1j * np.radians([200, 160, 340, 20, 240, 120, 300, 60, 270, 90]))
_ALONG_A_LINE, _ALONG_A_NAME = np.linspace(0, 1, 4), np.linspace(-0.5, 0.5, 7)
_FONT_SIZE = 14
_MAX_POINTS = 400
_MIN_PLOT_SIZE = 260
_SPOTS_ALONG_A_CURVE = 40
# The distance in pixels that the middle line of a label keeps from the points and other labels.
_CLEARANCE = 19
# Labels keep further from the top edge than from the others, because cards are drawn there.
_EDGE_GAP, _TOP_GAP = 12, 60
_TERMS = {"fitted curve": "curve", "edge": "region", "support vector": "support-vector"}
_MIN_ARROW_LENGTH = 26
_LINE_NAMES = {Task.CLASSIFY: "boundary", Task.REGRESS: "fitted curve", Task.NOVELTY: "edge"}


def part_labels(scene: Scene, frame: Frame, theme: Theme, drawn: list[Shape]) -> list[Shape]:
    """Return as many of the labels as there is room for beside the texts already drawn."""
    field, report = frame.field, frame.report
    if field is None or report is None or report.solution is None or not report.sparse:
        return []
    if not field.boundary:
        return []
    size = min(field.viewport.laid_out.width, field.viewport.laid_out.height)
    if len(scene.points) > _MAX_POINTS or size < theme.px(_MIN_PLOT_SIZE) or scene.guessing:
        return []
    labeller = _Labeller(field, scene.points, theme)
    for shape in drawn:
        if isinstance(shape, Text):
            labeller.avoid_text(shape)
        elif isinstance(shape, Segments) and len(shape.starts) == 1:  # Such as the arrow w.
            labeller.avoid_line(shape.starts[0], shape.ends[0])
    if scene.show.margins and scene.task != Task.NOVELTY:
        labeller.name_band("tube" if scene.task == Task.REGRESS else "margin")
    labeller.name_line(_LINE_NAMES[scene.task], field.boundary)
    if scene.show.support:
        rows = np.flatnonzero(report.support & ~report.wrong)
        free_rows = rows[~report.bounded[rows]]
        labeller.name_support_vector(frame.scene.points[free_rows if len(free_rows) else rows])
    return labeller.shapes


class _Labeller:
    """A labeller places labels one at a time, each clear of the points and the earlier labels."""

    def __init__(self, field: Field, points: Floats, theme: Theme) -> None:
        self.shapes: list[Shape] = []
        self._field, self._theme, self._room = field, theme, LabelRoom(field.viewport, theme)
        self._size = self._room.size
        self._ring_radius = 1.05 * marks.point_size(len(points))
        self._obstacles = self._to_pixels(points)

    def avoid_text(self, text: Text) -> None:
        """Keep later labels clear of a level text, such as a point's name."""
        (position,) = self._to_pixels(np.array([text.position]))
        (anchor_x, anchor_y), (shift_x, shift_y) = text.anchor, text.shift
        dx = shift_x + (np.linspace(0, 1, 7) - anchor_x) * self._width(text.text)
        dy = shift_y + (0.5 - anchor_y) * text.size
        self._avoid(position + dx - 1j * dy)

    def avoid_line(self, start: Floats, end: Floats) -> None:
        self._avoid(self._to_pixels(np.linspace(start, end, 6)))

    def name_band(self, name: str) -> None:
        """Draw a double arrow across the margin or the tube, and write its name beside it."""
        spots, _ = self._spots_along(self._field.boundary)
        below, above = self._vertices(self._field.below), self._vertices(self._field.above)
        if not (len(below) and len(above)):
            return
        for spot in sorted(spots, key=lambda z: abs(z.imag - 0.8 * self._size[1])):
            start, end = (edge[np.abs(edge - spot).argmin()] for edge in (below, above))
            length = abs(end - start)
            is_straight = abs(start - spot) + abs(end - spot) < 1.05 * length
            if (
                length < _MIN_ARROW_LENGTH
                or not is_straight
                or not self._is_clear(np.linspace(start, end, 9, dtype=complex), 12)
            ):
                continue
            along = (end - start) / length
            if length > 2 * self._width(name) + 10:
                placed = self._write(name, (spot + end) / 2, along, beside=12)
            else:
                outside = [(end, along), (start, -along)]
                placed = any(self._write_beyond(name, edge, away) for edge, away in outside)
            if placed:
                middle, tips = self._to_coords(np.full(2, spot)), self._to_coords([start, end])
                self.shapes.append(Segments(middle, tips, Stroke(self._theme.ink, 1.2), True))
                self._avoid(np.linspace(start, end, 9, dtype=complex))
                return
        self.name_line(name, self._field.above)  # The band is too narrow for an arrow.

    def name_line(self, name: str, curves: Curves) -> None:
        spots, tangents = self._spots_along(curves)
        for index in np.argsort(np.abs(spots.imag - 0.17 * self._size[1])):
            if self._write(name, spots[index], tangents[index], beside=13):
                return

    def name_support_vector(self, points: Floats) -> None:
        """Write the name a short way from one of the points, and join the two with a line."""
        field = self._field
        self._avoid(self._spots_along([*field.boundary, *field.below, *field.above], 150)[0])
        for distance in (34, 60, 90):
            for point in self._to_pixels(points[:8]):
                paths = point + _DIRECTIONS[:, None] * (24 + _ALONG_A_LINE * (distance - 24))
                for direction in _DIRECTIONS[self._are_clear(paths, 9)]:
                    start = point + (self._ring_radius + 1) * direction
                    end = point + distance * direction
                    if self._write_beyond("support vector", end, direction):
                        ends = self._to_coords([start, end])
                        self.shapes.append(Segments(ends[:1], ends[1:], Stroke(self._theme.ink, 1)))
                        return

    def _write_beyond(self, name: str, start: complex, direction: complex) -> bool:
        """Write level text whose edge is just beyond `start`, in the given direction."""
        half_width, half_height = self._width(name) / 2 + 4, _FONT_SIZE * 0.8
        reach = 1 / max(abs(direction.real) / half_width, abs(direction.imag) / half_height)
        return self._write(name, start + reach * direction, 1, beside=0)

    def _write(self, name: str, centre: complex, along: complex, beside: float) -> bool:
        """Write text along a direction and to one side, or return False if there is no room."""
        along = along if along.real >= 0 else -along
        centre += 1j * along * beside
        covered = centre + along * _ALONG_A_NAME * self._width(name)
        if not self._is_clear(covered, _CLEARANCE):
            return False
        (x, y), theme = self._to_coords([centre])[0].tolist(), self._theme
        angle = -math.degrees(math.atan2(along.imag, along.real))
        backing = faded(theme.paper, 0.55)
        self.shapes.append(
            Text(
                (x, y),
                name,
                theme.ink,
                size=_FONT_SIZE,
                backing=backing,
                angle=angle,
                term=_TERMS.get(name, name),
            )
        )
        self._avoid(covered)
        return True

    @staticmethod
    def _width(name: str) -> float:
        return 0.56 * _FONT_SIZE * len(name)

    def _is_clear(self, positions: Pixels, clearance: float) -> bool:
        return bool(self._are_clear(positions[None], clearance)[0])

    def _are_clear(self, paths: Pixels, clearance: float) -> Mask:
        """Tell for each row of positions whether it is inside the plot and away from obstacles."""
        x, y, (right, top) = paths.real, paths.imag, self._size - (_EDGE_GAP, _TOP_GAP)
        is_inside = (np.minimum(x, y) >= _EDGE_GAP) & (x <= right) & (y <= top)
        centre = paths[0, 0]
        reach = np.abs(paths - centre).max() + clearance
        near = self._obstacles[np.abs(self._obstacles - centre) <= reach]
        distances = np.abs(paths[..., None] - near).min(axis=2, initial=np.inf)
        are_clear: Mask = (is_inside & (distances >= clearance)).all(axis=1)
        return are_clear

    def _avoid(self, positions: Pixels) -> None:
        self._obstacles = np.concatenate([self._obstacles, positions])

    def _spots_along(
        self, curves: Curves, size: int = _SPOTS_ALONG_A_CURVE
    ) -> tuple[Pixels, Pixels]:
        """Return evenly spread vertices of the curves, and the curves' direction at each."""
        vertices = self._vertices(curves)
        indices = np.arange(0, len(vertices) - 2, len(vertices) // size + 1)
        chords = vertices[indices + 2] - vertices[indices]
        is_usable = (np.abs(chords) > 0) & (np.abs(chords) < 30)  # A long chord joins two curves.
        return vertices[indices + 1][is_usable], chords[is_usable] / np.abs(chords[is_usable])

    def _vertices(self, curves: Curves) -> Pixels:
        return self._to_pixels(np.vstack([np.empty((0, 2)), *curves]))

    def _to_pixels(self, coords: Floats) -> Pixels:
        positions: Pixels = (self._room.to_pixels(coords) + self._size / 2) @ (1, 1j)
        return positions

    def _to_coords(self, positions: Pixels | list[complex]) -> Floats:
        pixels = np.column_stack([np.real(positions), np.imag(positions)])
        return self._room.to_coords(pixels - self._size / 2)

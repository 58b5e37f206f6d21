"""The mouse gestures on the canvas, each of which lasts from a press until its release."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF

from svmstudio.base import Floats, Ints, count, rounded
from svmstudio.scene.document import edits
from svmstudio.workbench.commands.predicting import moved_probe
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.marks import point_size
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.drawing.shapes import Area, Shape, Stroke, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session.plot_jobs import frame_for_picking
from svmstudio.workbench.session.session import Edit, Session

BRUSH_RADIUS = 22
ONLY_SELECTING = "Click a point to select it. Choose Slice to add or move points."
_DRAG_THRESHOLD = 4
_GRID_PIXELS = 24
_POINTS_PER_SPRAY = 2


def _round_step(minimum: float) -> float:
    """Return the smallest step, at least `minimum`, that is 1, 2 or 5 times a power of ten."""
    decade = 10.0 ** math.floor(math.log10(minimum))
    return next(size * decade for size in (1, 2, 5, 10) if size * decade >= minimum * (1 - 1e-9))


def grid_steps(layout: PlotLayout) -> Floats:
    return np.array([_round_step(_GRID_PIXELS / abs(scale)) for scale in layout.scale])


def snapped(session: Session, layout: PlotLayout, coords: Floats, always: bool = False) -> Floats:
    """Return the coordinates rounded to the grid, if snapping is on or `always` is set."""
    if not (always or session.scene.snap):
        return coords
    steps = grid_steps(layout)
    exact = [float(f"{value:z.15g}") for value in (np.rint(coords / steps) * steps).ravel()]
    return np.array(exact, np.float64).reshape(coords.shape)


def row_at(session: Session, layout: PlotLayout, pixel: QPointF) -> int | None:
    """Return the row of the point that is drawn at a position, if there is one."""
    points = positions_of(session.scene, frame_for_picking(session))
    return layout.nearest(points, pixel, session.theme.px(point_size(len(points)) * 0.6 + 3))


class Gesture:
    """The base class for what happens between a mouse press and its release."""

    is_broken_by_edits = True

    def __init__(self, session: Session, layout: PlotLayout, start: QPointF) -> None:
        self.session, self.layout, self.start, self.current = session, layout, start, start
        self.dragged = False
        self._points = session.scene.points

    @property
    def interrupted(self) -> bool:
        """Whether something else, such as undo, has changed the points during the gesture."""
        return self.is_broken_by_edits and self.session.scene.points is not self._points

    def move(self, pixel: QPointF) -> None:
        self.current = pixel
        self.dragged = self.dragged or (pixel - self.start).manhattanLength() > _DRAG_THRESHOLD
        if self.dragged:
            self.drag()

    def press(self) -> None: ...

    def drag(self) -> None: ...

    def hold(self) -> None:
        """Act on a timer tick, which comes many times a second while the button is down."""

    def release(self) -> None: ...

    def shapes(self) -> list[Shape]:
        return []

    def _edit(self, title: str, edit: Edit, dragging: bool) -> None:
        self.session.edit(title, edit, self, dragging)
        self._points = self.session.scene.points

    def _snapped(self, coords: Floats) -> Floats:
        return snapped(self.session, self.layout, coords)

    @property
    def _offset(self) -> Floats:
        offset: Floats = self.layout.to_coords(self.current) - self.layout.to_coords(self.start)
        return offset


class Pan(Gesture):
    """A gesture that moves the view."""

    def drag(self) -> None:
        self.session.set_view(self.layout.view.moved(-self._offset))


class AddOrPan(Pan):
    """A gesture that adds a point on a click, and moves the view on a drag."""

    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, label: int) -> None:
        super().__init__(session, layout, start)
        self._label = label

    def release(self) -> None:
        if not self.dragged:
            coords = self._snapped(self.layout.to_coords(self.start)[None])
            self.session.select([])
            self._edit(
                "Add a point", lambda scene: edits.add_points(scene, coords, self._label), False
            )


def _click_point(session: Session, row: int, extend: bool) -> None:
    """Select a point, or deselect it if it is the only selected one or Shift is held."""
    toggles = extend or session.selection.tolist() == [row]
    session.select(np.setxor1d(session.selection, [row]) if toggles else [row])


class SelectOrPan(Pan):
    """A gesture for a plot whose points cannot be edited. A click selects, and a drag pans."""

    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, row: int | None, extend: bool
    ) -> None:
        super().__init__(session, layout, start)
        self._row, self._extend = row, extend

    def release(self) -> None:
        if self.dragged:
            return
        if self._row is None:
            self.session.select([])
            self.session.show_status(ONLY_SELECTING)
        else:
            _click_point(self.session, self._row, self._extend)


class PickPoints(Gesture):
    """A gesture that picks a point for an exercise, or drops one that was picked."""

    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, row: int | None
    ) -> None:
        super().__init__(session, layout, start)
        self._row = row

    def press(self) -> None:
        if self._row is not None:
            _click_point(self.session, self._row, extend=True)


class MovePoints(Gesture):
    """A gesture that selects a point on a click, and moves it on a drag.

    If the point is already selected, a drag moves the whole selection.
    """

    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, row: int, extend: bool
    ) -> None:
        super().__init__(session, layout, start)
        self._row, self._extend = row, extend
        self._rows: Ints = session.selection if row in session.selection else np.array([row])
        self._grabbed = session.scene.coords[row]
        self._start_coords = session.scene.coords[self._rows]

    def drag(self) -> None:
        target = self._snapped(self._grabbed + self._offset)
        coords = self._start_coords - self._grabbed + target
        title = f"Move {count(len(coords), 'point')}"
        self._edit(title, lambda scene: edits.move_points(scene, self._rows, coords), True)

    def release(self) -> None:
        if not self.dragged:
            _click_point(self.session, self._row, self._extend)


class MoveProbe(Gesture):
    """A gesture that puts the probe under the pointer."""

    def press(self) -> None:
        self.drag()

    def drag(self) -> None:
        position = self._snapped(self.layout.to_coords(self.current))
        self._edit("Move the new case", lambda scene: moved_probe(scene, position), False)


class DrawLine(Gesture):
    """A gesture that draws the user's guess at the boundary.

    Dragging a handle turns the existing line, and dragging elsewhere draws a new one.
    """

    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, handle: int | None
    ) -> None:
        super().__init__(session, layout, start)
        line = session.scene.guess
        self._fixed_end = (
            layout.to_coords(start) if handle is None or not line else line[1 - handle]
        )

    def drag(self) -> None:
        (x1, y1), (x2, y2) = self._snapped(
            np.array([self._fixed_end, self.layout.to_coords(self.current)])
        ).tolist()
        self._edit(
            "Draw your line", lambda scene: replace(scene, guess=((x1, y1), (x2, y2))), False
        )


class DrawLineOrAdd(DrawLine):
    """A gesture that draws the user's line on a drag, and adds a point on a click."""

    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, label: int) -> None:
        super().__init__(session, layout, start, None)
        self._click = AddOrPan(session, layout, start, label)

    def release(self) -> None:
        if not self.dragged:
            self._click.release()


class Spray(Gesture):
    """A gesture that scatters new points around the pointer while the button is down."""

    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, label: int) -> None:
        super().__init__(session, layout, start)
        self._label = label
        self._rng = np.random.default_rng(len(session.scene.points))

    def press(self) -> None:
        self.hold()

    def hold(self) -> None:
        scatter = self._rng.normal(
            0, self.session.theme.px(BRUSH_RADIUS) * 0.6, (_POINTS_PER_SPRAY, 2)
        )
        coords = self._snapped(self.layout.to_coords(self.current) + scatter / self.layout.scale)
        self._edit("Spray", lambda scene: edits.add_points(scene, coords, self._label), True)


class Erase(Gesture):
    """A gesture that removes the points under the brush."""

    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, row: int | None
    ) -> None:
        super().__init__(session, layout, start)
        self._row, self._last_pixel = row, start

    def press(self) -> None:
        """Remove only the clicked point, or all points under the brush if none was clicked."""
        self._remove(
            self._rows_under_brush(self.start) if self._row is None else np.array([self._row])
        )

    def drag(self) -> None:
        stroke, self._last_pixel = self._last_pixel - self.current, self.current
        # Erase at several steps along the stroke, so that a quick one leaves no gaps.
        n_steps = int(stroke.manhattanLength() / (BRUSH_RADIUS / 2)) + 1
        rows = [
            self._rows_under_brush(self.current + stroke * (step / n_steps))
            for step in range(n_steps)
        ]
        self._remove(np.unique(np.concatenate(rows)))

    def _rows_under_brush(self, pixel: QPointF) -> Ints:
        distances = self.layout.distances(self.session.scene.coords, pixel)
        return np.flatnonzero(distances <= self.session.theme.px(BRUSH_RADIUS))

    def _remove(self, rows: Ints) -> None:
        self._edit("Erase", lambda scene: edits.delete_points(scene, rows), self.dragged)


class RubberBandSelect(Gesture):
    """A gesture that selects the points inside a dragged rectangle."""

    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, extend: bool) -> None:
        super().__init__(session, layout, start)
        self._kept_rows = session.selection if extend else session.selection[:0]

    @property
    def _corners(self) -> Floats:
        return np.sort(
            [self.layout.to_coords(self.start), self.layout.to_coords(self.current)], axis=0
        )

    def press(self) -> None:
        self.session.select(self._kept_rows)

    def drag(self) -> None:
        low, high = self._corners
        points = positions_of(self.session.scene, frame_for_picking(self.session))
        inside = np.flatnonzero(((low <= points) & (points <= high)).all(axis=1))
        self.session.select(np.union1d(self._kept_rows, inside))

    def shapes(self) -> list[Shape]:
        theme, ((left, bottom), (right, top)) = self.session.theme, self._corners
        outline = xy([left, right, right, left], [bottom, bottom, top, top])
        return [Area(outline, faded(theme.selection, 0.15), Stroke(theme.ink, 1, (4, 3)))]


class WidenTube(AddOrPan):
    """A gesture that drags the edge of the ε-tube. A click there still adds a point."""

    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, side: int) -> None:
        super().__init__(session, layout, start, session.state.pointer.active_class)
        self._side, self._epsilon = side, session.scene.options.epsilon

    def drag(self) -> None:
        epsilon = rounded(max(0.0, self._epsilon + self._side * float(self._offset[1])), 3)
        self._edit("Change the tube", lambda scene: edits.set_options(scene, epsilon=epsilon), True)

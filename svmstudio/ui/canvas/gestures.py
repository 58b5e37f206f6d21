"""What a press on the canvas turns into. A gesture lives until the button is released."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF

from svmstudio.arrays import Floats, Ints
from svmstudio.render.layout import PlotLayout
from svmstudio.render.shapes import Area, Shape, Stroke, xy
from svmstudio.render.theme import faded
from svmstudio.scene import edits
from svmstudio.session.session import Edit, Session
from svmstudio.wording import count, rounded

BRUSH = 22
_SLOP = 4
_GRID_PIXELS = 24
_DROPS = 2


def _round_step(least: float) -> float:
    decade = 10.0 ** math.floor(math.log10(least))
    return next(size * decade for size in (1, 2, 5, 10) if size * decade >= least * (1 - 1e-9))


def grid_steps(layout: PlotLayout) -> Floats:
    return np.array([_round_step(_GRID_PIXELS / abs(scale)) for scale in layout.scale])


def snapped(session: Session, layout: PlotLayout, coords: Floats, always: bool = False) -> Floats:
    if not (always or session.scene.snap):
        return coords
    steps = grid_steps(layout)
    exact = [float(f"{value:z.15g}") for value in (np.rint(coords / steps) * steps).ravel()]
    return np.array(exact, np.float64).reshape(coords.shape)


class Gesture:
    def __init__(self, session: Session, layout: PlotLayout, start: QPointF) -> None:
        self.session, self.layout, self.start, self.at = session, layout, start, start
        self.points_moved = False
        self._points = session.scene.points

    @property
    def overtaken(self) -> bool:
        """Whether something else, such as undo, has changed the points under it."""
        return self.session.scene.points is not self._points

    def move(self, pixel: QPointF) -> None:
        self.at = pixel
        self.points_moved = self.points_moved or (pixel - self.start).manhattanLength() > _SLOP
        if self.points_moved:
            self.drag()

    def press(self) -> None: ...

    def drag(self) -> None: ...

    def linger(self) -> None:
        """Called many times a second while the button is down."""

    def release(self) -> None: ...

    def shapes(self) -> list[Shape]:
        return []

    def _edit(self, title: str, edit: Edit, dragging: bool) -> None:
        self.session.edit(title, edit, self, dragging)
        self._points = self.session.scene.points

    def _snapped(self, coords: Floats) -> Floats:
        return snapped(self.session, self.layout, coords)

    @property
    def _shift(self) -> Floats:
        shift: Floats = self.layout.to_place(self.at) - self.layout.to_place(self.start)
        return shift


class Pan(Gesture):
    def drag(self) -> None:
        self.session.set_view(self.layout.view.moved(-self._shift))


class AddOrPan(Pan):
    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, label: int) -> None:
        super().__init__(session, layout, start)
        self._label = label

    def release(self) -> None:
        if not self.points_moved:
            place = self._snapped(self.layout.to_place(self.start)[None])
            self.session.select([])
            self._edit(
                "Add a point", lambda scene: edits.add_points(scene, place, self._label), False
            )


class MovePoints(Gesture):
    """A click selects the point. A drag moves it, with the selection if it is part of that."""

    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, row: int, extend: bool
    ) -> None:
        super().__init__(session, layout, start)
        self._row, self._extend = row, extend
        self._rows: Ints = session.selection if row in session.selection else np.array([row])
        self._grabbed, self._places = session.scene.points[row], session.scene.points[self._rows]

    def drag(self) -> None:
        target = self._snapped(self._grabbed + self._shift)
        coords = self._places - self._grabbed + target
        title = f"Move {count(len(coords), 'point')}"
        self._edit(title, lambda scene: edits.move_points(scene, self._rows, coords), True)

    def release(self) -> None:
        if not self.points_moved:
            selection = self.session.selection
            toggles = self._extend or selection.tolist() == [self._row]
            self.session.select(np.setxor1d(selection, [self._row]) if toggles else [self._row])


class MoveProbe(Gesture):
    def press(self) -> None:
        self.drag()

    def drag(self) -> None:
        x, y = self._snapped(self.layout.to_place(self.at)).tolist()
        self._edit("Move the probe", lambda scene: replace(scene, probe=(x, y)), False)


class DrawLine(Gesture):
    """The user's own boundary: from a handle it turns the line, and elsewhere it draws anew."""

    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, handle: int | None
    ) -> None:
        super().__init__(session, layout, start)
        line = session.scene.guess
        self._fixed = layout.to_place(start) if handle is None or not line else line[1 - handle]

    def drag(self) -> None:
        (a, b), (c, d) = self._snapped(
            np.array([self._fixed, self.layout.to_place(self.at)])
        ).tolist()
        self._edit("Draw your line", lambda scene: replace(scene, guess=((a, b), (c, d))), False)


class Spray(Gesture):
    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, label: int) -> None:
        super().__init__(session, layout, start)
        self._label = label
        self._random = np.random.default_rng(len(session.scene.points))

    def press(self) -> None:
        self.linger()

    def linger(self) -> None:
        scatter = self._random.normal(0, self.session.theme.px(BRUSH) * 0.6, (_DROPS, 2))
        coords = self._snapped(self.layout.to_place(self.at) + scatter / self.layout.scale)
        self._edit("Spray", lambda scene: edits.add_points(scene, coords, self._label), True)


class Erase(Gesture):
    def __init__(
        self, session: Session, layout: PlotLayout, start: QPointF, row: int | None
    ) -> None:
        super().__init__(session, layout, start)
        self._row, self._last = row, start

    def press(self) -> None:
        """A click on a point takes that one alone."""
        self._remove(self._under(self.start) if self._row is None else np.array([self._row]))

    def drag(self) -> None:
        way, self._last = self._last - self.at, self.at
        stops = int(way.manhattanLength() / (BRUSH / 2)) + 1  # a quick stroke leaves no gaps
        found = [self._under(self.at + way * (stop / stops)) for stop in range(stops)]
        self._remove(np.unique(np.concatenate(found)))

    def _under(self, pixel: QPointF) -> Ints:
        distances = self.layout.distances(self.session.scene.points, pixel)
        return np.flatnonzero(distances <= self.session.theme.px(BRUSH))

    def _remove(self, rows: Ints) -> None:
        self._edit("Erase", lambda scene: edits.delete_points(scene, rows), self.points_moved)


class Band(Gesture):
    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, extend: bool) -> None:
        super().__init__(session, layout, start)
        self._kept = session.selection if extend else session.selection[:0]

    @property
    def _corners(self) -> Floats:
        return np.sort([self.layout.to_place(self.start), self.layout.to_place(self.at)], axis=0)

    def press(self) -> None:
        self.session.select(self._kept)

    def drag(self) -> None:
        (low, high), points = self._corners, self.session.scene.points
        inside = np.flatnonzero(((low <= points) & (points <= high)).all(axis=1))
        self.session.select(np.union1d(self._kept, inside))

    def shapes(self) -> list[Shape]:
        theme, ((left, bottom), (right, top)) = self.session.theme, self._corners
        outline = xy([left, right, right, left], [bottom, bottom, top, top])
        return [Area(outline, faded(theme.selection, 0.15), Stroke(theme.ink, 1, (4, 3)))]


class WidenTube(AddOrPan):
    """Drags the edge of the ε-tube. A click there still adds a point."""

    def __init__(self, session: Session, layout: PlotLayout, start: QPointF, side: int) -> None:
        super().__init__(session, layout, start, session.state.pointer.active_class)
        self._side, self._epsilon = side, session.scene.options.epsilon

    def drag(self) -> None:
        epsilon = rounded(max(0.0, self._epsilon + self._side * float(self._shift[1])), 3)
        self._edit("Change the tube", lambda scene: edits.set_options(scene, epsilon=epsilon), True)

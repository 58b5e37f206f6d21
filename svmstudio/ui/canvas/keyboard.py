"""The canvas with no mouse: a crosshair that places, picks and moves points."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from svmstudio.arrays import Floats
from svmstudio.render.layout import PlotLayout
from svmstudio.scene import edits
from svmstudio.session.commands import your_move
from svmstudio.session.session import Session
from svmstudio.session.state import Tool
from svmstudio.ui.canvas.gestures import grid_steps, snapped
from svmstudio.wording import count, number

KEYS = (
    ("Shift+arrows", "Move the crosshair; with Ctrl too, finely"),
    ("Enter", "Add a point at the crosshair, or pick the one there"),
    ("Shift+Enter", "Add a point of the other class"),
    ("J, Shift+J", "Pick the next or the previous point"),
    ("Alt+arrows", "Move the selection, or else the probe"),
    ("Ctrl+arrows", "Pan"),
)
WAYS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_Modifier = Qt.KeyboardModifier
_FINE, _REACH = 0.125, 10


def press_key(session: Session, layout: PlotLayout, event: QKeyEvent) -> bool:
    """False if the key means nothing here."""
    held = event.modifiers()
    shift, control = bool(held & _Modifier.ShiftModifier), bool(held & _Modifier.ControlModifier)
    cursor = np.array(
        session.state.pointer.cursor or snapped(session, layout, layout.view.centre, True)
    )
    if event.key() in WAYS:
        way = np.array(WAYS[event.key()]) * grid_steps(layout) * (_FINE if shift and control else 1)
        if held & _Modifier.AltModifier:
            _nudge(session, way if session.scene.snap else way / 4)
        elif shift:
            _aim(session, layout, cursor + way)
        elif control:
            session.set_view(layout.view.moved(2 * way))
        else:
            return False
    elif event.key() in ENTER:
        if session.state.pointer.cursor is None:
            _aim(session, layout, cursor)
        else:
            _act(session, layout, cursor, shift)
    elif event.key() == Qt.Key.Key_J and (size := len(session.scene.points)):
        picked = session.selection
        row = ((int(picked[-1]) if len(picked) else -1 + shift) + (-1 if shift else 1)) % size
        session.select([row])
        _aim(session, layout, session.scene.points[row])
    else:
        return False
    return True


def _aim(session: Session, layout: PlotLayout, place: Floats) -> None:
    view = layout.view
    beyond = place - np.clip(place, view.centre - 0.47 * view.size, view.centre + 0.47 * view.size)
    if beyond.any():
        session.set_view(view.moved(beyond))
    x, y = (float(f"{value:.14g}") for value in np.where(abs(place) < 1e-9 * view.size, 0, place))
    with session.batch():
        session.set_pointer(cursor=(x, y))
        session.set_layout(welcome=False)
    session.show_status(
        f"The crosshair is at ({number(x, 4)}, {number(y, 4)}). Enter acts there; Esc ends."
    )


def _act(session: Session, layout: PlotLayout, place: Floats, shift: bool) -> None:
    state, scene = session.state, session.scene
    row = layout.nearest(scene.points, QPointF(*layout.to_pixels(place[None])[0]), _REACH)
    if scene.guessing and scene.guess and state.pointer.cursor and state.pointer.tool == Tool.POINT:
        line = scene.guess[1], state.pointer.cursor  # each press moves the older end
        session.edit("Draw your line", lambda now: replace(now, guess=line))
    elif row is None or shift:
        label = state.pointer.other_class if shift else state.pointer.active_class
        session.edit("Add a point", lambda now: edits.add_points(now, place[None], label))
    elif state.solver.choosing is not None:
        your_move.choose(session, row)
    elif state.pointer.tool == Tool.ERASE:
        session.edit("Erase", lambda now: edits.delete_points(now, np.array([row])))
    else:
        session.select(np.setxor1d(session.selection, [row]))


def _nudge(session: Session, way: Floats) -> None:
    rows, probe = session.selection, session.scene.probe
    if len(rows):
        title = f"Move {count(len(rows), 'point')}"
        session.edit(title, lambda scene: edits.move_points(scene, rows, scene.points[rows] + way))
    elif probe:
        x, y = (probe + way).tolist()
        session.edit("Move the probe", lambda scene: replace(scene, probe=(x, y)))

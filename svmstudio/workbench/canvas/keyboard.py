"""Keyboard control of the canvas, through a crosshair that adds, selects and moves points."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from svmstudio.base import Floats, count, number, rounded
from svmstudio.scene.document import edits
from svmstudio.workbench.canvas.gestures import ONLY_SELECTING, grid_steps, row_at, snapped
from svmstudio.workbench.commands import manual_smo_step
from svmstudio.workbench.commands.predicting import moved_probe
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.positions import positions_of
from svmstudio.workbench.session.plot_jobs import frame_for_picking
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Tool
from svmstudio.workbench.widgets.key_names import ARROW_DIRECTIONS, ENTER

KEYS = (
    ("Shift+arrows", "Move the crosshair"),
    ("Ctrl+Shift+arrows", "Move the crosshair in small steps"),
    ("Enter", "Add a point at the crosshair, or select the one there"),
    ("Shift+Enter", "Add a point of the other class"),
    ("J, Shift+J", "Select the next or the previous point"),
    ("Alt+arrows", "Move the selected points, or the new case if there are none"),
    ("Ctrl+arrows", "Pan"),
)
_Modifier = Qt.KeyboardModifier
_FINE_STEP = 0.125


def press_key(session: Session, layout: PlotLayout, event: QKeyEvent) -> bool:
    """Handle a key press on the canvas, and return False if the key has no meaning there."""
    modifiers = event.modifiers()
    shift = bool(modifiers & _Modifier.ShiftModifier)
    control = bool(modifiers & _Modifier.ControlModifier)
    cursor = np.array(
        session.state.pointer.cursor or snapped(session, layout, layout.view.centre, True)
    )
    if event.key() in ARROW_DIRECTIONS:
        offset = (
            np.array(ARROW_DIRECTIONS[event.key()])
            * grid_steps(layout)
            * (_FINE_STEP if shift and control else 1)
        )
        if modifiers & _Modifier.AltModifier:
            _nudge(session, offset if session.scene.snap else offset / 4)
        elif shift:
            _move_crosshair(session, layout, cursor + offset)
        elif control:
            session.set_view(layout.view.moved(2 * offset))
        else:
            return False
    elif event.key() in ENTER:
        if session.state.pointer.cursor is None:
            _move_crosshair(session, layout, cursor)
        else:
            _act_at_crosshair(session, layout, cursor, shift)
    elif event.key() == Qt.Key.Key_J and len(session.scene.points):
        _select_next(session, layout, backwards=shift)
    else:
        return False
    return True


def _select_next(session: Session, layout: PlotLayout, backwards: bool) -> None:
    points = positions_of(session.scene, frame_for_picking(session))
    rows = np.flatnonzero(np.isfinite(points[:, 0]))[:: -1 if backwards else 1]
    if len(session.selection):
        last = session.selection[-1]
        rows = np.append(rows[rows < last if backwards else rows > last], rows)
    if len(rows):
        session.select(rows[:1])
        _move_crosshair(session, layout, points[rows[0]])


def _move_crosshair(session: Session, layout: PlotLayout, point: Floats) -> None:
    view = layout.view
    overshoot = point - np.clip(
        point, view.centre - 0.47 * view.size, view.centre + 0.47 * view.size
    )
    if overshoot.any():
        session.set_view(view.moved(overshoot))
    x, y = (rounded(value, 14) for value in np.where(abs(point) < 1e-9 * view.size, 0, point))
    session.set_pointer(cursor=(x, y))
    session.show_status(
        f"The crosshair is at ({number(x, 4)}, {number(y, 4)}). Press Enter to click there, or "
        "Esc to hide it."
    )


def _act_at_crosshair(session: Session, layout: PlotLayout, point: Floats, shift: bool) -> None:
    state, scene = session.state, session.scene
    pixel = QPointF(*layout.to_pixels(point[None])[0])
    row = row_at(session, layout, pixel)
    if scene.guessing and scene.guess and state.pointer.cursor and state.pointer.tool == Tool.POINT:
        line = scene.guess[1], state.pointer.cursor  # Each press moves the older end.
        session.edit("Draw your line", lambda current: replace(current, guess=line))
    elif scene.along_f and (row is None or shift):
        session.show_status(ONLY_SELECTING)
    elif row is None or shift:
        label = state.pointer.other_class if shift else state.pointer.active_class
        session.edit("Add a point", lambda current: edits.add_points(current, point[None], label))
    elif state.solver.chosen_rows is not None:
        manual_smo_step.choose(session, row)
    elif state.pointer.tool == Tool.ERASE and not scene.along_f:
        session.edit("Erase", lambda current: edits.delete_points(current, np.array([row])))
    else:
        session.select(np.setxor1d(session.selection, [row]))


def _nudge(session: Session, offset: Floats) -> None:
    rows, probe = session.selection, session.scene.probe
    if session.scene.along_f:
        session.show_status(ONLY_SELECTING)
    elif len(rows):
        title = f"Move {count(len(rows), 'point')}"
        session.edit(
            title, lambda scene: edits.move_points(scene, rows, scene.coords[rows] + offset)
        )
    elif probe:
        position = session.scene.cut.varying(np.array(probe)) + offset
        session.edit("Move the new case", lambda scene: moved_probe(scene, position))

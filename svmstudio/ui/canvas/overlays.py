"""The hints, messages and grid that the canvas shows but an exported picture leaves out."""

import numpy as np

from svmstudio.analysis.roles import describe
from svmstudio.compiling import is_compiling
from svmstudio.machines.options import Task
from svmstudio.render import marks
from svmstudio.render.layout import PlotLayout
from svmstudio.render.shapes import Card, Markers, Segments, Shape, Stroke, xy
from svmstudio.render.theme import faded
from svmstudio.session.session import Session
from svmstudio.session.state import Tool
from svmstudio.ui.canvas.gestures import grid_steps
from svmstudio.wording import count, number


def tool_hint(session: Session) -> str:
    scene, state = session.scene, session.state
    active, other = (
        scene.classes[label][:16]
        for label in (state.pointer.active_class, state.pointer.other_class)
    )
    classifying = scene.task == Task.CLASSIFY
    if state.pointer.tool == Tool.POINT and scene.guessing:
        return "Drag across the points to draw your line, or drag its handles."
    if state.pointer.tool == Tool.POINT:
        adds = (
            f"Click adds {active}, right-click adds {other}."
            if classifying
            else "Click adds a point."
        )
        return f"{adds} Drag a point to move it."
    if state.pointer.tool == Tool.SPRAY:
        return (
            f"Hold to spray {active}; the right button sprays {other}."
            if classifying
            else "Hold the button to spray points."
        )
    if state.pointer.tool == Tool.ERASE:
        return "Click a point, or sweep over many. The right button pans."
    if not len(state.pointer.selection):
        return "Drag a rectangle; Shift adds to it. The right button pans."
    relabel = ", or pick a class" if classifying else ""
    return f"{count(len(state.pointer.selection), 'point')}: drag them, press Del{relabel}."


def snap_grid(session: Session, layout: PlotLayout) -> list[Shape]:
    view, (x_step, y_step) = layout.view, grid_steps(layout)
    xs = np.arange(np.ceil(view.left / x_step), view.right / x_step) * x_step
    ys = np.arange(np.ceil(view.bottom / y_step), view.top / y_step) * y_step
    starts = np.vstack([xy(xs, view.bottom), xy(view.left, ys)])
    ends = np.vstack([xy(xs, view.top), xy(view.right, ys)])
    return [Segments(starts, ends, Stroke(faded(session.theme.muted, 0.16), 1))]


def point_card(session: Session, row: int) -> Card:
    scene, frame = session.scene, session.frame
    x, y = scene.points[row].tolist()
    name = f", class {scene.classes[scene.labels[row]]}" if scene.task == Task.CLASSIFY else ""
    lines = [f"Point {row + 1}{name}, at ({number(x, 4)}, {number(y, 4)})"]
    if (
        scene.show.answer
        and scene.show.fold is None
        and frame
        and frame.report
        and len(frame.scene.points) == len(scene.points)
    ):
        lines += describe(frame.report, row)
    return Card(tuple(lines), (x, y), titled=True)


def messages(session: Session) -> list[Shape]:
    state, frame, theme, scene = session.state, session.frame, session.theme, session.scene
    if state.messages.notice and state.messages.notice.warning:
        return [Card((state.messages.notice.text,), "top", theme.warning)]
    if state.solver.chosen_rows is not None:
        chosen_points = scene.points[list(state.solver.chosen_rows)]
        prompt = (
            "Now click its partner."
            if state.solver.chosen_rows
            else "Your move: click a point for SMO to work on."
        )
        return [
            Markers(chosen_points, (marks.working_ring(theme, 34),)),
            Card((prompt,), "top", theme.accent),
        ]
    if not len(scene.points):
        return [
            Card((tool_hint(session), "Or choose a sample, or drop a data file here."), "centre")
        ]
    if frame and frame.error and scene.show.answer:
        too_few_classes = scene.task == Task.CLASSIFY and len(scene.present) < 2
        return [Card((str(frame.error),), "top", None if too_few_classes else theme.warning)]
    if session.overdue:
        return [Card((waiting_message(),), "top", theme.accent)]
    if state.layout.presenting and state.messages.notice:  # The status line is hidden.
        return [Card((state.messages.notice.text,), "bottom")]
    show_hint = state.layout.welcome or (
        scene.guessing and not scene.show.answer and not state.playback.lesson
    )
    return [Card((tool_hint(session),), "bottom")] if show_hint else []


def waiting_message() -> str:
    if is_compiling():
        return (
            "Compiling the solver for this machine. It is needed only once, and you can edit "
            "meanwhile."
        )
    return "Solving…"

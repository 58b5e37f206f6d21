"""The hints, messages and grid that the canvas shows but an exported picture leaves out."""

import math
from typing import Literal

import numpy as np

from svmstudio.base import Floats, count, number, shortened
from svmstudio.base.compiling import compiler_progress, is_waiting_for_compiler
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.rules.locks import locked_message
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.class_rows import classes_at
from svmstudio.scene.solved.roles import describe, numbers_of
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.canvas.gestures import ONLY_SELECTING, grid_steps
from svmstudio.workbench.canvas.pointing import ONLY_POINTING
from svmstudio.workbench.charts.view import shows_findings
from svmstudio.workbench.commands import predicting
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.drawing.pixel_pictures import picture_shapes
from svmstudio.workbench.drawing.positions import placement_of, position_of_probe, positions_of
from svmstudio.workbench.drawing.readouts import point_name
from svmstudio.workbench.drawing.shapes import Card, Markers, Segments, Shape, Stroke, xy
from svmstudio.workbench.drawing.theme import faded
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode, Tool
from svmstudio.workbench.words.prediction import predict_lead, predict_score

_MAX_PICTURES, _PICTURE_PIXELS = 30, 44


def asks_for_points(session: Session) -> bool:
    """Tell whether a click picks a point for an exercise."""
    position, mode = session.state.playback.lesson, session.state.pointer.mode
    is_asked = position and position.exercise and position.exercise.kind == ExerciseKind.POINTS
    return bool(is_asked) and mode in (Mode.EDIT, Mode.POINTER)


def tool_hint(session: Session) -> str:
    """Say what the mouse does on the plot."""
    return _hint_without_editing(session) or _editing_hint(session)


def _hint_without_editing(session: Session) -> str:
    """Return the hint, or an empty text if the mouse can edit the points."""
    scene, state = session.scene, session.state
    is_pointing = state.pointer.mode == Mode.POINTER
    if asks_for_points(session):
        return "Click a point to pick it. Click it again to drop it."
    if is_pointing and state.asks_for_sketch:
        return "Click or draw your guess on the plot."
    if scene.guessing and (is_pointing or state.pointer.tool == Tool.POINT):
        if not (is_pointing or state.playback.lesson):
            return "Drag to draw your line, or click to add a point. T removes the line."
        return "Drag across the points to draw your line, or drag its handles."
    if state.has_lock("points"):
        return locked_message("points")
    if is_pointing:
        return ONLY_POINTING
    return ONLY_SELECTING if scene.along_f else ""


def _editing_hint(session: Session) -> str:
    scene, pointer = session.scene, session.state.pointer
    active = shortened(scene.classes[pointer.active_class], 16)
    other = shortened(scene.classes[pointer.other_class], 16)
    classifying = scene.task == Task.CLASSIFY
    if pointer.tool == Tool.POINT:
        adds = (
            f"a point of class {active}, or right-click for {other}" if classifying else "a point"
        )
        return f"Click to add {adds}. Drag a point to move it."
    if pointer.tool == Tool.SPRAY:
        sprays = f"{active}, or the right button for {other}" if classifying else "points"
        return f"Hold the left button to spray {sprays}."
    if pointer.tool == Tool.ERASE:
        return "Click a point, or sweep over many. Drag with the right button to pan."
    if not len(pointer.selection):
        return "Drag a rectangle around some points. Hold Shift to select more."
    relabel = " Choose a class to relabel it." if classifying else ""
    size = count(len(pointer.selection), "point is", "points are")
    return f"{size} selected. Drag the selection, or press Del to remove it.{relabel}"


def snap_grid(session: Session, layout: PlotLayout) -> list[Shape]:
    view, (x_step, y_step) = layout.view, grid_steps(layout)
    xs = np.arange(np.ceil(view.left / x_step), view.right / x_step) * x_step
    ys = np.arange(np.ceil(view.bottom / y_step), view.top / y_step) * y_step
    starts = np.vstack([xy(xs, view.bottom), xy(view.left, ys)])
    ends = np.vstack([xy(xs, view.top), xy(view.right, ys)])
    return [Segments(starts, ends, Stroke(faded(session.theme.muted, 0.16), 1))]


def point_card(session: Session, row: int) -> Card:
    scene, frame = session.scene, session.frame
    x, y = positions_of(scene, frame)[row].tolist()
    name = point_name(scene, row)
    lines = [name if scene.along_f else f"{name}, at {_coordinates(scene, x, y)}"]
    is_current = frame is not None and len(frame.scene.points) == len(scene.points)
    may_tell = scene.show.answer and shows_findings(session) and not scene.show.shows_part
    if frame and frame.report and is_current and may_tell:
        placement = placement_of(scene, frame)
        report = placement.report if placement else frame.report
        # A lesson that hides the rings or the solver's numbers may not have introduced them.
        has_numbers = session.state.staging.shows_number("optimality")
        is_plain = not (has_numbers or scene.show.support) and scene.task == Task.CLASSIFY
        side = "wrong" if report.wrong[row] else "correct"
        lines.append(
            f"It is on the {side} side of the boundary." if is_plain else describe(report, row)
        )
        lines.append(
            numbers_of(report, row)
            if has_numbers or (session.state.shows_slide and not is_plain)
            else ""
        )
        if session.state.is_simplified and row not in session.selection:
            lines.append("Click it to ask what would happen without it.")
    return Card(tuple(filter(None, lines)), (x, y), titled=True)


def position_card(session: Session, x: float, y: float) -> Card:
    """Return a card with a position's coordinates, and what the machine predicts there."""
    scene, prediction, place = session.scene, None, ""
    if not scene.along_f:
        prediction = predicting.prediction(session, scene.cut.embed(np.array([x, y])))
        place = _coordinates(scene, x, y)
    elif (placement := placement_of(scene, session.frame)) and placement.solution:
        calibration = plot_jobs.calibration(session).value
        prediction = predict_score(placement.scene, placement.report, x, calibration)
    elif placement:
        (label,) = classes_at(placement.report.fitted, np.array([y]))
        prediction = predict_lead(placement.scene, int(label), x)
    if prediction is None:
        return Card((place or f"f = {number(x)}",), (x, y))
    details = prediction.details if scene.along_f or scene.show.probability else ()
    lines = (f"Predicts {prediction.answer}", *details, *filter(None, [place]))
    return Card(lines, (x, y), titled=True)


def pictures_of_points(session: Session, layout: PlotLayout, rows: list[int]) -> list[Shape]:
    """Return a small picture beside each of these points and beside the new case."""
    scene, frame, theme = session.scene, session.frame, session.theme
    points = positions_of(scene, frame)
    shown: list[tuple[Floats, Floats, int | None]] = [
        (points[row], scene.points[row], int(scene.labels[row])) for row in rows[:_MAX_PICTURES]
    ]
    if (position := position_of_probe(scene, frame)) is not None:
        shown.append((position, np.array(scene.probe), None))
    half_size, shapes = theme.px(_PICTURE_PIXELS) / 2 / np.abs(layout.scale), []
    reach = layout.view.size / 2 - half_size
    for position, point, label in shown:
        if np.isfinite(position).all():
            offset = (position + half_size * (-1.4, 1.4) - layout.view.centre).clip(-reach, reach)
            cell = Rect.centred(layout.view.centre + offset, half_size)
            shapes += picture_shapes(scene, point, label, cell, theme)
    return shapes


def _coordinates(scene: Scene, x: float, y: float) -> str:
    """Write a position with as many digits as the view can tell apart."""
    texts = []
    for value, extent in zip((x, y), scene.view.size.tolist(), strict=True):
        digits = math.floor(math.log10(abs(value) or extent)) - math.floor(math.log10(extent)) + 3
        texts.append(number(value, min(max(digits, 1), 15)))
    return f"({', '.join(texts)})"


def _emptier_edge(points: Floats, view: Rect) -> Literal["top", "bottom"]:
    """Return the edge at which a card hides fewer points. At the top it may sit below a formula."""
    x, y = ((points - view.centre) / view.size).T
    heights = y[np.abs(x) < 0.25]
    return "bottom" if (heights < -0.42).sum() < (heights > 0.3).sum() else "top"


def messages(session: Session) -> list[Shape]:
    state, frame, theme, scene = session.state, session.frame, session.theme, session.scene
    if state.messages.notice and state.messages.notice.warning and not state.shows_slide:
        return [Card((state.messages.notice.text,), "top", theme.warning)]
    if state.pointer.mode == Mode.LABEL:
        return [Card(("Click to place the label, or drag from it to draw an arrow.",), "top")]
    if state.solver.chosen_rows is not None:
        points = positions_of(scene, frame)
        chosen_points = points[list(state.solver.chosen_rows)]
        prompt = (
            "Now click a second point to pair with it."
            if state.solver.chosen_rows
            else "Click a point for the solver to work on."
        )
        return [
            Markers(chosen_points, (marks.working_ring(theme, 34),)),
            Card((prompt,), _emptier_edge(points, scene.view), theme.accent),
        ]
    may_add = state.pointer.mode == Mode.EDIT and not state.has_lock("points")
    if may_add and not (len(scene.points) or state.shows_slide):
        other_ways = "You can also choose a sample, or drop a data file here."
        return [Card((tool_hint(session), other_ways), "centre")]
    if frame and frame.error and scene.show.answer:
        too_few_classes = scene.task == Task.CLASSIFY and len(scene.present) < 2
        return [Card((frame.error.brief,), "top", None if too_few_classes else theme.warning)]
    if session.overdue or (frame and frame.timeline.solving and is_waiting_for_compiler()):
        return [Card((waiting_message(),), "top", theme.accent)]
    if _has_unseen_settings(session):
        return [Card((model_name(scene, scene.show.notation),), "bottom left")]
    show_hint = scene.guessing and not scene.show.answer and not state.playback.lesson
    return [Card((tool_hint(session),), "bottom")] if show_hint and not state.shows_slide else []


def _has_unseen_settings(session: Session) -> bool:
    """Tell whether no control that can be seen shows the model's settings.

    An audience cannot see the sliders, and the bar under the plot leaves out locked ones.
    """
    position = session.state.playback.lesson
    if session.state.is_settings_crowded_out:
        return any(map(session.state.has_lock, ("kernel", "kernel_settings", "settings")))
    if not session.state.shows_slide or session.animator.running:
        return False
    if position is None:
        return bool(len(session.scene.points))
    return not position.is_revealed and session.scene.options != position.snapshot.scene.options


def waiting_message() -> str:
    if is_waiting_for_compiler():
        step, n_steps, _ = compiler_progress()
        return (
            f"Preparing the program for this computer (step {step} of {n_steps}). This "
            "happens only once, and you can edit in the meantime."
        )
    return "Solving…"

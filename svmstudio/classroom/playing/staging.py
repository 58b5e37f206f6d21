"""These functions bring the scene, the window and the solver to one snapshot of a step."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmstudio.base.settings import Setting
from svmstudio.classroom.playing import homework
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.format.patches import NumberedScene, has_same_data
from svmstudio.course.format.stages import Snapshot
from svmstudio.course.format.staging import STORED_SETTINGS, SUMMARY_VIEW, Staging, view_to_open
from svmstudio.course.rules.course_progress import LessonPlace
from svmstudio.course.rules.transition import Transition
from svmstudio.scene.document.geometry import Camera
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.player import Player
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import LessonPosition, Mode, TextField, Tool

STAGE_MILLISECONDS = 1400
_MAX_PLACES = 200
Runner = Callable[[Callable[[float], None], Callable[[], None]], object]
"""Is given a function that shows a fraction of a movement, and one that ends the movement."""


def apply_layout(session: Session, snapshot: Snapshot) -> None:
    """Open the view that a snapshot asks for, or fold the pane."""
    staging = snapshot.staging
    view = view_to_open(staging.tab, staging.view, snapshot.scene.show.surface)
    with session.batch():
        session.set_layout(
            view=view or SUMMARY_VIEW, pane_open=view is not None, enlarged=False, drawer=None
        )
        session.set_charts(settings=with_stored_settings(session, staging.view_settings), ranges={})
        session.set_pointer(tool=Tool.POINT)
        session.set_solver(chosen_rows=None)


def with_stored_settings(session: Session, values: Iterable[Any]) -> dict[Setting[Any], Any]:
    """Return the views' settings, with these values for those that a lesson stores."""
    return {**session.state.charts.settings, **dict(zip(STORED_SETTINGS, values, strict=True))}


def set_selection_and_camera(session: Session, snapshot: Snapshot) -> None:
    camera = replace(snapshot.staging.camera, rise=session.state.charts.camera.rise)
    with session.batch():
        session.set_pointer(selection=np.array(snapshot.selected_rows, np.int64))
        session.set_charts(camera=camera)


def command_solver(session: Session, staging: Staging) -> None:
    if (step := staging.pause_at) is not None:
        session.command(lambda player: player.replay_to(step))
    elif staging.replay and session.state.preferences.reduced_motion:
        # Finishing would let the fast path take other steps than the lesson speaks of.
        session.command(lambda player: player.replay_to(sys.maxsize))
    elif staging.replay:
        session.command(Player.replay)
    else:
        session.command(Player.finish)


def jump(session: Session, position: LessonPosition) -> bool:
    """Show a snapshot at once. Return whether that replaced anything that the user had drawn."""
    scene = homework.scene_at(session.state, position)
    with session.batch():
        had_drawing = _keep_for_undo(session, position, scene)
        session.set_pointer(ink=())
        _enter(session, position)
        _arrive(session, position, scene)
    return had_drawing


def play(session: Session, position: LessonPosition, run: Runner | None = None) -> None:
    """Go to another stage of the same step. The next stage is played gradually.

    `run` takes the place of the window's clock, for a handout that records the movement.
    """
    earlier = session.state.playback.lesson
    assert earlier is not None
    session.take_over()
    before, after, start = earlier.snapshot, position.snapshot, session.scene
    scene = homework.scene_at(session.state, position)
    if before.scene.guess == after.scene.guess and scene.guess and start.guess:
        scene = replace(scene, guess=start.guess)  # The line that the class drew is their answer.
    is_comparable = len(start.points) == len(before.scene.points) and start.task == scene.task
    if not (is_comparable and has_same_data(start, before.scene)):
        start = before.scene
    transition = Transition(
        NumberedScene(start, before.numbered.numbers), NumberedScene(scene, after.numbered.numbers)
    )
    old, new = before.staging, after.staging
    turns = old.view == new.view and old.camera != new.camera
    is_gradual = transition.is_gradual or turns or len(_solver_steps(before, after)) > 2
    is_animated = is_gradual and position.stage > earlier.stage and not position.exercise
    is_animated = is_animated and not session.state.preferences.reduced_motion

    is_replayed = old.replay and before.numbers_key == after.numbers_key
    for_solver = replace(new, replay=new.replay and not is_replayed)

    def finish() -> None:
        with session.batch():
            _arrive(session, position, scene)
        command_solver(session, for_solver)

    with session.batch():
        _keep_for_undo(session, position, scene)
        _enter(session, position)
        if is_animated:
            (run or partial(_run_in_time, session))(
                _movement(session, transition, before, after), finish
            )
        else:
            _arrive(session, position, scene)
    if not is_animated:
        command_solver(session, for_solver)
        offer_answer_box(session)


def _solver_steps(before: Snapshot, after: Snapshot) -> range:
    """Return the steps that the solver takes between two pauses on the same problem."""
    first, last = before.staging.pause_at, after.staging.pause_at
    if first is None or last is None or before.scene.problem_key != after.scene.problem_key:
        return range(0)
    return range(first, last + 1)


def _movement(
    session: Session, transition: Transition, before: Snapshot, after: Snapshot
) -> Callable[[float], None]:
    steps, is_gradual = _solver_steps(before, after), transition.is_gradual
    first, last = session.state.charts.camera, after.staging.camera
    rows = transition.start.rows_of(after.staging.selection)
    session.set_pointer(selection=rows)
    session.play_scene(transition.scene_at(0) if is_gradual else transition.end.scene)

    def show(fraction: float) -> None:
        if is_gradual:
            session.play_scene(transition.scene_at(fraction), True, transition.fading_at(fraction))
        elif steps:
            step = steps[0] + fraction * (len(steps) - 1)
            session.command(lambda player: player.seek(step))
        if (first.azimuth, first.elevation) != (last.azimuth, last.elevation):
            azimuth = first.azimuth + fraction * (last.azimuth - first.azimuth)
            elevation = first.elevation + fraction * (last.elevation - first.elevation)
            session.set_camera(Camera(azimuth, elevation, session.state.charts.camera.rise))

    return show


def _run_in_time(
    session: Session, show: Callable[[float], None], finish: Callable[[], None]
) -> None:
    # A scene that is never painted would only slow the open view down.
    session.animator.play(STAGE_MILLISECONDS, show, finish, session.awaits_view)


def _keep_for_undo(session: Session, position: LessonPosition, scene: Scene) -> bool:
    """Let undo bring back a scene that the user has edited. Return whether they had drawn in it."""
    current, played = session.scene, session.state.playback.played_scenes.get(position.step)
    if played is None or current.edit_key in (played.edit_key, scene.edit_key):
        return False
    session.keep_for_undo("Reset the step", scene)
    has_drawing = replace(current, notes=played.notes).user_content_key != played.user_content_key
    return has_drawing and not position.step.marked_exercise


def offer_answer_box(session: Session) -> None:
    """Let a student type at once. In a presentation the keys must stay with the clicker."""
    if not session.state.shows_slide:
        needs_id = homework.needs_id(session.state)
        session.focus_requested.emit(TextField.STUDENT_ID if needs_id else TextField.ANSWER)


def _enter(session: Session, position: LessonPosition) -> None:
    earlier_view = session.state.layout.view, session.state.layout.pane_open
    earlier = session.state.playback.lesson
    session.set_playback(lesson=position)
    session.set_homework(verdict=None)
    apply_layout(session, position.snapshot)
    session.set_pointer(active_class=0, other_class=1, cursor=None)
    state = session.state
    is_same_slide = (
        earlier
        and earlier.step.page(earlier.stage).start == position.step.page(position.stage).start
    )
    if not is_same_slide or earlier_view != (state.layout.view, state.layout.pane_open):
        session.set_pointer(ink=())
    if state.pointer.mode in (Mode.EDIT, Mode.POINTER):
        # On a slide, a stray click must not edit, unless that is how the exercise is answered.
        is_goal = position.exercise and position.exercise.kind == ExerciseKind.GOAL
        is_pointing = state.shows_slide and not is_goal
        session.set_pointer(mode=Mode.POINTER if is_pointing else state.usual_mode)
    if not state.homework.viewed:
        _keep_place(session, position)


def _keep_place(session: Session, position: LessonPosition) -> None:
    """Remember where the lesson is. One that is at its start, or is finished, has no place."""
    key, state = position.lesson.key, session.state
    places = [(other, place) for other, place in state.playback.places.items() if other != key]
    is_at_end = position.is_last_stage and position.is_last_step
    is_open = position.exercise and not (
        position.is_revealed or state.homework.work_on(position.address).is_ticked
    )
    # An author who tries a step has not left the lesson there.
    is_preview = position.lesson is state.authoring.draft and not state.layout.presenting
    is_finished = position.is_last_step if state.shows_slide else is_at_end and not is_open
    if (position.index or position.stage) and not (is_finished or is_preview):
        places.append((key, LessonPlace(position.step.key, position.stage)))
    session.set_playback(places=dict(places[-_MAX_PLACES:]))


def _arrive(session: Session, position: LessonPosition, scene: Scene) -> None:
    session.play_scene(scene)
    session.release()
    set_selection_and_camera(session, position.snapshot)
    if position.exercise and position.exercise.kind == ExerciseKind.POINTS:
        session.set_pointer(selection=homework.clicked_rows(session.state, position))
    homework.mark_viewed(session, position)

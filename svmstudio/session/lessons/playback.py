"""Moves through a lesson. The user's own work waits, with its undo list, until they leave."""

from dataclasses import replace

import numpy as np

from svmstudio.documents.course import course, course_lesson
from svmstudio.documents.lessons import Lesson, Staging, Step
from svmstudio.engine.player import Player
from svmstudio.scene.history import History
from svmstudio.session.session import Session
from svmstudio.session.state import LessonPosition, Tool

_RESET = "Reset the step"


def begin(session: Session, lesson: Lesson, name: str | None = None, index: int = 0) -> None:
    """Show a step of a lesson."""
    state = session.state
    if position := state.playback.lesson:
        position = replace(position, lesson=lesson, index=index, name=name)
    else:
        position = LessonPosition(
            lesson, index, name, session.history, state.usual_layout, state.charts,
            state.pointer.tool,
        )  # fmt: skip
    step, histories = position.step, state.playback.step_histories
    history = histories.get(step) or History(step.scene)
    session.switch_history(history, position)
    with session.batch():
        session.set_playback(step_histories={**histories, step: history})
        session.set_layout(browsing=False)
        session.set_authoring(step_index=None)
    had_drawing = _put_back(session, step)
    stage(session, step.staging)
    if had_drawing:
        session.show_status("This step is as it first was. Undo brings your changes back.")


def is_changed(session: Session) -> bool:
    """Tell whether the present step has been edited since it was last put back."""
    return session.history.undo_title not in (None, _RESET)


def _put_back(session: Session, step: Step) -> bool:
    """Restore the step's scene, but keep the notes. Return whether anything drawn was replaced."""
    before = session.scene
    fresh = replace(step.scene, notes=before.notes)
    if is_changed(session):
        session.edit(_RESET, lambda _: replace(fresh, dataset_id=object()))
    session.set_view(step.scene.view)
    return before.handiwork != fresh.handiwork


def begin_course(session: Session, name: str, index: int = 0) -> None:
    lesson = course_lesson(name)
    begin(session, lesson, name, index % len(lesson.steps))


def stage(session: Session, staging: Staging) -> None:
    tab = staging.tab
    with session.batch():
        session.set_layout(
            side_view=staging.view,
            tab=tab or session.state.layout.tab,
            inspector_open=tab is not None,
            welcome=False,
        )
        session.set_pointer(selection=np.array(staging.selection, np.int64), tool=Tool.POINT)
        session.set_charts(
            camera=staging.camera,
            curves_of_kernel=staging.curves_of_kernel,
            measure=staging.measure,
            ranges={},
        )
        session.set_solver(choosing=None)
    if (step := staging.pause_at) is not None:
        session.command(lambda player: player.replay_to(step))
    else:
        session.command(Player.replay if staging.replay else Player.finish)


def neighbour(place: LessonPosition, by: int) -> tuple[str | None, int] | None:
    """The lesson's name and the step. The course runs on from one lesson into the next."""
    if 0 <= place.index + by < len(place.lesson.steps):
        return place.name, place.index + by
    names = list(course())
    if place.name is not None and 0 <= (other := names.index(place.name) + by) < len(names):
        return names[other], 0 if by > 0 else -1
    return None


def turn(session: Session, by: int) -> None:
    """A clicker's two keys. Outside a lesson they step the solver."""
    place = session.state.playback.lesson
    if place is None:
        session.command(lambda player: player.step_by(by))
    elif (found := neighbour(place, by)) is None:
        session.show_status(f"This is the {'last' if by > 0 else 'first'} step.")
    elif found[0] is None:
        begin(session, place.lesson, None, found[1])
    else:
        begin_course(session, found[0], found[1])


def reset_step(session: Session) -> None:
    if place := session.state.playback.lesson:
        begin(session, place.lesson, place.name, place.index)


def leave(session: Session) -> None:
    """Go back to the user's own scene and layout."""
    position = session.state.playback.lesson
    if position is None:
        return
    layout, charts = position.earlier_layout, position.earlier_charts
    inspector_open = False if session.state.layout.presenting else layout.inspector_open
    session.switch_history(position.earlier_history, None)
    with session.batch():
        session.set_layout(
            side_view=layout.side_view, tab=layout.tab, inspector_open=inspector_open
        )
        session.set_charts(
            camera=charts.camera, curves_of_kernel=charts.curves_of_kernel, measure=charts.measure
        )
        session.set_pointer(tool=position.earlier_tool)

"""Moves through a lesson. The user's own work waits, with its undo list, until they leave."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.documents.course import course, course_lesson
from svmstudio.documents.lessons import Lesson, Staging, Step
from svmstudio.engine.player import Player
from svmstudio.scene.history import History
from svmstudio.session.session import Session
from svmstudio.session.state import LessonPosition, Tool

_RESET = "Reset the step"
_STAGED = ("second", "tab", "inspector_open", "camera", "curves_of_kernel", "measure", "tool")


def begin(session: Session, lesson: Lesson, name: str | None = None, index: int = 0) -> None:
    if place := session.desk.lesson:
        place = replace(place, lesson=lesson, index=index, name=name)
    else:
        layout = {key: getattr(session.desk.usual, key) for key in _STAGED}
        place = LessonPosition(lesson, index, name, session.history, layout)
    step, histories = place.step, session.desk.step_histories
    history = histories.get(step) or History(step.scene)
    session.switch(
        history, lesson=place, step_histories={**histories, step: history},
        browsing=False, writing=None,
    )  # fmt: skip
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
    session.arrange(
        second=staging.view,
        tab=tab or session.desk.tab,
        inspector_open=tab is not None,
        selection=np.array(staging.selection, np.int64),
        camera=staging.camera,
        curves_of_kernel=staging.curves_of_kernel,
        measure=staging.measure,
        tool=Tool.POINT,
        choosing=None,
        welcome=False,
    )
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
    place = session.desk.lesson
    if place is None:
        session.command(lambda player: player.step_by(by))
    elif (found := neighbour(place, by)) is None:
        session.show_status(f"This is the {'last' if by > 0 else 'first'} step.")
    elif found[0] is None:
        begin(session, place.lesson, None, found[1])
    else:
        begin_course(session, found[0], found[1])


def reset_step(session: Session) -> None:
    if place := session.desk.lesson:
        begin(session, place.lesson, place.name, place.index)


def leave(session: Session) -> None:
    if place := session.desk.lesson:
        layout: dict[str, Any] = place.layout
        if session.desk.presenting:
            layout = layout | {"inspector_open": False}
        session.switch(place.parked, lesson=None, **layout)

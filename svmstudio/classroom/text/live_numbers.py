"""Fills in the numbers that a lesson's text names."""

from functools import partial

from svmstudio.base.slices import Sliced, run_to_end
from svmstudio.course.format.lessons import Step
from svmstudio.course.rules.markup import numbers_in
from svmstudio.course.rules.measures import (
    HIDDEN,
    MEASURES,
    UNAVAILABLE,
    WAITING,
    Subject,
    measured,
    texts_at,
    value_text,
)
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import LessonPosition


def live_number(session: Session, name: str) -> str:
    """Return the text of a measure for the running model."""
    measure, scene = MEASURES[name], session.scene
    frame = session.frame if session.dragging else session.current_frame
    if measure.needs_frame and not scene.show.answer:
        return HIDDEN
    if measure.needs_frame and (frame is None or frame.report is None):
        return UNAVAILABLE if frame and frame.error else WAITING
    subject = Subject(scene, frame, session.selection)
    if not measure.is_slow:
        return value_text(name, run_to_end(measured(name, subject)), scene)
    if measure.needs_frame and not (session.dragging or (frame and frame.timeline.finished)):
        return WAITING

    def work() -> Sliced[str]:
        return value_text(name, (yield from measured(name, subject)), scene)

    # During a drag, a long job waits, and its frame would be out of date.
    is_long = measure.needs_frame
    key = (
        scene.problem_key,
        scene.validation,
        scene.guess,
        scene.probe,
        is_long and session.dragging,
    )
    result = session.jobs.ask(Job(f"number {name}", key, work, long=is_long))
    is_usable = result.done or (result.stale and session.dragging and not is_long)
    return result.value if result.value and is_usable else UNAVAILABLE if result.error else WAITING


def is_live(position: LessonPosition, written_at: int, scene: Scene) -> bool:
    """Tell whether the text of a stage speaks of the model on the plot.

    The newest text always does. An earlier one does not once a stage or the user has changed it.
    """
    then, now = position.step.snapshots[written_at], position.snapshot
    is_unchanged = (
        then.numbers_key == now.numbers_key and scene.problem_key == now.scene.problem_key
    )
    return written_at == position.stage or is_unchanged


def earlier_numbers(session: Session, step: Step) -> dict[int, dict[str, str]]:
    """Return the numbers of each stage but the last, once they are ready."""
    result = session.jobs.ask(Job("earlier numbers", step, partial(_earlier_numbers, step)))
    return result.value if result.done and result.value else {}


def _earlier_numbers(step: Step) -> Sliced[dict[int, dict[str, str]]]:
    texts = {}
    for index, snapshot in enumerate(step.snapshots[:-1]):
        if names := numbers_in([snapshot.stage.text, snapshot.stage.predict]):
            texts[index] = yield from texts_at(snapshot, names)
    return texts

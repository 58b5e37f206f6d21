"""Fill in the numbers that a lesson's text names."""

from svmstudio.base import Sliced, run_to_end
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
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.report import report_on
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import LessonPosition, empty_selection


def live_number(session: Session, name: str) -> str:
    """Return the text of a measure for the running model."""
    measure, scene = MEASURES[name], session.scene
    frame = session.frame if session.dragging else session.current_frame
    if measure.needs_frame and not scene.show.answer:
        return HIDDEN
    if measure.needs_frame and (frame is None or frame.report is None):
        return UNAVAILABLE if frame and frame.error else WAITING
    if not measure.is_slow:
        subject = Subject(scene, frame, session.selection)
        return value_text(name, run_to_end(measured(name, subject)), scene)
    if measure.needs_frame and not (session.dragging or (frame and frame.timeline.finished)):
        return WAITING

    fitted = frame.report.fitted if measure.needs_frame and frame and frame.report else None
    result = session.jobs.ask(_NUMBERS[name], name, scene, fitted)
    text: str | None = result.recent if session.dragging else result.value
    return text or (UNAVAILABLE if result.error else WAITING)


def _slow_number(name: str, scene: Scene, fitted: Fitted | None) -> Sliced[str]:
    frame = Frame(scene, 0, report=report_on(fitted)) if fitted else None
    value = yield from measured(name, Subject(scene, frame, empty_selection()))
    return value_text(name, value, scene)


_READ = Part.MODEL | Part.VALIDATION | Part.THRESHOLD | Part.PROBE | Part.GUESS
# A number that needs the solution is a long job, so that it waits for a drag to end.
_NUMBERS = {
    name: Job(f"number {name}", _slow_number, reads=_READ, long=measure.needs_frame)
    for name, measure in MEASURES.items()
    if measure.is_slow
}


def is_live(session: Session, position: LessonPosition, written_at: int) -> bool:
    """Tell whether the text of a stage speaks of the model on the plot.

    It does not once a stage or the user has changed that model, since its words could then be
    false. A step without stages tells no story, so its text follows whatever the user does.
    """
    step, scene, now = position.step, session.scene, position.snapshot
    is_unchanged = scene.problem_key == now.scene.problem_key
    if written_at != position.stage:
        return is_unchanged and step.snapshots[written_at].numbers_key == now.numbers_key
    return is_unchanged or session.animator.running or _has_secret(scene, step) or not step.stages


def is_arriving(session: Session, position: LessonPosition) -> bool:
    """Tell whether the model is on its way to a stage, whose words suit only the last numbers."""
    is_stage = position.stage > 0 and session.animator.running
    return is_stage and not _has_secret(position.snapshot.scene, position.step)


def _has_secret(scene: Scene, step: Step) -> bool:
    """Tell whether the lesson's own numbers would give away what is kept from the student."""
    return not scene.show.answer or bool({"answer", "tests"} & set(step.locks))


def earlier_numbers(session: Session, step: Step) -> dict[int, dict[str, str]]:
    """Return the numbers of each stage as the lesson gives it, once they are ready."""
    return session.jobs.ask(_EARLIER_NUMBERS, step).value or {}


def _earlier_numbers(step: Step) -> Sliced[dict[int, dict[str, str]]]:
    texts = {}
    for index, snapshot in enumerate(step.snapshots if step.stages else ()):
        if names := numbers_in([snapshot.stage.text, snapshot.stage.predict]):
            texts[index] = yield from texts_at(snapshot, names)
    return texts


_EARLIER_NUMBERS = Job("earlier numbers", _earlier_numbers)

"""Bring in a student's work from another window or a hand-in, and list that work by lesson."""

from dataclasses import replace
from typing import NamedTuple

from svmstudio.base import run_to_end
from svmstudio.classroom.playing import homework, playback, staging
from svmstudio.course.format.course import course_lesson, name_with_key, numbered_title
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import FOR_MARKS, Lesson, Step, shown_title
from svmstudio.course.format.step_work import StepWork
from svmstudio.course.rules.marking import mark
from svmstudio.workbench.session.session import Session


class WorkedLesson(NamedTuple):
    """A lesson on which there is some work."""

    key: str
    title: str
    work: HandIn
    lesson: Lesson | None
    """The lesson itself, or None if it is in a file that has not been opened."""
    name: str | None
    """Its name in the course, if it is from there."""

    @property
    def changed_at(self) -> float:
        return max(work.changed_at for work in self.work.steps.values())


def worked_lessons(session: Session, hand_in: HandIn) -> list[WorkedLesson]:
    lessons = []
    for key in dict.fromkeys(address.lesson for address in hand_in.steps):
        if not (work := hand_in.only([key])).steps:
            continue
        lesson = session.state.playback.opened.get(key)
        name = None if lesson else name_with_key(key)
        lesson = course_lesson(name) if name else lesson
        stored_title = max(each.headings.lesson for each in work.steps.values())
        title = numbered_title(lesson, name) if lesson else stored_title
        title = title or f"The lesson with the id {key}"
        lessons.append(
            WorkedLesson(key, shown_title(title, key.endswith(FOR_MARKS)), work, lesson, name)
        )
    return lessons


def take_up(session: Session, work: HandIn) -> None:
    """Replace the user's work by a merge with another window's, and bring the step up to date."""
    position = session.state.playback.lesson

    def shown() -> object:
        step_work = session.state.homework.work_on(position.address) if position else StepWork()
        return step_work.notes, step_work.draft, step_work.submitted

    before, earlier_id = shown(), session.state.homework.work.student_id
    with session.batch():
        session.set_homework(work=work)
        if position and position.step.is_personal and work.student_id != earlier_id:
            playback.begin_at(session, position)
        elif position and shown() != before:  # The old scene would be recorded as a new edit.
            session.take_over()
            staging.jump(session, position)


def continue_viewed(session: Session) -> None:
    """Merge the hand-in that is being looked at into the user's own work."""
    state = session.state.homework
    if state.viewed:
        _stop_viewing(session, _judged(session, state.viewed).updated_by(state.work))
        session.show_status(
            f"The work in {state.viewed_path.name} has been added to yours. Open its lesson to "
            "go on."
        )


def stop_viewing(session: Session) -> None:
    _stop_viewing(session, session.state.homework.work)
    session.show_status("You are back at your own work, which has not changed.")


def _stop_viewing(session: Session, work: HandIn) -> None:
    position, is_listing = session.state.playback.lesson, session.state.layout.browsing
    with session.batch():
        playback.leave(session)
        session.set_homework(work=work, viewed=None, verdict=None)
        homework.forget_step_scenes(session)
        session.set_layout(browsing=False)
        if position and not is_listing:
            playback.begin_at(session, position)


def _judged(session: Session, hand_in: HandIn) -> HandIn:
    """Return the hand-in with the flags that decide a merge set from the lessons themselves."""
    steps = dict(hand_in.steps)
    for lesson in filter(None, (each.lesson for each in worked_lessons(session, hand_in))):
        for step in lesson.steps:
            if (address := hand_in.address_of(lesson, step)) in steps:
                steps[address] = _judged_step(step, steps[address])
    return replace(hand_in, steps=steps)


def _judged_step(step: Step, work: StepWork) -> StepWork:
    if not (step.marked_exercise and work.submitted):
        return work
    work = replace(work, is_final=homework.has_one_try(step))
    if step.marked_exercise.kind == ExerciseKind.GOAL or step.marked_exercise.computed:
        return work  # Marking it would need a solve.
    return replace(work, is_ticked=run_to_end(mark(step, work.counted)).is_right)

"""Find how far a student has come in a lesson, and in the course."""

from collections.abc import Mapping
from typing import NamedTuple

from svmstudio.course.format.course import course, outline_of
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.rules.marking import unusable_reason


class LessonPlace(NamedTuple):
    """Where a lesson was left. The step is named by its key, which survives a change of order."""

    step: str
    stage: int


class Bookmark(NamedTuple):
    """The lesson and the step at which a student goes on."""

    name: str
    step_index: int = 0


def place_in(lesson: Lesson, places: Mapping[str, LessonPlace]) -> tuple[int, int] | None:
    """Return the index of the step and the stage at which a lesson was left, if it has them."""
    place, keys = places.get(lesson.key), [step.key for step in lesson.steps]
    if place is None or place.step not in keys:
        return None
    index = keys.index(place.step)
    return index, min(place.stage, len(lesson.steps[index].stages))


def is_done(work: HandIn, lesson: Lesson, step: Step) -> bool:
    """Tell whether an exercise is solved or, if the app does not check it, is answered."""
    if (exercise := step.marked_exercise) is None:
        return False
    own = work.work_on(work.address_of(lesson, step))
    if exercise.checks_itself:
        return own.is_ticked
    return own.is_attempted and not unusable_reason(exercise, own.counted)


def lesson_to_continue(places: Mapping[str, LessonPlace], work: HandIn) -> str | None:
    """Return the name of the course's lesson that was last left with an exercise unsolved."""

    def is_solved(name: str) -> bool:
        exercises = outline_of(name).exercises
        return bool(exercises) and all(work.work_on(each).is_ticked for each in exercises)

    left = (key for key in reversed(list(places)) if key in course())
    return next((name for name in left if not is_solved(name)), None)


def lesson_reached(places: Mapping[str, LessonPlace], work: HandIn) -> str:
    """Return the name of the course's lesson in which a student would go on."""
    return lesson_to_continue(places, work) or bookmark_of(work).name


def bookmark_of(work: HandIn) -> Bookmark:
    """Return where to go on in the furthest lesson with a solved exercise, or the next lesson."""
    names = list(course())
    if not work.steps:  # A first launch need not read every lesson.
        return Bookmark(names[0])
    for index in reversed(range(len(names))):
        outline = outline_of(names[index])
        solved = [each for each in outline.exercises if work.work_on(each).is_ticked]
        unsolved = [each for each in outline.exercises if each not in solved]
        if solved and not unsolved:
            return Bookmark(names[min(index + 1, len(names) - 1)])
        if solved:
            after_solved = outline.steps.index(solved[-1]) + 1
            return Bookmark(names[index], min(after_solved, outline.steps.index(unsolved[0])))
    return Bookmark(names[0])

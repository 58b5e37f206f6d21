"""Finds how far a student has come in the course."""

from typing import NamedTuple

from svmstudio.course.format.course import course, outline_of
from svmstudio.course.format.hand_ins import HandIn


class Bookmark(NamedTuple):
    """The lesson and the step at which a student goes on."""

    name: str
    step_index: int = 0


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

"""Find the lessons that `svmstudio assign`, `grade` and `handout` work on."""

from svmstudio.app.cli import console
from svmstudio.course.format.course import find_lessons
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.rules.advice import unfinished_exercises


def named_lessons(query: str) -> list[tuple[str | None, Lesson]]:
    """Return the lessons, and say which of their exercises are left out."""
    lessons = find_lessons(query)
    for _, lesson in lessons:
        for warning in unfinished_exercises(lesson):
            console.print_message(warning)
    return lessons

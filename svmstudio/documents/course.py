"""The lessons that come with the studio. A file's name gives its place and its short name."""

import difflib
from functools import cache
from pathlib import Path

from svmstudio.assets import ASSETS
from svmstudio.documents.container import read_document
from svmstudio.documents.lessons import Lesson
from svmstudio.documents.reading import read_stored
from svmstudio.errors import InputError


@cache
def course() -> dict[str, Path]:
    paths = sorted((ASSETS / "lessons").glob("*.json"))
    return {path.stem.partition("-")[2]: path for path in paths}


@cache
def title_of(name: str) -> str:
    return read_document(course()[name])[1].text("title")


@cache
def course_lesson(name: str) -> Lesson:
    return _lesson_in(course()[name])


def find_lesson(wanted: str) -> tuple[str | None, Lesson]:
    """By name, by number or as a file. The name is None for one that is not in the course."""
    names = list(course())
    name = {str(number): name for number, name in enumerate(names, 1)}.get(wanted, wanted)
    if name in names:
        return name, course_lesson(name)
    if Path(wanted).suffix or Path(wanted).is_file():
        return None, _lesson_in(Path(wanted))
    close = difflib.get_close_matches(wanted, names, 1)
    advice = f"Did you mean {close[0]}? " if close else ""
    raise InputError(f"There is no lesson {wanted!r}. {advice}svmstudio lessons lists them.")


def _lesson_in(path: Path) -> Lesson:
    lesson = read_stored(path)
    if not isinstance(lesson, Lesson):
        raise InputError(f"{path.name} is a scene, not a lesson. Open it without --lesson.")
    return lesson

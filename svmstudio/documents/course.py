"""The lessons that come with the session. A file's name gives its place and its short name."""

import difflib
from functools import cache
from pathlib import Path

from svmstudio.assets import ASSETS
from svmstudio.documents.container import read_document
from svmstudio.documents.lessons import Lesson
from svmstudio.documents.reading import open_document
from svmstudio.errors import InputError


@cache
def course() -> dict[str, Path]:
    paths = sorted((ASSETS / "lessons").glob("*.json"))
    return {path.stem.partition("-")[2]: path for path in paths}


@cache
def title_of(name: str) -> str:
    return read_document(course()[name], "utf-8").fields.text("title")


@cache
def course_lesson(name: str) -> Lesson:
    lesson = open_document(course()[name], "utf-8").content
    assert isinstance(lesson, Lesson)
    return lesson


def find_lesson(wanted: str) -> str | Path:
    """Return the name of a lesson of the course, given its name or number, or else a file."""
    names = list(course())
    name = {str(number): name for number, name in enumerate(names, 1)}.get(wanted, wanted)
    if name in names:
        return name
    if Path(wanted).suffix or Path(wanted).is_file():
        return Path(wanted)
    close = difflib.get_close_matches(wanted, names, 1)
    advice = f"Did you mean {close[0]}? " if close else ""
    raise InputError(f"There is no lesson {wanted!r}. {advice}svmstudio lessons lists them.")

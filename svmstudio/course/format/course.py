"""Finds the built-in lessons. A file's name gives the lesson's position and its short name."""

import difflib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from svmstudio.base import InputError
from svmstudio.base.assets import ASSETS
from svmstudio.course.format.hand_ins import StepAddress
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.reading import open_document
from svmstudio.data.scene_files.container import read_document
from svmstudio.data.scene_files.limits import MAX_STEPS


@cache
def course() -> dict[str, Path]:
    """Return the path of each built-in lesson, keyed by its short name, in course order."""
    paths = sorted((ASSETS / "lessons").glob("*.json"))
    return {path.stem.partition("-")[2]: path for path in paths}


@dataclass(frozen=True)
class Outline:
    """What the gallery says about a lesson, which is read without building its scenes."""

    title: str
    summary: str
    part: str
    minutes: int
    steps: tuple[StepAddress, ...]
    exercises: tuple[StepAddress, ...]


@cache
def outline_of(name: str) -> Outline:
    fields = read_document(course()[name], "utf-8").fields
    steps = {
        StepAddress(fields.text("id"), step.text("id")): step
        for step in fields.each("steps", MAX_STEPS)
    }
    return Outline(
        fields.text("title"),
        fields.text("summary"),
        fields.text("part"),
        fields.integer("minutes", 10_000, 0),
        tuple(steps),
        tuple(address for address, step in steps.items() if "exercise" in step),
    )


def name_with_key(key: str) -> str | None:
    """Return the name of the course's lesson that has this key, if there is one."""
    return next((name for name in course() if outline_of(name).steps[0].lesson == key), None)


def numbered_title(lesson: Lesson, name: str | None) -> str:
    """Return the lesson's title, after its number if it is the course's lesson of that name."""
    return f"{list(course()).index(name) + 1}. {lesson.title}" if name else lesson.title


@cache
def course_lesson(name: str) -> Lesson:
    lesson = open_document(course()[name], "utf-8").content
    assert isinstance(lesson, Lesson)
    return lesson


def find_lesson(query: str) -> str | Path:
    """Return a built-in lesson's name, given its name or number, or else the path of a file."""
    names = list(course())
    name = {str(number): name for number, name in enumerate(names, 1)}.get(query, query)
    if name in names:
        return name
    if Path(query).suffix or Path(query).is_file():
        return Path(query)
    matches = difflib.get_close_matches(query, names, 1)
    advice = f"Did you mean {matches[0]}? " if matches else ""
    raise InputError(
        f"There is no lesson {query!r}. {advice}Run svmstudio lessons to list the lessons."
    )


def find_lessons(query: str) -> list[tuple[str | None, Lesson]]:
    """Return one lesson, or all for "course". Each comes with its name, or None for a file."""
    if query == "course":
        return [(name, course_lesson(name)) for name in course()]
    name_or_path = find_lesson(query)
    if isinstance(name_or_path, str):
        return [(name_or_path, course_lesson(name_or_path))]
    lesson = open_document(name_or_path).content
    if not isinstance(lesson, Lesson):
        raise InputError(f"{name_or_path.name} is not a lesson. Name the lesson first.")
    return [(None, lesson)]

"""Find the built-in lessons and lectures. A lesson's file name gives its position and its name."""

import difflib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from svmstudio.base import InputError
from svmstudio.base.assets import ASSETS
from svmstudio.course.format.hand_ins import StepAddress
from svmstudio.course.format.lessons import Lesson, lesson_from
from svmstudio.course.format.reading import open_document
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.scene_files.limits import MAX_STEPS

NamedLessons = Sequence[tuple[str | None, Lesson]]
"""Lessons, each with its built-in name, or with None if it is from a file."""


@cache
def course() -> dict[str, Path]:
    """Return the path of each built-in lesson, keyed by its short name, in course order."""
    paths = sorted((ASSETS / "lessons").glob("*.json"))
    return {path.stem.partition("-")[2]: path for path in paths}


@cache
def lectures() -> dict[str, Path]:
    """Return the path of each ready lecture, keyed by its name."""
    return {path.stem: path for path in sorted((ASSETS / "lectures").glob("*.json"))}


def built_in() -> dict[str, Path]:
    return course() | lectures()


def _fields_of(name: str) -> Fields:
    """Read a built-in file. A lecture's step may `use` one of the course's, and change its keys."""
    values = _values_of(name)
    if name in lectures():
        values["steps"] = [_used_step(step.pop("use", None)) | step for step in values["steps"]]
    return Fields(values)


def _values_of(name: str) -> dict[str, Any]:
    values: dict[str, Any] = json.loads(built_in()[name].read_bytes())
    return {key: value for key, value in values.items() if key not in ("format", "version")}


def _used_step(address: str | None) -> dict[str, Any]:
    if address is None:
        return {}
    name, key = address.split("/")
    step: dict[str, Any] = next(step for step in _values_of(name)["steps"] if step["id"] == key)
    return step | {"id": address}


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
    fields = _fields_of(name)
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


def outline_from(lesson: Lesson) -> Outline:
    steps = {StepAddress(lesson.key, step.key): step for step in lesson.steps}
    exercises = tuple(address for address, step in steps.items() if step.marked_exercise)
    return Outline(
        lesson.title, lesson.summary, lesson.part, lesson.minutes or 0, tuple(steps), exercises
    )


def name_with_key(key: str) -> str | None:
    """Return the name of the built-in lesson or lecture that has this key, if there is one."""
    return next((name for name in built_in() if outline_of(name).steps[0].lesson == key), None)


def numbered_title(lesson: Lesson | Outline, name: str | None) -> str:
    """Return the lesson's title, after its number if it is the course's lesson of that name."""
    return f"{list(course()).index(name) + 1}. {lesson.title}" if name in course() else lesson.title


@cache
def course_lesson(name: str) -> Lesson:
    return replace(lesson_from(_fields_of(name)), is_built_in=True)


def find_lesson(query: str) -> str | Path:
    """Return a built-in lesson's name, given its name or number, or else the path of a file."""
    names = list(built_in())
    name = {str(number): name for number, name in enumerate(course(), 1)}.get(query, query)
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
    return [(None, lesson_in(name_or_path))]


def lesson_in(path: Path) -> Lesson:
    lesson = open_document(path).content
    if not isinstance(lesson, Lesson):
        raise InputError(f"{path.name} is not a lesson. Name the lesson first.")
    return lesson

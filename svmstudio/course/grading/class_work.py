"""Find which lesson some hand-ins answer, and grade them with the teacher's file for it."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from svmstudio.base import InputError
from svmstudio.course.format.lessons import FOR_MARKS, Lesson
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.grading.answers import questions_of
from svmstudio.course.grading.grades import GradedClass, graded_class
from svmstudio.course.grading.submissions import Submission, submissions_in

FindLesson = Callable[[str], tuple[Lesson, str] | None]
"""A function from a key to the teacher's lesson, with the name of the place that held it."""


class ClassWork(NamedTuple):
    """What some zips, folders and files hold."""

    sources: tuple[Path, ...]
    titles: Mapping[str, str]
    lesson_key: str
    lesson_origin: str = ""
    graded: GradedClass | None = None


def class_work(
    added: Sequence[Path], wanted_key: str, book: MarkBook, find_lesson: FindLesson
) -> Generator[float | None, None, ClassWork]:
    """Grade the new sources with the lesson's earlier ones.

    The lesson is the wanted one, unless the new sources are all about others.
    """
    batches = {}
    for source in added:
        batches[source] = yield from submissions_in(source)
    answered = _lessons_answered(chain.from_iterable(batches.values()))
    key = wanted_key if wanted_key in answered or not answered else answered.most_common(1)[0][0]
    if not key:
        problems = (problem for each in batches[added[-1]] for problem in each.problems)
        raise InputError(
            f"No file in {added[-1].name} holds a student's answers. {next(problems, '')}".strip()
        )
    earlier = book.sources[key].paths if key in book.sources else ()
    sources = (*(each for each in earlier if each not in batches), *batches)
    for source in sources:
        # A source that has gone is listed once, as unreadable, so that the teacher knows.
        if source not in batches:
            batches[source] = yield from submissions_in(source)
    submissions = [each for source in sources for each in batches[source]]
    sources = tuple(filter(Path.exists, sources)) or sources
    titles = {
        address.lesson.removesuffix(FOR_MARKS): work.headings.lesson or address.lesson
        for each in submissions
        for address, work in each.hand_in.steps.items()
        if work.is_attempted
    }
    if (found := find_lesson(key)) is None:
        return ClassWork(sources, titles, key)
    graded = yield from graded_class(questions_of([found[0]]), submissions)
    return ClassWork(sources, titles | {key: found[0].title}, key, found[1], graded)


def _lessons_answered(submissions: Iterable[Submission]) -> Counter[str]:
    """Count the files that answer each of the teacher's lessons."""
    return Counter(
        key
        for each in submissions
        for key in dict.fromkeys(
            address.lesson.removesuffix(FOR_MARKS)
            for address, work in each.hand_in.steps.items()
            if work.is_attempted
        )
    )

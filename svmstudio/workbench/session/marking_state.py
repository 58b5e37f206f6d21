"""Hold the class that the teacher is marking, and the marks that they have made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from svmstudio.course.format.mark_book import Cell, MarkBook
from svmstudio.course.grading.answers import Answer, Question
from svmstudio.course.grading.grades import Grade, GradedClass


class MarkingTab(StrEnum):
    """This names what is shown beside the table of marks."""

    CLASS = "The class"
    ANSWER = "This answer"


class Selection(NamedTuple):
    """This is the answer that is being looked at."""

    grade: Grade
    column: int
    question: Question
    cell: Cell

    @property
    def answer(self) -> Answer:
        return self.grade.answers[self.column]


@dataclass(frozen=True, eq=False, kw_only=True)
class MarkingState:
    """This record holds the hand-ins that have been graded, and the teacher's own entries."""

    book: MarkBook = field(default_factory=MarkBook)
    is_open: bool = False
    """Whether the table of marks takes the place of the list of lessons."""
    sources: tuple[Path, ...] = ()
    """The zips, folders and files that have been added, the latest last."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """The title of each lesson that the hand-ins answer, by its key."""
    lesson_key: str = ""
    lesson_origin: str = ""
    """Where the answers came from, or "" if the teacher's lesson was not found."""
    lesson_path: Path | None = None
    """The file that gave the answers, if one did."""
    draft_differs: bool = False
    """Whether the lesson in the editor is not the same as the file that gave the answers."""
    graded: GradedClass | None = None
    student_key: str | None = None
    column: int = 0
    tab: MarkingTab = MarkingTab.CLASS

    @property
    def selection(self) -> Selection | None:
        graded = self.graded
        students = graded.students if graded else ()
        grade = next((each for each in students if each.student_key == self.student_key), None)
        if graded is None or grade is None:
            return None
        column = min(self.column, len(graded.questions) - 1)
        return Selection(grade, column, graded.questions[column], graded.cell(grade, column))

"""Grades hand-ins by marking the work in them again. The ticks in a hand-in are never read."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from svmstudio.base import InputError, Sliced
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.format.hand_ins import HandIn, hand_in_from, student_from
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.step_work import Response, StepWork
from svmstudio.course.rules.marking import Verdict, mark, unusable_reason
from svmstudio.course.rules.references import is_choice_removed
from svmstudio.data.scene_files.container import parse_document
from svmstudio.data.writers.csv_cells import cell_text, csv_text
from svmstudio.data.writers.labels import plain_number

MAX_SECONDS_FOR_EXERCISE = 60
_MAX_FAULTS_NAMED = 5


@dataclass(frozen=True)
class GradedExercise:
    """An exercise, with the heading of its column in the table."""

    heading: str
    lesson: Lesson
    step: Step


@dataclass(frozen=True)
class Grade:
    """The marks of one hand-in."""

    path: Path
    student: str = ""
    marks: tuple[bool | None, ...] = ()
    """Whether each answer is right, with None for no answer. A damaged file has no marks."""
    problem: str = ""

    @classmethod
    def unreadable(cls, path: Path, error: InputError, student: str = "") -> "Grade":
        return cls(path, student, problem=f"It cannot be read. {error}")

    @property
    def total(self) -> int | None:
        """The number of right answers, or None if nothing could be marked."""
        marks = [each for each in self.marks if each is not None]
        return sum(marks) if marks else None


def questions_of(lessons: Sequence[Lesson]) -> list[GradedExercise]:
    questions = []
    for lesson_number, lesson in enumerate(lessons, 1):
        prefix = f"lesson {lesson_number}, " if len(lessons) > 1 else ""
        questions += [
            GradedExercise(f"{prefix}step {number}", lesson, step)
            for number, step in enumerate(lesson.steps, 1)
            if step.marked_exercise
        ]
    if not questions:
        raise InputError("This lesson has no exercise to grade. Add one in the lesson editor.")
    return questions


def grade(path: Path, content: bytes, questions: Sequence[GradedExercise]) -> Sliced[Grade]:
    student = ""
    try:
        container = parse_document(content)
        if container.kind != "hand-in":
            raise InputError(
                f"It is a {container.kind} file, and not a hand-in. Ask for the file that Teach ▸ "
                "Hand in your work saves."
            )
        student = student_from(container.fields)
        hand_in = hand_in_from(container.fields)
    except InputError as error:
        return Grade.unreadable(path, error, student)
    marks, problems = [], []
    for question in questions:
        work = hand_in.work_on(hand_in.address_of(question.lesson, question.step))
        is_right, problem = yield from _mark_question(question, work)
        marks.append(is_right)
        problems += [problem] if problem else []
    if not problems and all(each is None for each in marks):
        problems.append("It holds no answer to these exercises.")
    return Grade(path, student, tuple(marks), " ".join([*problems, *_faults(hand_in, questions)]))


def _faults(hand_in: HandIn, questions: Sequence[GradedExercise]) -> list[str]:
    """Return what could not be read, unless it belongs to another lesson."""
    relevant = {None, *(question.lesson.key for question in questions)}
    messages = [fault.message for fault in hand_in.faults if fault.lesson in relevant]
    if len(messages) > _MAX_FAULTS_NAMED:
        messages[_MAX_FAULTS_NAMED:] = ["There are more faults, which are not shown."]
    return messages


def _mark_question(question: GradedExercise, work: StepWork) -> Sliced[tuple[bool | None, str]]:
    """Return whether the answer is right, or None for no mark, and any problem with it."""
    exercise, heading = question.step.exercise, question.heading
    assert exercise is not None
    if exercise.kind == ExerciseKind.CHOICE and is_choice_removed(exercise, work.counted):
        return False, f"The option that was chosen in {heading} is no longer in the lesson."
    if not work.is_attempted or unusable_reason(exercise, work.counted):
        return None, ""
    verdict = yield from _mark_in_time(question.step, work.counted)
    if verdict is None:
        return None, (
            f"The model of {heading} was not solved in {MAX_SECONDS_FOR_EXERCISE} seconds, so it "
            "has no mark."
        )
    if verdict.is_void:
        return False, f"The work on {heading} is not allowed. {verdict.findings[0]}"
    return verdict.is_right, ""


def _mark_in_time(step: Step, response: Response) -> Sliced[Verdict | None]:
    work, deadline = mark(step, response), time.monotonic() + MAX_SECONDS_FOR_EXERCISE
    try:
        while time.monotonic() < deadline:
            yield next(work)
    except StopIteration as stop:
        verdict: Verdict = stop.value
        return verdict
    return None


def _name_cell(name: str) -> str:
    """Quote a name. A student number such as 007 is kept from being read as a number too."""
    return cell_text(name if plain_number(name.strip()) is None else f"'{name}")


def grades_csv(questions: Sequence[GradedExercise], grades: Sequence[Grade]) -> str:
    """Return a table with a row for each hand-in. A spreadsheet reads no name as a formula."""
    header = ["student", "file", "mark", "out of", *(q.heading for q in questions), "problem"]
    rows = [list(map(cell_text, header))]
    for each in grades:
        numbers = [each.total, len(questions), *(each.marks or [None] * len(questions))]
        cells = ["" if value is None else str(int(value)) for value in numbers]
        names = [_name_cell(each.student), cell_text(str(each.path))]
        rows.append([*names, *cells, cell_text(each.problem)])
    return csv_text(rows)

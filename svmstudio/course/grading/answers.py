"""Mark one student's answer to one question. The ticks in a hand-in are never read."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import assert_never

from svmstudio.base import InputError, Sliced, count, number, percent
from svmstudio.base.slices import within
from svmstudio.base.typed_numbers import typed_value
from svmstudio.base.wording import short_line
from svmstudio.course.format.exercises import Exercise, ExerciseKind
from svmstudio.course.format.hand_ins import HandIn, StepAddress
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.patches import patch_json
from svmstudio.course.format.step_work import Response, StepWork
from svmstudio.course.format.variants import step_key_of, student_id_of, variant_key, variant_of
from svmstudio.course.rules.computed_answers import answer_key
from svmstudio.course.rules.marking import Verdict, goal_text, mark, points_text, unusable_reason
from svmstudio.course.rules.privacy import check_has_answers
from svmstudio.course.rules.references import chosen_reply, clicked_points, is_choice_removed

MAX_SECONDS_FOR_EXERCISE = 60
# These are the slips that a wrong number most often comes from, as multiples of the right one.
_SLIPS = {
    0.5: "Half the right number",
    2.0: "Twice the right number",
    -1.0: "The right number with the wrong sign",
    100.0: "100 times the right number",
}
_NEAR = 0.02


@dataclass(frozen=True)
class Question:
    """An exercise, with the heading of its column in the table."""

    heading: str
    lesson: Lesson
    step: Step
    exercise: Exercise


@dataclass(frozen=True, eq=False)
class Answer:
    """What a student answered, and what the app makes of it."""

    step: Step
    """The step with the points that this student had."""
    key: Exercise | None = None
    """The exercise with this student's right answer, if that is known."""
    response: Response = field(default_factory=Response)
    text: str = ""
    """The answer in words, or "" if there is none."""
    verdict: Verdict | None = None
    share: float | None = None
    """The share of the marks that it earns, or None if the app gives it no mark."""
    problem: str = ""
    """Why the teacher should look at it."""
    mistake: str = ""
    """What is wrong with it, in words that other students' answers can share."""
    notes: str = ""

    @property
    def awaits_teacher(self) -> bool:
        return bool(self.text) and self.share is None

    @cached_property
    def digest(self) -> str:
        """A name for the answer, under which the teacher's mark for it is kept."""
        given = self.response
        parts = given.choice, given.typed, given.points, patch_json(given.patch.without_view)
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def questions_of(lessons: Sequence[Lesson]) -> list[Question]:
    questions = []
    for lesson_number, lesson in enumerate(lessons, 1):
        check_has_answers(lesson)
        prefix = f"lesson {lesson_number}, " if len(lessons) > 1 else ""
        questions += [
            Question(f"{prefix}step {position}", lesson, step, step.marked_exercise)
            for position, step in enumerate(lesson.steps, 1)
            if step.marked_exercise
        ]
    if not questions:
        raise InputError("This lesson has no exercise to grade. Add one in the lesson editor.")
    return questions


def marked_answer(question: Question, hand_in: HandIn) -> Sliced[Answer]:
    step = variant_of(question.lesson, question.step, hand_in.student_id)
    work = hand_in.work_on(hand_in.address_of(question.lesson, question.step))
    if not work.is_attempted and (address := _work_on_other_points(question, hand_in)):
        return (yield from _answer_for_other_points(question, address, hand_in.work_on(address)))
    return (yield from _marked_in_time(question, step, work))


def _answer_for_other_points(
    question: Question, address: StepAddress, work: StepWork
) -> Sliced[Answer]:
    """Show the answer on the points that it was given for, and leave its mark to the teacher."""
    lesson, heading, other_id = question.lesson, question.heading, student_id_of(address.step)
    is_personal = question.step.is_personal
    if not is_personal or address.step != variant_key(lesson, question.step, other_id):
        return Answer(
            replace(question.step, has_plot=False),
            response=work.counted,
            text=work.counted.typed or "An answer on other points",
            problem=f"The answer to {heading} is for other points than the lesson now gives.",
        )
    answer = yield from _marked_in_time(question, variant_of(lesson, question.step, other_id), work)
    problem = (
        f"The answer to {heading} is for the points of another ID, {short_line(other_id, 40)}."
    )
    if answer.share is not None:
        problem += f" For those points it would earn {percent(answer.share, 0)} of the marks."
    return replace(answer, share=None, mistake="", problem=problem if answer.text else "")


def _marked_in_time(question: Question, step: Step, work: StepWork) -> Sliced[Answer]:
    answer = Answer(step, response=work.counted, notes=work.notes)
    if marked := (yield from within(MAX_SECONDS_FOR_EXERCISE, _marked(question, answer, work))):
        return marked
    problem = (
        f"The model of {question.heading} was not solved in {MAX_SECONDS_FOR_EXERCISE} seconds, so "
        "it has no mark."
    )
    return replace(answer, text=_answer_text(question.exercise, step, work), problem=problem)


def _work_on_other_points(question: Question, hand_in: HandIn) -> StepAddress | None:
    own = question.lesson.key, question.step.key
    addresses = [
        address
        for address, work in hand_in.steps.items()
        if (address.lesson, step_key_of(address.step)) == own and work.is_attempted
        if question.step.is_personal or address.step != question.step.key
    ]
    return max(addresses, key=lambda address: hand_in.steps[address].changed_at, default=None)


def _marked(question: Question, answer: Answer, work: StepWork) -> Sliced[Answer]:
    exercise, heading, response = question.exercise, question.heading, answer.response
    key = (yield from answer_key(answer.step)).exercise
    answer = replace(answer, key=key, text=_answer_text(exercise, answer.step, work))
    if exercise.kind == ExerciseKind.CHOICE and is_choice_removed(exercise, response):
        problem = f"The option that was chosen in {heading} is no longer in the lesson."
        return replace(answer, text="An option that has been removed", share=0.0, problem=problem)
    if not answer.text:
        return answer
    if unusable_reason(exercise, response):
        return replace(answer, problem=f"The answer to {heading} is not a number.")
    verdict = yield from mark(answer.step, response)
    answer = replace(answer, verdict=verdict)
    if exercise.kind == ExerciseKind.WRITTEN:
        return answer
    if verdict.is_unmarked:
        problem = f"{heading.capitalize()} needs your mark. {verdict.findings[0]}"
        return replace(answer, problem=problem)
    answer = replace(answer, share=verdict.share(exercise))
    if verdict.is_void:
        return replace(
            answer, problem=f"The work on {heading} is not allowed. {verdict.findings[0]}"
        )
    return answer if verdict.is_right else replace(answer, mistake=_mistake(answer))


def _answer_text(exercise: Exercise, step: Step, work: StepWork) -> str:
    response = work.counted
    match exercise.kind:
        case ExerciseKind.CHOICE:
            reply = chosen_reply(exercise, response)
            return (reply.text or "An empty option") if reply else ""
        case ExerciseKind.NUMBER | ExerciseKind.WRITTEN:
            return response.typed.strip()
        case ExerciseKind.POINTS:
            clicked = clicked_points(step, response)
            return points_text(clicked, step.snapshots[-1].numbered) if response.points else ""
        case ExerciseKind.GOAL:
            return "The model on the plot" if work.is_attempted else ""
        case unknown:
            assert_never(unknown)


def _mistake(answer: Answer) -> str:
    key, verdict, is_personal = answer.key, answer.verdict, answer.step.is_personal
    assert key is not None and verdict is not None
    match key.kind:
        case ExerciseKind.CHOICE | ExerciseKind.WRITTEN:
            return answer.text
        case ExerciseKind.NUMBER:
            given = typed_value(answer.text) or 0.0
            right = next(typed_value(reply.text) for reply in key.replies if reply.is_right)
            return _slip(given, right or 0.0) if is_personal else number(given, 4)
        case ExerciseKind.POINTS:
            clicked, wanted = set(clicked_points(answer.step, answer.response)), set(key.points)
            missed, extra = len(wanted - clicked), len(clicked - wanted)
            counts = [f"{count(missed, 'point')} missed"] * bool(missed)
            counts += [f"{count(extra, 'point')} too many"] * bool(extra)
            return " and ".join(counts) if is_personal else answer.text
        case ExerciseKind.GOAL:
            start = answer.step.snapshots[-1].numbered
            pairs = zip(key.goals, verdict.goals_met, strict=False)
            missed_goals = "; ".join(goal_text(goal, start) for goal, is_met in pairs if not is_met)
            return f"Missed “{missed_goals}”" if missed_goals else "No model could be trained"
        case unknown:
            assert_never(unknown)


def _slip(given: float, right: float) -> str:
    """Describe a wrong number by the right one, since each student's numbers differ."""
    for factor, slip in _SLIPS.items():
        if right and math.isclose(given, factor * right, rel_tol=_NEAR):
            return slip
    return "Too large" if given > right else "Too small"

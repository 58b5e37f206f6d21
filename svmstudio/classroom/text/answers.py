"""Put an exercise's question, its hints and its worked answer into a lesson's words."""

import math
from dataclasses import replace
from typing import assert_never

from svmstudio.base import number
from svmstudio.base.typed_numbers import typed_value
from svmstudio.course.format.exercises import COMPUTED_POINTS, Exercise, ExerciseKind
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.stages import Snapshot
from svmstudio.course.rules.computed_answers import answer_key
from svmstudio.course.rules.cues import describe_stage
from svmstudio.course.rules.marking import goal_text, model_response, point_label, points_text
from svmstudio.course.rules.markup import model_numbers_in
from svmstudio.course.rules.measures import WAITING
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.drawing.picture import model_name
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.words.marked_text import paragraphs_of

OWN_POINTS = "The plot shows an example. Open the lesson in SVM Studio to get points of your own."
_ANSWER_KEY = Job("answer key", answer_key)


def letter(index: int) -> str:
    return chr(ord("A") + index)


def options_of(exercise: Exercise) -> dict[int, str]:
    replies = exercise.replies if exercise.kind == ExerciseKind.CHOICE else ()
    return {index: reply.text for index, reply in enumerate(replies)}


def goals_of(step: Step, exercise: Exercise) -> list[str]:
    return [goal_text(goal, step.snapshots[-1].numbered) for goal in exercise.goals]


def hints_of(step: Step, exercise: Exercise) -> list[str]:
    """Return the author's hints, and then one that is made from the answer itself."""
    return [*paragraphs_of(exercise.hint), *filter(None, [_last_hint(step, exercise)])]


def tries_before_answer(step: Step, exercise: Exercise) -> int:
    """Return the number of wrong answers after which the worked answer is shown."""
    return max(len(hints_of(step, exercise)), 1) + 1


def _last_hint(step: Step, exercise: Exercise) -> str:
    last = step.snapshots[-1]
    if exercise.computed or exercise.is_withheld:
        return ""
    match exercise.kind:
        case ExerciseKind.WRITTEN:
            return ""
        case ExerciseKind.CHOICE:
            return ""  # Each wrong choice has already ruled one out.
        case ExerciseKind.NUMBER:
            low, high = _bracket(typed_value(model_response(exercise).typed) or 0.0)
            return f"The answer lies between {number(low)} and {number(high)}."
        case ExerciseKind.POINTS:
            if len(exercise.points) == 1:
                return "There is only one."
            first = point_label(exercise.points[0], last.numbered)
            return f"There are {len(exercise.points)}, and point {first} is one of them."
        case ExerciseKind.GOAL:
            solved = step.solution_of(exercise)
            if solved and solved.scene.options.kernel.name != last.scene.options.kernel.name:
                scene = solved.scene
                return f"One solution uses {model_name(scene, scene.show.notation, brief=True)}."
            if solved is None or solved.stage.patch.points:  # That a point moves is no news.
                return ""
            if solved.scene.guess != last.scene.guess:  # Nor is it that the student's line does.
                return ""
            return f"One solution makes this change: {describe_stage(last, solved)}."
        case unknown:
            assert_never(unknown)


def _bracket(value: float) -> tuple[float, float]:
    """Return the nearest round numbers below and above a value, which is neither of them."""
    if not 1e-300 < abs(value) < 1e300:
        return value - 1, value + 2
    power = 10.0 ** math.floor(math.log10(abs(value)))
    rungs = [math.copysign(factor * power, value) for factor in (0.5, 1, 2, 5, 10, 20)]
    others = [rung for rung in rungs if not math.isclose(rung, value)]
    below = max(rung for rung in others if rung < value)
    above = min(rung for rung in others if rung > value)
    return below, above


def worked_answer(step: Step, exercise: Exercise, is_drawn: bool = True) -> str:
    """Return the answer and its reason. `is_drawn` says whether a solution is on the plot."""
    if exercise.is_withheld:
        return "This copy of the lesson holds no answers."
    right = [reply for reply in exercise.replies if reply.is_right and not exercise.computed]
    match exercise.kind:
        case ExerciseKind.NUMBER if exercise.computed:
            answer = f"{{{exercise.computed}}}"
        case ExerciseKind.POINTS if exercise.computed:
            answer = f"{COMPUTED_POINTS[exercise.computed]}, as the plot shows."
        case ExerciseKind.WRITTEN:
            return exercise.explanation or "The teacher marks each written answer."
        case ExerciseKind.CHOICE | ExerciseKind.NUMBER:
            answer = " or ".join(reply.text for reply in right)
            if exercise.kind == ExerciseKind.NUMBER:
                answer = answer.replace("-", "−")
        case ExerciseKind.POINTS:
            answer = f"{points_text(exercise.points, step.snapshots[-1].numbered)}."
        case ExerciseKind.GOAL:
            answer = _solution_text(step.snapshots[-1], step.solution_of(exercise), is_drawn)
        case unknown:
            assert_never(unknown)
    why = exercise.explanation or (right[0].why if right else "")
    return "\n".join(filter(None, (answer, why))) or "Any model that meets the goals is right."


def _solution_text(start: Snapshot, solved: Snapshot | None, is_drawn: bool) -> str:
    if solved is None:
        return ""
    scene = solved.scene
    text = "The picture shows one solution" if is_drawn else "You can put one solution on the plot"
    if scene.options == start.scene.options:
        return f"{text}."
    return f"{text} ({model_name(scene, scene.show.notation)})."


def help_so_far(session: Session) -> tuple[list[str], bool]:
    """Return the hints that the wrong answers have earned, or the worked answer and True."""
    position = session.state.playback.lesson
    if not (position and position.exercise) or session.state.homework.viewed:
        return [], False
    step, exercise = position.step, position.exercise
    work = session.state.homework.work_on(position.address)
    if work.is_ticked or step.is_sealed or not (work.attempts and exercise.checks_itself):
        return [], False
    if work.attempts >= (exercise.tries or tries_before_answer(step, exercise)):
        key = with_answer(session)
        if key and not session.scene.show.answer and model_numbers_in(key.explanation):
            key = replace(key, explanation="")  # A right answer shows it, beside the model.
        return [worked_answer(step, key, is_drawn=False) if key else WAITING], True
    # With few tries, the hint that is made from the answer would give too much away.
    hints = paragraphs_of(exercise.hint) if exercise.tries else hints_of(step, exercise)
    return hints[: work.attempts], False


def with_answer(session: Session) -> Exercise | None:
    """Return the exercise that is being asked, once its answer has been computed if it must be."""
    position = session.state.playback.lesson
    if not (position and position.exercise and position.exercise.computed):
        return position.exercise if position else None
    key = session.jobs.ask(_ANSWER_KEY, position.step).value
    return key.exercise if key else None

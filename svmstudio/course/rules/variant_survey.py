"""Try an exercise for its author, on many students' points if each has their own."""

from collections import Counter
from dataclasses import dataclass, field, replace

from svmstudio.base import Sliced, count
from svmstudio.course.format.exercises import ExerciseKind
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.step_work import Response
from svmstudio.course.format.variants import variant_for
from svmstudio.course.rules.computed_answers import answer_key
from svmstudio.course.rules.marking import mark, model_response, point_label

N_SURVEYED = 100
# An answer that more than this share of a class have in common is worth copying.
_MAX_SHARE_ALIKE = 0.3


@dataclass(frozen=True)
class SurveyedAnswer:
    """What the exercise comes to for one imagined student."""

    step: Step
    answer: str = ""
    has_answer: bool = True
    doubt: str = ""


@dataclass(frozen=True)
class SurveyInputs:
    """A step, which is compared only by what decides its answers, so typing repeats no survey."""

    step: Step = field(compare=False)
    key: tuple[object, ...]

    @classmethod
    def of(cls, step: Step) -> "SurveyInputs":
        assert step.exercise is not None
        exercise = replace(
            step.exercise, question="", hint="", explanation="", weight=1.0, tolerance=0.0
        )
        patches = tuple(stage.patch for stage in step.stages)
        return cls(step, (step.key, step.scene, patches, step.locks, exercise))


def surveyed(step: Step, lesson_key: str) -> Sliced[tuple[SurveyedAnswer, ...]]:
    if not step.is_personal:
        return ((yield from _shared_trial(step)),)
    trials = []
    for number in range(N_SURVEYED):
        trials.append((yield from _trial(variant_for(step, lesson_key, f"preview {number}"))))
        yield
    return tuple(trials)


def can_survey(step: Step) -> bool:
    """Tell whether there is an answer to compute, a goal to try, or other points to draw."""
    if (exercise := step.marked_exercise) is None or exercise.is_withheld:
        return False
    return bool(exercise.computed or exercise.kind == ExerciseKind.GOAL or step.is_personal)


def _shared_trial(step: Step) -> Sliced[SurveyedAnswer]:
    trial = yield from _trial(step)
    has_goals = step.exercise is not None and step.exercise.kind == ExerciseKind.GOAL
    if has_goals and (yield from mark(step, Response())).is_right:
        doubt = "The step opens with every goal met, so students need do nothing."
        return replace(trial, doubt=f"{doubt} {trial.doubt}".strip())
    return trial


def _trial(step: Step) -> Sliced[SurveyedAnswer]:
    key = yield from answer_key(step)
    if (exercise := key.exercise) is None:
        return SurveyedAnswer(step, has_answer=False, doubt=key.doubt)
    if exercise.kind == ExerciseKind.GOAL and exercise.example:
        verdict = yield from mark(step, model_response(exercise))
        if not verdict.is_right:
            doubt = "\n".join(["Your solution would not be accepted.", *verdict.findings])
            return SurveyedAnswer(step, has_answer=False, doubt=doubt)
    if not (step.exercise and step.exercise.computed):
        return SurveyedAnswer(step)
    labels = [point_label(point, step.snapshots[-1].numbered) for point in exercise.points]
    return SurveyedAnswer(
        step, ", ".join(labels) or model_response(exercise).typed, doubt=key.doubt
    )


def survey_warning(trials: tuple[SurveyedAnswer, ...]) -> str:
    """Say what is wrong with the answers, or return "" if each student has a clear one."""
    if len(trials) == 1:
        return trials[0].doubt
    sentences = []
    for has_answer, lack in ((False, "no known answer"), (True, "no unique answer")):
        if doubts := [
            each.doubt for each in trials if each.doubt and each.has_answer == has_answer
        ]:
            verb = "has" if len(doubts) == 1 else "have"
            sentences.append(f"{len(doubts)} of {count(len(trials), 'student')} {verb} {lack}.")
    if sentences:
        sentences.append("Change the sample or the model, or mark such answers yourself.")
    for answer, uses in Counter(each.answer for each in trials if each.answer).most_common(1):
        if uses > _MAX_SHARE_ALIKE * len(trials):
            sentences.append(
                f"{uses} of {len(trials)} students have the answer {answer}, so a guess will do."
            )
    return " ".join(sentences)

"""Mark a student's response to an exercise. A goal is judged by solving the student's scene."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import assert_never

import numpy as np

from svmstudio.base import InputError, Sliced, count, number
from svmstudio.base.typed_numbers import typed_value
from svmstudio.course.format.exercises import (
    COMPARISONS,
    ERROR_MEASURES,
    GOAL_MEASURES,
    ROLES,
    Bound,
    Exercise,
    ExerciseKind,
    PointGoal,
)
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import NumberedScene, Patch, patched
from svmstudio.course.format.step_work import Response
from svmstudio.course.rules.computed_answers import answer_key, points_with_role
from svmstudio.course.rules.locks import check_allowed
from svmstudio.course.rules.measures import MEASURES, Subject, measured, value_text
from svmstudio.course.rules.references import chosen_reply, clicked_points
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import solved
from svmstudio.scene.engine.frame import Frame

# Numbers that differ by less than this share count as equal, since the solver rounds.
_ROUNDING = 1e-6
_ABOUT_THRESHOLD = ("missed", "false_positives")
_ON_TEST_POINTS = ("test_error", *_ABOUT_THRESHOLD)
_OPERATORS = {
    "below": operator.lt,
    "at_most": operator.le,
    "equals": operator.eq,
    "at_least": operator.ge,
    "above": operator.gt,
}


@dataclass(frozen=True)
class Verdict:
    """Whether a response is right, and what to tell the student."""

    is_right: bool
    findings: tuple[str, ...] = ()
    """Plain sentences about the response."""
    comment: str = ""
    """The author's words for it, which may hold formulas."""
    is_void: bool = False
    """Whether the work breaks the step's rules, which the window would not have allowed."""
    goals_met: tuple[bool, ...] = ()
    is_unmarked: bool = False
    """Whether the app cannot say if it is right, so that only the teacher can."""
    is_no_gain: bool = False
    """Whether every goal that is met was met at the start, so that none earns a share."""
    is_free: bool = False
    """Whether the check stopped short of the sealed points, and so costs no try."""

    def share(self, exercise: Exercise) -> float:
        """Return the share of the exercise's marks that the response earns."""
        if exercise.has_partial_credit and self.goals_met and not self.is_no_gain:
            return sum(self.goals_met) / len(self.goals_met)
        return float(self.is_right)


def unusable_reason(exercise: Exercise, response: Response) -> str:
    """Say why a response is not yet an answer, or return "". Such a response costs no attempt."""
    match exercise.kind:
        case ExerciseKind.CHOICE:
            return "" if chosen_reply(exercise, response) else "Choose one of the options."
        case ExerciseKind.NUMBER:
            is_number = typed_value(response.typed) is not None
            cause = "That is not a number. " * bool(response.typed.strip())
            return "" if is_number else f"{cause}Type one number, such as 0.25, 1/4 or 25%."
        case ExerciseKind.POINTS:
            return "" if response.points else "Click some points on the plot first."
        case ExerciseKind.GOAL:
            return ""
        case ExerciseKind.WRITTEN:
            return "" if response.typed.strip() else "Write your answer first."
        case unknown:
            assert_never(unknown)


def model_response(exercise: Exercise) -> Response:
    """Return the response that the author gives as right."""
    right = next((reply for reply in exercise.replies if reply.is_right), None)
    choice, typed = (right.key, right.text) if right else (None, "")
    return Response(choice, typed, exercise.points, exercise.example or Patch())


def mark(step: Step, response: Response) -> Sliced[Verdict]:
    exercise = step.marked_exercise
    assert exercise is not None
    if reason := unusable_reason(exercise, response):
        return Verdict(False, (reason,))
    if exercise.is_withheld:
        return Verdict(False, ("This copy of the lesson holds no answers.",), is_unmarked=True)
    key = yield from answer_key(step)
    if key.exercise is None:
        return Verdict(False, (key.doubt,), is_unmarked=True)
    exercise = key.exercise
    match exercise.kind:
        case ExerciseKind.CHOICE:
            reply = chosen_reply(exercise, response)
            assert reply is not None
            verdict = Verdict(reply.is_right, comment=reply.why)
        case ExerciseKind.NUMBER:
            verdict = _mark_number(exercise, response)
        case ExerciseKind.POINTS:
            verdict = _mark_points(exercise, clicked_points(step, response))
        case ExerciseKind.GOAL:
            verdict = yield from _mark_goals(step, exercise, response)
            if exercise.has_partial_credit and any(verdict.goals_met) and not verdict.is_right:
                verdict = yield from _without_free_marks(step, exercise, verdict)
        case ExerciseKind.WRITTEN:
            verdict = Verdict(False, is_unmarked=True)
        case unknown:
            assert_never(unknown)
    if key.doubt and not verdict.is_right:  # It may be one of the other right answers.
        return Verdict(False, (key.doubt,), is_unmarked=True)
    return replace(verdict, comment=comment_on(exercise, verdict.is_right, verdict.comment))


def mark_try(step: Step, response: Response) -> Sliced[Verdict]:
    """Mark a student's own check. The one try on sealed points waits for the goals in sight."""
    exercise = step.marked_exercise
    if step.is_sealed and exercise and exercise.kind == ExerciseKind.GOAL and not exercise.tries:
        in_sight = tuple(
            goal
            for goal in exercise.goals
            if isinstance(goal, PointGoal) or goal.measure not in _ON_TEST_POINTS
        )
        verdict = yield from _mark_goals(step, replace(exercise, goals=in_sight), response)
        if not verdict.is_right:
            findings = (*verdict.findings, "Nothing was submitted, so you still have your try.")
            return replace(verdict, findings=findings, comment=exercise.hint, is_free=True)
    return (yield from mark(step, response))


def comment_on(exercise: Exercise, is_right: bool, reply: str) -> str:
    return "\n\n".join(filter(None, (reply, exercise.explanation * is_right)))


def _mark_number(exercise: Exercise, response: Response) -> Verdict:
    given = typed_value(response.typed)
    assert given is not None
    for reply in sorted(exercise.replies, key=lambda each: not each.is_right):
        expected = typed_value(reply.text) or 0.0
        if abs(given - expected) <= (exercise.tolerance + 1e-12) * (abs(expected) or 1):
            return Verdict(reply.is_right, comment=reply.why)
    return Verdict(False)


def _mark_points(exercise: Exercise, clicked: tuple[int, ...]) -> Verdict:
    given, wanted = set(clicked), set(exercise.points)
    findings = []
    if extra := len(given - wanted):
        findings.append(f"You have clicked {count(extra, 'point')} that should not be clicked.")
    if missing := len(wanted - given):
        findings.append(f"You have missed {count(missing, 'point')}.")
    return Verdict(not findings, tuple(findings))


def _mark_goals(step: Step, exercise: Exercise, response: Response) -> Sliced[Verdict]:
    start = step.snapshots[-1].numbered
    try:
        work = patched(start, response.patch)
        check_allowed(step, start.scene, work.scene)
    except InputError as error:
        return Verdict(False, (str(error),), is_void=True)
    wants_clusters = "clusters" in exercise.goal_measures
    # A goal about errors judges the machine at f = 0, so that moving the threshold cannot meet it.
    machine = replace(edits.set_shown(work.scene, "clusters", wants_clusters), threshold=0.0)
    frame = yield from solved(machine)
    if frame.error:
        return Verdict(False, (str(frame.error),))
    findings, goals_met = [], []
    for goal in exercise.goals:
        if isinstance(goal, PointGoal):
            is_met, finding = _has_role(goal, work, frame), goal_text(goal, start)
        else:
            is_met, finding = yield from _judge_bound(goal, frame, work.scene.active_threshold)
        findings.append(f"{'✓' if is_met else '✗'} {finding}")
        goals_met.append(is_met)
    return Verdict(all(goals_met), tuple(findings), goals_met=tuple(goals_met))


def _without_free_marks(step: Step, exercise: Exercise, verdict: Verdict) -> Sliced[Verdict]:
    """Give no more for any change at all than for an exercise that was left alone."""
    start = yield from _mark_goals(step, exercise, Response())
    if any(now and not was for now, was in zip_longest(verdict.goals_met, start.goals_met)):
        return verdict
    reason = "Each goal that this meets was already met at the start, so it earns no marks."
    return replace(verdict, findings=(*verdict.findings, reason), is_no_gain=True)


def _judge_bound(goal: Bound, frame: Frame, threshold: float) -> Sliced[tuple[bool, str]]:
    scene = frame.scene
    if goal.measure in _ABOUT_THRESHOLD:
        scene = replace(scene, threshold=threshold)
    value = yield from measured(goal.measure, Subject(scene, frame, np.empty(0, np.int64)))
    is_met = False
    if isinstance(value, int | float):
        is_close = math.isclose(value, goal.limit, rel_tol=_ROUNDING)
        is_met = bool(_OPERATORS[goal.comparison](goal.limit if is_close else value, goal.limit))
    name, shown = GOAL_MEASURES[goal.measure], value_text(goal.measure, value, scene)
    if threshold and goal.measure in ERROR_MEASURES:
        shown += " at the threshold f = 0"
    return is_met, f"{name}: {shown} (the goal is {_bound_text(goal, scene)})"


def _has_role(goal: PointGoal, work: NumberedScene, frame: Frame) -> bool:
    report, rows = frame.report, work.rows_of((goal.point,))
    if report is None or not len(rows):
        return False
    return bool(points_with_role(report, goal.role)[rows[0]])


def limit_text(goal: Bound, scene: Scene) -> str:
    is_error = MEASURES[goal.measure].is_error
    return value_text(goal.measure, goal.limit, scene) if is_error else number(goal.limit, 6)


def _bound_text(goal: Bound, scene: Scene) -> str:
    return f"{COMPARISONS[goal.comparison]} {limit_text(goal, scene)}"


def point_label(point: int, start: NumberedScene) -> str:
    """Return the number that the plot gives to a point, which counts rows from 1."""
    rows = start.rows_of((point,))
    return str(rows[0] + 1) if len(rows) else "?"


def points_text(points: Sequence[int], start: NumberedScene) -> str:
    labels = ", ".join(point_label(point, start) for point in points)
    return f"Point{'s' * (len(points) > 1)} {labels}" if points else "No points"


def goal_text(goal: Bound | PointGoal, start: NumberedScene) -> str:
    if isinstance(goal, PointGoal):
        return f"Point {point_label(goal.point, start)} must be {ROLES[goal.role]}"
    return f"{GOAL_MEASURES[goal.measure]}: {_bound_text(goal, start.scene)}"

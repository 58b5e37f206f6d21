"""Define an exercise, and convert it to and from JSON. A goal is data, and never code."""

import secrets
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, assert_never

from svmstudio.base.typed_numbers import typed_value
from svmstudio.course.format.patches import (
    MAX_PATCHED_POINTS,
    NumberedScene,
    Patch,
    checked_patch_from,
    patch_json,
)
from svmstudio.data.scene_files.fields import Fields

MAX_OPTIONS, MAX_GOALS, MAX_WEIGHT, MAX_TRIES = 8, 8, 1000, 100
OptionKey = int | str
"""An option's id. Where a file gives none, it is the option's position, counted from 0."""
# These are the numbers that a goal can bound, with the names that students read.
GOAL_MEASURES = {
    "support_vectors": "Support vectors",
    "bounded": "Support vectors at the limit",
    "errors": "Training errors",
    "margin": "Margin width",
    "slack": "Total slack",
    "rmse": "Typical error",
    "test_error": "Test error",
    "validation_error": "Validation error",
    "missed": "False negatives",
    "false_positives": "False positives",
    "points": "Points",
    "clusters": "Clusters",
    "negative_eigenvalues": "Negative eigenvalues",
    "probe": "f at the new case",
    "your_margin": "Your line's margin",
    "your_errors": "Your line's errors",
}
ERROR_MEASURES = {"errors", "validation_error", "test_error"}
# The app can compute these answers from a step's scene: a number, or the points to click.
COMPUTED_NUMBERS = {
    "margin": "The margin width, 2/‖w‖",
    "norm_squared": "‖w‖²",
    "b": "The offset b",
    "support_vectors": "The number of support vectors",
    "bounded": "The number of points with α = C",
    "errors": "The number of training errors",
    "slack": "The total slack",
    "objective": "The primal objective",
    "probe": "f at the new case",
    "rmse": "The root mean squared error",
    "validation_error": "The validation error",
    "test_error": "The test error",
    "mean_distance": "The mean distance between points",
}
COMPUTED_POINTS = {
    "support": "The support vectors",
    "free": "The support vectors below their limit",
    "bounded": "The support vectors at their limit",
    "error": "The misclassified points",
}
COMPARISONS = {
    "below": "under",
    "at_most": "at most",
    "equals": "exactly",
    "at_least": "at least",
    "above": "over",
}
ROLES = {
    "support": "a support vector",
    "not_support": "not a support vector",
    "free": "a support vector below its limit",
    "bounded": "a support vector at its limit",
    "error": "an error",
    "correct": "classified correctly",
}
LOCKS = {
    "points": "the points",
    "kernel": "the choice of kernel",
    "kernel_settings": "the kernel's settings",
    "settings": "C, ν and ε",
    "model": "the other model options",
    "answer": "the hidden answer",
    "tests": "the test points",
    "tuning": "the tools that search for good settings",
    "worked": "the worked solution",
}


def new_key() -> str:
    return secrets.token_hex(4)


class ExerciseKind(StrEnum):
    """The way in which a student answers."""

    CHOICE = "choice"
    NUMBER = "number"
    POINTS = "points"
    GOAL = "goal"
    WRITTEN = "written"


COMPUTED = {ExerciseKind.NUMBER: COMPUTED_NUMBERS, ExerciseKind.POINTS: COMPUTED_POINTS}


@dataclass(frozen=True)
class Reply:
    """An answer that the author has foreseen, with what to say to a student who gives it."""

    text: str
    is_right: bool = False
    why: str = ""
    key: OptionKey = field(default_factory=new_key, compare=False)
    """The name under which a student's choice is stored, which no other option ever takes."""


@dataclass(frozen=True)
class Bound:
    """A goal for one number, such as a validation error below 0.1."""

    measure: str
    comparison: str
    limit: float


@dataclass(frozen=True)
class PointGoal:
    """A goal for one point, such as that it is a support vector."""

    point: int
    role: str


@dataclass(frozen=True)
class Exercise:
    """A question that is marked by the app or, if the answer is written, by the teacher."""

    kind: ExerciseKind = ExerciseKind.CHOICE
    question: str = ""
    replies: tuple[Reply, ...] = ()
    """The options of a choice, or the right number and the usual wrong ones."""
    tolerance: float = 0.01
    """The share of the right number by which an answer may differ from it."""
    points: tuple[int, ...] = ()
    """The numbers of the points that must be clicked."""
    goals: tuple[Bound | PointGoal, ...] = ()
    example: Patch | None = None
    """One way to reach the goals, which a handout with answers shows."""
    hint: str = ""
    """The hints, with an empty line between them. Each wrong answer reveals one more."""
    explanation: str = ""
    removed: tuple[int, ...] = ()
    """The ids of the removed options that were named by their positions."""
    weight: float = 1.0
    """The marks for a right answer."""
    has_partial_credit: bool = False
    """Whether each goal that is met earns its share of the marks."""
    computed: str = ""
    """What the app computes as the right answer, in place of `replies` or `points`."""
    is_personal: bool = False
    """Whether each student gets points of their own."""
    tries: int | None = None
    """The number of checks that a student may use, if there is a limit."""
    is_withheld: bool = False
    """Whether the answer has been left out, as it is in the students' copy."""

    @property
    def checks_itself(self) -> bool:
        return not self.is_withheld and self.kind != ExerciseKind.WRITTEN

    @property
    def goal_measures(self) -> set[str]:
        return {goal.measure for goal in self.goals if isinstance(goal, Bound)}

    @property
    def bounds_an_error(self) -> bool:
        """Whether a goal limits an error, which deleting the hard points would lower."""
        return bool(self.goal_measures & ERROR_MEASURES)

    @property
    def answer_has_picture(self) -> bool:
        return self.kind == ExerciseKind.POINTS or self.example is not None

    @property
    def missing_part(self) -> str:
        """Say what the author must still give before this can be marked, or return ""."""
        if self.computed or self.is_withheld:
            return ""
        has_right = any(reply.is_right for reply in self.replies)
        match self.kind:
            case ExerciseKind.CHOICE:
                lack = "It needs at least two options, with one that is ticked as right."
                return "" if has_right and len(self.replies) > 1 else lack
            case ExerciseKind.NUMBER:
                for position, reply in enumerate(self.replies, 1):
                    if typed_value(reply.text) is None:
                        return f"Answer {position} is not a number. Correct it, or remove it."
                return "" if has_right else "It needs a number that is ticked as right."
            case ExerciseKind.POINTS:
                return "" if self.points else "It needs the points that are right."
            case ExerciseKind.GOAL:
                return "" if self.goals else "It needs a goal."
            case ExerciseKind.WRITTEN:
                return "" if self.question.strip() else "It needs a question."
            case unknown:
                assert_never(unknown)


def exercise_json(exercise: Exercise) -> dict[str, Any]:
    is_choice = exercise.kind == ExerciseKind.CHOICE
    optional = {
        "answers": [_reply_json(reply, is_choice) for reply in exercise.replies],
        "removed": exercise.removed,
        "points": exercise.points,
        "goals": list(map(_goal_json, exercise.goals)),
        "hint": exercise.hint,
        "explanation": exercise.explanation,
        "partial_credit": exercise.has_partial_credit,
        "compute": exercise.computed,
        "personal": exercise.is_personal,
        "tries": exercise.tries,
        "withheld": exercise.is_withheld,
    }
    used = {key: value for key, value in optional.items() if value}
    return {
        "kind": exercise.kind.value,
        "question": exercise.question,
        "marks": exercise.weight,
        "tolerance": exercise.tolerance,
        **used,
        "example": exercise.example and patch_json(exercise.example),
    }


def _reply_json(reply: Reply, with_key: bool) -> dict[str, Any]:
    entries = {"text": reply.text, "right": reply.is_right, "why": reply.why}
    used = {key: value for key, value in entries.items() if value}
    return {"id": reply.key, **used} if with_key else used


def _goal_json(goal: Bound | PointGoal) -> dict[str, Any]:
    if isinstance(goal, PointGoal):
        return {"point": goal.point, "is": goal.role}
    return {"measure": goal.measure, goal.comparison: goal.limit}


def exercise_from(fields: Fields, start: NumberedScene) -> Exercise:
    has_example = "example" in fields
    kind = ExerciseKind(
        fields.choice("kind", [kind.value for kind in ExerciseKind], ExerciseKind.CHOICE.value)
    )
    exercise = Exercise(
        kind,
        fields.text("question"),
        _replies(fields),
        abs(fields.number("tolerance", Exercise.tolerance)),
        fields.indices("points", MAX_PATCHED_POINTS),
        tuple(map(_goal, fields.each("goals", MAX_GOALS))),
        checked_patch_from(fields.within("example"), start) if has_example else None,
        fields.text("hint"),
        fields.text("explanation"),
        fields.indices("removed", MAX_OPTIONS),
        weight=fields.number("marks", Exercise.weight),
        has_partial_credit=fields.flag("partial_credit"),
        computed=fields.choice("compute", COMPUTED[kind], "") if kind in COMPUTED else "",
        is_personal=fields.flag("personal"),
        tries=fields.integer("tries", MAX_TRIES, None) or None,
        is_withheld=fields.flag("withheld"),
    )
    if not 0 <= exercise.weight <= MAX_WEIGHT:
        raise fields.fault("marks", f"a number from 0 to {MAX_WEIGHT:,}")
    if exercise.missing_part:
        fields.warn("kind", f"names an exercise that cannot be marked. {exercise.missing_part}")
    return exercise


def _replies(fields: Fields) -> tuple[Reply, ...]:
    entries = fields.each("answers", MAX_OPTIONS)
    keys = [option_key_from(entry, "id") for entry in entries]
    has_keys = any(key is not None for key in keys)
    replies = []
    for position, (entry, key) in enumerate(zip(entries, keys, strict=True)):
        text = entry.text_or_number("text")
        if key is None:  # Among options with ids, the position could be a removed option's id.
            key = text if has_keys else position
        replies.append(Reply(text, entry.flag("right"), entry.text("why"), key))
    if len({reply.key for reply in replies}) < len(replies):
        raise fields.fault("answers", "a list in which no two answers have the same id")
    return tuple(replies)


def option_key_from(fields: Fields, key: str) -> OptionKey | None:
    if isinstance(fields.raw(key), str):
        return fields.text(key)
    return fields.integer(key, 10**9, None)


def _goal(fields: Fields) -> Bound | PointGoal:
    if (point := fields.integer("point", 10**9, None)) is not None:
        return PointGoal(point, fields.choice("is", ROLES, "support"))
    measure = fields.choice("measure", GOAL_MEASURES, None)
    comparisons = [name for name in COMPARISONS if name in fields]
    if measure is None or len(comparisons) != 1:
        raise fields.fault("measure", f"given, with exactly one of {', '.join(COMPARISONS)}")
    return Bound(measure, comparisons[0], fields.number(comparisons[0], 0.0))

"""Warn an author about an exercise or a prediction that would not work as they expect."""

import numpy as np

from svmstudio.base.wording import listed
from svmstudio.course.format.exercises import Exercise, ExerciseKind, PointGoal
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.patches import has_same_problem
from svmstudio.course.rules.markup import model_numbers_in
from svmstudio.course.rules.measures import HIDDEN
from svmstudio.course.rules.seals import seal_warning
from svmstudio.data.samples.draws import is_from_sample

# Each lock has what students could do without it, and the name of its switch.
_LEAKS = {
    "answer": ("see its hidden answer", "Hide the model"),
    "tuning": ("use Tune", "Turn off tuning"),
    "worked": ("use the Worked view", "Turn off Worked"),
}


def exercise_warning(step: Step) -> str:
    if (exercise := step.exercise) is None:
        return ""
    if exercise.missing_part:
        return f"Students will not see this exercise yet. {exercise.missing_part}"
    is_choice = exercise.kind == ExerciseKind.CHOICE
    if is_choice and all(reply.is_right for reply in exercise.replies):
        return "Every option is ticked as right, so any answer earns the marks."
    start = step.snapshots[-1].numbered
    named = (
        *exercise.points,
        *(goal.point for goal in exercise.goals if isinstance(goal, PointGoal)),
    )
    if len(start.rows_of(named)) < len(set(named)):
        return "A point that this exercise names is no longer in the scene. Choose it again."
    measures = {*exercise.goal_measures, exercise.computed}
    needs_tests = "test_error" in measures or "tests" in step.locks
    if start.scene.tests is None and needs_tests and is_from_sample(start.scene):
        return (
            "This step has no test points. To draw some, turn on Seal the test points in Options."
        )
    if start.scene.tests is None and needs_tests:
        return (
            "This step has no test points. Choose The opening, add some under Evaluate ▸ Test, "
            "and press Retake."
        )
    if exercise.bounds_an_error and "points" not in step.locks:
        return "Students could reach this goal by deleting points. Lock the points under Options."
    return _blank_warning(step, exercise) or _personal_warning(step, exercise) or seal_warning(step)


def _blank_warning(step: Step, exercise: Exercise) -> str:
    hidden = model_numbers_in(exercise.question)
    if not (hidden and "answer" in step.locks):
        return ""
    return (
        f"Students will see “{HIDDEN}” in place of {{{hidden[0]}}}, because the model is hidden. "
        "To give them that number, turn off Hide the model in Options."
    )


def _personal_warning(step: Step, exercise: Exercise) -> str:
    if not exercise.is_personal:
        return ""
    if not step.is_personal:
        return (
            "Every student will get these same points, because they are not from a random sample. "
            "Choose one under Data ▸ Samples, and press Retake."
        )
    if exercise.kind in (ExerciseKind.NUMBER, ExerciseKind.POINTS) and not exercise.computed:
        return "Each student has other points, but the same answer. Let the app compute the answer."
    if exercise.kind == ExerciseKind.GOAL and exercise.example is None:
        return "Keep one solution, so that the app can try it on other students' points."
    return ""


def prediction_warning(step: Step, stage: int) -> str:
    asking = step.snapshots[stage].stage
    if not asking.predict:
        return ""
    if not (asking.offered_choices or step.shows_main_plot(stage)):
        return "Write some choices. This stage has no plot on which students could draw a guess."
    if stage == len(step.stages):
        return "Add a stage that gives the result. The students' guesses are shown beside it."
    return ""


def giving_warnings(lesson: Lesson) -> list[str]:
    """Return what a teacher should know before a lesson counts for marks."""
    if lesson.is_built_in:
        return ["Every student's app holds this lesson's answers. For marks, write your own."]
    return [
        f"Step {number}: {warning}"
        for number, step in enumerate(lesson.steps, 1)
        if step.marked_exercise
        if (
            warning := exercise_warning(step)
            or _leak(lesson, step)
            or _shown_solution(lesson, step)
        )
    ]


def _shown_solution(lesson: Lesson, step: Step) -> str:
    """Name the other steps that show a goal's solution, as one does that was added from it."""
    if (solved := step.solution_of(step.exercise)) is None:
        return ""
    others = [
        f"step {number}"
        for number, other in enumerate(lesson.steps, 1)
        if other is not step and other.has_plot
        if any(has_same_problem(each.scene, solved.scene) for each in other.snapshots)
    ]
    if not others:
        return ""
    remedy = "Change the model there, and press Retake."
    return f"Students can see your solution in {listed(others, 6)}. {remedy}"


def _leak(lesson: Lesson, step: Step) -> str:
    """Name the other steps that have the same points without this one's lock."""
    points = step.snapshots[-1].scene.points
    for lock, (leak, switch) in _LEAKS.items():
        others = [
            f"step {number}"
            for number, other in enumerate(lesson.steps, 1)
            if other.has_plot and not other.is_personal and lock not in other.locks
            if any(np.array_equal(each.scene.points, points) for each in other.snapshots)
        ]
        if lock in step.locks and not step.is_personal and others:
            return (
                f"Students can {leak} in {listed(others, 6)}, on the same points. Tick “{switch}” "
                "there too, or use other points."
            )
    return ""


def unfinished_exercises(lesson: Lesson) -> list[str]:
    """Return a warning for each exercise that is left out, because it cannot be marked yet."""
    return [
        f"The exercise of step {number} is left out. {step.exercise.missing_part}"
        for number, step in enumerate(lesson.steps, 1)
        if step.exercise and step.exercise.missing_part
    ]

"""Give a step another opening scene, while every point that stays keeps its number.

Stages, exercises and students' answers all name points by those numbers.
"""

from collections.abc import Collection
from dataclasses import replace
from itertools import count

from svmstudio.course.format.exercises import Exercise, PointGoal
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import Patch, numbered_after
from svmstudio.course.format.stages import Stage
from svmstudio.scene.document.scene import Scene


def with_opening(step: Step, scene: Scene) -> Step:
    """Return the step with this scene. Whatever named a point that has gone is dropped."""
    old, first_free = step.snapshots[0].numbered, step.first_free_number
    if not (step.stages or step.exercise):
        return replace(step, scene=scene, point_numbers=())
    numbers = list(range(first_free, first_free + len(scene.points)))
    kept: set[int] = set()
    if (scene.dataset_id, scene.n_columns) == (old.scene.dataset_id, old.scene.n_columns):
        matched = numbered_after(old, scene, count(first_free))
        scene, numbers = matched.scene, matched.numbers.tolist()
        gone = set(old.numbers.tolist()) - set(numbers)
        kept = _named_points(step) - gone
    return replace(
        step,
        scene=scene,
        stages=tuple(_stage(stage, kept) for stage in step.stages),
        exercise=step.exercise and _exercise(step.exercise, kept),
        point_numbers=() if numbers == list(range(len(numbers))) else tuple(numbers),
    )


def _named_points(step: Step) -> set[int]:
    """Return the number of every point that the step's stages or its solution can show."""
    named = {n for snapshot in step.snapshots for n in snapshot.numbered.numbers.tolist()}
    if step.exercise and step.exercise.example:
        named.update(step.exercise.example.points)
    return named


def _patch(patch: Patch, kept: Collection[int]) -> Patch:
    return replace(patch, points={n: row for n, row in patch.points.items() if n in kept})


def _stage(stage: Stage, kept: Collection[int]) -> Stage:
    restaging = dict(stage.restaging)
    if "selection" in restaging:
        restaging["selection"] = [point for point in restaging["selection"] if point in kept]
    return replace(stage, patch=_patch(stage.patch, kept), restaging=restaging)


def _exercise(exercise: Exercise, kept: Collection[int]) -> Exercise:
    goals = tuple(
        goal for goal in exercise.goals if not isinstance(goal, PointGoal) or goal.point in kept
    )
    example = exercise.example and _patch(exercise.example, kept)
    points = tuple(point for point in exercise.points if point in kept)
    return replace(exercise, points=points, goals=goals, example=example)

"""Decide which edits a step allows. The window and the grader apply the same rules."""

from collections.abc import Callable

import numpy as np

from svmstudio.base import InputError
from svmstudio.course.format.exercises import LOCKS, ExerciseKind
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import has_same_data
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.table import machine_parameters


def _moves_points(before: Scene, after: Scene) -> bool:
    pairs = (before.points, after.points), (before.labels, after.labels)
    return any(old is not new and not np.array_equal(old, new) for old, new in pairs)


def _changes_kernel(before: Scene, after: Scene) -> bool:
    return before.options.kernel.name != after.options.kernel.name


def _changes_kernel_settings(before: Scene, after: Scene) -> bool:
    kernel = after.options.kernel
    known = (before.options.kernel, *before.other_kernels)
    same_kind = next((other for other in known if other.name == kernel.name), None)
    return kernel != (same_kind or (type(kernel)() if kernel.parameters else kernel))


def _changes_settings(before: Scene, after: Scene) -> bool:
    old, new = before.requested_options, after.requested_options
    return any(old.value(parameter) != new.value(parameter) for parameter in machine_parameters())


def _other_options(scene: Scene) -> object:
    defaults = {parameter.name: parameter.default for parameter in machine_parameters()}
    options = scene.requested_options.updated(kernel=Linear(), **defaults)
    return options, scene.to_kernel, scene.active_pair


_BREAKS: dict[str, Callable[[Scene, Scene], bool]] = {
    "points": _moves_points,
    "kernel": _changes_kernel,
    "kernel_settings": _changes_kernel_settings,
    "settings": _changes_settings,
    "model": lambda before, after: _other_options(before) != _other_options(after),
}


def is_locked(step: Step, lock: str) -> bool:
    """Return whether the step has a lock. Points that must be clicked are always locked."""
    exercise = step.marked_exercise
    asks_for_points = exercise is not None and exercise.kind == ExerciseKind.POINTS
    return lock in step.locks or (lock == "points" and asks_for_points)


def check_allowed(step: Step, before: Scene, after: Scene) -> None:
    """Raise `InputError` if the step forbids the change from one scene to the other."""
    is_same_task = has_same_data(before, after) and before.validation == after.validation
    if step.marked_exercise and not (is_same_task and before.task == after.task):
        raise InputError(
            "An exercise keeps its task, its data, its test points and its folds. Leave the lesson "
            "to use others."
        )
    for lock, is_broken in _BREAKS.items():
        if is_locked(step, lock) and is_broken(before, after):
            raise InputError(locked_message(lock))


def locked_message(lock: str) -> str:
    return f"This step has locked {LOCKS[lock]}."


def check_answer_stays_hidden(step: Step, before: Scene, after: Scene, is_solved: bool) -> None:
    if "answer" in step.locks and after.show.answer and not (before.show.answer or is_solved):
        is_checked = step.marked_exercise and step.marked_exercise.checks_itself
        until = " until you have answered correctly" if is_checked else ""
        raise InputError(f"This step keeps the answer hidden{until}.")

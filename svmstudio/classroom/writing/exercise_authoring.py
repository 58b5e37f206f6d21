"""These commands change the exercise of the step that is being written."""

from dataclasses import replace
from typing import Any

from svmstudio.classroom.writing import authoring, drafts
from svmstudio.classroom.writing.stage_authoring import patch_from_snapshot
from svmstudio.course.format.exercises import (
    MAX_OPTIONS,
    MAX_WEIGHT,
    Bound,
    Exercise,
    ExerciseKind,
    PointGoal,
    Reply,
)
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import Patch
from svmstudio.workbench.session.session import Session

_LOCKS_FOR_COMPUTING = (
    "points",
    "kernel",
    "kernel_settings",
    "settings",
    "model",
    "answer",
    "worked",
)


def exercise_of(session: Session) -> Exercise | None:
    step = session.state.authoring.step
    return step.exercise if step else None


def change(session: Session, typing_in: object = None, **changes: Any) -> None:
    if exercise := exercise_of(session):
        _replace_exercise(session, replace(exercise, **changes), typing_in)


def _replace_exercise(session: Session, new: Exercise | None, typing_in: object = None) -> None:
    """Change the exercise. A goal about an error locks the points for as long as it is there."""
    state = session.state.authoring
    if (step := state.step) is None:
        return
    was_needed, is_needed = (bool(each and each.bounds_an_error) for each in (step.exercise, new))
    locks = step.locks
    if is_needed and not was_needed and "points" not in locks:
        locks = (*locks, "points")
        session.set_authoring(locked_by_goal=state.locked_by_goal | {step.key})
    elif was_needed and not is_needed and step.key in state.locked_by_goal:
        locks = tuple(lock for lock in locks if lock != "points")
    drafts.change_step(session, typing_in, exercise=new, locks=locks)


def set_kind(session: Session, kind: ExerciseKind | None) -> None:
    """Start, convert or remove the exercise. What suits any kind is kept."""
    old = exercise_of(session) or Exercise()
    if kind is None:
        _replace_exercise(session, None)
    elif kind != old.kind or not exercise_of(session):
        # No option starts as right, since a tick that the author overlooks would earn marks.
        replies = {
            ExerciseKind.CHOICE: (Reply(""), Reply("")),
            ExerciseKind.NUMBER: (Reply("", is_right=True),),
        }.get(kind, ())
        new = Exercise(
            kind,
            old.question,
            replies,
            hint=old.hint,
            explanation=old.explanation,
            weight=old.weight,
            has_partial_credit=kind == ExerciseKind.GOAL,
            is_personal=old.is_personal,
        )
        _replace_exercise(session, new)


def set_weight(session: Session, weight: float) -> None:
    if 0 <= weight <= MAX_WEIGHT:
        change(session, weight=round(weight, 2))
    else:
        session.show_status(f"Type a number of marks from 0 to {MAX_WEIGHT:,}.", warning=True)


def set_computed(session: Session, name: str) -> None:
    """Let the app compute the answer. The model that has it is then fixed, and hidden."""
    step = session.state.authoring.step
    if step is None or step.exercise is None:
        return
    needed = _LOCKS_FOR_COMPUTING if name and not step.exercise.computed else ()
    added = [lock for lock in needed if lock not in step.locks]
    exercise = replace(step.exercise, computed=name)
    drafts.change_step(session, exercise=exercise, locks=(*step.locks, *added))
    if added:
        session.show_status(
            "This step now hides and locks its model, which Options can undo. A student can still "
            "solve the same points elsewhere."
        )


def preview(session: Session, variant: Step) -> None:
    """Show one student's points, as an edit that undo takes back."""
    with session.batch():
        session.set_authoring(previewed=variant)
        session.edit("Show a student's points", lambda _: variant.snapshots[-1].scene)


def remove_reply(session: Session, index: int) -> None:
    if exercise := exercise_of(session):
        key, removed = exercise.replies[index].key, exercise.removed
        if exercise.kind == ExerciseKind.CHOICE and key in range(MAX_OPTIONS):
            removed = tuple(sorted({*removed, int(key)}))
        change(session, replies=drafts.without(exercise.replies, index), removed=removed)


def raise_reply(session: Session, index: int) -> None:
    if (exercise := exercise_of(session)) and index:
        change(session, replies=drafts.moved(exercise.replies, index, -1))


def show_last_stage(session: Session) -> None:
    """Show the scene in which the exercise starts, unless it is the selected one."""
    state = session.state.authoring
    if state.step and state.stage_index < len(state.step.stages):
        authoring.show_stage(session, len(state.step.stages))


def _selected_numbers(session: Session) -> tuple[int, ...]:
    step = session.state.authoring.step
    if step is None or len(step.snapshots[-1].scene.points) != len(session.scene.points):
        session.show_status("These are not the step's points. Press Show first.", warning=True)
        return ()
    if not len(session.selection):
        session.show_status("Select some points on the plot first.", warning=True)
    return tuple(step.snapshots[-1].numbered.numbers[session.selection].tolist())


def take_selected_points(session: Session) -> None:
    if numbers := _selected_numbers(session):
        change(session, points=numbers)
        points = "this point" if len(numbers) == 1 else f"these {len(numbers):,} points"
        session.show_status(f"Students must click {points}.")


def show_answer_points(session: Session) -> None:
    if (step := session.state.authoring.step) and step.exercise:
        authoring.show_stage(session, len(step.stages))
        session.select(step.snapshots[-1].numbered.rows_of(step.exercise.points))


def add_bound(session: Session) -> None:
    if exercise := exercise_of(session):
        change(session, goals=(*exercise.goals, Bound("errors", "at_most", 0.0)))


def add_role(session: Session) -> None:
    if (exercise := exercise_of(session)) and (numbers := _selected_numbers(session)):
        change(session, goals=(*exercise.goals, PointGoal(numbers[0], "support")))


def take_example(session: Session) -> None:
    step = session.state.authoring.step
    if authoring.shows_preview(session):
        session.show_status("These are a student's points. Press Show my points first.", True)
    elif step and (patch := patch_from_snapshot(session, step.snapshots[-1], Patch())):
        change(session, example=patch)
        session.show_status("This scene is kept as one solution. The students' copy leaves it out.")


def set_lock(session: Session, lock: str, is_on: bool) -> None:
    if step := session.state.authoring.step:
        if lock == "points":
            automatic = session.state.authoring.locked_by_goal
            session.set_authoring(locked_by_goal=automatic - {step.key})
        others = tuple(each for each in step.locks if each != lock)
        drafts.change_step(session, locks=(*others, lock) if is_on else others)
        if (new := session.state.authoring.step) and new.scene is not step.scene:
            authoring.show_stage(session, session.state.authoring.stage_index)
            session.show_status("New test points were drawn, which no student can draw again.")

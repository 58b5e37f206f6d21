"""These commands record a step's stages from what the author does in the window, and edit them."""

from dataclasses import replace
from itertools import chain, count
from typing import Any

import numpy as np

from svmstudio.base import InputError
from svmstudio.base.arrays import matching_rows
from svmstudio.classroom.writing import authoring, drafts
from svmstudio.course.format.patches import (
    NumberedScene,
    Patch,
    has_same_data,
    patch_between,
    patched,
)
from svmstudio.course.format.stages import Snapshot, Stage, restaging_between
from svmstudio.course.format.staging import MAX_ANNOTATIONS, Annotation
from svmstudio.course.rules.privacy import without_private_notes
from svmstudio.course.rules.renumbering import with_opening
from svmstudio.data.scene_files.limits import MAX_STAGES
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode, TextField


def patch_from_snapshot(session: Session, snapshot: Snapshot, old: Patch) -> Patch | None:
    """Return what the author has changed since a snapshot, or say why that cannot be recorded.

    Added points reuse the numbers of the patch that this replaces, which later stages may name.
    """
    step = session.state.authoring.step
    assert step is not None
    try:
        if not has_same_data(snapshot.scene, session.scene):
            raise InputError(
                "Within one step, the columns, the classes and the test points stay the same. Add "
                "this scene as a new step, or press Show to go back to the step's own scene."
            )
        start = replace(snapshot.numbered, scene=snapshot.scene)
        reused = [n for n, row in old.points.items() if row and n not in start.numbers]
        return patch_between(start, session.scene, chain(reused, count(step.first_free_number)))
    except InputError as error:
        session.show_status(str(error), warning=True)
        return None


def _selected_numbers(session: Session, recorded: NumberedScene) -> tuple[int, ...]:
    """Return the numbers of the selected points, whose rows the recording may have reordered."""
    rows, scenes = session.selection, (recorded.scene, session.scene)
    if len(rows) and recorded.scene.points is not session.scene.points:
        rows = matching_rows(*(np.column_stack([each.points, each.labels]) for each in scenes))[
            rows
        ]
    return tuple(recorded.numbers[rows[rows >= 0]].tolist())


def _recorded(session: Session, pane_open: bool, before: Snapshot, old: Stage) -> Stage | None:
    """Return a stage, with the words and labels of `old`, that leads to the present window."""
    if not authoring.shows_plot(session):
        return old
    if (patch := patch_from_snapshot(session, before, old.patch)) is None:
        return None
    base = before.after(replace(old, patch=Patch())).staging
    staging = authoring.present_staging(session, pane_open, base)
    selection = _selected_numbers(session, patched(before.numbered, patch))
    staging = replace(staging, selection=selection)
    return replace(old, patch=patch, restaging=restaging_between(before.staging, staging))


def add_stage(session: Session, pane_open: bool) -> None:
    """Add what has changed since the selected stage as a new stage after it."""
    step, index = session.state.authoring.step, session.state.authoring.stage_index
    if step is None:
        return
    if len(step.stages) == MAX_STAGES:
        session.show_status(f"A step holds {MAX_STAGES} stages. Add another step.", warning=True)
    elif stage := _recorded(session, pane_open, step.snapshots[index], Stage()):
        stages = (*step.stages[:index], stage, *step.stages[index:])
        if drafts.change_step(session, stage=index + 1, stages=stages):
            session.focus_requested.emit(TextField.STAGE_TEXT)


def retake(session: Session, pane_open: bool) -> None:
    """Make the selected stage, or the opening, show the scene and the view as they are now."""
    step, index = session.state.authoring.step, session.state.authoring.stage_index
    if step is None:
        return
    changes: dict[str, Any] = {}
    if index == 0:
        scene = without_private_notes(session.scene, step.scene)
        if not step.staging.show_tests and has_same_data(scene, step.snapshots[0].scene):
            scene = replace(scene, tests=step.scene.tests)
        staging = authoring.present_staging(session, pane_open, step.staging)
        try:
            retaken = with_opening(step, scene)
        except InputError as error:
            session.show_status(str(error), warning=True)
            return
        selection = _selected_numbers(session, retaken.snapshots[0].numbered)
        staging = replace(staging, selection=selection)
        changes = {
            "scene": retaken.scene,
            "point_numbers": retaken.point_numbers,
            "staging": staging,
            "stages": retaken.stages,
            "exercise": retaken.exercise,
        }
    elif new := _recorded(session, pane_open, step.snapshots[index - 1], step.stages[index - 1]):
        changes = {"stages": (*step.stages[: index - 1], new, *step.stages[index:])}
    if changes and drafts.change_step(session, **changes):
        name = "stage" if index else "step"
        authoring.show_stage(session, index)
        session.show_status(f"This {name} now shows the scene and the view as they are.")


def can_move_stage(session: Session, offset: int) -> bool:
    step, index = session.state.authoring.step, session.state.authoring.stage_index
    return step is not None and index > 0 and 0 < index + offset <= len(step.stages)


def move_stage(session: Session, offset: int) -> None:
    step, index = session.state.authoring.step, session.state.authoring.stage_index
    if step and can_move_stage(session, offset):
        stages = drafts.moved(step.stages, index - 1, offset)
        if drafts.change_step(session, stages=stages):
            authoring.show_stage(session, index + offset)


def remove_stage(session: Session) -> None:
    step, index = session.state.authoring.step, session.state.authoring.stage_index
    if (
        step
        and index
        and drafts.change_step(session, stages=drafts.without(step.stages, index - 1))
    ):
        authoring.show_stage(session, index - 1)


def set_words(session: Session, name: str, value: object) -> None:
    """Set one field of the selected stage or of the opening, such as its text or its choices."""
    step, index = session.state.authoring.step, session.state.authoring.stage_index
    changes: dict[str, Any] = {name: value}
    snapshot = session.state.authoring.snapshot
    if name == "choices" and snapshot and isinstance(value, tuple):
        changes["outcome"] = _moved_outcome(snapshot.stage, value)
    if step and index:
        changes = {"stages": drafts.with_changed(step.stages, index - 1, **changes)}
    drafts.change_step(session, name, **changes)


def _moved_outcome(stage: Stage, choices: tuple[str, ...]) -> int | None:
    """Return where the outcome is once the choices have been retyped, or None if it has gone."""
    if stage.outcome is None or len(choices) == len(stage.choices):
        return stage.outcome
    text = stage.choices[stage.outcome]
    return choices.index(text) if text in choices else None


def restage(session: Session, typing_in: object = None, **changes: Any) -> None:
    """Change the staging from the selected stage onwards."""
    step, index = session.state.authoring.step, session.state.authoring.stage_index
    if step is None:
        return
    staging = replace(step.snapshots[index].staging, **changes)
    if index:
        restaging = restaging_between(step.snapshots[index - 1].staging, staging)
        stages = drafts.with_changed(step.stages, index - 1, restaging=restaging)
        drafts.change_step(session, typing_in, stages=stages)
    else:
        drafts.change_step(session, typing_in, staging=staging)


def add_annotation(session: Session, placed: Annotation) -> None:
    state = session.state.authoring
    text = " ".join(placed.text.split())
    annotations = state.snapshot.staging.annotations if state.snapshot else ()
    if not (text or placed.target):
        session.show_status("Type the label first, or drag to draw an arrow.", warning=True)
    elif len(annotations) == MAX_ANNOTATIONS:
        session.show_status(f"The plot holds {MAX_ANNOTATIONS} labels. Remove some.", warning=True)
    else:
        with session.batch():
            restage(session, annotations=(*annotations, replace(placed, text=text)))
            session.set_authoring(label="")
            session.set_pointer(mode=Mode.EDIT)

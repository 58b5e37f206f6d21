"""These commands keep a student's answers, notes and exercise scenes, and check the answers."""

import itertools
import time
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from svmstudio.base import InputError, Ints
from svmstudio.course.format.exercises import Exercise, ExerciseKind
from svmstudio.course.format.hand_ins import HandIn, headings_of
from svmstudio.course.format.lessons import Step
from svmstudio.course.format.patches import Patch, patch_between, patched
from svmstudio.course.format.step_work import Response, StepWork
from svmstudio.course.rules.marking import Verdict, mark, mark_try, model_response, unusable_reason
from svmstudio.course.rules.references import (
    clicked_points,
    is_choice_removed,
    with_choice,
    with_clicks,
)
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import LessonPosition, UiState

CHECKING = "marking"
"""The kind of the job that checks an answer."""


def tries_allowed(step: Step) -> int | None:
    """Return the limit on checks. A second try on sealed points would be tuned on them."""
    exercise = step.marked_exercise
    if exercise is None or not exercise.checks_itself:
        return None
    return 1 if step.is_sealed else exercise.tries


def has_one_try(step: Step) -> bool:
    return tries_allowed(step) == 1


def is_closed(state: UiState, position: LessonPosition) -> bool:
    """Tell whether every try has been used."""
    work, limit = state.homework.work_on(position.address), tries_allowed(position.step)
    return limit is not None and work.submitted is not None and max(work.attempts, 1) >= limit


def needs_id(state: UiState) -> bool:
    """Tell whether the step's points are nobody's yet, so that an answer could not be marked."""
    position = state.playback.lesson
    is_personal = position is not None and position.step.is_personal
    return is_personal and not (state.homework.shown.student_id or state.homework.viewed)


def worked_scene(step: Step, patch: Patch) -> Scene:
    start = step.snapshots[-1].numbered
    try:
        return patched(start, patch).scene
    except InputError:  # The lesson has changed since the work was done.
        return start.scene


def shown_work(state: UiState, position: LessonPosition) -> StepWork:
    """Return the work that is on show. A slide never shows what its lecturer once answered."""
    if position.exercise and position.is_revealed:
        return StepWork(draft=model_response(position.exercise), is_ticked=True)
    return StepWork() if state.shows_slide else state.homework.work_on(position.address)


def scene_at(state: UiState, position: LessonPosition) -> Scene:
    """Return the scene at this position, with any of the student's work that belongs in it."""
    snapshot, work = position.snapshot, shown_work(state, position)
    scene = snapshot.scene
    if position.exercise:
        scene = replace(worked_scene(position.step, work.draft.patch), tests=scene.tests)
    if "answer" in position.step.locks and _shows_asked_problem(position):
        scene = edits.set_shown(scene, "answer", work.is_ticked)
    if position.step.is_sealed:
        is_open = position.exercise and work.submitted is not None
        scene = replace(scene, tests=snapshot.numbered.scene.tests if is_open else None)
    return replace(scene, notes=work.notes) if work.notes else scene


def _shows_asked_problem(position: LessonPosition) -> bool:
    """Tell whether the model answers the exercise, even in a stage before it is asked."""
    exercise, asked = position.step.marked_exercise, position.step.snapshots[-1].scene
    is_secret = exercise is not None and bool(exercise.is_withheld or exercise.computed)
    is_same = is_secret and position.snapshot.scene.problem_key == asked.problem_key
    return position.exercise is not None or is_same


def clicked_rows(state: UiState, position: LessonPosition) -> Ints:
    clicked = clicked_points(position.step, shown_work(state, position).draft)
    return position.snapshot.numbered.rows_of(clicked)


def _own_work(session: Session, position: LessonPosition) -> StepWork:
    return session.state.homework.work.work_on(position.address)


def _store(session: Session, position: LessonPosition, changed: StepWork) -> None:
    state, work = session.state.homework, _own_work(session, position)
    if changed != work:
        changed = replace(changed, headings=headings_of(position.lesson, position.step))
        # "Not yet" was said of another answer. The reasons for a final verdict stay.
        is_wrong = state.verdict and not state.verdict.is_right
        is_outdated = is_wrong and changed.draft != work.draft and can_answer(session.state)
        session.set_homework(
            work=replace(state.work, steps={**state.work.steps, position.address: changed}),
            verdict=None if is_outdated else state.verdict,
        )


def _edit(
    session: Session, position: LessonPosition, draft: Response, notes: str | None = None
) -> None:
    if not (session.state.homework.viewed or needs_id(session.state)):
        work = _own_work(session, position)
        notes = work.notes if notes is None else notes
        _store(session, position, work.edited(notes, draft, time.time()))


@lru_cache(2)
def _patch_to(step: Step, scene: Scene) -> Patch:
    return patch_between(
        step.snapshots[-1].numbered, scene, itertools.count(step.first_free_number)
    )


def _kept_patch(step: Step, scene: Scene, stored: Patch) -> Patch:
    """Return the student's changes to the scene. Opening a step or looking around is no work."""
    patch = _patch_to(step, scene)
    changes = patch.without_view
    if changes == stored.without_view:
        return stored if changes == Patch() else patch
    if changes == _patch_to(step, worked_scene(step, stored)).without_view:
        return stored
    return Patch() if changes == Patch() else patch


def keep_work(session: Session) -> None:
    """Record the notes, and in an exercise the scene and the points that are clicked."""
    position, scene = session.state.playback.lesson, session.scene
    if position is None or session.dragging or session.state.homework.viewed:
        return
    if session.state.shows_slide or position.is_revealed:
        return
    draft = _own_work(session, position).draft
    if position.exercise:
        with suppress(InputError):  # The scene is too large, which the check will say.
            draft = replace(draft, patch=_kept_patch(position.step, scene, draft.patch))
        if position.exercise.kind == ExerciseKind.POINTS:
            rows = sorted(session.selection.tolist())
            if rows != clicked_rows(session.state, position).tolist():
                draft = with_clicks(draft, position.snapshot.numbered, rows)
    notes = "" if scene.notes == position.step.scene.notes else scene.notes
    _edit(session, position, draft, notes)


def clear_scene(session: Session, position: LessonPosition) -> None:
    if position.exercise and not session.state.shows_slide:
        draft = _own_work(session, position).draft
        _edit(session, position, replace(draft, patch=Patch(), points=(), places=()))


def type_answer(session: Session, text: str) -> None:
    if position := session.state.playback.lesson:
        _edit(session, position, replace(_own_work(session, position).draft, typed=text))


def choose(session: Session, index: int) -> None:
    """Choose an option, and check it at once unless that would use up a try."""
    if (position := session.state.playback.lesson) and position.exercise:
        draft = _own_work(session, position).draft
        _edit(session, position, with_choice(draft, position.exercise, index))
        if tries_allowed(position.step) is None:
            check(session)


def show_solution(session: Session, exercise: Exercise) -> None:
    """Put the author's points or model on the plot, for a student who has run out of hints."""
    position = session.state.playback.lesson
    if position is None:
        return
    with session.batch():
        if exercise.kind == ExerciseKind.POINTS:
            session.select(position.snapshot.numbered.rows_of(exercise.points))
        elif example := exercise.example:
            solved = worked_scene(position.step, example)
            session.edit(
                "Show a solution",
                lambda scene: replace(
                    solved, tests=scene.tests, show=scene.show, notes=scene.notes
                ),
            )


def can_answer(state: UiState) -> bool:
    position = state.playback.lesson
    if position is None or state.homework.viewed:
        return False
    return not (is_closed(state, position) or needs_id(state))


def check(session: Session) -> None:
    """Submit the answer, and mark it on the analysis worker."""
    position = session.state.playback.lesson
    if position is None or position.exercise is None or not can_answer(session.state):
        return
    keep_work(session)
    if not position.exercise.checks_itself:
        return
    response = _own_work(session, position).draft
    reason = unusable_reason(position.exercise, response)
    try:
        _patch_to(position.step, session.scene)
    except InputError as error:
        reason = str(error)
    if reason:
        session.set_homework(verdict=Verdict(False, (reason,)))
        return
    session.set_homework(verdict=None)
    work = partial(mark_try, position.step, response)
    run_job(session, work, partial(_record, session, position, response), CHECKING)


def _is_asked(session: Session, step: Step) -> bool:
    current = session.state.playback.lesson
    return bool(current and current.exercise and current.step is step)


def _record(
    session: Session, position: LessonPosition, response: Response, verdict: Verdict
) -> None:
    step, work = position.step, _own_work(session, position)
    if verdict.is_unmarked or verdict.is_free:  # Points with no clear answer cost no try either.
        session.set_homework(verdict=verdict if _is_asked(session, step) else None)
        return
    with session.batch():
        checked = work.checked(response, verdict.is_right, has_one_try(step), time.time())
        _store(session, position, checked)
        if verdict.is_right and position.is_last_step:  # The lesson is finished.
            places = session.state.playback.places.items()
            session.set_playback(
                places={key: at for key, at in places if key != position.lesson.key}
            )
        if _is_asked(session, step) and not session.state.homework.viewed:
            session.set_homework(verdict=verdict)
            if {"answer", "tests"} & set(step.locks):
                unlocked = scene_at(session.state, position)
                show = replace(session.scene.show, answer=unlocked.show.answer)
                session.play_scene(replace(session.scene, tests=unlocked.tests, show=show))


def mark_viewed(session: Session, position: LessonPosition) -> None:
    """Mark the answer in the hand-in that is being looked at, whose own tick proves nothing."""
    state = session.state.homework
    work, exercise = state.work_on(position.address), position.exercise
    if not (state.viewed and exercise and exercise.checks_itself and work.is_attempted):
        return

    def show(verdict: Verdict) -> None:
        if _is_asked(session, position.step) and session.state.homework.viewed is state.viewed:
            session.set_homework(verdict=verdict)

    if is_choice_removed(exercise, work.counted):
        show(Verdict(False, ("The option that was chosen is no longer in the lesson.",)))
    elif not unusable_reason(exercise, work.counted):
        run_job(session, partial(mark, position.step, work.counted), show, "viewed mark")


def set_student(session: Session, name: str) -> None:
    session.set_homework(work=replace(session.state.homework.work, student=name))


def forget_step_scenes(session: Session) -> None:
    """Drop the steps' scenes and histories, so that undo cannot bring earlier work back."""
    session.set_playback(step_histories={}, played_scenes={})


def view_hand_in(session: Session, path: Path, hand_in: HandIn) -> None:
    """Show a hand-in in place of the user's own work. The caller has left any lesson."""
    with session.batch():
        session.set_homework(viewed=hand_in, viewed_path=path, verdict=None)
        session.set_marking(is_open=False)
        forget_step_scenes(session)
        session.set_layout(browsing=True)
        session.show_status(f"Opened {path.name}.")

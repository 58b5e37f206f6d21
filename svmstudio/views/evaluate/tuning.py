"""Tune the model, and change its test points, folds, seed and threshold."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

from svmstudio.base import count, number, rounded
from svmstudio.course.rules.locks import locked_message
from svmstudio.data.columns import reloading
from svmstudio.data.samples.bayes import with_fresh_tests
from svmstudio.scene.document import edits
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.document.scene import HELD_OUT, Scene
from svmstudio.scene.engine.jobs import Job, Outcome
from svmstudio.scene.validation import held_out
from svmstudio.scene.validation.choosing import (
    error_name,
    sample_phrase,
    search_scene,
    with_chosen_cell,
)
from svmstudio.scene.validation.search import Map
from svmstudio.scene.validation.search_axes import mean_distance
from svmstudio.svm.kernels.rbf import SIGMA, Rbf, gamma_of
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.words.verdicts import used_tests_warning


def tune(session: Session, again: Collection[str] | None = None) -> None:
    """Search for a good setting, and apply it unless the problem has changed meanwhile.

    `again` names the settings to search, if new test points have undone an earlier search.
    """
    scene = session.scene
    if session.state.has_lock("tuning"):
        session.show_status(locked_message("tuning"), warning=True)
        return

    def on_outcome(outcome: Outcome) -> None:
        error_map: Map | None = outcome.value
        if not outcome.done:
            return
        if again and _has_other_split(scene, session.scene):
            tune(session, again)
        elif session.scene.problem_key != scene.problem_key:
            session.show_status(
                "The points or the model changed during the search, so nothing was applied."
            )
        elif outcome.stopped:
            session.show_status("Tuning was stopped, so nothing was changed.")
        elif outcome.error or error_map is None:
            session.show_status(outcome.error, warning=True)
        else:
            _apply(session, error_map.in_notation(session.scene.show.notation), bool(again))

    job = Job("tune", partial(search_scene, scene, again), long=True, title="Tuning")
    session.jobs.run(job, on_outcome, lambda: session.scene.problem_key == scene.problem_key)


def _has_other_split(before: Scene, scene: Scene) -> bool:
    is_same_data = scene.dataset_id is before.dataset_id and not tuned_names(scene)
    return is_same_data and scene.held_out is not None and scene.tests is not before.tests


def _apply(session: Session, error_map: Map, is_repeated: bool) -> None:
    if not session.edit("Tune by cross-validation", lambda now: with_chosen_cell(now, error_map)):
        return
    scene, axes = session.scene, filter(None, (error_map.x_axis, error_map.y_axis))
    chosen = " and ".join(f"{axis.symbol} = {number(axis.read(scene.options))}" for axis in axes)
    subject = "Tuning ran again without the test points, and" if is_repeated else "Tuning"
    judge = "The test error" if scene.tests else "The Test view"
    session.show_status(
        f"{subject} chose {chosen}, by the {error_name(scene)} in cross-validation"
        f"{search_scope_text(scene)}. {judge} says how well the model does on new cases."
    )


def search_scope_text(scene: Scene) -> str:
    """Return a phrase that says how the searched points differ from those shown, if they do."""
    return sample_phrase(scene) + (" of all the classes" if scene.active_pair else "")


def set_mean_width(session: Session) -> None:
    def edit(scene: Scene) -> Scene:
        sigma = SIGMA.check(rounded(mean_distance(scene.data.points), 3), "The mean distance")
        return edits.set_kernel(scene, Rbf(gamma_of(sigma)))

    session.edit("Set σ to the mean distance", edit)


def set_balanced(session: Session, on: bool) -> None:
    session.edit("Change the error for tuning", lambda scene: replace(scene, balanced=on))


def set_threshold(session: Session, threshold: float, gesture: object = None) -> None:
    session.edit("Move the threshold", lambda scene: replace(scene, threshold=threshold), gesture)


def with_validation(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, validation=replace(scene.validation, **changes))


def with_share(session: Session, scene: Scene, share: float) -> Scene:
    """Return the scene with this share held out. If that undoes its tuning, it is tuned again."""
    split = reloading.hold_out(with_validation(scene, share=share))
    if names := tuned_names(scene):
        call_later(0, session, partial(_tune_again, session, split, names))
    return split


def _tune_again(session: Session, split: Scene, names: Collection[str]) -> None:
    if session.scene.dataset_id is split.dataset_id and not tuned_names(session.scene):
        tune(session, names)


def set_tests(session: Session, origin: str | None) -> None:
    if origin == HELD_OUT:
        hold_out(session, session.scene.validation.share)
    elif origin is None:
        session.edit("Change the test points", reloading.without_tests)
    else:
        session.edit(
            "Change the test points", lambda scene: with_fresh_tests(reloading.without_tests(scene))
        )


def hold_out(session: Session, share: float) -> None:
    before = session.scene
    if not session.edit("Change the test points", lambda scene: with_share(session, scene, share)):
        return
    scene = session.scene
    n_tests = len(scene.tests.points) if scene.tests else 0
    text = f"Training on {count(len(scene.points), 'point')}, and testing on {n_tests:,}."
    if warning := used_tests_warning(scene):
        text += f" {warning}"
    else:
        text += " The app fits and chooses nothing with the test points."
        if scene.axes != before.axes and scene.preparation and scene.preparation.ranks:
            text += " The features were picked again without them."
    if tuned_names(before):
        text += " Tuning had seen them, so it is running again."
    session.show_status(text)


def step_fold(session: Session, offset: int) -> None:
    """Show the next or previous fold. Past either end, show all the points again."""
    fold, n_folds = session.scene.show.fold, held_out.fold_count(session.scene)
    index = (0 if offset > 0 else n_folds - 1) if fold is None else min(fold, n_folds) + offset
    editing.set_shown(session, "fold", index if 0 <= index < n_folds else None)


def with_pin(scene: Scene) -> Scene:
    return replace(scene, pinned=replace(scene, probe=None))


def reshuffle(session: Session) -> None:
    """Move on to the next seed, which gives other folds and sets other rows aside."""
    set_seed(session, session.scene.validation.seed + 1)


def set_seed(session: Session, seed: int) -> None:
    def edit(scene: Scene) -> Scene:
        scene = with_validation(scene, seed=seed)
        return with_share(session, scene, scene.validation.share) if scene.held_out else scene

    if session.edit("Reshuffle", edit):
        session.show_status(f"The random splits now come from the seed {seed:,}.")

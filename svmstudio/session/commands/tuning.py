"""What the user can ask for while choosing a model."""

from dataclasses import replace
from typing import Any

from svmstudio.analysis.headlines import error_text
from svmstudio.datasets.bayes import with_fresh_tests
from svmstudio.engine.jobs import Job, Outcome
from svmstudio.kernels.rbf import SIGMA, Rbf, gamma_of
from svmstudio.machines.options import Options
from svmstudio.scene import edits
from svmstudio.scene.scene import HELD_OUT, Scene
from svmstudio.session.commands import editing
from svmstudio.session.job_manager import STOPPED
from svmstudio.session.session import Session
from svmstudio.tuning import scene_splits
from svmstudio.tuning.pool import cores
from svmstudio.tuning.search import Map, search
from svmstudio.tuning.search_axes import mean_distance
from svmstudio.wording import number, rounded


def with_setting(scene: Scene, setting: Options) -> Scene:
    searched = {p.name: setting.value(p) for p in scene.machine.parameters[:1]}
    return edits.set_options(scene, kernel=setting.kernel, **searched)


def tune(session: Session) -> None:
    """The best setting is applied only if the problem is still the one that was searched."""
    scene = session.scene

    def arrived(outcome: Outcome) -> None:
        found: Map | None = outcome.value
        if not outcome.done:
            return
        if session.scene.problem != scene.problem:
            session.show_status(
                "The points or the model changed during the search, so nothing was applied."
            )
        elif outcome.error == STOPPED:
            session.show_status("Tuning was stopped, so nothing was changed.")
        elif outcome.error or found is None or found.best is None:
            session.show_status(outcome.error, warning=True)
        else:
            found = found.written(session.scene.show.notation)
            assert found.best is not None
            best = found.setting(scene.options, *found.best)
            session.edit("Tune by cross-validation", lambda now: with_setting(now, best))
            chosen = " and ".join(
                f"{knob.symbol} = {number(knob.read(best))}"
                for knob in (found.across, found.up)
                if knob
            )
            session.show_status(
                f"Chose {chosen}, with a validation error of "
                f"{error_text(found.errors[found.best], scene.task)}{sampled(scene)}. "
                f"As the best of {found.errors.size} tries that score is optimistic: judge it "
                "on test points."
            )

    job = Job(
        "tune",
        object(),
        lambda: search(scene_splits.search_study(scene), scene.options, cores()),
        True,
        "Tuning",
    )
    session.jobs.run(job, arrived, lambda: session.scene.problem == scene.problem)


def sampled(scene: Scene) -> str:
    """Where the search is not of what the canvas shows."""
    fewer = f" on a random {scene_splits.MAX_SEARCHED:,} points"
    return fewer * (len(scene.points) > scene_splits.MAX_SEARCHED) + " of all the classes" * bool(
        scene.watched
    )


def set_mean_width(session: Session) -> None:
    def edit(scene: Scene) -> Scene:
        sigma = SIGMA.check(rounded(mean_distance(scene.data.points), 3), "The mean distance")
        return edits.set_kernel(scene, Rbf(gamma_of(sigma)))

    session.edit("Set σ to the mean distance", edit)


def with_validation(scene: Scene, **changes: Any) -> Scene:
    scene = replace(scene, validation=replace(scene.validation, **changes))
    resplit = "share" in changes and scene.tests is not None and scene.tests.origin == HELD_OUT
    return scene_splits.hold_out(scene) if resplit else scene


def set_tests(session: Session, origin: str | None) -> None:
    def edit(scene: Scene) -> Scene:
        if origin is None:
            return scene_splits.without_tests(scene)
        return (
            scene_splits.hold_out(scene)
            if origin == HELD_OUT
            else with_fresh_tests(scene_splits.without_tests(scene))
        )

    session.edit("Change the test points", edit)


def step_fold(session: Session, by: int) -> None:
    """Past either end, the canvas goes back to all the points."""
    fold, total = session.scene.show.fold, scene_splits.fold_count(session.scene)
    wanted = (0 if by > 0 else total - 1) if fold is None else min(fold, total) + by
    editing.set_shown(session, "fold", wanted if 0 <= wanted < total else None)


def toggle_pin(session: Session) -> None:
    def edit(scene: Scene) -> Scene:
        return replace(scene, pinned=None if scene.pinned else replace(scene, probe=None))

    session.edit("Unpin" if session.scene.pinned else "Pin the model", edit)

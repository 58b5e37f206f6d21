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
from svmstudio.session.session import Studio
from svmstudio.tuning import scene_splits
from svmstudio.tuning.pool import cores
from svmstudio.tuning.search import Map, search
from svmstudio.tuning.search_axes import mean_distance
from svmstudio.wording import number, rounded


def with_setting(scene: Scene, setting: Options) -> Scene:
    searched = {p.name: setting.value(p) for p in scene.machine.parameters[:1]}
    return edits.set_options(scene, kernel=setting.kernel, **searched)


def tune(studio: Studio) -> None:
    """The best setting is applied only if the problem is still the one that was searched."""
    scene = studio.scene

    def arrived(outcome: Outcome) -> None:
        found: Map | None = outcome.value
        if not outcome.done:
            return
        if studio.scene.problem != scene.problem:
            studio.tell(
                "The points or the model changed during the search, so nothing was applied."
            )
        elif outcome.refusal == STOPPED:
            studio.tell("Tuning was stopped, so nothing was changed.")
        elif outcome.refusal or found is None or found.best is None:
            studio.tell(outcome.refusal, warning=True)
        else:
            found = found.written(studio.scene.show.notation)
            assert found.best is not None
            best = found.setting(scene.options, *found.best)
            studio.edit("Tune by cross-validation", lambda now: with_setting(now, best))
            chosen = " and ".join(
                f"{knob.symbol} = {number(knob.read(best))}"
                for knob in (found.across, found.up)
                if knob
            )
            studio.tell(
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
    studio.background.run(job, arrived, lambda: studio.scene.problem == scene.problem)


def sampled(scene: Scene) -> str:
    """Where the search is not of what the canvas shows."""
    fewer = f" on a random {scene_splits.MOST_SEARCHED:,} points"
    return fewer * (len(scene.points) > scene_splits.MOST_SEARCHED) + " of all the classes" * bool(
        scene.watched
    )


def set_mean_width(studio: Studio) -> None:
    def edit(scene: Scene) -> Scene:
        sigma = SIGMA.check(rounded(mean_distance(scene.data.points), 3), "The mean distance")
        return edits.set_kernel(scene, Rbf(gamma_of(sigma)))

    studio.edit("Set σ to the mean distance", edit)


def with_validation(scene: Scene, **changes: Any) -> Scene:
    scene = replace(scene, validation=replace(scene.validation, **changes))
    resplit = "share" in changes and scene.tests is not None and scene.tests.origin == HELD_OUT
    return scene_splits.hold_out(scene) if resplit else scene


def set_tests(studio: Studio, origin: str | None) -> None:
    def edit(scene: Scene) -> Scene:
        if origin is None:
            return scene_splits.without_tests(scene)
        return (
            scene_splits.hold_out(scene)
            if origin == HELD_OUT
            else with_fresh_tests(scene_splits.without_tests(scene))
        )

    studio.edit("Change the test points", edit)


def step_fold(studio: Studio, by: int) -> None:
    """Past either end, the canvas goes back to all the points."""
    fold, total = studio.scene.show.fold, scene_splits.fold_count(studio.scene)
    wanted = (0 if by > 0 else total - 1) if fold is None else min(fold, total) + by
    editing.set_shown(studio, "fold", wanted if 0 <= wanted < total else None)


def toggle_pin(studio: Studio) -> None:
    def edit(scene: Scene) -> Scene:
        return replace(scene, pinned=None if scene.pinned else replace(scene, probe=None))

    studio.edit("Unpin" if studio.scene.pinned else "Pin the model", edit)

"""What views ask the analysis worker. Those that ask the same thing share one answer."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

from svmstudio.analysis.field import Viewport
from svmstudio.analysis.guess import score
from svmstudio.analysis.spectrum import spectrum_of
from svmstudio.datasets.bayes import bayes, has_bayes
from svmstudio.engine.final_frame import still
from svmstudio.engine.frame import Frame
from svmstudio.engine.jobs import Job
from svmstudio.errors import InputError
from svmstudio.machines.training import prepare
from svmstudio.scene.scene import Scene
from svmstudio.session.job_manager import Answer
from svmstudio.session.session import Studio
from svmstudio.slices import at_once
from svmstudio.tuning import estimate as estimates
from svmstudio.tuning import search_axes
from svmstudio.tuning.curves import curves
from svmstudio.tuning.path import Path, path
from svmstudio.tuning.pool import cores
from svmstudio.tuning.scene_splits import fold_scene, search_study, study_of
from svmstudio.tuning.search import search
from svmstudio.tuning.search_axes import penalty_knob


def spectrum(studio: Studio) -> Answer:
    scene = studio.scene
    work = partial(spectrum_of, scene.data, scene.options.kernel)
    return studio.background.ask(Job("spectrum", (scene.points_key, scene.options.kernel), work))


def _validated(scene: Scene) -> tuple[object, ...]:
    return scene.points_key, scene.validation, scene.classes


def estimate(studio: Studio) -> Answer:
    scene = studio.scene
    work = partial(estimates.estimate, study_of(scene), replace(scene.options, solver="auto"))
    return studio.background.ask(
        Job("estimate", (_validated(scene), scene.options), work, True, "Validating")
    )


def _in_notation(studio: Studio, job: Job) -> Answer:
    answer = studio.background.ask(job)
    return replace(answer, value=answer.value and answer.value.written(studio.scene.show.notation))


def tuning_map(studio: Studio) -> Answer:
    scene = studio.scene
    key = _validated(scene), search_axes.without_searched(scene.options, machine=True, kernel=True)
    return _in_notation(
        studio,
        Job(
            "map", key, lambda: search(search_study(scene), scene.options, cores()), True, "Mapping"
        ),
    )


def tuning_curves(studio: Studio) -> Answer:
    scene = studio.scene
    of_kernel = studio.desk.curves_of_kernel and bool(scene.options.kernel.parameters)
    key = (
        _validated(scene),
        of_kernel,
        search_axes.without_searched(scene.options, machine=not of_kernel, kernel=of_kernel),
    )
    return _in_notation(
        studio,
        Job(
            "curves",
            key,
            lambda: curves(search_study(scene), scene.options, of_kernel),
            True,
            "Drawing curves",
        ),
    )


def regularisation_path(studio: Studio) -> Answer:
    scene = studio.scene

    def work() -> Generator[Path | None, None, None]:
        parts = prepare(scene.data, scene.options, scene.watched)
        if len(parts) > 1:
            raise InputError("Pick a pair of classes on the left to see its path.")
        values = penalty_knob(scene.data, scene.options).values
        yield from path(parts[0], scene.options, values[0], values[-1])

    key = (
        scene.points_key,
        scene.watched,
        search_axes.without_searched(scene.options, machine=True, kernel=False),
    )
    return studio.background.ask(Job("path", key, work, True, "Following the path"))


def best_possible(studio: Studio) -> Answer:
    draw, viewport = studio.scene.draw, studio.viewport_for(studio.scene)
    if draw is None or not has_bayes(studio.scene):
        return Answer()
    return studio.background.ask(Job("bayes", (draw, viewport), partial(bayes, draw, viewport)))


def fold(studio: Studio) -> Answer:
    """The frame of the fold that the canvas is to show in place of its own, if there is one."""
    scene, viewport = studio.scene, studio.viewport_for(studio.scene)
    index = scene.show.fold
    if index is None or not scene.tunable:
        return Answer()
    key = scene.problem, scene.validation, index, viewport
    return studio.background.ask(
        Job("fold", key, lambda: still(fold_scene(scene, index), viewport))
    )


def pinned(studio: Studio, viewport: Viewport, kind: str) -> Frame | None:
    scene = studio.scene.pinned
    if scene is None:
        return None
    frame: Frame | None = studio.background.ask(
        Job(kind, (scene, viewport), partial(still, scene, viewport))
    ).value
    return frame if frame and frame.scene is scene else None


def guess(studio: Studio) -> Answer:
    scene = studio.scene
    if not scene.guessing:
        return Answer(done=True)
    return studio.background.ask(Job("guess", (scene.problem, scene.guess), at_once(score, scene)))


def mean_distance(studio: Studio) -> Answer:
    work = at_once(search_axes.mean_distance, studio.scene.data.points)
    return studio.background.ask(Job("distance", studio.scene.points_key, work))

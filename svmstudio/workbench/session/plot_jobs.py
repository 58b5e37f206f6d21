"""Views ask the analysis worker through these functions, and equal requests share one result."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.base.errors import InputError
from svmstudio.base.slices import Sliced, at_once
from svmstudio.data.columns.case_fields import case_fields
from svmstudio.data.samples.bayes import bayes, has_bayes
from svmstudio.scene.document import edits
from svmstudio.scene.document.recipe import with_values
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.guess import score
from svmstudio.scene.solved.spectrum import spectrum_of
from svmstudio.scene.validation import estimate as estimates
from svmstudio.scene.validation import search_axes
from svmstudio.scene.validation.choosing import search_scene
from svmstudio.scene.validation.comparison import Comparison, compare_kernels
from svmstudio.scene.validation.curves import curves
from svmstudio.scene.validation.estimate import Estimate
from svmstudio.scene.validation.held_out import fold_scene
from svmstudio.scene.validation.importance import MAX_POINTS, Importance, permutation_importance
from svmstudio.scene.validation.nested import Tuning, nested_estimate
from svmstudio.scene.validation.path import Path, path
from svmstudio.scene.validation.pool import cores
from svmstudio.scene.validation.scene_splits import (
    cv_setup_of,
    for_many_settings,
    for_search,
    sampled,
)
from svmstudio.scene.validation.search_axes import penalty_axis
from svmstudio.scene.validation.validated_scores import ValidatedCurves, validation_curves
from svmstudio.svm.kernels import featured_kernels
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.probability import calibrate
from svmstudio.svm.machines.training import prepare
from svmstudio.views.kernel.maths.similarity import similarity_to
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session


def spectrum(session: Session) -> JobResult:
    scene = session.scene
    work = partial(spectrum_of, scene.data, scene.options.kernel)
    return session.jobs.ask(Job("spectrum", (scene.points_key, scene.options.kernel), work))


def _validation_key(scene: Scene) -> tuple[object, ...]:
    return scene.points_key, scene.validation, scene.classes


def estimate(session: Session) -> JobResult:
    """Request the validation error of the scene's present setting."""
    scene, options = session.scene, replace(session.scene.options, solver="auto")
    key = _validation_key(scene), options, scene.active_threshold

    def work() -> Generator[Estimate | None, None, Estimate]:
        return estimates.estimate(cv_setup_of(scene), options)

    return session.jobs.ask(Job("estimate", key, work, long=True, title="Validating"))


def nested(session: Session, tuning: Tuning) -> JobResult:
    """Request the error on new cases of a model that was tuned in this way."""
    scene, options = session.scene, replace(session.scene.options, solver="auto")
    untuned = with_values(options, dict.fromkeys(tuning.names, 1))
    key = _validation_key(scene), scene.error_weight, scene.active_threshold, tuning, untuned

    def work() -> Generator[Estimate | None, None, Estimate]:
        return nested_estimate(cv_setup_of(scene), options, tuning, cores())

    return session.jobs.ask(Job("nested", key, work, long=True, title="Tuning inside each fold"))


def _in_notation(session: Session, job: Job) -> JobResult:
    """Request a job, and return its result with the RBF width in the scene's notation."""
    result = session.jobs.ask(job)
    return replace(
        result, value=result.value and result.value.in_notation(session.scene.show.notation)
    )


def tuning_map(session: Session) -> JobResult:
    scene = session.scene
    key = (
        _validation_key(scene),
        scene.error_weight,
        search_axes.without_searched(scene.options, machine=True, kernel=True),
    )
    return _in_notation(
        session, Job("map", key, partial(search_scene, scene), long=True, title="Mapping")
    )


def tuning_curves(session: Session) -> JobResult:
    scene = session.scene
    of_kernel = session.state.charts.curves_of_kernel and bool(scene.options.kernel.parameters)
    key = (
        _validation_key(scene),
        scene.error_weight,
        scene.active_threshold,
        of_kernel,
        search_axes.without_searched(scene.options, machine=not of_kernel, kernel=of_kernel),
    )
    return _in_notation(
        session,
        Job(
            "curves",
            key,
            lambda: curves(for_many_settings(cv_setup_of(scene)), scene.options, of_kernel),
            long=True,
            title="Drawing curves",
        ),
    )


def threshold_curve(session: Session) -> JobResult:
    """Request the ROC curve of the validation folds, which never include the test points."""
    scene = session.scene

    def work() -> Sliced[ValidatedCurves]:
        return validation_curves(for_many_settings(cv_setup_of(scene)), scene.options)

    return session.jobs.ask(
        Job("thresholds", (_validation_key(scene), scene.options), work, long=True)
    )


def kernel_comparison(session: Session) -> JobResult:
    scene = session.scene
    kernels = [edits.kernel_named(scene, name) for name in featured_kernels()]
    # Choosing a row changes the kernel and the searched values, and must not start it all again.
    settings = [
        search_axes.without_searched(
            scene.options.updated(kernel=kernel), machine=True, kernel=True
        )
        for kernel in kernels
    ]

    def work() -> Generator[Comparison | None, None, Comparison]:
        return compare_kernels(for_search(cv_setup_of(scene)), scene.options, kernels, cores())

    key = _validation_key(scene), scene.error_weight, settings
    return session.jobs.ask(Job("comparison", key, work, long=True, title="Tuning each kernel"))


def importance(session: Session) -> JobResult:
    """Request the rise in the validation error when each of the file's columns is shuffled."""
    scene = session.scene

    def work() -> Generator[Importance | None, None, Importance]:
        groups = [field.columns for field in case_fields(scene)]
        setup = sampled(for_many_settings(cv_setup_of(scene)), MAX_POINTS)
        return permutation_importance(setup, scene.options, groups)

    key = _validation_key(scene), scene.error_weight, scene.active_threshold, scene.options
    return session.jobs.ask(Job("importance", key, work, long=True, title="Shuffling each feature"))


def calibration(session: Session) -> JobResult:
    """Request the map from f to probabilities, if they are wanted and the solver has finished."""
    scene, frame = session.scene, session.current_frame
    is_wanted = scene.show.probability and scene.task == Task.CLASSIFY
    if not (is_wanted and frame and frame.report and frame.timeline.finished):
        return JobResult()
    work = partial(calibrate, frame.report.fitted)
    result = session.jobs.ask(Job("calibration", scene.problem_key, work, long=True))
    return JobResult() if result.stale else result


def regularisation_path(session: Session) -> JobResult:
    scene = session.scene

    def work() -> Generator[Path | None, None, None]:
        problems = prepare(scene.data, scene.options, scene.active_pair)
        if len(problems) > 1:
            raise InputError("Choose a pair of classes in the left panel to see its path.")
        values = penalty_axis(scene.data, scene.options).values
        yield from path(problems[0], scene.options, values[0], values[-1])

    key = (
        scene.points_key,
        scene.active_pair,
        search_axes.without_searched(scene.options, machine=True, kernel=False),
    )
    return session.jobs.ask(Job("path", key, work, long=True, title="Following the path"))


def bayes_optimal(session: Session) -> JobResult:
    """Request the Bayes-optimal result for the sample, if it is known."""
    sample_spec, viewport = session.scene.sample_spec, session.viewport_for(session.scene)
    if sample_spec is None or not has_bayes(session.scene):
        return JobResult()
    return session.jobs.ask(
        Job("bayes", (sample_spec, viewport), partial(bayes, sample_spec, viewport))
    )


def fold(session: Session) -> JobResult:
    """Request the frame of the fold that the canvas should show, if a fold is chosen."""
    scene, viewport = session.scene, session.viewport_for(session.scene)
    index = scene.show.fold
    if index is None or not scene.tunable:
        return JobResult()
    key = (
        scene.problem_key,
        scene.plane_key,
        scene.active_threshold,
        scene.validation,
        index,
        viewport,
    )
    return session.jobs.ask(
        Job("fold", key, lambda: final_frame(fold_scene(scene, index), viewport))
    )


def pinned(session: Session, viewport: Viewport, kind: str) -> Frame | None:
    """Return the frame of the pinned model, or None if there is none or it is not ready."""
    scene = session.scene.pinned
    if scene is None:
        return None
    frame: Frame | None = session.jobs.ask(
        Job(kind, (scene, viewport), partial(final_frame, scene, viewport))
    ).value
    return frame if frame and frame.scene is scene else None


def guess(session: Session) -> JobResult:
    """Request the score of the user's guessed line."""
    scene = session.scene
    if not scene.guessing:
        return JobResult(done=True)
    return session.jobs.ask(Job("guess", (scene.problem_key, scene.guess), at_once(score, scene)))


def similarity(session: Session, kind: str, aspect: float) -> JobResult:
    """Request the kernel around the selected point, or around a typical one."""
    scene, row = session.scene, selected_row(session)
    key = (
        scene.points_key,
        scene.options.kernel,
        scene.classes,
        scene.plotted,
        row,
        round(aspect, 1),
    )
    return session.jobs.ask(Job(kind, key, at_once(similarity_to, scene, row, round(aspect, 1))))


def selected_row(session: Session) -> int | None:
    """Return the row of the selected point, or None unless exactly one is selected."""
    return int(session.selection[0]) if len(session.selection) == 1 else None


def without_selected_point(session: Session) -> JobResult:
    """Request the frame that training without the selected point gives, if it is wanted."""
    frame, row = session.frame, selected_row(session)
    if not session.scene.show.ghost or row is None or frame is None or frame.report is None:
        return JobResult()
    if row >= len(frame.scene.points):
        return JobResult()
    scene, start, viewport = frame.scene, frame.report.solution, session.viewport_for(session.scene)

    def work() -> Sliced[Frame]:
        reduced = replace(edits.delete_points(scene, np.array([row])), pinned=None)
        return final_frame(reduced, viewport, start)

    key = scene.problem_key, scene.plane_key, scene.active_threshold, row, viewport
    return session.jobs.ask(Job("ghost", key, work))


def shown_frame(session: Session) -> Frame | None:
    """Return the frame that the canvas shows, which is a fold's while one is chosen."""
    frame: Frame | None = fold(session).value
    return frame or session.frame


def frame_for_picking(session: Session) -> Frame | None:
    """Return the frame that places the points, or None if a fold has placed them elsewhere."""
    return session.frame if shown_frame(session) is session.frame else None

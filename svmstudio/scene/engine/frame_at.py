"""Turn one step of a run into a frame that is complete except for its field."""

import math
from dataclasses import replace

import numpy as np

from svmstudio.base import Sliced
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Before, Cause, Frame, Timeline
from svmstudio.scene.engine.run import SolverRun
from svmstudio.scene.engine.settling import SettlingRun
from svmstudio.scene.engine.threshold import at_threshold
from svmstudio.scene.solved.clusters import find_clusters
from svmstudio.scene.solved.field import Field, Viewport, field_of
from svmstudio.scene.solved.metrics import compute_metrics, with_test_scores
from svmstudio.scene.solved.report import Report, report_on
from svmstudio.scene.solved.scoring import score_tests
from svmstudio.scene.solved.steps import examine
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.formulation import Formulation
from svmstudio.svm.machines.options import Task
from svmstudio.svm.solvers.trace import Trace


def frame_at(run: SolverRun, scene: Scene, timeline: Timeline) -> Sliced[Frame]:
    frame = Frame(
        scene, 0, timeline, error=run.error, given=run.given.report if run.given else None
    )
    if isinstance(run, SettlingRun) and run.settles:
        return (yield from _settling_frame(run, frame))
    if run.formulation is not None and run.trace is not None:
        return (yield from _step_frame(run, run.formulation, run.trace, frame))
    return (yield from _with_model(frame, run.result)) if run.result else frame


def _settling_frame(run: SettlingRun, frame: Frame) -> Sliced[Frame]:
    assert run.result is not None
    fitted, gap = run.moments[frame.timeline.step].fitted, math.nan
    if run.formulation is not None and run.trace is not None and frame.timeline.finished:
        gap = run.formulation.gap((yield from run.state_at(len(run.trace))))
    largest = max(float(each.with_removed.alpha.max()) for each in fitted.solutions)
    # The scale gives way to the largest push, so that it can be seen while it is still small.
    scale = min(run.largest_push, math.sqrt(largest * run.largest_push), 4 * largest)
    frame = replace(frame, settling=run.overview, push_scale=max(scale, largest))
    return (yield from _with_model(frame, fitted, gap))


def _step_frame(
    run: SolverRun, formulation: Formulation, trace: Trace, frame: Frame
) -> Sliced[Frame]:
    timeline, step = frame.timeline, frame.timeline.step
    state, offsets = (yield from run.state_at(step)), None
    frame = replace(frame, own_choice=run.own_choices.get(step))
    is_one_step = timeline.fraction == 1 or timeline.glide_start == step - 1
    if step and run.shows_steps and is_one_step:
        detail = yield from examine(formulation, trace.step(step), trace.beta_at(step - 1), state)
        frame = replace(frame, step=detail)
    if timeline.fraction < 1:
        start = yield from run.state_at(timeline.glide_start)
        # The rule for b would jump as soon as a multiplier left its bound, so b glides too.
        ends = np.array([formulation.offsets(start), formulation.offsets(state)])
        offsets = (ends[0] + timeline.fraction * (ends[1] - ends[0])).tolist()
        state = start.towards(state, timeline.fraction)
    fitted = Fitted(frame.scene.options, frame.scene.data, (formulation.read(state, offsets),))
    if run.pace and not timeline.finished:
        frame = replace(frame, push_scale=run.pace.push_scale(step))
    return (yield from _with_model(frame, fitted, formulation.gap(state)))


def _with_model(frame: Frame, fitted: Fitted, gap: float = math.nan) -> Sliced[Frame]:
    scene = frame.scene
    report = report_on(fitted, scene.component)
    if frame.settling and frame.settling.cause not in (Cause.HIGHER_LIMITS, Cause.LOWER_LIMITS):
        # "At its limit" means C to the user, and not a limit that is only passing.
        report = replace(report, bounded=report.bounded & (report.alpha >= frame.settling.limits))
    metrics, clusters = compute_metrics(report, gap), None
    if wants_clusters(scene) and report.solution is not None:
        clusters = yield from find_clusters(report.solution, ~report.wrong)
        metrics = replace(metrics, n_clusters=clusters.count)
    scores = yield from score_tests(scene, report)
    if scores is not None:
        metrics = with_test_scores(metrics, scores, scene.task)
    frame = replace(frame, report=report, metrics=metrics, clusters=clusters, test_scores=scores)
    return at_threshold(frame, scene.active_threshold)


def before_step(
    run: SolverRun, scene: Scene, step: int, viewport: Viewport
) -> Sliced[Before | None]:
    """Return the picture before a step, or None if there was no boundary or curve yet."""
    solution = yield from run.solution_at(step - 1)
    if solution.constant:
        return None
    fitted = Fitted(scene.options, scene.data, (solution,))
    if scene.along_f:  # The boundary never moves in this view, because the points do.
        return Before(report_on(fitted), Field(viewport))
    return Before(report_on(fitted), (yield from field_of(scene, fitted, solution, viewport)))


def wants_clusters(scene: Scene) -> bool:
    return scene.has_clusters and scene.show.clusters


def why_nothing_moved(before: Report | None, after: Report) -> str:
    """Return a sentence that explains why an edit needed no solver step."""
    if before is not None and before.solution is not None and after.solution is not None:
        n_before, n_after = len(before.alpha), len(after.alpha)
        change = abs(before.solution.objective - after.solution.objective)
        if change <= 1e-6 * abs(after.solution.objective):
            where = {Task.REGRESS: "inside the tube", Task.NOVELTY: "inside the region"}.get(
                after.fitted.options.task, "beyond the margin"
            )
            if (
                n_after > n_before
                and not after.support[n_before:].any()
                and after.used[n_before:].all()
            ):
                return f"The new point lies {where}, so its α is 0 and nothing moves."
            if n_after < n_before and before.support.sum() == after.support.sum():
                return "No support vector was removed, so nothing moves."
            return "The same multipliers are still optimal, so nothing moves."
    return "The multipliers that were carried over are already optimal, so no step is needed."

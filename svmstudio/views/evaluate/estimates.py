"""Say what error to expect on new cases, by cross-validation or by nested folds."""

import math
from collections.abc import Generator
from dataclasses import replace

from svmstudio.base import count, percent
from svmstudio.base.cores import cores
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_text, error_texts
from svmstudio.scene.validation.estimate import Estimate, estimate_of, leave_one_out_remark
from svmstudio.scene.validation.nested import Tuning, nested_estimate
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.workbench.charts.view import Finding
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session

PICKED_WITH_THESE = (
    "Validation can compare settings here, but says little about new cases, because the same "
    "points were used to pick the features."
)


def _nested(scene: Scene) -> Generator[Estimate | None, None, Estimate]:
    options, tuned = replace(scene.options, solver="auto"), Tuning.of(scene)
    assert tuned is not None
    return nested_estimate(cv_setup_of(scene), options, tuned, cores())


_NESTED = Job(
    "nested",
    _nested,
    reads=Part.MODEL | Part.VALIDATION | Part.BALANCE | Part.THRESHOLD,
    long=True,
    title="Tuning inside each fold",
)


def _request_nested(session: Session, tuned: Tuning) -> JobResult:
    """Ask without the tuned settings' present values, since each fold chooses them again."""
    values = dict.fromkeys(tuned.names, 1.0)
    recipe = replace(session.scene.recipe, tuned=values, is_chosen_by_hand=False)
    scene = replace(session.scene, recipe=recipe)
    return session.jobs.ask(_NESTED, edits.set_values(scene, values))


ESTIMATE = Job(
    "estimate",
    estimate_of,
    reads=Part.MODEL | Part.VALIDATION | Part.THRESHOLD,
    long=True,
    title="Validating",
)


def request_honest_estimate(session: Session) -> JobResult:
    """Request the validation that no choice has flattered, which is nested after tuning."""
    own, tuned = session.jobs.ask(ESTIMATE, session.scene), Tuning.of(session.scene)
    if tuned is None:
        return own
    nested = _request_nested(session, tuned)
    for result in (own, nested):
        if result.error or not result.done or result.is_stopped:
            return result.without_value()
    return JobResult(nested.value.unless_worse(own.value, tuned), done=True)


def describe_validation(session: Session, estimate: Estimate) -> Finding:
    scene, tuned = session.scene, Tuning.of(session.scene)
    subject = "validation error over all the classes" if scene.active_pair else "validation error"
    headline = f"The {subject} is {error_text(estimate.error, scene.task)}"
    method = _method_text(scene, estimate)
    if scene.recipe.has_lost_pool:
        return Finding(headline, f"{method} {PICKED_WITH_THESE}")
    if tuned is None:
        steps = scene.preparation
        return Finding(
            headline,
            method + (" Each fold picks its own best features." if steps and steps.ranks else ""),
        )
    nested = _request_nested(session, tuned)
    outlook = nested.error or "Tuning again inside each fold, to estimate the error on new cases…"
    if nested.is_stopped:
        outlook = "The estimate for new cases was stopped."
    elif nested.done and not nested.error:
        if nested.value.unless_worse(estimate, tuned) is estimate:
            return Finding(headline, method)
        outlook = (
            "On new cases, expect an error of about "
            f"{error_text(nested.value.error, scene.task)}, which was found by tuning again "
            "inside each fold."
        )
    detail = f"This setting was chosen for that score, which can flatter it. {outlook}"
    return Finding(headline, detail, is_stopped=nested.is_stopped)


def _method_text(scene: Scene, estimate: Estimate) -> str:
    assert estimate.by_fold is not None
    if scene.validation.method == "holdout":
        return f"It is measured on {percent(scene.validation.share)} of the points."
    if scene.validation.method != "loo":
        low, high = error_texts(scene.task, estimate.by_fold.min(), estimate.by_fold.max())
        n_folds = len(estimate.by_fold)
        return (
            f"The {n_folds} folds range from {low} to {high}."
            if low != high
            else f"All {n_folds} folds agree."
        )
    if remark := leave_one_out_remark(scene, estimate.error):
        return remark
    if not math.isnan(estimate.bound):
        return (
            f"It cannot exceed {percent(estimate.bound)}, the share of support vectors. "
            f"Only those {estimate.fits:,} had to be left out in turn."
        )
    if estimate.fits:
        return f"This took {count(estimate.fits, 'refit')}."
    return "This took no refit, because one solve gives it."

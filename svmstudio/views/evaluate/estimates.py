"""Say what error to expect on new cases, by cross-validation or by nested folds."""

import math
from collections.abc import Generator
from dataclasses import replace

from svmstudio.base import count, percent
from svmstudio.scene.document import edits
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.validation.estimate import Estimate, leave_one_out_remark
from svmstudio.scene.validation.nested import Tuning, nested_estimate
from svmstudio.scene.validation.pool import cores
from svmstudio.scene.validation.scene_splits import cv_setup_of
from svmstudio.views.evaluate.folds import ESTIMATE
from svmstudio.workbench.session.job_manager import JobResult
from svmstudio.workbench.session.session import Session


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
    """Each fold chooses the tuned settings again, so their present values are left out."""
    values = dict.fromkeys(tuned.names, 1.0)
    scene = replace(session.scene, recipe=replace(session.scene.recipe, tuned=values))
    return session.jobs.ask(_NESTED, edits.set_values(scene, values))


def estimate_text(session: Session) -> str:
    tuned = Tuning.of(session.scene)
    if session.scene.recipe.has_lost_pool:
        return (
            f"{_validation_text(session)} This compares settings, but says little about new cases, "
            "because the same points were used to pick the features."
        )
    return (
        _nested_text(session, tuned) if tuned else _validation_text(session) + _picks_text(session)
    )


def _nested_text(session: Session, tuned: Tuning) -> str:
    task = session.scene.task
    own = session.jobs.ask(ESTIMATE, session.scene)
    nested = _request_nested(session, tuned)
    text = nested.error or "Tuning again inside each fold, to estimate the error on new cases…"
    if nested.done and not nested.error:
        text = (
            f"On new cases, expect an error of about {error_text(nested.value.error, task)}. To "
            "find that, each fold was tuned again without the points that then tested it."
        )
    if own.done and not own.error:
        text += (
            f" This setting's own validation error is {error_text(own.value.error, task)}, but it "
            "was chosen for that score."
        )
    return text


def _picks_text(session: Session) -> str:
    steps = session.scene.preparation
    return " Each fold picks its own best features." if steps and steps.ranks else ""


def _validation_text(session: Session) -> str:
    scene, result = session.scene, session.jobs.ask(ESTIMATE, session.scene)
    estimate: Estimate | None = result.value
    if result.error or estimate is None or not result.done or estimate.by_fold is None:
        return result.error or "Validating…\n"
    error, method = error_text(estimate.error, scene.task), scene.validation.method
    subject = "validation error over all the classes" if scene.active_pair else "validation error"
    summary = f"The {subject} is {error}"
    if method == "holdout":
        return f"{summary}, on {percent(scene.validation.share)} of the points."
    if method == "k-fold":
        low, high = (
            error_text(value, scene.task)
            for value in (estimate.by_fold.min(), estimate.by_fold.max())
        )
        return f"{summary}. The {len(estimate.by_fold)} folds range from {low} to {high}."
    if remark := leave_one_out_remark(scene, estimate.error):
        return f"{summary}. {remark}"
    if not math.isnan(estimate.bound):
        return (
            f"{summary}. It cannot exceed {percent(estimate.bound)}, the share of support vectors. "
            f"Only those {estimate.fits:,} had to be left out in turn."
        )
    if estimate.fits:
        return f"{summary}. This took {count(estimate.fits, 'refit')}."
    return f"{summary}. This took no refit, because one solve gives it."

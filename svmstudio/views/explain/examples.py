"""These commands set up the examples of the views that study why the machine works."""

import math
from dataclasses import replace
from itertools import count

import numpy as np

from svmstudio.data.samples.samples import generate_points, with_sample
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import SampleSpec, Scene
from svmstudio.scene.solved.separability import is_separable
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Options
from svmstudio.views.explain.maths.exercises import exercise
from svmstudio.workbench.session import study_requests
from svmstudio.workbench.session.one_off_jobs import run_job, run_sliced_job
from svmstudio.workbench.session.session import Session

# The classes overlap, so a line that separates these few points can still be wrong on new ones.
_SMALL_SAMPLE = SampleSpec("overlapping", 12, 0.5, seed=0)


def draw_separable_sample(session: Session) -> None:
    """Load the next small draw of overlapping classes that a line happens to separate."""
    now = session.scene.sample_spec
    last_seed = now.seed if now and replace(now, seed=0) == _SMALL_SAMPLE else 0

    def find() -> SampleSpec:
        specs = (replace(_SMALL_SAMPLE, seed=seed) for seed in count(last_seed + 1))
        return next(spec for spec in specs if _is_separable(spec))

    def load(spec: SampleSpec) -> None:
        hard_margin = Scene(requested_options=Options(kernel=Linear(), C=math.inf))
        session.edit("Draw a separable sample", lambda _: with_sample(hard_margin, spec))

    run_job(session, find, load, "example")


def _is_separable(spec: SampleSpec) -> bool:
    points, labels = generate_points(spec)
    return is_separable(points, 2 * labels - 1)


def keep_labelled_points(session: Session) -> None:
    rows = study_requests.labelled_rows(session)

    def edit(scene: Scene) -> Scene:
        kept = edits.delete_points(scene, np.setdiff1d(np.arange(len(scene.points)), rows))
        return edits.set_study(kept, labelled_points=len(rows))

    session.edit("Keep only the labelled points", edit)


def load_exercise(session: Session, number: int) -> None:
    """Load an exercise, and leave its answer shown or hidden as it is now."""

    def load(loaded: Scene) -> None:
        if session.edit(
            f"Load exercise {number}",
            lambda scene: replace(loaded, show=replace(loaded.show, answer=scene.show.answer)),
        ):
            session.show_status(f"Exercise {number} is the same on every computer.")

    run_sliced_job(session, lambda: exercise(number), load, "example")

"""Offer a small sample that a line separates, for the views that need one."""

import math
from dataclasses import replace
from functools import partial
from itertools import count

from PySide6.QtWidgets import QWidget

from svmstudio.data.samples.samples import generate_points, with_sample
from svmstudio.scene.document.scene import SampleSpec, Scene
from svmstudio.scene.solved.separability import is_separable
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.options import Options
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.layouts import STRETCH, row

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


def separable_sample_button(session: Session) -> QWidget:
    tip = "Replace the points by twelve from overlapping classes that a line happens to separate."
    draw = partial(draw_separable_sample, session)
    widget = row(button("Draw a small separable sample", tip, draw), STRETCH)
    return shown_when(session, widget, lambda: not session.state.staging.limits_controls)

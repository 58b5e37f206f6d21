"""Offer another small sample that a line separates, for the views that need one."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.scene.document.scene import Scene
from svmstudio.views import examples
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import unless_staged
from svmstudio.workbench.widgets.controls import button


def draw_separable_sample(session: Session) -> None:
    now = session.scene.sample_spec
    seed = now.seed if now and replace(now, seed=0) == examples.SMALL_SAMPLE else 0

    def load(scene: Scene) -> None:
        session.edit("Draw a separable sample", lambda _: scene)

    run_job(session, partial(examples.separable, seed), load, "example")


def separable_sample_button(session: Session) -> QWidget:
    tip = "Replace the points by twelve from overlapping classes that a line happens to separate."
    return unless_staged(
        session, button("Draw a separable sample", tip, partial(draw_separable_sample, session))
    )

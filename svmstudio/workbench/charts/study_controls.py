"""The controls that the views about why the machine works share."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.base.parameters import Parameter
from svmstudio.scene.document import edits
from svmstudio.views.explain import examples
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.controls import button, shown_when
from svmstudio.workbench.widgets.layouts import STRETCH, row
from svmstudio.workbench.widgets.number_control import NumberControl


def study_slider(session: Session, parameter: Callable[[], Parameter]) -> QWidget:
    return NumberControl(
        session, parameter, lambda: getattr(session.scene.studies, parameter().name),
        lambda scene, value: edits.set_study(scene, **{parameter().name: value}), compact=True,
    )  # fmt: skip


def separable_sample_button(session: Session) -> QWidget:
    tip = "Replace the points by twelve from overlapping classes that a line happens to separate."
    draw = partial(examples.draw_separable_sample, session)
    widget = row(button("Draw a small separable sample", tip, draw), STRETCH)
    return shown_when(session, widget, lambda: not session.state.staging.limits_controls)

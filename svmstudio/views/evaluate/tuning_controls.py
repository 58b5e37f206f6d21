"""Offer the search for a good setting, and its options."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.svm.kernels import Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate import tuning
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.controls import button, switch
from svmstudio.workbench.widgets.layouts import column


def tune_button(session: Session) -> QWidget:
    tip = (
        "Search C and the kernel's setting. Of those that do best, use the nearest to the default."
    )
    return shown_when(
        session,
        button("Tune by cross-validation", tip, partial(tuning.tune, session), "primary"),
        lambda: not (session.state.staging.limits_controls or session.state.has_lock("tuning")),
    )


def tuning_options(session: Session) -> QWidget:
    balanced = switch(
        session, "Tune by balanced error", "Use it for tuning, the map and the curves.",
        lambda: session.scene.balanced, partial(tuning.set_balanced, session),
        "balanced-error",
    )  # fmt: skip
    mean_width = button(
        "Set σ to the mean distance", "Start from the mean distance between two points.",
        partial(tuning.set_mean_width, session),
    )  # fmt: skip

    def offers_balance() -> bool:
        # Balanced weights already make tuning use the balanced error.
        scene = session.scene
        return scene.task == Task.CLASSIFY and scene.options.class_weight != "balanced"

    return column(
        shown_when(session, balanced, offers_balance),
        shown_when(session, mean_width, lambda: isinstance(session.scene.options.kernel, Rbf)),
    )

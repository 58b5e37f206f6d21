"""The Evaluate tab holds test points, cross-validation, the error map and comparisons."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from svmstudio.base.parameters import Parameter
from svmstudio.data.samples.bayes import has_bayes
from svmstudio.data.samples.samples import SAMPLES
from svmstudio.scene.document.scene import FRESH, HELD_OUT, Scene
from svmstudio.scene.document.settings import FOLDS, SHARE
from svmstudio.scene.validation.held_out import fold_count
from svmstudio.svm.kernels import Rbf
from svmstudio.svm.machines.options import Task
from svmstudio.views.data.opening import ask_for_tests
from svmstudio.views.evaluate import tuning
from svmstudio.views.evaluate.error_curves import CURVES
from svmstudio.views.evaluate.error_map import MAP
from svmstudio.views.evaluate.estimates import estimate_text
from svmstudio.views.evaluate.four_kernels import FOUR_KERNELS
from svmstudio.views.evaluate.kernel_table import kernel_table
from svmstudio.views.evaluate.mistakes import MISTAKES
from svmstudio.views.evaluate.penalty_path import PATH
from svmstudio.views.evaluate.pinned import PINNED_MODEL
from svmstudio.views.evaluate.score_tables import scores_html, threshold_html
from svmstudio.views.evaluate.thresholds import PRECISION_RECALL, ROC
from svmstudio.views.kernel.importance import IMPORTANCE
from svmstudio.views.kernel.support_pictures import SUPPORT_PICTURES
from svmstudio.workbench.charts.chart_view import side_view_button, small_chart
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import (
    checked_when,
    display_link,
    enabled_when,
    shown_when,
)
from svmstudio.workbench.widgets.controls import (
    Option,
    Segmented,
    button,
    icon_button,
    live_label,
    switch,
)
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, row, scrolling
from svmstudio.workbench.widgets.number_control import NumberControl
from svmstudio.workbench.widgets.terms import TermLabel

_METHODS = [
    Option("holdout", "Single split", "Train once, and check on the points that were left out."),
    Option(
        "k-fold", "K-fold", "Leave out each fold of the points in turn.", term="cross-validation"
    ),
    Option("loo", "Leave-one-out", term="leave-one-out"),
]
_INTRODUCTION = (
    "A model is useful only if it is right about new points. To find out, hide some points during "
    "training, and test it on those."
)


def _card(
    session: Session, text: Callable[[Session], str], name: str, rich: bool = False
) -> QWidget:
    card = live_label(session, partial(text, session), "card", rich=rich, lazy=True)
    card.setAccessibleName(name)
    return card


def _validation_control(
    session: Session, parameter: Parameter, edit: Callable[[Scene, float], Scene]
) -> QWidget:
    return NumberControl(
        session, lambda: parameter, lambda: getattr(session.scene.validation, parameter.name), edit
    )


def _test_controls(session: Session) -> QWidget:
    def origin() -> str | None:
        return session.scene.tests.origin if session.scene.tests else None

    def source_button(value: str | None, text: str, tip: str) -> QWidget:
        widget = button(text, tip, partial(tuning.set_tests, session, value), "tight")
        return checked_when(session, widget, lambda: origin() == value)

    def can_sample() -> bool:
        spec = session.scene.sample_spec
        return spec is not None and not SAMPLES[spec.name].fixed

    tip = "Test on a file with the same columns."
    file_button = button("File…", tip, lambda: ask_for_tests(session, file_button), "tight")
    draw = source_button(FRESH, "Draw new", "Draw 1,000 new points in the same way as the sample.")
    sources = row(
        source_button(None, "None", "Use no test points, and return any that were set aside."),
        source_button(HELD_OUT, "Set aside", "Keep a share of the points out of training."),
        enabled_when(session, draw, can_sample),
        checked_when(session, file_button, lambda: origin() not in (None, HELD_OUT, FRESH)),
        spacing=4,
    )
    share = _validation_control(session, SHARE, partial(tuning.with_share, session))
    tip = "Draw the ideal boundary or curve of this sample."
    best = switch(session, "Show the best possible", tip, *display_link(session, "bayes"), "bayes")
    return column(
        sources,
        shown_when(session, share, lambda: origin() == HELD_OUT),
        _card(session, scores_html, "Test results", rich=True),
        shown_when(session, best, lambda: has_bayes(session.scene)),
        spacing=4,
    )


def _cross_validation_controls(session: Session) -> QWidget:
    def fold_text() -> str:
        index, total = session.scene.show.fold, fold_count(session.scene)
        if index is None:
            return "Step through the folds"
        return f"Fold {min(index + 1, total)} of {total} is on the plot"

    def set_method(method: str) -> None:
        session.edit("Change the validation", partial(tuning.with_validation, method=method))

    def fold_button(icon: str, word: str, offset: int) -> QWidget:
        name, tip = f"{word.title()} fold", f"Show the {word} fold on the plot."
        step = partial(tuning.step_fold, session, offset)
        return icon_button(session, icon, name, tip, step, size=14)

    folds = _validation_control(session, FOLDS, lambda s, k: tuning.with_validation(s, folds=k))
    buttons = fold_button("back", "previous", -1), fold_button("step", "next", 1)
    return column(
        Segmented(session, _METHODS, lambda: session.scene.validation.method, set_method, "tight"),
        shown_when(session, folds, lambda: session.scene.validation.method == "k-fold"),
        _card(session, estimate_text, "Validation result"),
        row(*buttons, (live_label(session, fold_text, wrap=False), 1), spacing=4),
        spacing=4,
    )


def probability_switch(session: Session) -> QWidget:
    check_box = switch(
        session, "Show probabilities", "Shade the plot by probability, and add it to predictions.",
        *display_link(session, "probability"),
        "probability",
    )  # fmt: skip
    return shown_when(session, check_box, lambda: session.scene.task == Task.CLASSIFY)


def tune_button(session: Session) -> QWidget:
    tip = (
        "Search C and the kernel's setting. Of those that do best, use the nearest to the default."
    )
    return button("Tune by cross-validation", tip, partial(tuning.tune, session))


def _tuning_controls(session: Session) -> QWidget:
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
        """Balanced weights already make tuning use the balanced error."""
        return (
            session.scene.task == Task.CLASSIFY and session.scene.options.class_weight != "balanced"
        )

    return column(
        shown_when(session, balanced, offers_balance),
        tune_button(session),
        kernel_table(session),
        small_chart(session, MAP),
        small_chart(session, CURVES),
        shown_when(session, mean_width, lambda: isinstance(session.scene.options.kernel, Rbf)),
        spacing=5,
    )


def _threshold_controls(session: Session) -> QWidget:
    reset = button(
        "Reset the threshold", "Return to f = 0.", partial(tuning.set_threshold, session, 0.0)
    )
    controls = column(
        small_chart(session, ROC),
        _card(session, threshold_html, "Threshold results", rich=True),
        shown_when(session, reset, lambda: session.scene.active_threshold),
        spacing=5,
    )
    return shown_when(session, controls, lambda: session.scene.two_classes)


def _comparison_controls(session: Session) -> QWidget:
    pin = button(
        "Pin this model", "Keep this boundary on the plot as a dotted line, and go on editing.",
        partial(tuning.toggle_pin, session), "tight",
    )  # fmt: skip
    beside = side_view_button(
        session, PINNED_MODEL, "Show it beside", "Show the pinned model beside the plot."
    )
    kernels = side_view_button(
        session, FOUR_KERNELS, "Four kernels", "Show four kernels on these points."
    )
    path = side_view_button(session, PATH, "Path of C", "Follow every multiplier as C grows.")
    return column(
        row(
            checked_when(session, pin, lambda: session.scene.pinned),
            shown_when(session, beside, lambda: session.scene.pinned),
        ),
        row(kernels, shown_when(session, path, lambda: PATH.applies(session.scene))),
        spacing=4,
    )


def evaluate_tab(session: Session) -> QWidget:
    validation_panel = column(
        TermLabel(session, _INTRODUCTION),
        TermLabel(session, "Test points", "heading"),
        _test_controls(session),
        small_chart(session, MISTAKES),
        small_chart(session, IMPORTANCE),
        TermLabel(session, "Cross-validation", "heading"),
        _cross_validation_controls(session),
        _tuning_controls(session),
        _threshold_controls(session),
        small_chart(session, PRECISION_RECALL),
        probability_switch(session),
        small_chart(session, SUPPORT_PICTURES),
        spacing=5,
    )
    text = "Testing needs known answers, so it is offered only for Classify and Regress."
    notice = TermLabel(session, text, "card")
    return scrolling(
        column(
            shown_when(session, validation_panel, lambda: session.scene.tunable),
            shown_when(session, notice, lambda: not session.scene.tunable),
            label("Compare models", "heading"),
            _comparison_controls(session),
            STRETCH,
            spacing=5,
            margins=(4, 4, 8, 4),
        )
    )

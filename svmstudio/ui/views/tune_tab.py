"""The Tune tab holds test points, cross-validation, the error map and comparisons."""

import math
from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtWidgets import QWidget

from svmstudio.analysis.headlines import error_text
from svmstudio.datasets.bayes import has_bayes
from svmstudio.datasets.samples import SAMPLES
from svmstudio.kernels import Rbf
from svmstudio.machines.options import Task
from svmstudio.parameters import Parameter
from svmstudio.scene.scene import FOLDS, FRESH, HELD_OUT, SHARE
from svmstudio.session import job_requests
from svmstudio.session.commands import editing, tuning
from svmstudio.session.session import Session
from svmstudio.tuning.estimate import Estimate
from svmstudio.tuning.scene_splits import fold_count
from svmstudio.ui.views import tuning_charts as charts
from svmstudio.ui.views.chart_view import side_view_button, small_chart
from svmstudio.ui.widgets import file_dialogs
from svmstudio.ui.widgets.controls import (
    Option,
    Segmented,
    button,
    checked_when,
    enabled_when,
    icon_button,
    live_label,
    shown_when,
    switch,
)
from svmstudio.ui.widgets.layouts import STRETCH, column, label, row, scrolling
from svmstudio.ui.widgets.number_control import NumberControl
from svmstudio.wording import count, percent

_METHODS = [
    Option("holdout", "Holdout", "Train once, and check on a share that was kept back."),
    Option(
        "k-fold",
        "K-fold",
        "Each point is held out once, in one of K folds that keep the classes' shares.",
    ),
    Option("loo", "Leave-one-out", "Each point is a fold of its own."),
]


def _card(
    session: Session, text: Callable[[Session], str], name: str, rich: bool = False
) -> QWidget:
    card = live_label(session, partial(text, session), "card", rich=rich, lazy=True)
    card.setAccessibleName(name)
    return card


def _estimate_text(session: Session) -> str:
    scene, result = session.scene, job_requests.estimate(session)
    estimate: Estimate | None = result.value
    if result.error or estimate is None or not result.done or estimate.by_fold is None:
        return result.error or "Validating…\n"
    error, method = error_text(estimate.error, scene.task), scene.validation.method
    name = "RMSE" if scene.task == Task.REGRESS else "error"
    if scene.active_pair:
        name += " of all the classes:"
    if method == "holdout":
        return f"Holdout {name} {error}, on {percent(scene.validation.share)} of the points."
    if method == "k-fold":
        low, high = (
            error_text(value, scene.task)
            for value in (estimate.by_fold.min(), estimate.by_fold.max())
        )
        return f"{len(estimate.by_fold)}-fold {name} {error}. The folds range from {low} to {high}."
    detail = (
        f"It took {count(estimate.fits, 'refit')}."
        if estimate.fits
        else "It took no refit: one solve gives it."
    )
    if not math.isnan(estimate.bound):
        detail = (
            f"It cannot exceed {percent(estimate.bound)}, the support vectors' share. Only those "
            f"{estimate.fits:,} were refitted."
        )
    return f"Leave-one-out {name} {error}. {detail}"


def _scores_html(session: Session) -> str:
    scene, frame, theme = session.scene, session.frame, session.theme
    if frame is None or frame.metrics is None:
        return "There is no solution to test."
    scores, name = frame.test_scores, "RMSE" if scene.task == Task.REGRESS else "error"
    text = f"Training {name} <b>{error_text(frame.metrics.training_error, scene.task)}</b>"
    if scores and scores.failure:
        return f"{text}. The test points cannot be scored. {escape(scores.failure)}"
    if scores:
        test_error = error_text(scores.error, scene.task)
        scope = " of this pair" if scene.active_pair else ""
        text += f", test {name} <b>{test_error}</b> on {scores.counted:,} points{scope}."
    else:
        text += "."
    if (best := job_requests.bayes_optimal(session).value) and not scene.active_pair:
        text += f" On new points, the best possible is {error_text(best.error, scene.task)}."
    if scores is None or scores.confusion is None or len(scores.confusion) != len(scene.classes):
        return text
    names = [
        f"<span style='color:{theme.colour(k)}'>{escape(name[: 24 // len(scene.classes)])}</span>"
        for k, name in enumerate(scene.classes)
    ]
    rows = [
        [
            "<span "
            f"style='color:{theme.muted}'>{'true ↓ said →' if len(names) < 5 else '↓ →'}</span>",
            *names,
        ]
    ]
    for k, counts in enumerate(scores.confusion.tolist()):
        rows.append(
            [names[k], *(f"<b>{n:,}</b>" if j == k else f"{n:,}" for j, n in enumerate(counts))]
        )
    table = "".join(
        "<tr>" + "".join(f"<td align=right>{cell}</td>" for cell in cells) + "</tr>"
        for cells in rows
    )
    return f"{text}<table width=100%>{table}</table>"


def _validation_control(session: Session, parameter: Parameter) -> QWidget:
    return NumberControl(
        session, lambda: parameter, lambda: getattr(session.scene.validation, parameter.name),
        lambda scene, value: tuning.with_validation(scene, **{parameter.name: value}),
    )  # fmt: skip


def _test_controls(session: Session) -> QWidget:
    def origin() -> str | None:
        return session.scene.tests.origin if session.scene.tests else None

    def source_button(value: str | None, text: str, tip: str) -> QWidget:
        return checked_when(
            session,
            button(text, tip, partial(tuning.set_tests, session, value), "tight"),
            lambda: origin() == value,
        )

    def can_sample() -> bool:
        return (
            session.scene.sample_spec is not None
            and not SAMPLES[session.scene.sample_spec.name].fixed
        )

    file_button = button(
        "File…",
        "Test on a file with the same columns.",
        lambda: file_dialogs.ask_for_tests(session, file_button),
        "tight",
    )
    return column(
        row(
            source_button(None, "None", "No test points. Those that were held out train again."),
            source_button(HELD_OUT, "Hold out", "Keep a share of the points out of training."),
            enabled_when(
                session,
                source_button(FRESH, "Fresh", "Draw 1,000 new points from the sample's generator."),
                can_sample,
            ),
            checked_when(session, file_button, lambda: origin() not in (None, HELD_OUT, FRESH)),
            spacing=4,
        ),
        shown_when(session, _validation_control(session, SHARE), lambda: origin() == HELD_OUT),
        _card(session, _scores_html, "Test results", rich=True),
        shown_when(
            session,
            switch(
                session,
                "Show the best possible",
                "The Bayes boundary, or the true curve, of the sample's generator.",
                lambda: session.scene.show.bayes,
                partial(editing.set_shown, session, "bayes"),
            ),
            lambda: has_bayes(session.scene),
        ),
        spacing=4,
    )


def _cross_validation_controls(session: Session) -> QWidget:
    def fold_text() -> str:
        index, total = session.scene.show.fold, fold_count(session.scene)
        return (
            "Step through the folds"
            if index is None
            else f"Fold {min(index + 1, total)} of {total} is on the canvas"
        )

    def set_method(method: str) -> None:
        session.edit(
            "Change the validation", lambda scene: tuning.with_validation(scene, method=method)
        )

    return column(
        Segmented(session, _METHODS, lambda: session.scene.validation.method, set_method, "tight"),
        shown_when(
            session,
            _validation_control(session, FOLDS),
            lambda: session.scene.validation.method == "k-fold",
        ),
        _card(session, _estimate_text, "Validation result"),
        row(
            icon_button(
                session,
                "back",
                "Previous fold",
                "Show the previous fold on the canvas.",
                partial(tuning.step_fold, session, -1),
                size=14,
            ),
            icon_button(
                session,
                "step",
                "Next fold",
                "Show the next fold on the canvas.",
                partial(tuning.step_fold, session, 1),
                size=14,
            ),
            (live_label(session, fold_text, wrap=False), 1),
            spacing=4,
        ),
        spacing=4,
    )


def tune_tab(session: Session) -> QWidget:
    pin = button(
        "Pin",
        "Keep this model as a ghost on the canvas, and go on editing.",
        partial(tuning.toggle_pin, session),
        "tight",
    )
    mean_width_button = button(
        "Set σ to the mean distance",
        "A good place to start: the mean distance between two points.",
        partial(tuning.set_mean_width, session),
    )
    validation_panel = column(
        small_chart(session, charts.MAP),
        label("Cross-validation", "heading"),
        _cross_validation_controls(session),
        label("Test points", "heading"),
        _test_controls(session),
        small_chart(session, charts.CURVES),
        shown_when(
            session, mean_width_button, lambda: isinstance(session.scene.options.kernel, Rbf)
        ),
        spacing=4,
    )
    return scrolling(
        column(
            row(
                checked_when(session, pin, lambda: session.scene.pinned),
                shown_when(
                    session,
                    side_view_button(
                        session, "pinned", "Beside", "Show the pinned model beside the canvas."
                    ),
                    lambda: session.scene.pinned,
                ),
                side_view_button(
                    session,
                    "kernels",
                    "Four kernels",
                    "The four kernels side by side, on these points.",
                ),
                shown_when(
                    session,
                    side_view_button(session, "path", "C path", "Every α against C."),
                    lambda: charts.PATH.applies(session.scene),
                ),
                spacing=4,
            ),
            (shown_when(session, validation_panel, lambda: session.scene.tunable), 20),
            shown_when(
                session,
                label(
                    "Validation needs labels or values, so it is offered for Classify and Regress.",
                    "card",
                    wrap=True,
                ),
                lambda: not session.scene.tunable,
            ),
            STRETCH,
            spacing=4,
            margins=(8, 4, 10, 4),
        )
    )

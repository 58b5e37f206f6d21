"""The inspector's Tune tab: test points, cross-validation, the map and comparisons."""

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
from svmstudio.session import queries
from svmstudio.session.commands import editing, tuning
from svmstudio.session.session import Studio
from svmstudio.tuning.estimate import Estimate
from svmstudio.tuning.scene_splits import fold_count
from svmstudio.ui.views import tuning_charts as charts
from svmstudio.ui.views.chart_view import opener, small_chart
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


def _card(studio: Studio, text: Callable[[Studio], str], name: str, rich: bool = False) -> QWidget:
    made = live_label(studio, partial(text, studio), "card", rich=rich, lazy=True)
    made.setAccessibleName(name)
    return made


def _estimate(studio: Studio) -> str:
    scene, answer = studio.scene, queries.estimate(studio)
    found: Estimate | None = answer.value
    if answer.refusal or found is None or not answer.done or found.by_fold is None:
        return answer.refusal or "Validating…\n"
    error, method = error_text(found.error, scene.task), scene.validation.method
    name = "RMSE" if scene.task == Task.REGRESS else "error"
    name += " of all the classes:" * bool(scene.watched)
    if method == "holdout":
        return f"Holdout {name} {error}, on {percent(scene.validation.share)} of the points."
    if method == "k-fold":
        low, high = (
            error_text(value, scene.task) for value in (found.by_fold.min(), found.by_fold.max())
        )
        return f"{len(found.by_fold)}-fold {name} {error}. The folds range from {low} to {high}."
    how = (
        f"It took {count(found.fits, 'refit')}."
        if found.fits
        else "It took no refit: one solve gives it."
    )
    if not math.isnan(found.bound):
        how = (
            f"It cannot exceed {percent(found.bound)}, the support vectors' share. Only those "
            f"{found.fits:,} were refitted."
        )
    return f"Leave-one-out {name} {error}. {how}"


def _scores(studio: Studio) -> str:
    scene, frame, theme = studio.scene, studio.frame, studio.theme
    if frame is None or frame.metrics is None:
        return "There is no solution to test."
    marks, name = frame.marks, "RMSE" if scene.task == Task.REGRESS else "error"
    words = f"Training {name} <b>{error_text(frame.metrics.training_error, scene.task)}</b>"
    if marks and marks.refusal:
        return f"{words}. The test points cannot be scored. {escape(marks.refusal)}"
    words += (
        f", test {name} <b>{error_text(marks.error, scene.task)}</b> on "
        f"{marks.counted:,} points{' of this pair' * bool(scene.watched)}."
        if marks
        else "."
    )
    if (best := queries.best_possible(studio).value) and not scene.watched:
        words += f" On new points, the best possible is {error_text(best.error, scene.task)}."
    if marks is None or marks.confusion is None or len(marks.confusion) != len(scene.classes):
        return words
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
    for k, counts in enumerate(marks.confusion.tolist()):
        rows.append(
            [names[k], *(f"<b>{n:,}</b>" if j == k else f"{n:,}" for j, n in enumerate(counts))]
        )
    table = "".join(
        "<tr>" + "".join(f"<td align=right>{cell}</td>" for cell in cells) + "</tr>"
        for cells in rows
    )
    return f"{words}<table width=100%>{table}</table>"


def _validation_control(studio: Studio, parameter: Parameter) -> QWidget:
    return NumberControl(
        studio, lambda: parameter, lambda: getattr(studio.scene.validation, parameter.name),
        lambda scene, value: tuning.with_validation(scene, **{parameter.name: value}),
    )  # fmt: skip


def _tests(studio: Studio) -> QWidget:
    def origin() -> str | None:
        return studio.scene.tests.origin if studio.scene.tests else None

    def source(value: str | None, text: str, tip: str) -> QWidget:
        return checked_when(
            studio,
            button(text, tip, partial(tuning.set_tests, studio, value), "tight"),
            lambda: origin() == value,
        )

    def drawable() -> bool:
        return studio.scene.draw is not None and not SAMPLES[studio.scene.draw.name].fixed

    opened = button(
        "File…",
        "Test on a file with the same columns.",
        lambda: file_dialogs.ask_for_tests(studio, opened),
        "tight",
    )
    return column(
        row(
            source(None, "None", "No test points. Those that were held out train again."),
            source(HELD_OUT, "Hold out", "Keep a share of the points out of training."),
            enabled_when(
                studio,
                source(FRESH, "Fresh", "Draw 1,000 new points from the sample's generator."),
                drawable,
            ),
            checked_when(studio, opened, lambda: origin() not in (None, HELD_OUT, FRESH)),
            spacing=4,
        ),
        shown_when(studio, _validation_control(studio, SHARE), lambda: origin() == HELD_OUT),
        _card(studio, _scores, "Test results", rich=True),
        shown_when(
            studio,
            switch(
                studio,
                "Show the best possible",
                "The Bayes boundary, or the true curve, of the sample's generator.",
                lambda: studio.scene.show.bayes,
                partial(editing.set_shown, studio, "bayes"),
            ),
            lambda: has_bayes(studio.scene),
        ),
        spacing=4,
    )


def _cross_validation(studio: Studio) -> QWidget:
    def fold() -> str:
        index, total = studio.scene.show.fold, fold_count(studio.scene)
        return (
            "Step through the folds"
            if index is None
            else f"Fold {min(index + 1, total)} of {total} is on the canvas"
        )

    def set_method(method: str) -> None:
        studio.edit(
            "Change the validation", lambda scene: tuning.with_validation(scene, method=method)
        )

    return column(
        Segmented(studio, _METHODS, lambda: studio.scene.validation.method, set_method, "tight"),
        shown_when(
            studio,
            _validation_control(studio, FOLDS),
            lambda: studio.scene.validation.method == "k-fold",
        ),
        _card(studio, _estimate, "Validation result"),
        row(
            icon_button(
                studio,
                "back",
                "Previous fold",
                "Show the previous fold on the canvas.",
                partial(tuning.step_fold, studio, -1),
                size=14,
            ),
            icon_button(
                studio,
                "step",
                "Next fold",
                "Show the next fold on the canvas.",
                partial(tuning.step_fold, studio, 1),
                size=14,
            ),
            (live_label(studio, fold, wrap=False), 1),
            spacing=4,
        ),
        spacing=4,
    )


def tune_tab(studio: Studio) -> QWidget:
    pin = button(
        "Pin",
        "Keep this model as a ghost on the canvas, and go on editing.",
        partial(tuning.toggle_pin, studio),
        "tight",
    )
    width = button(
        "Set σ to the mean distance",
        "A good place to start: the mean distance between two points.",
        partial(tuning.set_mean_width, studio),
    )
    validating = column(
        small_chart(studio, charts.MAP),
        label("Cross-validation", "heading"),
        _cross_validation(studio),
        label("Test points", "heading"),
        _tests(studio),
        small_chart(studio, charts.CURVES),
        shown_when(studio, width, lambda: isinstance(studio.scene.options.kernel, Rbf)),
        spacing=4,
    )
    return scrolling(
        column(
            row(
                checked_when(studio, pin, lambda: studio.scene.pinned),
                shown_when(
                    studio,
                    opener(studio, "pinned", "Beside", "Show the pinned model beside the canvas."),
                    lambda: studio.scene.pinned,
                ),
                opener(
                    studio,
                    "kernels",
                    "Four kernels",
                    "The four kernels side by side, on these points.",
                ),
                shown_when(
                    studio,
                    opener(studio, "path", "C path", "Every α against C."),
                    lambda: charts.PATH.applies(studio.scene),
                ),
                spacing=4,
            ),
            (shown_when(studio, validating, lambda: studio.scene.tunable), 20),
            shown_when(
                studio,
                label(
                    "Validation needs labels or values, so it is offered for Classify and Regress.",
                    "card",
                    True,
                ),
                lambda: not studio.scene.tunable,
            ),
            STRETCH,
            spacing=4,
            margins=(8, 4, 10, 4),
        )
    )

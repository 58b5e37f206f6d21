"""Offer the ways to keep points out of training: as test points, and as folds."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from svmstudio.base import InputError
from svmstudio.base.parameters import Parameter
from svmstudio.data.samples.samples import SAMPLES
from svmstudio.scene.document.scene import FRESH, HELD_OUT, Scene
from svmstudio.scene.document.settings import FOLDS, SEED, SHARE
from svmstudio.scene.validation.held_out import fold_count
from svmstudio.scene.validation.splits import share_leaving
from svmstudio.svm.machines.options import Task
from svmstudio.views.data.opening import ask_for_tests
from svmstudio.views.evaluate import tuning
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.widgets.bindings import enabled_when, shown_when, unless_staged
from svmstudio.workbench.widgets.controls import Option, Segmented, button, icon_button, live_label
from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, row, set_accessible_text
from svmstudio.workbench.widgets.number_control import NumberControl
from svmstudio.workbench.widgets.terms import TermLabel

_A_FILE = "a file"
_TRAINING_SIZE = Parameter(
    "rows",
    "Rows to train on",
    "The other rows are set aside for testing.",
    (2, 1000),
    integer=True,
    minimum=2,
)
_SOURCES = [
    Option(None, "None", "Use no test points, and return any that were set aside."),
    Option(HELD_OUT, "Set aside", "Keep a share of the points out of training."),
    Option(FRESH, "Draw new", "Draw 1,000 new points in the same way as the sample."),
    Option(_A_FILE, "File…", "Test on a file with the same columns."),
]


def _validation_control(
    session: Session, parameter: Parameter, edit: Callable[[Scene, float], Scene]
) -> QWidget:
    return NumberControl(
        session, lambda: parameter, lambda: getattr(session.scene.validation, parameter.name), edit
    )


def choice_of_tests(session: Session) -> QWidget:
    def origin() -> object:
        tests = session.scene.tests
        return tests and (tests.origin if tests.origin in (HELD_OUT, FRESH) else _A_FILE)

    def can_sample() -> bool:
        spec = session.scene.sample_spec
        return spec is not None and not SAMPLES[spec.name].fixed

    def choose(value: str | None) -> None:
        if value == _A_FILE:
            ask_for_tests(session, sources)
        else:
            tuning.set_tests(session, value)

    sources = Segmented(session, _SOURCES, origin, choose)
    enabled_when(session, sources.buttons[2], can_sample)
    predict = button(
        "Predict a new case", "Type a point's values, and read the model's answer.",
        lambda: session.occasion_arose.emit(Occasion.PREDICTION_WANTED), "link",
    )  # fmt: skip
    heading = row(TermLabel(session, "Test points", "heading"), STRETCH, predict)
    return unless_staged(session, column(heading, sources, spacing=2))


def held_out_share(session: Session, *others: QWidget) -> QWidget:
    """Return the share's control, and any others, which are shown while rows are set aside."""
    share = _validation_control(session, SHARE, partial(tuning.with_share, session))
    return shown_when(session, column(share, *others), lambda: session.scene.held_out)


def seed_control(session: Session) -> QWidget:
    def write(text: str) -> None:
        try:
            tuning.set_seed(session, SEED.parse(text))
        except InputError as error:
            session.show_status(str(error), warning=True)

    entry = Entry(session, lambda: str(session.scene.validation.seed), write)
    entry.setMaximumWidth(session.theme.px(64))
    set_accessible_text(entry, "Seed", SEED.help)
    tip = "Make other random folds, and set other rows aside."
    reshuffle = button("Reshuffle", tip, partial(tuning.reshuffle, session))
    return row((reshuffle, 1), label("Seed", "hint"), entry)


_METHODS = [
    Option("holdout", "One split", "Train once, and check on the points that were left out."),
    Option(
        "k-fold", "K-fold", "Leave out each fold of the points in turn.", term="cross-validation"
    ),
    Option("loo", "Leave-one-out", term="leave-one-out"),
    Option("given", "Given", "Use the folds that a column of the table gives."),
]


def fold_controls(session: Session) -> QWidget:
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
    methods = Segmented(session, _METHODS, lambda: session.scene.validation.method, set_method)
    shown_when(session, methods.buttons[-1], lambda: session.scene.given_folds is not None)
    controls = column(
        methods,
        shown_when(session, folds, lambda: session.scene.validation.method == "k-fold"),
        row(*buttons, (live_label(session, fold_text, wrap=False), 1), spacing=4),
        spacing=4,
    )
    return unless_staged(session, controls)


def training_size_control(session: Session) -> QWidget:
    """Return a field for the number of rows to train on. The others are set aside."""

    def edit(text: str, scene: Scene) -> Scene:
        tests = scene.tests if scene.held_out else None
        labels = np.concatenate([scene.labels, tests.labels]) if tests else scene.labels
        size = replace(_TRAINING_SIZE, maximum=len(labels) - 1).parse(text)
        counts = np.bincount(labels).tolist() if scene.task == Task.CLASSIFY else [len(labels)]
        return tuning.with_share(
            session, scene, SHARE.check(share_leaving(counts, size), SHARE.title)
        )

    entry = Entry(
        session,
        lambda: str(len(session.scene.points)),
        lambda text: session.edit("Change the test points", partial(edit, text)),
    )
    entry.setMaximumWidth(session.theme.px(72))
    entry.setAlignment(Qt.AlignmentFlag.AlignRight)
    set_accessible_text(entry, _TRAINING_SIZE.title, _TRAINING_SIZE.help)
    return row((label(_TRAINING_SIZE.title, "name"), 1), entry)

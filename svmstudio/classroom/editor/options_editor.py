"""This page of the lesson editor chooses what a step shows and what it locks."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from svmstudio.classroom.writing import authoring, drafts, exercise_authoring, stage_authoring
from svmstudio.classroom.writing.authoring import selected_staging
from svmstudio.course.format.staging import CONTROLS, NUMBERS, Staging
from svmstudio.course.rules.notation import notation_of
from svmstudio.svm.kernels.rbf import NOTATIONS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, switch
from svmstudio.workbench.widgets.layouts import column, label
from svmstudio.workbench.widgets.text_boxes import line_box

_LOCKS = {
    "points": ("Lock the points", "No point can be added, moved or removed."),
    "kernel": ("Lock the kernel", "No other kernel can be chosen."),
    "kernel_settings": ("Lock σ or the degree", "The kernel's own settings stay as they are."),
    "settings": ("Lock C, ν and ε", "The machine's settings stay as they are."),
    "model": ("Lock the machine", "The machine, the weights and the scaling stay as they are."),
    "answer": (
        "Hide the model",
        "The boundary and its numbers are hidden while the student answers.",
    ),
    "tests": ("Seal the test points", "Students cannot see them while they answer."),
    "tuning": (
        "Turn off tuning",
        "Tune, Experiments and other views that compare settings are off.",
    ),
    "worked": ("Turn off Worked", "The Worked view cannot be used."),
}


def _grid(widgets: list[QWidget]) -> QWidget:
    holder = QWidget()
    grid = QGridLayout(holder)
    grid.setContentsMargins(0, 0, 0, 4)
    grid.setSpacing(3)
    for index, widget in enumerate(widgets):
        grid.addWidget(widget, *divmod(index, 2))
    return holder


def _some_of(
    session: Session,
    field: str,
    names: Mapping[str, str],
    read: Callable[[Staging], tuple[str, ...] | None],
) -> QWidget:
    """Return a switch for each name. With all of them on, the step holds nothing back."""

    def shown() -> tuple[str, ...]:
        chosen = read(selected_staging(session))
        return tuple(names) if chosen is None else chosen

    def write(name: str, is_on: bool) -> None:
        chosen = tuple(each for each in names if (is_on if each == name else each in shown()))
        stage_authoring.restage(session, **{field: chosen if len(chosen) < len(names) else None})

    tip = "Show this to the student, from the selected stage onwards."
    return _grid([
        switch(session, text, tip, partial(lambda n: n in shown(), name), partial(write, name))
        for name, text in names.items()
    ])  # fmt: skip


def _lock_switches(session: Session) -> QWidget:
    def is_on(lock: str) -> bool:
        step = session.state.authoring.step
        return step is not None and lock in step.locks

    return _grid([
        switch(session, text, tip, partial(is_on, lock),
               partial(exercise_authoring.set_lock, session, lock))
        for lock, (text, tip) in _LOCKS.items()
    ])  # fmt: skip


def options_page(session: Session) -> QWidget:
    tests = switch(
        session, "Show the test points", "Turn this off in the opening, and on in a later stage.",
        lambda: selected_staging(session).show_tests,
        lambda is_on: stage_authoring.restage(session, show_tests=is_on),
    )  # fmt: skip
    plot = switch(
        session, "Keep the plot beside the view", "Turn this off to give the view more room.",
        lambda: selected_staging(session).show_plot,
        lambda is_on: stage_authoring.restage(session, show_plot=is_on),
    )  # fmt: skip
    views = switch(
        session, "Let students choose views",
        "Show the pane's tabs, although the controls are limited.",
        lambda: selected_staging(session).tab is not None,
        lambda is_on: stage_authoring.restage(session, tab="Explain" if is_on else None),
    )  # fmt: skip
    summary = line_box(
        session, "Summary of the lesson", lambda: session.state.authoring.draft.summary,
        lambda text: drafts.change_lesson(session, summary=text),
    )  # fmt: skip
    notations = [
        Option(name, f"The RBF kernel is exp({each.short})") for name, each in NOTATIONS.items()
    ]
    notation = Chooser(
        session, "Convention for σ", "Choose how every step writes the RBF width.",
        lambda: notations, lambda: notation_of(session.state.authoring.draft),
        partial(authoring.set_notation, session),
    )  # fmt: skip
    of_plot = column(
        label("NUMBERS ABOVE THE PLOT", "heading"),
        _some_of(session, "numbers", NUMBERS, lambda staging: staging.numbers),
        label("CONTROLS THAT STUDENTS SEE AT FIRST", "heading"),
        _some_of(session, "controls", CONTROLS, lambda staging: staging.controls),
        shown_when(session, tests, lambda: (s := session.state.authoring.step) and s.scene.tests),
        shown_when(session, plot, lambda: selected_staging(session).view),
        shown_when(session, views, lambda: selected_staging(session).limits_controls),
        label("LOCKS, WHICH STUDENTS CANNOT UNDO", "heading"),
        _lock_switches(session),
        spacing=4,
    )
    return column(
        label("THE WHOLE LESSON", "heading"),
        summary,
        shown_when(session, notation, lambda: notation_of(session.state.authoring.draft)),
        shown_when(session, of_plot, partial(authoring.shows_plot, session)),
        spacing=4,
    )

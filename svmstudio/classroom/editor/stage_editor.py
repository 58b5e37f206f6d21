"""This page of the lesson editor lists a step's stages, and edits the words of one of them."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from svmstudio.classroom.panels.step_panel import pinned_formula
from svmstudio.classroom.text.pages import Passage
from svmstudio.classroom.text.step_text import StepText
from svmstudio.classroom.writing import authoring, drafts, other_steps, stage_authoring
from svmstudio.course.format.exercises import MAX_OPTIONS
from svmstudio.course.format.pictures import StoredPicture
from svmstudio.course.format.stages import Stage
from svmstudio.course.rules.advice import prediction_warning
from svmstudio.course.rules.cues import describe_stage
from svmstudio.course.rules.measures import MEASURES
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Mode, TextField
from svmstudio.workbench.widgets.bindings import (
    bind,
    checked_when,
    enabled_when,
    scaled,
    shown_when,
)
from svmstudio.workbench.widgets.chooser import Chooser
from svmstudio.workbench.widgets.controls import Option, button, live_label, switch
from svmstudio.workbench.widgets.file_dialogs import ask_for_file
from svmstudio.workbench.widgets.layouts import column, label, row, set_accessible_text
from svmstudio.workbench.widgets.text_boxes import focus_on_request, line_box, text_box

_ADD_CHANGES = "Add the changes as a stage"


def _stage(session: Session) -> Stage:
    snapshot = session.state.authoring.snapshot
    return snapshot.stage if snapshot else Stage()


def _stage_list(session: Session) -> QWidget:
    def refresh() -> None:
        step = session.state.authoring.step
        pairs = enumerate(pairwise(step.snapshots if step else ()), 1)
        names = ["The opening", *(f"Click {k}: {describe_stage(*pair)}" for k, pair in pairs)]
        with QSignalBlocker(stages):
            if names != [stages.item(index).text() for index in range(stages.count())]:
                stages.clear()
                stages.addItems(names)
            stages.setCurrentRow(session.state.authoring.stage_index)
        stages.setFixedHeight(session.theme.px(78))

    stages = QListWidget()
    stages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    stages.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    set_accessible_text(stages, "List of stages", "Choose a stage, to see it and to edit it.")
    stages.currentRowChanged.connect(partial(authoring.show_stage, session))
    bind(session, stages, refresh)
    return stages


def _stage_buttons(session: Session, pane_open: Callable[[], bool]) -> list[QWidget]:
    def tool(text: str, name: str, tip: str, on_click: Callable[[], object]) -> QWidget:
        widget = button(text, tip, on_click, "tight")
        widget.setAccessibleName(name)
        return widget

    def mover(text: str, offset: int) -> QWidget:
        move = partial(stage_authoring.move_stage, session, offset)
        widget = tool(
            text, f"Move the stage {text.lower()}", "Change the order of the stages.", move
        )
        return enabled_when(
            session, widget, partial(stage_authoring.can_move_stage, session, offset)
        )

    add = button(
        _ADD_CHANGES,
        "Move points, sliders or the view, and then press this. With no change, the stage only "
        "reveals text. (Ctrl+Shift+T)",
        lambda: stage_authoring.add_stage(session, pane_open()),
        "primary",
    )
    show = tool(
        "Show", "Show its scene", "Put this stage's scene on the plot again.",
        lambda: authoring.show_stage(session, session.state.authoring.stage_index),
    )  # fmt: skip
    retake = tool(
        "Retake", "Use this scene", "Make this stage show the scene and the view as they are now.",
        lambda: stage_authoring.retake(session, pane_open()),
    )  # fmt: skip
    delete = tool(
        "Delete", "Delete the stage", "Delete this stage.",
        partial(stage_authoring.remove_stage, session),
    )  # fmt: skip
    enabled_when(session, delete, lambda: session.state.authoring.stage_index)
    for widget in (show, retake):
        shown_when(session, widget, partial(authoring.shows_plot, session))

    def name_it() -> None:
        add.setText(_ADD_CHANGES if authoring.shows_plot(session) else "Add a stage")
        add.setAccessibleName(add.text())

    bind(session, add, name_it)
    return [row(show, retake, mover("Up", -1), mover("Down", 1), delete, spacing=4), add]


def _number_chooser(session: Session, text: QPlainTextEdit) -> QWidget:
    def insert(name: str | None) -> None:
        text.insertPlainText(f"{{{name}}}" if name else "")
        text.setFocus()

    options = [Option(name, f"{{{name}}}: {each.meaning}") for name, each in MEASURES.items()]
    return Chooser(
        session, "Insert a number", "Insert a number that follows the model.",
        lambda: [Option(None, "Insert a number"), *options], lambda: None, insert,
    )  # fmt: skip


def _label_row(session: Session) -> QWidget:
    words = line_box(
        session, "A label for the plot", lambda: session.state.authoring.label,
        lambda text: session.set_authoring(label=text),
    )  # fmt: skip
    place = button(
        "Place", "Then click on the plot, or drag there to draw an arrow.",
        partial(editing.set_mode, session, Mode.LABEL), "tight",
    )  # fmt: skip
    wipe = button(
        "Wipe", "Remove the labels and arrows, from this stage onwards.",
        partial(stage_authoring.restage, session, annotations=()), "tight",
    )  # fmt: skip
    checked_when(session, place, lambda: session.state.pointer.mode == Mode.LABEL)
    enabled_when(session, wipe, lambda: authoring.selected_staging(session).annotations)
    return row((words, 1), place, wipe, spacing=4)


def _picture_rows(session: Session) -> QWidget:
    def picture() -> StoredPicture | None:
        return step.picture if (step := session.state.authoring.step) else None

    description = line_box(
        session, "Describe the picture, for those who cannot see it",
        lambda: shown.description if (shown := picture()) else "",
        partial(other_steps.describe_picture, session),
    )  # fmt: skip
    put = partial(other_steps.replace_picture, session)
    change = button(
        "Replace…", "Use another picture.",
        partial(ask_for_file, session, description, "Choose a picture", put), "tight",
    )  # fmt: skip
    return shown_when(session, row((description, 1), change, spacing=4), picture)


def _choice_rows(session: Session) -> QWidget:
    write = partial(stage_authoring.set_words, session)

    def write_choices(text: str) -> None:
        if len(lines := text.split("\n")) > MAX_OPTIONS:
            session.show_status(f"A prediction has at most {MAX_OPTIONS} choices.", warning=True)
        else:
            write("choices", tuple(lines) if text else ())

    def outcomes() -> list[Option]:
        offered = _stage(session).offered_choices.items()
        return [
            Option(None, "No choice is right or wrong"),
            *(Option(k, f"Right: {text}") for k, text in offered),
        ]

    choices = text_box(
        session, "Choices", lambda: "\n".join(_stage(session).choices), write_choices
    )

    def refresh() -> None:
        choices.setFixedHeight(session.theme.px(70))
        at = session.state.authoring
        can_draw = at.step is not None and at.step.shows_main_plot(at.stage_index)
        otherwise = " With none, students click or draw on the plot." if can_draw else ""
        choices.setPlaceholderText(f"Write the choices, one on each line.{otherwise}")

    def problem() -> str:
        at = session.state.authoring
        return prediction_warning(at.step, at.stage_index) if at.step else ""

    bind(session, choices, refresh)
    outcome = Chooser(
        session, "The right choice", "Choose the guess that the next stage bears out.", outcomes,
        lambda: _stage(session).outcome, partial(write, "outcome"),
    )  # fmt: skip
    shown_when(session, outcome, lambda: _stage(session).offered_choices)
    rows = column(choices, outcome, live_label(session, problem, "warning"), spacing=4)
    return shown_when(session, rows, lambda: _stage(session).predict)


def _unbroken(word: str) -> str:
    """Put Unicode's invisible word joiner between the characters, so that no line ends there."""
    return "\N{WORD JOINER}".join(word)


def stages_page(session: Session, pane_open: Callable[[], bool]) -> QWidget:
    write = partial(stage_authoring.set_words, session)
    text = text_box(session, "Step text", lambda: _stage(session).text, partial(write, "text"))
    text.setPlaceholderText(
        f"Write what this click reveals. {_unbroken('$x^2$')} is a formula, "
        f"{_unbroken('$$x^2$$')} has a line to itself, and {_unbroken('**this**')} is bold."
    )
    scaled(session, text, text.setFixedHeight, 70)
    focus_on_request(session, text, TextField.STAGE_TEXT)
    new_page = switch(
        session, "Start a new page", "Clear the earlier text when this stage is played.",
        lambda: _stage(session).new_page, partial(write, "new_page"),
    )  # fmt: skip
    enabled_when(session, new_page, lambda: session.state.authoring.stage_index)
    predict = line_box(
        session, "Ask the class to predict", lambda: _stage(session).predict,
        partial(write, "predict"),
    )  # fmt: skip
    task = line_box(
        session, "Something to try",
        lambda: step.task if (step := session.state.authoring.step) else "",
        lambda words: drafts.change_step(session, "task", task=words),
    )  # fmt: skip
    task.setPlaceholderText("Something to try, after the last stage")

    staging = partial(authoring.selected_staging, session)
    formula = line_box(
        session, "A formula to pin", lambda: staging().formula,
        lambda latex: stage_authoring.restage(session, "formula", formula=latex),
    )  # fmt: skip
    formula.setPlaceholderText("A formula to pin above the text, from this stage on")
    has_plot = partial(authoring.shows_plot, session)
    return column(
        _picture_rows(session),
        _stage_list(session),
        *_stage_buttons(session, pane_open),
        text,
        row((shown_when(session, _number_chooser(session, text), has_plot), 1), new_page),
        predict,
        _choice_rows(session),
        formula,
        shown_when(session, _label_row(session), has_plot),
        shown_when(session, task, has_plot),
        label("PREVIEW", "heading"),
        pinned_formula(session, lambda: staging().pinned_text),
        StepText(session, "Preview", lambda: [Passage(_stage(session).text)]),
        spacing=4,
    )

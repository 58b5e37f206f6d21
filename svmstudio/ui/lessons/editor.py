"""The strip in which a lesson is written, with its text typeset as it is typed."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.session.lessons import authoring
from svmstudio.session.lessons.placeholders import READINGS
from svmstudio.session.session import Studio
from svmstudio.ui.lessons.step_text import StepText
from svmstudio.ui.widgets.controls import (
    Chooser,
    Option,
    button,
    enabled_when,
    follow,
    icon_button,
    shown_when,
)
from svmstudio.ui.widgets.file_dialogs import save_as
from svmstudio.ui.widgets.layouts import STRETCH, column, label, on_paper, row
from svmstudio.ui.widgets.text_boxes import line_box, text_box

if TYPE_CHECKING:
    from svmstudio.ui.shell.main_window import Window


def lesson_editor(studio: Studio, window: "Window") -> QWidget:
    def started() -> bool:
        return bool(studio.desk.draft.steps)

    empty = label(
        "Set up the points, the model and the view that you want, then add them as a step.", "hint"
    )
    empty.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return on_paper(
        column(
            _lesson_row(studio, window),
            shown_when(studio, empty, lambda: not started()),
            shown_when(studio, _step_rows(studio, window), started),
            spacing=4,
            margins=(10, 5, 8, 6),
        )
    )


def _lesson_row(studio: Studio, window: "Window") -> QWidget:
    def steps() -> list[Option]:
        listed = enumerate(studio.desk.draft.steps)
        return [Option(k, f"{k + 1}. {step.title[:60] or 'Untitled step'}") for k, step in listed]

    def for_steps(widget: QWidget) -> QWidget:
        return enabled_when(studio, widget, lambda: studio.desk.draft.steps)

    title = line_box(
        studio,
        "Lesson title",
        lambda: studio.desk.draft.title,
        partial(authoring.set_title, studio),
    )
    chooser = Chooser(
        studio,
        "Lesson step",
        "The step to write. Choosing one shows its scene.",
        steps,
        lambda: studio.desk.writing,
        partial(authoring.show_step, studio),
    )
    undo = icon_button(
        studio,
        "undo",
        "Take back",
        "Undo the last change to the lesson.",
        partial(authoring.take_back, studio),
        "flat",
    )
    redo = icon_button(
        studio, "redo", "Put back", "Redo the change that you took back.",
        partial(authoring.put_back, studio), "flat",
    )  # fmt: skip
    add = partial(authoring.add_step, studio, window)
    close = "Close the editor. The lesson is kept."
    return row(
        (for_steps(title), 1),
        (for_steps(chooser), 1),
        button("Add this scene as a step", "After the step that is chosen.", add),
        enabled_when(studio, undo, lambda: studio.desk.earlier_drafts),
        enabled_when(studio, redo, lambda: studio.desk.later_drafts),
        for_steps(button("Play", "See it as a student will.", partial(authoring.play, studio))),
        for_steps(
            button(
                "Save…",
                "As one file to hand out.",
                lambda: save_as(studio, window, studio.desk.draft),
            )
        ),
        for_steps(button("New", "Start another lesson.", partial(authoring.start_again, studio))),
        icon_button(
            studio,
            "close",
            "Close the editor",
            close,
            lambda: studio.arrange(writing=None),
            "flat",
            16,
        ),
        spacing=4,
    )


def _step_rows(studio: Studio, window: "Window") -> QWidget:
    def words(name: str) -> tuple[Callable[[], str], Callable[[str], None]]:
        def read() -> str:
            steps, index = studio.desk.draft.steps, studio.desk.writing
            return getattr(steps[index], name) if steps and index is not None else ""

        return read, partial(authoring.set_words, studio, name)

    text = text_box(studio, "Step text", *words("text"))
    text.setPlaceholderText("Two or three sentences. $\\alpha_i$ is a formula, **this** is bold.")
    follow(studio, lambda: text.setFixedHeight(studio.theme.px(58)))

    def insert(name: str | None) -> None:
        text.insertPlainText(f"{{{name}}}" if name else "")
        text.setFocus()

    readings = [Option(name, f"{{{name}}}: {r.meaning}") for name, r in READINGS.items()]
    numbers = Chooser(
        studio,
        "Insert a number",
        "Put a number from the running model into the text.",
        lambda: [Option(None, "Insert a number"), *readings],
        lambda: None,
        insert,
    )
    numbers.setMinimumContentsLength(10)
    retake = partial(authoring.retake_step, studio, window)
    show = button(
        "Show its scene",
        "Put this step's scene on the canvas. Undo brings the present one back.",
        lambda: authoring.show_step(studio, studio.desk.writing or 0),
    )
    tools = row(
        enabled_when(studio, show, lambda: not authoring.shows_its_step(studio)),
        button("Use this scene", "Put the present scene and view into this step.", retake),
        button("Earlier", "Move this step up.", partial(authoring.move_step, studio, -1)),
        button("Later", "Move this step down.", partial(authoring.move_step, studio, 1)),
        button("Remove", "Remove this step.", partial(authoring.remove_step, studio)),
        STRETCH,
        spacing=4,
    )
    typed = column(
        row((line_box(studio, "Step title", *words("title")), 1), numbers, spacing=4),
        text,
        line_box(studio, "Something to try", *words("task")),
        spacing=3,
    )
    shown = column(tools, StepText(studio, 0.12), STRETCH, spacing=3)
    for half in (typed, shown):
        half.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return row((typed, 1), (shown, 1), spacing=10)

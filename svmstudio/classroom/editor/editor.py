"""The lesson editor takes the place of the lesson's text, in the column beside the plot."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from svmstudio.classroom.editor.exercise_editor import exercise_page
from svmstudio.classroom.editor.options_editor import options_page
from svmstudio.classroom.editor.stage_editor import stages_page
from svmstudio.classroom.editor.step_picker import StepPicker
from svmstudio.classroom.panels.give_dialog import ask_to_give
from svmstudio.classroom.panels.thumbnails import StepList
from svmstudio.classroom.writing import authoring, drafts, exercise_authoring, other_steps
from svmstudio.workbench.session.authoring_state import EditorPage
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField
from svmstudio.workbench.widgets.bindings import bind, enabled_when, lazily_shown_when, shown_when
from svmstudio.workbench.widgets.controls import Option, Segmented, button, icon_button
from svmstudio.workbench.widgets.file_dialogs import ask_for_file
from svmstudio.workbench.widgets.forms import as_form
from svmstudio.workbench.widgets.layouts import STRETCH, column, label, on_paper, row, scrolling
from svmstudio.workbench.widgets.saving import save_as
from svmstudio.workbench.widgets.text_boxes import focus_on_request, line_box, text_box

_PAGES = [
    Option(EditorPage.STAGES, "Stages", "Write what each click shows."),
    Option(EditorPage.EXERCISE, "Exercise", "End this step with a question that is marked."),
    Option(EditorPage.NOTES, "Notes", "Write notes that only you will see."),
    Option(EditorPage.OPTIONS, "Options", "Choose the numbers, the controls and the locks."),
]


def lesson_editor(session: Session, parent: QWidget, pane_open: Callable[[], bool]) -> QWidget:
    def has_steps() -> bool:
        return bool(session.state.authoring.draft.steps)

    def page(name: EditorPage, build: Callable[[], QWidget]) -> QWidget:
        return lazily_shown_when(session, build, lambda: session.state.authoring.page == name)

    def turn_to(name: EditorPage) -> None:
        session.set_authoring(page=name)
        if name == EditorPage.EXERCISE:
            exercise_authoring.show_last_stage(session)

    add = button(
        "Add this scene as a step", "Add the current scene as a new step, after the selected step.",
        lambda: authoring.add_step(session, pane_open),
    )  # fmt: skip
    empty = label(
        "Set up the points, the model and the view that you want, then add them as a step. You "
        "can also take steps from the course, or add text or a picture. For a homework, give each "
        "step an exercise, and press Give.",
        "hint",
        wrap=True,
    )
    unrecorded = label(
        "The plot has changes that are not in the lesson. Add them as a stage or a step, or press "
        "Retake.",
        "cue",
        wrap=True,
    )
    pages = column(
        page(EditorPage.STAGES, partial(stages_page, session, pane_open)),
        page(EditorPage.EXERCISE, partial(exercise_page, session)),
        page(EditorPage.NOTES, partial(_notes_page, session)),
        page(EditorPage.OPTIONS, partial(options_page, session)),
        STRETCH,
        margins=(0, 4, 4, 0),
    )
    step = column(
        *_step_rows(session),
        Segmented(session, _PAGES, lambda: session.state.authoring.page, turn_to, "tab"),
        (scrolling(pages, "sheet"), 1),
        shown_when(session, unrecorded, partial(authoring.has_unrecorded_changes, session)),
        spacing=4,
    )
    editor = on_paper(
        column(
            *_lesson_rows(session, parent),
            row((add, 1), _other_steps_button(session, parent), spacing=4),
            (shown_when(session, column(empty, STRETCH), lambda: not has_steps()), 1),
            (shown_when(session, step, has_steps), 1),
            spacing=4,
            margins=(10, 6, 8, 8),
        )
    )
    return as_form(editor)


def _lesson_rows(session: Session, parent: QWidget) -> list[QWidget]:
    def needs_steps(text: str, tip: str, on_click: Callable[[], object]) -> QWidget:
        widget = button(text, tip, on_click, "tight")
        return enabled_when(session, widget, lambda: session.state.authoring.draft.steps)

    title = line_box(
        session, "Lesson title", lambda: session.state.authoring.draft.title,
        lambda text: drafts.change_lesson(session, title=text),
    )  # fmt: skip
    undo = icon_button(
        session, "undo", "Take back", "Undo the last change to the lesson.",
        partial(authoring.undo, session), "flat",
    )  # fmt: skip
    redo = icon_button(
        session, "redo", "Put back", "Redo the last change to the lesson that you undid.",
        partial(authoring.redo, session), "flat",
    )  # fmt: skip
    close = icon_button(
        session, "close", "Close the editor", "Close the editor. The lesson is kept.",
        partial(authoring.close_editor, session), "flat", 16,
    )  # fmt: skip
    commands = row(
        needs_steps(
            "Play", "Play the lesson as a student will see it.", partial(authoring.play, session)
        ),
        needs_steps(
            "Save…",
            "Save the lesson as one file, with its answers and your private notes.",
            lambda: save_as(session, parent, session.state.authoring.draft),
        ),
        needs_steps(
            "Give…",
            "Save a homework, a web page or a PDF for students, without your private notes.",
            lambda: ask_to_give(session, parent, session.state.authoring.draft),
        ),
        needs_steps("New", "Start another lesson.", partial(authoring.start_again, session)),
        STRETCH,
        enabled_when(session, undo, lambda: session.state.authoring.undo_list.done),
        enabled_when(session, redo, lambda: session.state.authoring.undo_list.undone),
        close,
        spacing=4,
    )
    return [commands, row(label("Lesson", "name"), (title, 1))]


def _other_steps_button(session: Session, parent: QWidget) -> QWidget:
    widget = button("Add other", "Add text, a picture, or steps from another lesson.", lambda: None)
    menu, add_picture = QMenu(widget), partial(other_steps.add_picture, session)
    menu.addAction("Steps from another lesson…", lambda: StepPicker(session, parent).open())
    menu.addAction("A step of text alone", lambda: other_steps.add_text(session))
    menu.addAction(
        "A step with a picture…",
        lambda: ask_for_file(session, parent, "Choose a picture", add_picture),
    )
    widget.setMenu(menu)
    return widget


def _notes_page(session: Session) -> QWidget:
    notes = text_box(
        session, "Private notes",
        lambda: step.private_notes if (step := session.state.authoring.step) else "",
        lambda text: drafts.change_step(session, "notes", private_notes=text),
    )  # fmt: skip
    text = (
        "You see these on your own display while you present this step. A handout, a web page "
        "and the copy that you give to students leave them out."
    )
    return column(label(text, "hint", wrap=True), notes, spacing=4)


def _step_strip(session: Session) -> QWidget:
    def refresh() -> None:
        px = session.theme.px
        strip.setGridSize(QSize(px(96), px(78)))
        strip.setFixedHeight(px(78) + 12)
        with QSignalBlocker(strip):
            if strip.currentRow() != (index := session.state.authoring.step_index or 0):
                strip.setCurrentRow(index)

    strip = StepList(
        session, "Lesson step", "Choose the step to edit. Its scene appears on the plot.",
        lambda: session.state.authoring.draft.steps,
    )  # fmt: skip
    strip.setViewMode(QListWidget.ViewMode.IconMode)
    strip.setMovement(QListWidget.Movement.Static)
    strip.setWrapping(False)
    strip.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    strip.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    strip.setObjectName("strip")
    strip.currentRowChanged.connect(partial(authoring.show_step, session))
    bind(session, strip, refresh)
    return strip


def _step_rows(session: Session) -> list[QWidget]:
    title = line_box(
        session, "Step title", lambda: step.title if (step := session.state.authoring.step) else "",
        lambda text: drafts.change_step(session, "title", title=text),
    )  # fmt: skip
    focus_on_request(session, title, TextField.STEP_TITLE)
    tools = row(
        (title, 1),
        button(
            "Earlier", "Move this step left.", partial(authoring.move_step, session, -1), "tight"
        ),
        button("Later", "Move this step right.", partial(authoring.move_step, session, 1), "tight"),
        button("Remove", "Remove this step.", partial(authoring.remove_step, session), "tight"),
        spacing=4,
    )
    return [_step_strip(session), tools]

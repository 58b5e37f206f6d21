"""Declare the menus and their shortcuts. The Lessons menu has a module of its own."""

import platform
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QMessageBox

from svmstudio.app.shell import clipboard
from svmstudio.app.shell.earlier_work_dialog import EarlierWorkDialog
from svmstudio.app.shell.lessons_menu import lessons_menu
from svmstudio.app.shell.main_window import MainWindow
from svmstudio.app.shell.manual_window import show_manual
from svmstudio.app.shell.menu_bar import Action, Entries, Key, Menu, MenuEntry, toggle, unlisted
from svmstudio.base.version import VERSION
from svmstudio.classroom.playing import playback
from svmstudio.classroom.writing import authoring
from svmstudio.data.columns.source import source_of
from svmstudio.data.tables.decoding import ENCODINGS, describe_encoding
from svmstudio.scene.document.scene import MAX_CLASSES
from svmstudio.scene.engine.frame import Watching
from svmstudio.scene.engine.player import Player
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.scaling import Scale
from svmstudio.views.data.columns import COLUMNS
from svmstudio.views.data.formulas import FORMULAS
from svmstudio.views.data.notes import NOTES
from svmstudio.views.data.opening import ask_for_labels, ask_to_open, open_path, reopen
from svmstudio.views.evaluate import tuning
from svmstudio.views.help_page import HELP
from svmstudio.views.kernel.new_case import NEW_CASE
from svmstudio.views.table import show_tab
from svmstudio.workbench.charts.view import Section, Tab
from svmstudio.workbench.commands import editing, manual_smo_step, predicting
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField, Tool
from svmstudio.workbench.widgets.layouts import escape_mnemonics
from svmstudio.workbench.widgets.saving import save_current
from svmstudio.workbench.widgets.terms import define_next_term


def menus(window: MainWindow) -> list[Menu]:
    return [
        _file_menu(window),
        Menu("&Edit", list(_edit_entries(window))),
        Menu("&Data", list(_data_entries(window))),
        Menu("&Solver", list(_solver_entries(window.session))),
        Menu("&View", list(_view_entries(window))),
        lessons_menu(window),
        Menu("&Help", list(_help_entries(window))),
    ]


def _opener(session: Session, section: Section) -> Callable[[], None]:
    return partial(editing.show_view, session, section.name)


def _file_menu(window: MainWindow) -> Menu:
    session = window.session
    quit_keys: tuple[str | Key, ...] = (Key.Quit,) if sys.platform == "darwin" else ("Ctrl+Q",)

    def show_notes() -> None:
        editing.show_view(session, NOTES.name)
        session.focus_requested.emit(TextField.NOTES)

    def open_action(path: Path) -> Action:
        text = escape_mnemonics(f"{path.name}  ({path.parent})")
        return Action(text, partial(open_path, session, path))

    def recent() -> Entries:
        return [open_action(path) for path in session.state.files.recent]

    def show_earlier_work() -> None:
        if window.autosaver:
            EarlierWorkDialog(window, session, window.autosaver).open()

    def encodings() -> Entries:
        names = ENCODINGS if (tried := session.state.files.last_tried) else {}
        return [
            Action(describe_encoding(name), partial(reopen, session, tried, name)) for name in names
        ]

    return Menu("&File", [
        Action("&Open…", partial(ask_to_open, session, window), (Key.Open,),
               keywords="load import data file csv excel table"),
        Menu("Open rece&nt", recent),
        Action("Earlier &work…", show_earlier_work, enabled=lambda: window.autosaver),
        Menu("Reopen with encoding", encodings, listed=False),
        None,
        Action("&Save", partial(save_current, session, window), (Key.Save,)),
        Action("Save &as…", partial(save_current, session, window, ask=True),
               ("Ctrl+Shift+S",)),
        Action("No&tes", show_notes),
        None,
        Action("Save a &report…", partial(session.pdf_requested.emit, None),
               keywords="pdf lab assignment hand in print"),
        Action("&Export a picture or animation…", partial(_export, window, "picture"), ("Ctrl+E",)),
        Menu("Export &data or the model", [
            Action("Points with α, f and ξ, as CSV…", partial(_export, window, "csv")),
            Action("Points in LIBSVM format…", partial(_export, window, "libsvm")),
            Action("The model, for svm-predict…", partial(_export, window, "model")),
            Action("Copy as a scikit-learn script", partial(_export, window, "script"),
                   keywords="python code"),
        ]),
        *unlisted(
            Action("Copy as a picture", partial(_export, window, "clipboard")),
            Action("Copy as an svm-train command", partial(_export, window, "command")),
        ),
        None,
        Action("&Quit", window.close, quit_keys),
    ])  # fmt: skip


def _export(window: MainWindow, what: str) -> None:
    # Imported late, because the first picture does not need the writers.
    from svmstudio.app.exports.export_commands import export

    export(window, window.canvas, what)


def _edit_entries(window: MainWindow) -> Iterator[MenuEntry]:
    session = window.session

    def selected() -> int:
        return len(session.selection)

    def copy() -> None:
        if selected():
            clipboard.copy_points(session)
        else:
            _export(window, "clipboard")

    def cut() -> None:
        clipboard.copy_points(session)
        editing.delete_selection(session)

    def undo_text() -> str:
        return f"Undo {_undo_label(session.history.undo_title)}"

    def redo_text() -> str:
        return f"Redo {_undo_label(session.history.redo_title)}"

    yield Action(undo_text, session.undo, (Key.Undo,), partial(editing.can_undo, session))
    redo_keys = (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y")
    yield Action(redo_text, session.redo, redo_keys, partial(editing.can_redo, session))
    yield None
    # On macOS, these keys work in a file dialog only if the entries have these titles.
    yield Action("Cut", cut, (Key.Cut,), selected)
    yield Action("Copy", copy, (Key.Copy,))
    yield Action("Paste", partial(clipboard.paste, session), (Key.Paste,))
    yield Action("Select all", partial(editing.select_all, session), (Key.SelectAll,))
    delete = partial(editing.delete_selection, session)
    yield Action("Delete the selection", delete, ("Del", "Backspace"), selected)
    relabel = partial(editing.relabel_selection, session)

    def back_out() -> None:
        if window.pane.isAncestorOf(window.focusWidget()):
            window.canvas.setFocus()
        editing.back_out(session, window.presentation.step_back)

    def tool_action(tool: Tool, key: str) -> Action:
        choose = partial(editing.set_tool, session, tool)
        return Action(
            f"{tool} tool", choose, (key,), checked=lambda: session.state.pointer.tool == tool
        )

    yield from unlisted(
        Action("Give the selection the active class", relabel, (), selected),
        Action("Deselect, or go back", back_out, ("Esc",)),
        *map(tool_action, Tool, "PSEV"),
        toggle("Snap to grid", lambda: session.scene.snap, partial(editing.set_snap, session)),
    )


def _data_entries(window: MainWindow) -> Iterator[MenuEntry]:
    session = window.session

    def labelled() -> bool:
        return session.scene.task in (Task.CLASSIFY, Task.FEATURES)

    def predict_case() -> None:
        if not session.scene.probe:
            predicting.toggle_probe(session)
        editing.show_view(session, NEW_CASE.name)

    def add_column() -> None:
        editing.show_view(session, FORMULAS.name)
        session.focus_requested.emit(TextField.FORMULA)

    def has_table() -> object:
        return source_of(session.scene)

    def scale_toggle(text: str, scale: Scale) -> Action:
        return toggle(
            text,
            lambda: session.scene.scale == scale,
            lambda on: editing.set_scale(session, scale if on else Scale.NONE),
        )

    def class_action(label: int) -> Action:
        pick, key = partial(editing.pick_class, session, label), str((label + 1) % 10)
        return Action(f"Class {label + 1}", pick, (key,), labelled)

    yield Action(
        "Samples…",
        partial(window.run_in_settings, window.settings.open_gallery),
        keywords="example data set",
    )
    redraw = partial(editing.redraw_sample, session)
    yield Action(
        "Draw the sample again", redraw, ("N",), lambda: session.scene.sample_spec, listed=False
    )
    yield Action("Table…", _opener(session, COLUMNS), (), has_table)
    yield Action("Add a column…", add_column, keywords="formula derived feature")
    yield Action(
        "Take the labels from a file…",
        partial(ask_for_labels, session, window),
        (),
        has_table,
        listed=False,
    )
    yield None
    yield Action("Predict a new case", predict_case)
    predict = partial(_export, window, "predictions")
    yield Action("Predict a file…", predict, (), lambda: session.scene.task != Task.FEATURES)
    rename = partial(window.run_in_settings, window.settings.classes.rename)
    remove = partial(editing.remove_class, session)
    keep, can_keep = editing.keep_support_vectors, editing.can_keep_support_vectors
    yield Menu("Active class", list(map(class_action, range(MAX_CLASSES))), listed=False)
    yield from unlisted(
        replace(
            toggle(
                "Write the RBF width as γ",
                lambda: session.scene.show.notation == "gamma",
                lambda on: authoring.choose_notation(session, "gamma" if on else "2sigma2"),
            ),
            keywords="type gamma sigma notation convention",
        ),
        scale_toggle("Standardise the features", Scale.STANDARD),
        scale_toggle("Scale the features to [−1, 1]", Scale.RANGE),
        Action("Add a class", partial(editing.add_class, session), (), labelled),
        Action("Rename the active class", rename, ("F2",), labelled),
        Action(
            "Remove the active class",
            remove,
            (),
            lambda: labelled() and len(session.scene.classes) > 2,
        ),
        Action("Keep only support vectors", partial(keep, session), (), partial(can_keep, session)),
        Action("Clear", partial(editing.clear, session), keywords="delete remove all points"),
    )


def _solver_entries(session: Session) -> Iterator[MenuEntry]:
    def player_action(text: str, command: Callable[[Player], None], *keys: str) -> Action:
        return Action(text, partial(session.command, command), keys)

    def go_to_start() -> None:
        if session.state.shows_slide and session.state.playback.lesson:  # As in any slide show.
            playback.go_to_step(session, 0)
        else:
            session.command(lambda player: player.seek(0))

    yield player_action("Play or pause", Player.toggle, "Space")
    yield player_action("Step", lambda player: player.step_by(1), "Right")
    yield player_action("Step back", lambda player: player.step_by(-1), "Left")
    yield player_action("Restart", Player.restart, "R")
    yield player_action("Finish", Player.finish, "End", "Z")
    move = partial(manual_smo_step.toggle, session)
    yield from unlisted(
        *(
            Action(text, partial(editing.set_watching, session, watching))
            for watching, text in (
                (Watching.INSTANT, "Show solutions instantly"),
                (Watching.SETTLE, "Watch the model settle"),
                (Watching.STEPS, "Play the textbook steps"),
            )
        ),
        Action("Go to the first step", go_to_start, ("Home", "Shift+R")),
        Action("Choose the next pair yourself", move, (), lambda: session.scene.on_smo),
        Action(
            "Tune by cross-validation",
            partial(tuning.tune, session),
            (),
            lambda: session.scene.tunable,
        ),
    )


def _view_entries(window: MainWindow) -> Iterator[MenuEntry]:
    session, resize_text = window.session, partial(editing.resize_text, window.session)

    def theme(name: str | None, text: str) -> Action:
        choose = partial(session.set_preferences, theme=name)
        return Action(text, choose, checked=lambda: session.state.preferences.theme == name)

    yield Action("Fit the view", partial(editing.fit_view, session), ("F",))
    left, right = window.toggle_settings, window.toggle_pane
    yield Action("Left panel", left, ("[", "Ctrl+B"), checked=lambda: window.settings_open)
    yield Action("Pane", right, ("]", "Ctrl+I"), checked=lambda: window.pane_open)
    yield toggle(
        "Enlarge the view", lambda: session.state.layout.enlarged,
        lambda on: session.set_layout(enlarged=on, pane_open=True), "Ctrl+5",
    )  # fmt: skip
    yield None
    themes = theme(None, "Follow the system"), theme("light", "Light"), theme("dark", "Dark")
    yield Menu("Theme", themes)
    yield Action("Larger text", partial(resize_text, 1), ("Ctrl++", "Ctrl+="))
    yield Action("Smaller text", partial(resize_text, -1), ("Ctrl+-",))
    yield toggle(
        "Reduce motion", lambda: session.state.preferences.reduced_motion,
        lambda on: session.set_preferences(reduced_motion=on),
    )  # fmt: skip
    yield from unlisted(
        Action("Normal text size", partial(resize_text, 0), ("Ctrl+0",)),
        Action("Zoom in", partial(window.canvas.zoom, 1.4), ("+", "=")),
        Action("Zoom out", partial(window.canvas.zoom, 1 / 1.4), ("-",)),
        *(
            Action(f"{tab} tab", partial(show_tab, session, tab), (f"Ctrl+{number}",))
            for number, tab in enumerate(Tab, 1)
        ),
    )


def _help_entries(window: MainWindow) -> Iterator[MenuEntry]:
    session, define = window.session, partial(define_next_term, window.session, window)

    def show_about() -> None:
        parts = f"It runs on Python {platform.python_version()} and Qt {qVersion()}."
        box = QMessageBox(window, text=f"SVM Studio {VERSION}", informativeText=parts)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setWindowTitle("About SVM Studio")
        box.setIconPixmap(window.windowIcon().pixmap(session.theme.px(64)))
        box.open()

    yield Action(
        "Manual",
        lambda: show_manual(window, session.theme),
        keywords="documentation guide tour tutorial getting started",
    )
    yield Action("Search", window.focus_search, ("Ctrl+K", "Ctrl+F"))
    yield Action("Keys and terms", _opener(session, HELP), ("F1", "Ctrl+G"))
    yield from unlisted(
        Action("Define the next term on the screen", partial(define, 1), ("I",)),
        Action("Define the previous term", partial(define, -1), ("Shift+I",)),
    )
    yield None
    yield Action("About SVM Studio", show_about, keywords="version")


def _undo_label(title: str | None) -> str:
    return escape_mnemonics(title[0].lower() + title[1:]) if title else ""

"""This module declares the menus and their shortcuts. The Teach menu has a module of its own."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from svmstudio.app.shell import clipboard
from svmstudio.app.shell.earlier_work_dialog import EarlierWorkDialog
from svmstudio.app.shell.main_window import MainWindow
from svmstudio.app.shell.menu_bar import Action, Entries, Key, Menu
from svmstudio.app.shell.teach_menu import teach_menu
from svmstudio.data.columns.source import source_of
from svmstudio.data.tables.decoding import ENCODINGS, describe_encoding
from svmstudio.scene.document.scene import MAX_CLASSES
from svmstudio.scene.engine.player import Player
from svmstudio.svm.machines.options import Task
from svmstudio.views.data.columns import COLUMNS
from svmstudio.views.data.notes import NOTES
from svmstudio.views.data.opening import ask_to_open, open_path, reopen
from svmstudio.views.evaluate import tuning
from svmstudio.views.explain.points import POINTS
from svmstudio.views.help_pages import GLOSSARY, SHORTCUTS
from svmstudio.views.solver.race import RACE
from svmstudio.workbench.commands import columns, editing, manual_smo_step, predicting
from svmstudio.workbench.session.state import Tab, TextField, Tool
from svmstudio.workbench.widgets import file_dialogs
from svmstudio.workbench.widgets.layouts import escape_mnemonics
from svmstudio.workbench.widgets.saving import save_current
from svmstudio.workbench.widgets.terms import define_next_term


def menus(window: MainWindow) -> list[Menu]:
    return [
        menu(window)
        for menu in (
            _file_menu,
            _edit_menu,
            _data_menu,
            _solver_menu,
            _view_menu,
            teach_menu,
            _help_menu,
        )
    ]


def _file_menu(window: MainWindow) -> Menu:
    session = window.session
    quit_keys: tuple[str | Key, ...] = (Key.Quit,) if sys.platform == "darwin" else ("Ctrl+Q",)

    def show_notes() -> None:
        editing.show_side_view(session, NOTES.name)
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
        Action("&Open…", partial(ask_to_open, session, window), (Key.Open,)),
        Menu("Open &recent", recent),
        Action("Earlier &work…", show_earlier_work, enabled=lambda: window.autosaver),
        Menu("Reopen with encodin&g", encodings),
        None,
        Action("&Save", partial(save_current, session, window), (Key.Save,)),
        Action("Save &as…", partial(save_current, session, window, ask=True),
               ("Ctrl+Shift+S",)),
        Action("&Notes", show_notes),
        None,
        Action("&Export a picture or animation…", partial(_export, window, "picture"), ("Ctrl+E",)),
        Menu("Export &data or the model", [
            Action("Points with α, f and ξ, as CSV…", partial(_export, window, "csv")),
            Action("Points in LIBSVM format…", partial(_export, window, "libsvm")),
            Action("The model, for svm-predict…", partial(_export, window, "model")),
        ]),
        Menu("&Copy as", [
            Action("A picture", partial(_export, window, "clipboard")),
            Action("A scikit-learn script", partial(_export, window, "script")),
            Action("An svm-train command", partial(_export, window, "command")),
        ]),
        None,
        Action("&Quit", window.close, quit_keys),
    ])  # fmt: skip


def _export(window: MainWindow, what: str) -> None:
    # Imported late, because the first picture does not need the writers.
    from svmstudio.app.exports.export_commands import export

    export(window, window.canvas, what)


def _edit_menu(window: MainWindow) -> Menu:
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

    tools = [
        Action(
            str(tool),
            partial(editing.set_tool, session, tool),
            (key,),
            checked=partial(lambda t: session.state.pointer.tool == t, tool),
        )
        for tool, key in zip(Tool, "PSEV", strict=True)
    ]
    return Menu(
        "&Edit",
        [
            Action(
                lambda: f"Undo {_undo_label(session.history.undo_title)}",
                session.undo,
                (Key.Undo,),
                lambda: session.history.undo_title,
            ),
            Action(
                lambda: f"Redo {_undo_label(session.history.redo_title)}",
                session.redo,
                (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
                lambda: session.history.redo_title,
            ),
            None,
            # On macOS, these keys work in a file dialog only if the entries have these titles.
            Action("Cut", cut, (Key.Cut,), selected),
            Action("Copy", copy, (Key.Copy,)),
            Action("Paste", partial(clipboard.paste, session), (Key.Paste,)),
            Action("Select all", partial(editing.select_all, session), (Key.SelectAll,)),
            Action(
                "Delete the selection",
                partial(editing.delete_selection, session),
                ("Del", "Backspace"),
                selected,
            ),
            Action(
                "Give the selection the active class",
                partial(editing.relabel_selection, session),
                ("L",),
                selected,
            ),
            Action(
                "Deselect, or close the view",
                partial(editing.back_out, session, window.presentation.stop),
                ("Esc",),
            ),
            None,
            *tools,
            Action(
                "Snap to grid",
                lambda: editing.set_snap(session, not session.scene.snap),
                ("G",),
                checked=lambda: session.scene.snap,
            ),
        ],
    )


def _data_menu(window: MainWindow) -> Menu:
    session = window.session

    def labelled() -> bool:
        return session.scene.task in (Task.CLASSIFY, Task.FEATURES)

    def toggle_case() -> None:
        """Open the left panel only for a case whose values are meant to be typed there."""
        if window.settings.offers_case() and not session.scene.probe:
            window.run_in_settings(window.settings.toggle_case)
        else:
            predicting.toggle_probe(session)

    classes: list[Action | Menu | None] = [
        Action(
            f"Class {label + 1}",
            partial(editing.pick_class, session, label),
            (str((label + 1) % 10),),
            labelled,
        )
        for label in range(MAX_CLASSES)
    ]
    return Menu(
        "&Data",
        [
            Action(
                "Samples…", partial(window.run_in_settings, window.settings.open_gallery), ("D",)
            ),
            Action(
                "Draw the sample again",
                partial(editing.redraw_sample, session),
                ("N",),
                lambda: session.scene.sample_spec,
            ),
            Action(
                "Columns…",
                partial(editing.show_side_view, session, COLUMNS.name),
                (),
                lambda: source_of(session.scene),
            ),
            Action(
                "Take the labels from a file…",
                partial(
                    file_dialogs.ask_for_file,
                    session,
                    window,
                    "Open the labels",
                    partial(columns.take_labels, session),
                ),
                (),
                lambda: source_of(session.scene),
            ),
            Action("Predict a new case", toggle_case, ("?",), checked=lambda: session.scene.probe),
            Action(
                "Predict a file…",
                partial(_export, window, "predictions"),
                enabled=lambda: session.scene.task != Task.FEATURES,
            ),
            Action(
                "Standardise the features",
                lambda: editing.set_standardised(session, not session.scene.scaling),
                checked=lambda: session.scene.scaling,
            ),
            None,
            Menu("Active class", classes),
            Action("Add a class", partial(editing.add_class, session), (), labelled),
            Action(
                "Rename the active class",
                partial(window.run_in_settings, window.settings.classes.rename),
                ("F2", "Shift+N"),
                labelled,
            ),
            Action(
                "Remove the active class",
                partial(editing.remove_class, session),
                (),
                lambda: labelled() and len(session.scene.classes) > 2,
            ),
            None,
            Action(
                "Keep only support vectors",
                partial(editing.keep_support_vectors, session),
                (),
                partial(editing.can_keep_support_vectors, session),
            ),
            Action("Clear", partial(editing.clear, session)),
        ],
    )


def _solver_menu(window: MainWindow) -> Menu:
    session = window.session

    def player_action(text: str, command: Callable[[Player], None], *keys: str) -> Action:
        return Action(text, partial(session.command, command), keys)

    def uses_smo() -> bool:
        return session.scene.on_smo

    return Menu(
        "&Solver",
        [
            Action(
                "Watch the steps",
                lambda: editing.set_watch(session, not session.state.solver.watch),
                ("W",),
                checked=lambda: session.state.solver.watch,
            ),
            None,
            player_action("Play or pause", Player.toggle, "Space"),
            player_action("Step", lambda player: player.step_by(1), "Right"),
            player_action("Step back", lambda player: player.step_by(-1), "Left"),
            player_action("Restart", Player.restart, "R"),
            player_action("Go to the first step", lambda player: player.seek(0), "Home", "Shift+R"),
            player_action("Finish", Player.finish, "End", "Z"),
            None,
            Action(
                "Your move",
                partial(manual_smo_step.toggle, session),
                ("M",),
                uses_smo,
                lambda: session.state.solver.chosen_rows is not None,
            ),
            Action(
                "Race the optimisers",
                partial(editing.show_side_view, session, RACE.name),
                (),
                uses_smo,
            ),
        ],
    )


def _view_menu(window: MainWindow) -> Menu:
    session = window.session
    tabs = [
        Action(f"{name} tab", partial(window.show_tab, name), (f"Ctrl+{number}",))
        for number, name in enumerate((Tab.EXPLAIN, Tab.SOLVER, Tab.KERNEL, Tab.EVALUATE), 1)
    ]
    themes: list[Action | Menu | None] = [
        Action(
            text,
            partial(session.set_preferences, theme=name),
            checked=partial(lambda n: session.state.preferences.theme == n, name),
        )
        for name, text in ((None, "Follow the system"), ("light", "Light"), ("dark", "Dark"))
    ]
    return Menu(
        "&View",
        [
            Action("Fit the view", partial(editing.fit_view, session), ("F",)),
            Action("Zoom in", partial(window.canvas.zoom, 1.4), ("+", "=")),
            Action("Zoom out", partial(window.canvas.zoom, 1 / 1.4), ("-",)),
            Action("Next kernel", partial(editing.next_kernel, session), ("K",)),
            Action(
                "Next fold",
                partial(tuning.step_fold, session, 1),
                ("O",),
                lambda: session.scene.tunable,
            ),
            None,
            Action(
                "Left panel",
                window.toggle_settings,
                ("[", "Ctrl+B"),
                checked=lambda: window.settings_open,
            ),
            Action(
                "Right panel",
                window.toggle_inspector,
                ("]", "Ctrl+I"),
                checked=lambda: window.inspector_open,
            ),
            *tabs,
            Action(
                "Table of points",
                partial(editing.show_side_view, session, POINTS.name),
                ("Ctrl+5",),
            ),
            None,
            Menu("Theme", themes),
            Action("Larger text", partial(editing.resize_text, session, 1), ("Ctrl++", "Ctrl+=")),
            Action("Smaller text", partial(editing.resize_text, session, -1), ("Ctrl+-",)),
            Action("Normal text size", partial(editing.resize_text, session, 0), ("Ctrl+0",)),
        ],
    )


def _help_menu(window: MainWindow) -> Menu:
    show = partial(editing.show_side_view, window.session)
    define = partial(define_next_term, window.session, window)
    return Menu(
        "&Help",
        [
            Action("Define the next term on the screen", partial(define, 1), ("I",)),
            Action("Define the previous term", partial(define, -1), ("Shift+I",)),
            None,
            Action("Keys and mouse", partial(show, SHORTCUTS.name), ("F1", "Ctrl+K")),
            Action("Glossary", partial(show, GLOSSARY.name), ("Shift+F1", "Ctrl+G")),
        ],
    )


def _undo_label(title: str | None) -> str:
    return escape_mnemonics(title[0].lower() + title[1:]) if title else ""

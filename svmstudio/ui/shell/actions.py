"""Every menu entry and key, declared once."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QKeySequence

from svmstudio.engine.player import Player
from svmstudio.formats.columns.source import source_of
from svmstudio.formats.readers.decoding import ENCODINGS, describe_encoding
from svmstudio.machines.options import Task
from svmstudio.scene.scene import MOST_CLASSES
from svmstudio.session.commands import editing, guessing, tuning, your_move
from svmstudio.session.commands.opening import open_path, reopen
from svmstudio.session.lessons import authoring, playback
from svmstudio.session.state import Tool
from svmstudio.ui.panels.inspector import TABS
from svmstudio.ui.shell import clipboard
from svmstudio.ui.widgets import file_dialogs
from svmstudio.ui.widgets.layouts import literal

if TYPE_CHECKING:
    from svmstudio.ui.shell.main_window import Window

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    text: str | Callable[[], str]
    run: Callable[[], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None


@dataclass(frozen=True)
class Menu:
    title: str
    entries: "Entries | Callable[[], Entries]"
    """None is a separator. A function is called each time that the menu opens."""


Entries = Sequence[Action | Menu | None]


def menus(window: "Window") -> list[Menu]:
    return [menu(window) for menu in (_file, _edit, _data, _solver, _view, _teach, _help)]


def _file(window: "Window") -> Menu:
    studio = window.studio
    quit_keys: tuple[str | Key, ...] = (Key.Quit,) if sys.platform == "darwin" else ("Ctrl+Q",)

    def notes() -> None:
        editing.show_second(studio, "notes")
        window.start_typing("Notes")

    def opener(text: str, path: Path, own: bool) -> Action:
        return Action(literal(text), partial(open_path, studio, path, own=own))

    def recent() -> Entries:
        return [opener(f"{path.name}  ({path.parent})", path, True) for path in studio.desk.recent]

    def earlier() -> Entries:
        saves = window.autosaver.earlier_work() if window.autosaver else []
        if not saves:
            return []
        browse = partial(file_dialogs.ask_for_earlier_work, studio, window, saves[0][1].parent)
        return [*(opener(text, path, False) for text, path in saves), Action("Older work…", browse)]

    def encodings() -> Entries:
        names = ENCODINGS if (tried := studio.desk.last_tried) else {}
        return [
            Action(describe_encoding(name), partial(reopen, studio, tried, name)) for name in names
        ]

    return Menu("&File", [
        Action("&Open…", partial(file_dialogs.ask_to_open, studio, window), (Key.Open,)),
        Menu("Open &recent", recent),
        Menu("Earlier &work", earlier),
        Menu("Reopen with encodin&g", encodings),
        None,
        Action("&Save", partial(file_dialogs.save_current, studio, window), (Key.Save,)),
        Action("Save &as…", partial(file_dialogs.save_current, studio, window, True), ("Ctrl+Shift+S",)),
        Action("&Notes", notes),
        None,
        Action("&Export a picture or animation…", partial(_export, window, "picture"), ("Ctrl+E",)),
        Menu("Export &data", [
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


def _export(window: "Window", what: str) -> None:
    from svmstudio.ui.exports.export_commands import (
        export,  # the first picture does not need the writers
    )

    export(window, window.canvas, what)


def _edit(window: "Window") -> Menu:
    studio = window.studio

    def selected() -> int:
        return len(studio.selection)

    def copy() -> None:
        if selected():
            clipboard.copy_points(studio)
        else:
            _export(window, "clipboard")

    tools = [
        Action(
            str(tool),
            partial(studio.arrange, tool=tool),
            (key,),
            checked=partial(lambda t: studio.desk.tool == t, tool),
        )
        for tool, key in zip(Tool, "PSEV", strict=True)
    ]
    return Menu(
        "&Edit",
        [
            Action(
                lambda: f"Undo {_lower(studio.history.undo_title)}",
                studio.undo,
                (Key.Undo,),
                lambda: studio.history.undo_title,
            ),
            Action(
                lambda: f"Redo {_lower(studio.history.redo_title)}",
                studio.redo,
                (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
                lambda: studio.history.redo_title,
            ),
            None,
            Action("Copy the selection, or the picture", copy, (Key.Copy,)),
            Action("Paste points or a table", partial(clipboard.paste, studio), (Key.Paste,)),
            Action("Select all", partial(editing.select_all, studio), (Key.SelectAll,)),
            Action(
                "Delete the selection",
                partial(editing.delete_selection, studio),
                ("Del", "Backspace"),
                selected,
            ),
            Action(
                "Give the selection the active class",
                partial(editing.relabel_selection, studio),
                ("L",),
                selected,
            ),
            Action(
                "Deselect, close or leave",
                partial(editing.back_out, studio, window.presenter.stop),
                ("Esc",),
            ),
            None,
            *tools,
            Action(
                "Snap to grid",
                lambda: editing.set_snap(studio, not studio.scene.snap),
                ("G",),
                checked=lambda: studio.scene.snap,
            ),
        ],
    )


def _data(window: "Window") -> Menu:
    studio = window.studio

    def labelled() -> bool:
        return studio.scene.task in (Task.CLASSIFY, Task.FEATURES)

    classes: list[Action | Menu | None] = [
        Action(
            f"Class {label + 1}",
            partial(editing.pick_class, studio, label),
            (str((label + 1) % 10),),
            labelled,
        )
        for label in range(MOST_CLASSES)
    ]
    return Menu(
        "&Data",
        [
            Action("Samples…", partial(window.in_settings, window.settings.open_gallery), ("D",)),
            Action(
                "Draw the sample again",
                partial(editing.redraw_sample, studio),
                ("N",),
                lambda: studio.scene.draw,
            ),
            Action(
                "Columns…",
                partial(editing.show_second, studio, "columns"),
                (),
                lambda: source_of(studio.scene),
            ),
            Action(
                "Standardise the axes",
                lambda: editing.set_standardised(studio, not studio.scene.scaling),
                checked=lambda: studio.scene.scaling,
            ),
            None,
            Menu("Active class", classes),
            Action("Add a class", partial(editing.add_class, studio), (), labelled),
            Action(
                "Rename the active class",
                partial(window.in_settings, window.settings.classes.rename),
                ("F2",),
                labelled,
            ),
            Action(
                "Remove the active class",
                partial(editing.remove_class, studio),
                (),
                lambda: labelled() and len(studio.scene.classes) > 2,
            ),
            None,
            Action(
                "Keep only support vectors",
                partial(editing.keep_support_vectors, studio),
                (),
                partial(editing.can_keep_support_vectors, studio),
            ),
            Action("Clear", partial(editing.clear, studio)),
        ],
    )


def _solver(window: "Window") -> Menu:
    studio = window.studio

    def transport(text: str, key: str, command: Callable[[Player], None]) -> Action:
        return Action(text, partial(studio.command, command), (key,))

    def steps() -> bool:
        return studio.scene.on_smo

    return Menu(
        "&Solver",
        [
            Action(
                "Watch the steps",
                lambda: editing.set_watch(studio, not studio.desk.watch),
                ("W",),
                checked=lambda: studio.desk.watch,
            ),
            None,
            transport("Play or pause", "Space", Player.toggle),
            transport("Step", "Right", lambda player: player.step_by(1)),
            transport("Step back", "Left", lambda player: player.step_by(-1)),
            transport("Restart", "R", Player.restart),
            transport("Go to the first step", "Home", lambda player: player.seek(0)),
            transport("Finish", "End", Player.finish),
            None,
            Action(
                "Your move",
                partial(your_move.toggle, studio),
                ("M",),
                steps,
                lambda: studio.desk.choosing is not None,
            ),
            Action("Race the optimisers", partial(editing.show_second, studio, "race"), (), steps),
            Action("Next kernel", partial(editing.next_kernel, studio), ("K",)),
            Action(
                "Next fold",
                partial(tuning.step_fold, studio, 1),
                ("O",),
                lambda: studio.scene.tunable,
            ),
        ],
    )


def _view(window: "Window") -> Menu:
    studio = window.studio
    tabs = [
        Action(f"{name} tab", partial(window.show_tab, name), (f"Ctrl+{number}",))
        for number, name in enumerate(TABS, 1)
    ]
    themes: list[Action | Menu | None] = [
        Action(
            text,
            partial(studio.arrange, theme=name),
            checked=partial(lambda n: studio.desk.theme == n, name),
        )
        for name, text in ((None, "Follow the system"), ("light", "Light"), ("dark", "Dark"))
    ]
    return Menu(
        "&View",
        [
            Action("Fit the view", partial(editing.fit_view, studio), ("F",)),
            Action("Zoom in", partial(window.canvas.zoom, 1.4), ("+", "=")),
            Action("Zoom out", partial(window.canvas.zoom, 1 / 1.4), ("-",)),
            Action(
                "Probe",
                partial(editing.toggle_probe, studio),
                ("?",),
                checked=lambda: studio.scene.probe,
            ),
            None,
            Action(
                "Left panel",
                window.toggle_settings,
                ("[",),
                checked=lambda: studio.desk.settings_open,
            ),
            Action(
                "Inspector", window.toggle_inspector, ("]",), checked=lambda: window.inspector_open
            ),
            *tabs,
            None,
            Menu("Theme", themes),
            Action("Larger text", partial(editing.resize_text, studio, 1), ("Ctrl++", "Ctrl+=")),
            Action("Smaller text", partial(editing.resize_text, studio, -1), ("Ctrl+-",)),
            Action("Usual text", partial(editing.resize_text, studio, 0), ("Ctrl+0",)),
        ],
    )


def _teach(window: "Window") -> Menu:
    studio, presenter = window.studio, window.presenter

    def displays() -> Entries:
        return [
            Action(literal(f"Display {number} {screen.name()}"), partial(presenter.start, screen))
            for number, screen in enumerate(QGuiApplication.screens(), 1)
        ]

    def turn(by: int) -> None:
        window.setFocus()  # or the clicker's next key would be typed into a box
        playback.turn(studio, by)

    def in_lesson() -> object:
        return studio.desk.lesson

    return Menu(
        "&Teach",
        [
            Action("Lessons", partial(editing.toggle_browser, studio), ("Ctrl+L",)),
            Action("Next step", partial(turn, 1), ("PgDown",)),
            Action("Previous step", partial(turn, -1), ("PgUp",)),
            Action("Reset the step", partial(playback.reset_step, studio), ("Ctrl+R",), in_lesson),
            Action("Leave the lesson", partial(playback.leave, studio), ("Ctrl+W",), in_lesson),
            None,
            Action("Write a lesson", partial(authoring.open_editor, studio)),
            Action(
                "Add this scene as a step", partial(authoring.add_step, studio, window), ("Ctrl+T",)
            ),
            None,
            # A clicker's third button sends B or a full stop.
            Action(
                "Hide the answer",
                partial(guessing.toggle_answer, studio),
                ("H", "B", "."),
                checked=lambda: not studio.scene.show.answer,
            ),
            Action(
                "Beat the solver",
                partial(guessing.toggle_contest, studio),
                ("T",),
                checked=lambda: studio.scene.guessing,
            ),
            None,
            Action(
                "Present",
                presenter.toggle,
                ("F5", "Shift+F5"),
                checked=lambda: studio.desk.presenting,
            ),
            Menu("Present on", displays),
        ],
    )


def _help(window: "Window") -> Menu:
    show = partial(editing.show_second, window.studio)
    return Menu(
        "&Help",
        [
            Action("Keys and mouse", partial(show, "keys"), ("F1",)),
            Action("Glossary", partial(show, "glossary"), ("Shift+F1",)),
        ],
    )


def _lower(title: str | None) -> str:
    return f"{title[0].lower()}{title[1:]}".replace("&", "&&") if title else ""

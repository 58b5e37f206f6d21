"""Every menu entry and key, declared once."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from svmstudio.engine.player import Player
from svmstudio.formats.source import source_of
from svmstudio.machines.options import Task
from svmstudio.scene.scene import MOST_CLASSES
from svmstudio.ui import commands, files, your_move
from svmstudio.ui.desk import Tool
from svmstudio.ui.panels.inspector import TABS

if TYPE_CHECKING:
    from svmstudio.ui.window import Window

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
    entries: "list[Action | Menu | None]"
    """None is a separator."""


def menus(window: "Window") -> list[Menu]:
    return [_file(window), _edit(window), _data(window), _solver(window), _view(window)]


def _file(window: "Window") -> Menu:
    quit_keys: tuple[str | Key, ...] = (Key.Quit,) if sys.platform == "darwin" else ("Ctrl+Q",)
    return Menu("&File", [
        Action("&Open…", partial(files.ask_to_open, window.studio, window), (Key.Open,)),
        None,
        Action("&Quit", window.close, quit_keys),
    ])  # fmt: skip


def _edit(window: "Window") -> Menu:
    studio = window.studio

    def selected() -> int:
        return len(studio.selection)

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
            Action("Select all", partial(commands.select_all, studio), (Key.SelectAll,)),
            Action(
                "Delete the selection",
                partial(commands.delete_selection, studio),
                ("Del", "Backspace"),
                selected,
            ),
            Action(
                "Give the selection the active class",
                partial(commands.relabel_selection, studio),
                ("L",),
                selected,
            ),
            Action("Deselect, or close the view", partial(commands.back_out, studio), ("Esc",)),
            None,
            *tools,
            Action(
                "Snap to grid",
                lambda: commands.set_snap(studio, not studio.scene.snap),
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
            partial(commands.pick_class, studio, label),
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
                partial(commands.redraw_sample, studio),
                ("N",),
                lambda: studio.scene.draw,
            ),
            Action(
                "Columns…",
                partial(commands.show_second, studio, "columns"),
                (),
                lambda: source_of(studio.scene),
            ),
            Action(
                "Standardise the axes",
                lambda: commands.set_standardised(studio, not studio.scene.scaling),
                checked=lambda: studio.scene.scaling,
            ),
            None,
            Menu("Active class", classes),
            Action("Add a class", partial(commands.add_class, studio), (), labelled),
            Action(
                "Rename the active class",
                partial(window.in_settings, window.settings.classes.rename),
                ("F2",),
                labelled,
            ),
            Action(
                "Remove the active class",
                partial(commands.remove_class, studio),
                (),
                lambda: labelled() and len(studio.scene.classes) > 2,
            ),
            None,
            Action(
                "Keep only support vectors",
                partial(commands.keep_support_vectors, studio),
                (),
                partial(commands.can_keep_support_vectors, studio),
            ),
            Action("Clear", partial(commands.clear, studio)),
        ],
    )


def _solver(window: "Window") -> Menu:
    studio = window.studio

    def transport(text: str, key: str, command: Callable[[Player], None]) -> Action:
        return Action(text, partial(studio.command, command), (key,))

    def steps() -> bool:
        return studio.scene.machine.formulation is not None

    return Menu(
        "&Solver",
        [
            Action(
                "Watch the steps",
                lambda: commands.set_watch(studio, not studio.desk.watch),
                ("W",),
                checked=lambda: studio.desk.watch,
            ),
            None,
            transport("Play or pause", "Space", Player.toggle),
            transport("Step", "Right", lambda player: player.step_by(1)),
            transport("Step back", "Left", lambda player: player.step_by(-1)),
            transport("Restart from α = 0", "R", Player.restart),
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
            Action("Race the optimisers", partial(commands.show_second, studio, "race"), (), steps),
            Action("Next kernel", partial(commands.next_kernel, studio), ("K",)),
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
            Action("Fit the view", partial(commands.fit_view, studio), ("F",)),
            Action("Zoom in", partial(window.canvas.zoom, 1.4), ("+", "=")),
            Action("Zoom out", partial(window.canvas.zoom, 1 / 1.4), ("-",)),
            Action(
                "Probe",
                partial(commands.toggle_probe, studio),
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
        ],
    )


def _lower(title: str | None) -> str:
    return f"{title[0].lower()}{title[1:]}".replace("&", "&&") if title else ""

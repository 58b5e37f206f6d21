"""This module builds the menus from their declarations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from svmstudio.workbench.widgets.number_control import Entry

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    """A menu entry, with its command, its shortcuts and its state."""

    text: str | Callable[[], str]
    run: Callable[[], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None


@dataclass(frozen=True)
class Menu:
    """A titled list of actions and submenus."""

    title: str
    entries: "Entries | Callable[[], Entries]"
    """The entries, where None is a separator. A function is called each time the menu opens."""


MenuEntry = Action | Menu | None
Entries = Sequence[MenuEntry]


def toggle(
    text: str, read: Callable[[], object], write: Callable[[bool], object], *keys: str
) -> Action:
    """Return an entry with a tick, which turns something on or off."""
    return Action(text, lambda: write(not read()), keys, checked=read)


def shortcuts(action: Action) -> list[QKeySequence]:
    sequences: list[QKeySequence] = []
    for key in action.keys:
        for sequence in (
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        ):
            if sequence not in sequences:  # Qt ignores a shortcut that is listed twice.
                sequences.append(sequence)
    return sequences


def build_menus(window: QMainWindow, declared: list[Menu]) -> None:
    for menu in declared:
        _fill_menu(window, window.menuBar().addMenu(menu.title), menu)


def _fill_menu(window: QMainWindow, qt_menu: QMenu, menu: Menu) -> None:
    """Add the declared entries to a Qt menu.

    An entry is disabled only while its menu is open, so that no entry needs updating during a drag.
    """
    if callable(menu.entries):
        qt_menu.aboutToShow.connect(partial(_rebuild_menu, qt_menu, menu.entries))
        return
    pairs = []
    for entry in menu.entries:
        if entry is None:
            qt_menu.addSeparator()
        elif isinstance(entry, Menu):
            _fill_menu(window, qt_menu.addMenu(entry.title), entry)
        else:
            action = QAction(entry.text if isinstance(entry.text, str) else entry.text(), window)
            action.setShortcuts(shortcuts(entry))
            action.setData(menu.title.replace("&", ""))
            action.setCheckable(entry.checked is not None)
            action.triggered.connect(partial(_run, entry))
            qt_menu.addAction(action)
            window.addAction(action)  # Its shortcut must work while the menu bar is hidden.
            pairs.append((entry, action))
    qt_menu.aboutToShow.connect(partial(_update_actions, pairs))
    qt_menu.aboutToHide.connect(partial(_enable_all, pairs))


def _rebuild_menu(qt_menu: QMenu, entries: Callable[[], Entries]) -> None:
    qt_menu.clear()
    for entry in entries():
        assert isinstance(entry, Action) and isinstance(entry.text, str)
        qt_menu.addAction(entry.text).triggered.connect(partial(_run, entry))
    if qt_menu.isEmpty():
        qt_menu.addAction("None yet").setEnabled(False)


def _run(entry: Action, _: bool = False) -> None:
    # A typed value belongs to this scene, and the command may replace the scene.
    if isinstance(focused := QApplication.focusWidget(), Entry):
        focused.commit()
    if entry.enabled is None or entry.enabled():
        entry.run()


def _enable_all(pairs: list[tuple[Action, QAction]]) -> None:
    for _, action in pairs:
        action.setEnabled(True)


def _update_actions(pairs: list[tuple[Action, QAction]]) -> None:
    for entry, action in pairs:
        action.setText(entry.text if isinstance(entry.text, str) else entry.text())
        action.setEnabled(entry.enabled is None or bool(entry.enabled()))
        action.setChecked(entry.checked is not None and bool(entry.checked()))

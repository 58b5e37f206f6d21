"""Build the menus from their declarations."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from svmstudio.workbench.widgets.entry import Entry
from svmstudio.workbench.widgets.key_names import shortcuts_text
from svmstudio.workbench.words.search import Kind, Searchable

Key = QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    """A menu entry, with its command, its shortcuts and its state."""

    text: str | Callable[[], str]
    run: Callable[[], object]
    keys: tuple[str | Key, ...] = ()
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None
    listed: bool = True
    """Whether a menu shows it. Otherwise only its keys and the search run it."""
    keywords: str = ""

    @property
    def label(self) -> str:
        return self.text if isinstance(self.text, str) else self.text()


@dataclass(frozen=True)
class Menu:
    """A titled list of actions and submenus."""

    title: str
    entries: "Entries | Callable[[], Entries]"
    """The entries, where None is a separator. A function is called each time the menu opens."""
    listed: bool = True


MenuEntry = Action | Menu | None
Entries = Sequence[MenuEntry]


def toggle(
    text: str, read: Callable[[], object], write: Callable[[bool], object], *keys: str
) -> Action:
    """Return an entry with a tick, which turns something on or off."""
    return Action(text, lambda: write(not read()), keys, checked=read)


def unlisted(*actions: Action) -> list[Action]:
    """Return commands that have a control of their own in the window, or are seldom needed."""
    return [replace(action, listed=False) for action in actions]


def searchable_commands(menus: Sequence[MenuEntry], prefix: str = "") -> Iterator[Searchable]:
    """Yield every command that can be run now, under its submenu's title if it has one."""
    for entry in menus:
        if isinstance(entry, Menu):
            entries = entry.entries() if callable(entry.entries) else entry.entries
            yield from searchable_commands(entries, f"{_plain(entry.title)}: ")
        elif entry is not None and (entry.enabled is None or entry.enabled()):
            keys = shortcuts_text(shortcuts(entry)) if entry.keys else ""
            title = prefix + _plain(entry.label)
            yield Searchable(Kind.COMMAND, title, partial(_run, entry), keys, entry.keywords)


def _plain(label: str) -> str:
    return re.sub("&(.)", r"\1", label)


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
            submenu = qt_menu.addMenu(entry.title)
            submenu.menuAction().setVisible(entry.listed)
            _fill_menu(window, submenu, entry)
        else:
            action = QAction(entry.label, window)
            action.setShortcuts(shortcuts(entry))
            action.setData(menu.title.replace("&", ""))
            action.setCheckable(entry.checked is not None)
            action.triggered.connect(partial(_run, entry))
            if entry.listed:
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
        action.setText(entry.label)
        action.setEnabled(entry.enabled is None or bool(entry.enabled()))
        action.setChecked(entry.checked is not None and bool(entry.checked()))

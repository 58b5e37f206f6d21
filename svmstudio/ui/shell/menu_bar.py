"""Builds the menus from their declarations."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu  # fmt: skip

from svmstudio.ui.shell.actions import Action, Entries, Menu


def shortcuts(action: Action) -> list[QKeySequence]:
    found: list[QKeySequence] = []
    for key in action.keys:
        for sequence in (
            [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        ):
            if sequence not in found:  # a key that is listed twice would be ambiguous, and dead
                found.append(sequence)
    return found


def build_menus(window: QMainWindow, declared: list[Menu]) -> None:
    for menu in declared:
        _fill(window, window.menuBar().addMenu(menu.title), menu)


def _fill(window: QMainWindow, made: QMenu, menu: Menu) -> None:
    """An entry is greyed only while its menu is open, so that following a drag costs nothing."""
    if callable(menu.entries):
        made.aboutToShow.connect(partial(_list, made, menu.entries))
        return
    pairs = []
    for entry in menu.entries:
        if entry is None:
            made.addSeparator()
        elif isinstance(entry, Menu):
            _fill(window, made.addMenu(entry.title), entry)
        else:
            action = QAction(entry.text if isinstance(entry.text, str) else entry.text(), window)
            action.setShortcuts(shortcuts(entry))
            action.setData(menu.title.replace("&", ""))
            action.setCheckable(entry.checked is not None)
            action.triggered.connect(partial(_run, entry))
            made.addAction(action)
            window.addAction(action)  # so that its key works while the menu bar is hidden
            pairs.append((entry, action))
    made.aboutToShow.connect(partial(_show, pairs))
    made.aboutToHide.connect(partial(_enable, pairs))


def _list(made: QMenu, entries: Callable[[], Entries]) -> None:
    made.clear()
    for entry in entries():
        assert isinstance(entry, Action) and isinstance(entry.text, str)
        made.addAction(entry.text).triggered.connect(partial(_run, entry))
    if made.isEmpty():
        made.addAction("None yet").setEnabled(False)


def _run(entry: Action, _: bool = False) -> None:
    if entry.enabled is None or entry.enabled():
        entry.run()


def _enable(pairs: list[tuple[Action, QAction]]) -> None:
    for _, action in pairs:
        action.setEnabled(True)


def _show(pairs: list[tuple[Action, QAction]]) -> None:
    for entry, action in pairs:
        action.setText(entry.text if isinstance(entry.text, str) else entry.text())
        action.setEnabled(entry.enabled is None or bool(entry.enabled()))
        action.setChecked(entry.checked is not None and bool(entry.checked()))

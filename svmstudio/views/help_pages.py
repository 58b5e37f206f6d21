"""Show the two pages of help: the shortcuts and the glossary."""

from functools import partial
from html import escape
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMainWindow, QTextBrowser, QVBoxLayout, QWidget

from svmstudio.base.html_tables import html_table
from svmstudio.workbench.canvas.keyboard import KEYS
from svmstudio.workbench.charts.view import View, never
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.key_names import native_keys, shortcuts_text
from svmstudio.workbench.widgets.layouts import fill, set_accessible_text
from svmstudio.workbench.words.glossary import glossary

_MOUSE_ACTIONS = (
    ("Click", "Add a point of the active class"),
    ("Right-click, Shift+click", "Add a point of the other class"),
    ("Drag", "Move a point, or pan"),
    ("Scroll, pinch", "Zoom the plot or an enlarged chart"),
    ("Right-drag, Shift+drag", "Pan a chart that is zoomed in"),
    ("Alt+click", "Put the new case there"),
)
_CHART_KEYS = (
    ("Shift+arrows, Enter", "In a chart that Tab has reached: aim and click, or turn the lift"),
)


def _text_browser(name: str) -> QTextBrowser:
    page = QTextBrowser(openLinks=False)
    set_accessible_text(page, name)
    page.setToolTip("")
    page.setStyleSheet("border: none")
    return page


def glossary_pane(_: Session) -> QWidget:
    page = _text_browser("Glossary")
    terms = sorted(glossary().values(), key=lambda term: term.title.casefold())
    page.setHtml("".join(f"<p><b>{escape(t.title)}.</b> {escape(t.text)}</p>" for t in terms))
    return page


class KeysPane(QWidget):
    """A page that lists the shortcuts. It reads them from the menus, so the two always agree."""

    def __init__(self, _: Session) -> None:
        super().__init__()
        self._page = _text_browser("Keys")
        fill(QVBoxLayout(self), self._page)

    def showEvent(self, event: QShowEvent) -> None:
        window = self.window()
        assert isinstance(window, QMainWindow)
        groups: dict[str, Any] = {"Mouse": _MOUSE_ACTIONS, "Canvas and charts": KEYS + _CHART_KEYS}
        for action in window.actions():
            if action.shortcuts():
                keys = shortcuts_text(action.shortcuts())
                groups.setdefault(action.data(), []).append((keys, action.iconText()))
        groups["Active class"] = [
            ("1 to 9, 0", "Choose the class that a click adds (with Shift on a French keyboard)")
        ]
        rows: list[list[str]] = []
        for title, keys in groups.items():
            rows.append([f"<h3>{title}</h3>"])
            rows += ([f"<b>{escape(native_keys(key))}</b>", escape(use)] for key, use in keys)
        self._page.setHtml(html_table(rows, "cellpadding=3", text_columns=2))


_page = partial(View, tab=None, reveals_answer=False, listed=never)
SHORTCUTS = _page(
    name="keys", title="Keys and mouse", caption="List every shortcut.", pane=KeysPane
)
GLOSSARY = _page(
    name="glossary", title="Glossary", caption="Read every definition.", pane=glossary_pane
)

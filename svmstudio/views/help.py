"""These side views show text: the scene's notes, the shortcuts and the glossary."""

from dataclasses import replace
from html import escape
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMainWindow, QTextBrowser, QVBoxLayout, QWidget

from svmstudio.workbench.canvas.keyboard import KEYS
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import TextField
from svmstudio.workbench.widgets.controls import bind
from svmstudio.workbench.widgets.key_names import native_keys, shortcuts_text
from svmstudio.workbench.widgets.layouts import column, fill, set_accessible_text
from svmstudio.workbench.widgets.text_boxes import focus_on_request, text_box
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


def notes_pane(session: Session) -> QWidget:
    gesture = object()
    box = text_box(
        session,
        "Notes",
        lambda: session.scene.notes,
        lambda text: session.edit("Write notes", lambda s: replace(s, notes=text), gesture),
    )
    focus_on_request(session, box, TextField.NOTES)
    box.setPlaceholderText("Whatever you write here is saved with the scene.")

    def refresh() -> None:
        # The notes of a hand-in are its author's, and nothing that is typed there is kept.
        box.setReadOnly(bool(session.state.homework.viewed and session.state.playback.lesson))

    bind(session, box, refresh)
    return column(box, margins=(6, 2, 6, 6))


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
        rows = "".join(
            f"<tr><td colspan=2><h3>{title}</h3></td></tr>"
            + "".join(
                f"<tr><td><b>{escape(native_keys(k))}</b></td><td>{escape(v)}</td></tr>"
                for k, v in keys
            )
            for title, keys in groups.items()
        )
        self._page.setHtml(f"<table cellpadding=3>{rows}</table>")

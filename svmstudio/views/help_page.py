"""Show the keys and the glossary on one page, which can be searched."""

from functools import partial
from html import escape

from PySide6.QtWidgets import QLineEdit, QTextBrowser, QWidget

from svmstudio.base.html_tables import html_table
from svmstudio.base.settings import Setting
from svmstudio.workbench.canvas.keyboard import KEYS
from svmstudio.workbench.charts.view import Finding, Section, no_work
from svmstudio.workbench.commands import editing
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind_while_visible
from svmstudio.workbench.widgets.key_names import native_keys, shortcuts_text
from svmstudio.workbench.widgets.layouts import column, set_accessible_text
from svmstudio.workbench.words.glossary import glossary

_MOUSE_ACTIONS = (
    ("Click", "Add a point of the active class"),
    ("Right-click, Shift+click", "Add a point of the other class"),
    ("Drag", "Move a point, or pan"),
    ("Scroll, pinch", "Zoom the plot or a chart (with Ctrl, if the pane scrolls)"),
    ("Right-drag, Shift+drag", "Pan a chart that is zoomed in"),
    ("Alt+click", "Put the new case there"),
)
_CHART_KEYS = (
    ("Shift+arrows, Enter", "In a chart that Tab has reached: aim and click, or turn the lift"),
)


_WORDS = Setting("")
"""The words by which the page is filtered."""


def look_up(session: Session, words: str) -> None:
    with session.batch():
        session.set_setting(_WORDS, words)
        editing.show_view(session, HELP.other_names[0])


def _key_groups(window: QWidget) -> dict[str, list[tuple[str, str]]]:
    """Read the shortcuts from the menus, so that the two always agree."""
    groups = {"Mouse": [*_MOUSE_ACTIONS], "Canvas and charts": [*KEYS, *_CHART_KEYS]}
    for action in window.actions():
        if action.shortcuts():
            groups.setdefault(action.data(), []).append(
                (shortcuts_text(action.shortcuts()), action.iconText())
            )
    groups["Active class"] = [
        ("1 to 9, 0", "Choose the class that a click adds (with Shift on a French keyboard)")
    ]
    return groups


def _keys_html(window: QWidget, words: str) -> str:
    html = ""
    for title, keys in _key_groups(window).items():
        rows = [
            [f"<b>{escape(native_keys(key))}</b>", escape(use)]
            for key, use in keys
            if words in f"{key} {use}".casefold()
        ]
        html += (
            f"<h3>{title}</h3>{html_table(rows, 'cellpadding=3', text_columns=2)}" if rows else ""
        )
    return html


def _terms_html(words: str) -> str:
    terms = [
        term for term in glossary().values() if words in f"{term.title} {term.text}".casefold()
    ]
    terms.sort(
        key=lambda term: (not term.title.casefold().startswith(words), term.title.casefold())
    )
    entries = "".join(f"<p><b>{escape(term.title)}.</b> {escape(term.text)}</p>" for term in terms)
    return entries and f"<h3>Terms</h3>{entries}"


def _help(session: Session) -> QWidget:
    field, page = (
        QLineEdit(placeholderText="Find a key or a term", maxLength=200),
        QTextBrowser(openLinks=False),
    )
    shown = ""

    def refresh() -> None:
        nonlocal shown
        if field.text() != session.setting(_WORDS):
            field.setText(session.setting(_WORDS))
        words = session.setting(_WORDS).strip().casefold()
        parts = [_keys_html(page.window(), words), _terms_html(words)]
        html = "".join(parts if session.state.layout.view == HELP.name else parts[::-1])
        if html != shown:
            shown = html
            page.setHtml(html or "Nothing matches. Try a shorter word.")

    set_accessible_text(field, "Find a key or a term")
    field.setClearButtonEnabled(True)
    field.textChanged.connect(partial(session.set_setting, _WORDS))
    page.setAccessibleName("Keys and terms")
    page.setStyleSheet("border: none")
    bind_while_visible(session, page, refresh)
    return column(field, (page, 1))


HELP: Section = Section(
    name="keys",
    other_names=("glossary",),
    title="Help",
    question="What are the keys, and what do the terms mean?",
    keywords="glossary shortcuts keyboard mouse definitions",
    reveals_answer=False,
    work=no_work,
    find=lambda *_: Finding("Keys and terms"),
    body=_help,
)

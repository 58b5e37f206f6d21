"""A field for a formula, which keeps a wrong one and shows its error beside it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QWidget
from shiboken6 import isValid

from svmstudio.base.settings import Setting
from svmstudio.data.columns.source import Source
from svmstudio.workbench.commands import columns
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, shown_when
from svmstudio.workbench.widgets.layouts import label
from svmstudio.workbench.widgets.text_boxes import line_box


class Draft(NamedTuple):
    """What has been typed and not yet applied, and why it could not be."""

    text: str | None = None
    error: str = ""


def submit(
    session: Session,
    draft: Setting[Draft],
    edit: Callable[[Source, str], Source],
    on_done: Callable[[], object] | None = None,
) -> None:
    """Apply the draft to the table, and clear it if that works."""
    text = session.setting(draft).text
    if text is None:
        return

    def on_end(error: str) -> None:
        if session.setting(draft).text != text:
            return
        session.set_setting(draft, Draft(text, error) if error else Draft())
        if error:  # It now stands beside the field, so the plot and the status line drop it.
            session.set_messages(notice=None)
        elif on_done:
            on_done()

    columns.reshape(session, lambda source: edit(source, text), on_end)


def formula_field(
    session: Session,
    name: str,
    draft: Setting[Draft],
    edit: Callable[[Source, str], Source],
    stored: Callable[[], str] | None = None,
) -> QLineEdit:
    """Return a field that shows the stored text until it is typed over. Enter applies it.

    With no stored text, it keeps the focus, so that the next formula can be typed.
    """

    def read() -> str:
        text = session.setting(draft).text
        return stored() if stored and text is None else text or ""

    box = line_box(session, name, read, lambda text: session.set_setting(draft, Draft(text)))
    box.returnPressed.disconnect()
    leave = (lambda: box.window().setFocus() if isValid(box) else None) if stored else None
    box.returnPressed.connect(partial(submit, session, draft, edit, leave))
    return box


def error_label(session: Session, draft: Setting[Draft]) -> QWidget:
    text = label(role="warning", wrap=True)
    text.setAccessibleName("The formula's error")
    bind(session, text, lambda: text.setText(session.setting(draft).error))
    return shown_when(session, text, lambda: session.setting(draft).error)

"""Show a user's own words as they were typed, with no markup and no terms to point at."""

from collections.abc import Callable

from PySide6.QtWidgets import QLabel

from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.layouts import label


def plain_label(
    session: Session, read: Callable[[], str], role: str = "", name: str = "", results: bool = False
) -> QLabel:
    """Return a label whose text follows the session. `name` is for a screen reader."""
    widget = label(role=role, wrap=True)
    widget.setAccessibleName(name)
    bind(session, widget, lambda: widget.setText(read()), results)
    return widget

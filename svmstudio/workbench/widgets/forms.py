"""Mark the parts of the window in which keys are typed, and never taken as shortcuts."""

from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)


def as_form(widget: W) -> W:
    """Let the widget's controls keep every letter and digit that is typed, and return it."""
    widget.setProperty("form", True)
    return widget


def is_in_form(control: QObject | None) -> bool:
    return control is not None and (control.property("form") or is_in_form(control.parent()))

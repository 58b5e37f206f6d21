"""Controls that read their value from the session whenever it changes, and never keep it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from svmstudio.base import shortened
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import (
    bind,
    bind_while_visible,
    checked_when,
    expanded_when,
)
from svmstudio.workbench.widgets.layouts import fill, label, set_accessible_text, styled
from svmstudio.workbench.widgets.style import icon
from svmstudio.workbench.widgets.terms import TermLabel, defined

B = TypeVar("B", bound=QAbstractButton)
_MAX_LABEL_LENGTH = 1000


@dataclass(frozen=True)
class Option:
    """One choice in a `Chooser` or a `Segmented` control."""

    value: Any
    text: str
    tip: str = ""
    icon: str = ""
    term: str = ""
    """The glossary's entry for it."""


def live_label(
    session: Session,
    text: Callable[[], str],
    role: str = "",
    wrap: bool = True,
    rich: bool = False,
    lazy: bool = False,
) -> TermLabel:
    """Return a label whose text follows the session, and whose terms can be pointed at.

    A `lazy` label computes its text only while it is visible. Use it when the text is expensive or
    starts a job.
    """

    def refresh() -> None:
        widget.setText(text() if rich else shortened(text(), _MAX_LABEL_LENGTH))

    widget = TermLabel(session, "", role, wrap, rich)
    if lazy:
        bind_while_visible(session, widget, refresh)
    else:
        bind(session, widget, refresh, results=True)
    return widget


def plain_label(
    session: Session, read: Callable[[], str], role: str = "", name: str = "", results: bool = False
) -> QLabel:
    """Return a label for a user's own words, with no terms. `name` is for a screen reader."""
    widget = label(role=role, wrap=True)
    widget.setAccessibleName(name)
    bind(session, widget, lambda: widget.setText(read()), results)
    return widget


def _set_up_button(widget: B, name: str, tip: str, on_click: Callable[[], object], role: str) -> B:
    # A click must not take the focus, so that Space and the arrow keys still reach the canvas.
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setProperty("role", role)
    widget.clicked.connect(lambda: on_click())
    set_accessible_text(widget, name, tip)
    return widget


def button(text: str, tip: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    return _set_up_button(QPushButton(text), text, tip, on_click, role)


def tool_button(name: str, tip: str, on_click: Callable[[], object], role: str = "") -> QToolButton:
    return _set_up_button(QToolButton(), name, tip, on_click, role)


def icon_button(
    session: Session, icon_name: str | Callable[[], str], name: str, tip: str,
    on_click: Callable[[], object], role: str = "", size: int = 18,
) -> QToolButton:  # fmt: skip
    widget = tool_button(name, tip, on_click, role)

    def refresh() -> None:
        new_icon = icon(icon_name if isinstance(icon_name, str) else icon_name(), session.theme)
        if new_icon.cacheKey() != widget.icon().cacheKey():
            widget.setIcon(new_icon)
        if widget.iconSize().width() != (side := session.theme.px(size)):
            widget.setIconSize(QSize(side, side))

    bind(session, widget, refresh, results=not isinstance(icon_name, str))
    return widget


def switch(
    session: Session,
    text: str,
    tip: str,
    read: Callable[[], bool],
    write: Callable[[bool], object],
    term: str = "",
) -> QCheckBox:
    """Return a check box that shows `read()` and passes each change to `write`."""
    check_box = _set_up_button(QCheckBox(text), text, tip, lambda: write(not read()), "")
    return checked_when(session, defined(session, check_box, term, tip), read)


def expander(
    session: Session,
    text: str,
    tip: str,
    is_open: Callable[[], bool],
    set_open: Callable[[bool], object],
) -> QPushButton:
    """Return a flat button that unfolds or folds a section."""
    widget = button(text, tip, lambda: set_open(not is_open()), "flat")
    bind(session, widget, lambda: widget.setText(f"{'▾' if is_open() else '▸'} {text}"))
    return expanded_when(session, widget, is_open)


class Segmented(QWidget):
    """A row of buttons, of which one is checked."""

    def __init__(
        self, session: Session, options: Sequence[Option], read: Callable[[], Any],
        write: Callable[[Any], object], role: str = "", results: bool = False,
    ) -> None:  # fmt: skip
        """With `results`, the choice is read again after each frame too."""
        super().__init__()
        self.buttons = buttons = [
            self._button(session, option, read, write, role, results) for option in options
        ]
        is_tabs = role == "tab"
        fill(
            QHBoxLayout(self),
            *buttons,
            spacing=0,
            margins=(0, 0, 0, 0) if is_tabs else (2, 2, 2, 2),
        )
        if not is_tabs:
            styled(self, "segments")

    @staticmethod
    def _button(
        session: Session,
        option: Option,
        read: Callable[[], Any],
        write: Callable[[Any], object],
        role: str,
        results: bool,
    ) -> QAbstractButton:
        widget: QAbstractButton
        if option.icon:
            widget = icon_button(
                session, option.icon, option.text, option.tip, lambda: write(option.value)
            )
            widget.setText(option.text)
            widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        else:
            widget = button(option.text, option.tip, lambda: write(option.value), role)
        defined(session, widget, option.term, option.tip)
        return checked_when(
            session, widget, lambda: read() == option.value, is_choice=True, results=results
        )

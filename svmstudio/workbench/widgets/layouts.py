"""Helper functions and containers for laying out widgets."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from svmstudio.workbench.widgets.key_names import native_keys

STRETCH = None
Item = QWidget | tuple[QWidget, int] | int | None
"""A widget, a widget with its stretch factor, a gap in pixels, or STRETCH."""


def fill(
    layout: QBoxLayout,
    *items: Item,
    spacing: int = 6,
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
) -> None:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, tuple):
            layout.addWidget(*item)
        else:
            layout.addWidget(item)


def row(
    *items: Item, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QWidget:
    widget = QWidget()
    fill(QHBoxLayout(widget), *items, spacing=spacing, margins=margins)
    return widget


def column(
    *items: Item, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QWidget:
    widget = QWidget()
    fill(QVBoxLayout(widget), *items, spacing=spacing, margins=margins)
    return widget


class Panel(QWidget):
    """A widget whose height does not depend on its width.

    Otherwise each new status line would make Qt lay out all of the panel's wrapped text again.
    """

    def hasHeightForWidth(self) -> bool:
        return False


def styled(widget: QWidget, name: str) -> QWidget:
    """Give the widget the background that the style sheet has for this name, and return it."""
    widget.setObjectName(name)
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def on_paper(widget: QWidget) -> QWidget:
    """Give the widget a rounded border and the theme's paper colour, and return it."""
    return styled(widget, "paper")


def tinted(widget: QWidget) -> QWidget:
    """Give the widget a pale purple background that draws the eye, and return it."""
    return styled(widget, "notice")


def scrolling(content: QWidget, object_name: str = "side") -> QScrollArea:
    """Return a scroll area that scrolls only vertically, with content as wide as the area."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content.setObjectName(object_name)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    return area


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a label, in plain text, so that user input is never read as markup."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def set_accessible_text(widget: QWidget, name: str, tip: str = "") -> None:
    """Set the widget's tooltip, and its name and description for screen readers.

    The tooltip is rich text so that it wraps.
    """
    tip = native_keys(tip)
    widget.setAccessibleName(name)
    # Without a description, a screen reader would read the tooltip's markup.
    widget.setAccessibleDescription(tip or " ")
    widget.setToolTip(f"<p>{escape(tip or name)}</p>")


def escape_mnemonics(text: str) -> str:
    """Escape text for a button or a menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def can_scroll(widget: QWidget) -> bool:
    """Tell whether the widget lies in a scroll area that has more to show."""
    parent = widget.parentWidget()
    if isinstance(parent, QScrollArea):
        return parent.verticalScrollBar().maximum() > 0
    return parent is not None and can_scroll(parent)


class Holder(QWidget):
    """A place that holds one widget at a time, or none."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = QVBoxLayout(self)
        self.content: QWidget | None = None
        fill(self._layout)

    def hold(self, widget: QWidget) -> None:
        """Take a widget from wherever it is. Whatever was here must be given another place."""
        if self.content is not None:
            self._layout.removeWidget(self.content)
        if isinstance(old := widget.parentWidget(), Holder) and old.content is widget:
            old.content = None
        was_hidden = widget.isHidden() and widget.parentWidget() is not None
        self.content = widget
        self._layout.addWidget(widget)
        widget.setHidden(was_hidden)

    def replace(self, widget: QWidget | None) -> None:
        """Delete what is here, and show another widget."""
        if old := self.content:
            if old.isAncestorOf(QApplication.focusWidget() or self):
                self.window().setFocus()
            self._layout.removeWidget(old)
            old.hide()
            old.deleteLater()
            self.content = None
        if widget is not None:
            # Until it is deleted, a widget that follows the session could show itself again.
            self.hold(column(widget))


def rule() -> QWidget:
    """Return a thin horizontal line."""
    line = styled(QWidget(), "rule")
    line.setFixedHeight(1)
    return line

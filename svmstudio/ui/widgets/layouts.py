"""Short ways to put widgets together."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)  # fmt: skip

STRETCH = None
Item = QWidget | tuple[QWidget, int] | int | None
"""A widget, a widget with its share of the room, a gap in pixels, or STRETCH."""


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
    """Takes the height that it is given.

    Otherwise each new status line would have all the wrapped text in it laid out again.
    """

    def hasHeightForWidth(self) -> bool:
        return False


class Pair(QWidget):
    """One above the other, or side by side where that would leave them too flat."""

    def __init__(self, first: QWidget, second: QWidget) -> None:
        super().__init__()
        self._box = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        fill(self._box, (first, 1), (second, 1), spacing=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        flat, ways = self.width() > 1.7 * self.height(), QBoxLayout.Direction
        self._box.setDirection(ways.LeftToRight if flat else ways.TopToBottom)


def on_paper(widget: QWidget) -> QWidget:
    widget.setObjectName("paper")
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    return widget


def scrolling(content: QWidget, look: str = "side") -> QScrollArea:
    """Vertically only: the content is always as wide as the panel."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    content.setObjectName(look)
    content.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    area.setWidget(content)
    return area


def label(text: str = "", role: str = "", wrap: bool = False, rich: bool = False) -> QLabel:
    """Plain text unless asked, so that nothing a user typed is taken for markup."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    made.setProperty("role", role)
    return made


def describe(widget: QWidget, name: str, tip: str = "") -> None:
    """For screen readers and for the tooltip, which wraps because it is rich text."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(f"<p>{escape(tip or name)}</p>")


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")

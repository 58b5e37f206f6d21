"""The words of a plot: legend, caption, labels and cards. All of it is plain text."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmstudio.arrays import Floats
from svmstudio.render.layout import (
    KEY_GAP,
    KEY_WIDTH,
    LABEL_SIZE,
    WRAPPED,
    PlotLayout,
    font,
    key_width,
    metrics,
)
from svmstudio.render.markers import draw_marker, pen
from svmstudio.render.shapes import Card, Marker, Markers, Plot, Text
from svmstudio.render.theme import Theme, faded
from svmstudio.wording import shortened

_EDGES = {
    "top": (0.5, 0), "top left": (0, 0), "top right": (1, 0),
    "bottom": (0.5, 1), "bottom left": (0, 1), "bottom right": (1, 1), "centre": (0.5, 0.5),
}  # fmt: skip
# A card in a corner moves to whichever corner hides the fewest marks.
_CORNERS = ("top left", "top right", "bottom left", "bottom right")
_MAX_AVOIDED = 500
_LONGEST_LINE = 600


def draw_text(
    painter: QPainter,
    text: Text,
    at: QPointF,
    theme: Theme,
    within: QRectF,
    taken: list[QRectF] | None = None,
) -> None:
    size = text.size * theme.scale
    measure = metrics(size, text.style)
    words = measure.elidedText(
        shortened(text.text, _LONGEST_LINE), Qt.TextElideMode.ElideRight, within.width()
    )
    box = QRectF(0, 0, measure.horizontalAdvance(words), measure.height())
    box.moveTo(
        at.x() + theme.px(text.shift[0]) - text.anchor[0] * box.width(),
        at.y() + theme.px(text.shift[1]) - text.anchor[1] * box.height(),
    )
    _keep_inside(box, within)
    if taken is not None:
        if text.optional and any(box.intersects(other) for other in taken):
            return
        taken.append(box)
    if text.backing:
        painter.fillRect(box.adjusted(-2, 0, 2, 0), QColor(text.backing))
    painter.setFont(font(size, text.style))
    painter.setPen(QColor(text.colour))
    painter.drawText(QPointF(box.left(), box.top() + measure.ascent()), words)


def _keep_inside(box: QRectF, area: QRectF) -> None:
    box.moveLeft(max(area.left(), min(box.left(), area.right() - box.width())))
    box.moveTop(max(area.top(), min(box.top(), area.bottom() - box.height())))


def draw_footer(painter: QPainter, plot: Plot, layout: PlotLayout, theme: Theme) -> None:
    footer = layout.footer
    assert footer is not None
    pitch, gap = metrics(LABEL_SIZE * theme.scale).height() + theme.px(3), theme.px(KEY_GAP)
    y = footer.caption.top() - pitch * (len(footer.legend) - 0.5)
    for row in footer.legend:
        x = layout.whole.center().x() - (sum(key_width(key, theme) + gap for key in row) - gap) / 2
        for key in row:
            style, middle = key[0], x + theme.px(KEY_WIDTH - 5) / 2
            if isinstance(style, Marker):
                draw_marker(painter, style, middle, y, theme.scale)
            else:
                painter.setPen(pen(style, theme.scale))
                painter.drawLine(QLineF(x, y, 2 * middle - x, y))
            label = Text((0, 0), key[1], theme.ink, (0, 0.5), size=LABEL_SIZE)
            draw_text(painter, label, QPointF(x + theme.px(KEY_WIDTH), y), theme, layout.whole)
            x += key_width(key, theme) + gap
        y += pitch
    if plot.caption:
        painter.setFont(font(LABEL_SIZE * theme.scale))
        painter.setPen(QColor(theme.muted))
        painter.drawText(footer.caption, WRAPPED, plot.caption)


def _at_edge(size: QRectF, edge: str, room: QRectF, taken: list[QRectF]) -> QRectF:
    box, (across, down) = QRectF(size), _EDGES[edge]
    box.moveLeft(room.left() + across * (room.width() - box.width()))
    box.moveTop(room.top() + down * (room.height() - box.height()))
    for other in taken:
        if box.intersects(other):
            box.moveTop(other.top() - box.height() - 4 if down == 1 else other.bottom() + 4)
    return box


def _covered(box: QRectF, marks: Floats, reach: float) -> int:
    half = np.array([box.width(), box.height()]) / 2 + reach
    return int((np.abs(marks - (box.center().x(), box.center().y())) < half).all(axis=1).sum())


def draw_cards(painter: QPainter, plot: Plot, layout: PlotLayout, theme: Theme) -> None:
    taken: list[QRectF] = []
    for shape in plot.shapes:
        if isinstance(shape, Card):
            _draw_card(painter, shape, plot, layout, theme, taken)


def _draw_card(
    painter: QPainter, card: Card, plot: Plot, layout: PlotLayout, theme: Theme, taken: list[QRectF]
) -> None:
    boxed = len(plot.shapes) > 1 or bool(plot.axes)
    pad, size = theme.px(8), 12.5 * theme.scale
    room = layout.area.adjusted(pad, pad, -pad, -pad) if boxed else layout.whole
    beside = not isinstance(card.at, str)
    column = QRectF(0, 0, min(room.width() - 2 * pad, theme.px(300 if beside else 560)), 0)
    flags = WRAPPED | (0 if boxed else int(Qt.AlignmentFlag.AlignHCenter))
    lines = [shortened(line, _LONGEST_LINE) for line in card.lines]
    styles = ["bold" if card.titled and not place else "" for place in range(len(card.lines))]
    sizes = [
        metrics(size, s).boundingRect(column, flags, line)
        for s, line in zip(styles, lines, strict=True)
    ]
    width = min(max(found.width() for found in sizes) + 2, column.width())
    box = QRectF(0, 0, width + 2 * pad, sum(found.height() + 2 for found in sizes) + pad)
    if isinstance(card.at, str):
        if card.at in _CORNERS and box.width() * box.height() > room.width() * room.height() / 4:
            return  # the picture matters more than a note on it
        edges = (card.at, *_CORNERS) if card.at in _CORNERS else (card.at,)
        coords = [s.coords[:_MAX_AVOIDED] for s in plot.shapes if isinstance(s, Markers)]
        coords += [np.array([s.place]) for s in plot.shapes if isinstance(s, Text)]
        marks = layout.to_pixels(np.vstack([np.empty((0, 2)), *coords]))
        boxes = [_at_edge(box, edge, room, taken) for edge in edges]
        box = min(boxes, key=lambda tried: _covered(tried, marks, pad))
        taken.append(box)
    else:
        x, y = layout.to_pixels(np.array([card.at]))[0]
        away = theme.px(18)
        box.moveLeft(x + away if x + away + box.width() < room.right() else x - away - box.width())
        box.moveTop(
            y + away if y + away + box.height() < room.bottom() else y - away - box.height()
        )
        _keep_inside(box, layout.whole)
    if boxed:
        painter.setPen(QColor(card.colour or theme.line))
        painter.setBrush(QColor(faded(theme.paper, 0.94)))
        painter.drawRoundedRect(QRectF(box.toRect()).translated(0.5, 0.5), 6, 6)
    painter.setPen(QColor(card.colour or (theme.ink if boxed else theme.muted)))
    y = box.top() + pad / 2 + 1
    for style, line, found in zip(styles, lines, sizes, strict=True):
        painter.setFont(font(size, style))
        painter.drawText(QRectF(box.left() + pad, y, width, found.height()), flags, line)
        y += found.height() + 2

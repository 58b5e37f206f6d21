"""Draw a plot's labels and cards, all as plain text."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from svmstudio.base import Floats, shortened
from svmstudio.workbench.drawing.layout import WRAPPED, PlotLayout, font, metrics
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.shapes import Card, Markers, Text
from svmstudio.workbench.drawing.theme import Theme, faded

_EDGE_ANCHORS = {
    "top": (0.5, 0), "top left": (0, 0), "top right": (1, 0),
    "bottom": (0.5, 1), "bottom left": (0, 1), "bottom right": (1, 1), "centre": (0.5, 0.5),
}  # fmt: skip
# A card in a corner moves to whichever corner hides the fewest marks.
_CORNERS = ("top left", "top right", "bottom left", "bottom right")
_MAX_AVOIDED_MARKERS = 500
_MAX_LINE_LENGTH = 600


def draw_text(
    painter: QPainter,
    text: Text,
    position: QPointF,
    theme: Theme,
    bounds: QRectF,
    occupied: list[QRectF] | None = None,
) -> None:
    size = text.size * theme.scale
    font_metrics = metrics(size, text.style)
    elided = font_metrics.elidedText(
        shortened(text.text, _MAX_LINE_LENGTH), Qt.TextElideMode.ElideRight, bounds.width()
    )
    box = QRectF(0, 0, font_metrics.horizontalAdvance(elided), font_metrics.height())
    box.moveTo(
        position.x() + theme.px(text.shift[0]) - text.anchor[0] * box.width(),
        position.y() + theme.px(text.shift[1]) - text.anchor[1] * box.height(),
    )
    painter.save()
    if text.angle:
        painter.translate(position)
        painter.rotate(text.angle)
        painter.translate(-position)
    else:
        _keep_inside(box, bounds)
    if occupied is not None:
        if text.optional and any(box.intersects(other) for other in occupied):
            painter.restore()
            return
        occupied.append(box)
    if text.backing:
        painter.fillRect(box.adjusted(-2, 0, 2, 0), QColor(text.backing))
    painter.setFont(font(size, text.style))
    painter.setPen(QColor(text.colour))
    painter.drawText(QPointF(box.left(), box.top() + font_metrics.ascent()), elided)
    painter.restore()


def label_box(text: Text, layout: PlotLayout, theme: Theme) -> QRectF:
    """Return the pixels that a centred text covers."""
    box = metrics(text.size * theme.scale, text.style).boundingRect(text.text)
    box.moveCenter(QPointF())
    x, y = layout.to_pixels(np.array([text.position]))[0]
    return QTransform().translate(x, y).rotate(text.angle).mapRect(box)


def _keep_inside(box: QRectF, area: QRectF) -> None:
    box.moveLeft(max(area.left(), min(box.left(), area.right() - box.width())))
    box.moveTop(max(area.top(), min(box.top(), area.bottom() - box.height())))


def _move_to_edge(size: QRectF, edge: str, bounds: QRectF, occupied: list[QRectF]) -> QRectF:
    box, (anchor_x, anchor_y) = QRectF(size), _EDGE_ANCHORS[edge]
    box.moveLeft(bounds.left() + anchor_x * (bounds.width() - box.width()))
    box.moveTop(bounds.top() + anchor_y * (bounds.height() - box.height()))
    for other in occupied:
        if box.intersects(other):
            box.moveTop(other.top() - box.height() - 4 if anchor_y == 1 else other.bottom() + 4)
    return box


def _count_covered(box: QRectF, marks: Floats, padding: float) -> int:
    half_size = np.array([box.width(), box.height()]) / 2 + padding
    return int((np.abs(marks - (box.center().x(), box.center().y())) < half_size).all(axis=1).sum())


def draw_cards(painter: QPainter, plot: Plot, layout: PlotLayout, theme: Theme) -> None:
    occupied: list[QRectF] = []
    for shape in plot.shapes:
        if isinstance(shape, Card):
            _draw_card(painter, shape, plot, layout, theme, occupied)


def _draw_card(
    painter: QPainter,
    card: Card,
    plot: Plot,
    layout: PlotLayout,
    theme: Theme,
    occupied: list[QRectF],
) -> None:
    boxed = len(plot.shapes) > 1 or bool(plot.axes)
    pad, size = theme.px(8), 13 * theme.scale
    bounds = layout.area.adjusted(pad, pad, -pad, -pad) if boxed else layout.rect
    beside_point = not isinstance(card.at, str)
    column = QRectF(0, 0, min(bounds.width() - 2 * pad, theme.px(300 if beside_point else 560)), 0)
    flags = WRAPPED | (0 if boxed else int(Qt.AlignmentFlag.AlignHCenter))
    lines = [shortened(line, _MAX_LINE_LENGTH) for line in card.lines]
    styles = ["bold" if card.titled and index == 0 else "" for index in range(len(card.lines))]
    line_rects = [
        metrics(size, s).boundingRect(column, flags, line)
        for s, line in zip(styles, lines, strict=True)
    ]
    width = min(max(line_rect.width() for line_rect in line_rects) + 2, column.width())
    box = QRectF(
        0, 0, width + 2 * pad, sum(line_rect.height() + 2 for line_rect in line_rects) + pad
    )
    if isinstance(card.at, str):
        if (
            card.at in _CORNERS
            and box.width() * box.height() > bounds.width() * bounds.height() / 4
        ):
            return  # The card would hide too much of the plot.
        edges = (card.at, *_CORNERS) if card.at in _CORNERS else (card.at,)
        coords = [s.coords[:_MAX_AVOIDED_MARKERS] for s in plot.shapes if isinstance(s, Markers)]
        coords += [np.array([s.position]) for s in plot.shapes if isinstance(s, Text)]
        marks = layout.to_pixels(np.vstack([np.empty((0, 2)), *coords]))
        boxes = [_move_to_edge(box, edge, bounds, occupied) for edge in edges]
        box = min(boxes, key=lambda candidate: _count_covered(candidate, marks, pad))
        occupied.append(box)
    else:
        x, y = layout.to_pixels(np.array([card.at]))[0]
        gap = theme.px(18)
        box.moveLeft(x + gap if x + gap + box.width() < bounds.right() else x - gap - box.width())
        box.moveTop(y + gap if y + gap + box.height() < bounds.bottom() else y - gap - box.height())
        _keep_inside(box, layout.rect)
    if boxed:
        painter.setPen(QColor(card.colour or theme.line))
        painter.setBrush(QColor(faded(theme.paper, 0.94)))
        painter.drawRoundedRect(QRectF(box.toRect()).translated(0.5, 0.5), 6, 6)
    painter.setPen(QColor(card.colour or (theme.ink if boxed else theme.muted)))
    y = box.top() + pad / 2 + 1
    for style, line, line_rect in zip(styles, lines, line_rects, strict=True):
        painter.setFont(font(size, style))
        painter.drawText(QRectF(box.left() + pad, y, width, line_rect.height()), flags, line)
        y += line_rect.height() + 2

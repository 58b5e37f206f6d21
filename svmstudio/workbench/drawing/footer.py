"""Lay out and draw the legend and the caption below a plot, and find the terms in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPixmap

from svmstudio.base import shortened
from svmstudio.workbench.drawing.decorations import draw_text
from svmstudio.workbench.drawing.layout import LABEL_SIZE, font, metrics
from svmstudio.workbench.drawing.markers import draw_marker, pen
from svmstudio.workbench.drawing.plots import Key, Plot
from svmstudio.workbench.drawing.shapes import Marker, Text
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.words.glossary import mentions

_SYMBOL_WIDTH, _KEY_GAP = 22, 14
_MAX_CAPTION_LENGTH = 1000


class TermBox(NamedTuple):
    """Where a term of the glossary is written, in pixels."""

    box: QRectF
    term: str


@dataclass(frozen=True, eq=False)
class Footer:
    """The legend and the caption, below the axes."""

    rect: QRectF
    theme: Theme
    legend: tuple[Key, ...]
    legend_rows: int
    caption_lines: list[tuple[QPointF, str]]
    """The top left corner and the text of each line."""
    caption_terms: list[TermBox]


def lay_out_footer(plot: Plot, rect: QRectF, theme: Theme) -> Footer:
    strip = rect.left(), rect.width(), rect.bottom()
    return _footer(tuple(plot.legend), plot.caption, *strip, theme)


@lru_cache(32)
def _footer(
    legend: tuple[Key, ...], caption: str, left: float, width: float, bottom: float, theme: Theme
) -> Footer:
    font_metrics, px = metrics(LABEL_SIZE * theme.scale), theme.px
    left, width, line_height = left + px(8), width - px(16), font_metrics.height()
    caption = " ".join(shortened(caption, _MAX_CAPTION_LENGTH).split())
    lines, start = _wrap_caption(caption, width, theme), 0
    caption_top = bottom - px(4) - len(lines) * line_height
    terms, placed_lines, term_boxes = list(mentions(caption)), [], []
    for index, line in enumerate(lines):
        top = caption_top + index * line_height
        placed_lines.append((QPointF(left, top), line))
        for term in terms:
            first, last = max(term.start - start, 0), min(term.end - start, len(line))
            if first < last:
                x, right = (left + font_metrics.horizontalAdvance(line[:k]) for k in (first, last))
                term_boxes.append(TermBox(QRectF(x, top, right - x, line_height), term.key))
        start += len(line) + 1
    n_rows = len(_wrap_legend(legend, width, theme))
    top = caption_top - n_rows * _row_height(theme) - px(3) * bool(lines) - px(3) * bool(n_rows)
    rect = QRectF(left, top, width, bottom - top)
    return Footer(rect, theme, legend, n_rows, placed_lines, term_boxes)


def _wrap_caption(caption: str, width: float, theme: Theme) -> list[str]:
    font_metrics, lines = metrics(LABEL_SIZE * theme.scale), list[str]()
    for word in caption.split():
        if lines and font_metrics.horizontalAdvance(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _row_height(theme: Theme) -> float:
    return metrics(LABEL_SIZE * theme.scale).height() + theme.px(3)


def _key_width(key: Key, theme: Theme) -> float:
    return theme.px(_SYMBOL_WIDTH) + metrics(LABEL_SIZE * theme.scale).horizontalAdvance(key.label)


def _wrap_legend(keys: Sequence[Key], width: float, theme: Theme) -> list[list[Key]]:
    rows: list[list[Key]] = []
    row_width = float("inf")
    for key in keys:
        if row_width + _key_width(key, theme) > width:
            rows.append([])
            row_width = 0.0
        rows[-1].append(key)
        row_width += _key_width(key, theme) + theme.px(_KEY_GAP)
    return rows


def _placed_keys(footer: Footer, hidden_keys: frozenset[Key]) -> Iterator[tuple[Key, QRectF]]:
    """Yield each visible key with its box, in centred rows."""
    visible, theme = [key for key in footer.legend if key not in hidden_keys], footer.theme
    rows = _wrap_legend(visible, footer.rect.width(), theme)
    gap = theme.px(_KEY_GAP)
    height = _row_height(theme)
    top = footer.rect.top() + theme.px(3) + (footer.legend_rows - len(rows)) * height / 2
    for row in rows:
        x = footer.rect.center().x() - (sum(_key_width(key, theme) + gap for key in row) - gap) / 2
        for key in row:
            yield key, QRectF(x, top, _key_width(key, theme), height)
            x += _key_width(key, theme) + gap
        top += height


def footer_terms(footer: Footer, hidden_keys: frozenset[Key]) -> list[TermBox]:
    keys = _placed_keys(footer, hidden_keys)
    return [TermBox(box, key.term) for key, box in keys if key.term] + footer.caption_terms


def stamp_footer(painter: QPainter, footer: Footer, hidden_keys: frozenset[Key]) -> None:
    """Draw the footer on the screen from a cached pixmap."""
    pixmap = _footer_pixmap(footer, hidden_keys, painter.deviceTransform().m11())
    painter.drawPixmap(footer.rect.toRect().topLeft(), pixmap)


@lru_cache(8)
def _footer_pixmap(footer: Footer, hidden_keys: frozenset[Key], ratio: float) -> QPixmap:
    rect, theme = footer.rect.toRect(), footer.theme
    pixmap = QPixmap(rect.size() * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(QColor(theme.paper))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-rect.topLeft())
        draw_footer(painter, footer, hidden_keys)
    return pixmap


def draw_footer(painter: QPainter, footer: Footer, hidden_keys: frozenset[Key]) -> None:
    theme = footer.theme
    symbol_width = theme.px(_SYMBOL_WIDTH)
    for key, box in _placed_keys(footer, hidden_keys):
        left, right, y = box.left(), box.left() + symbol_width - theme.px(5), box.center().y()
        if isinstance(key.style, Marker):
            draw_marker(painter, key.style, (left + right) / 2, y, theme.scale)
        else:
            painter.setPen(pen(key.style, theme.scale))
            painter.drawLine(QLineF(left, y, right, y))
        label = Text((0, 0), key.label, theme.ink, (0, 0.5), size=LABEL_SIZE)
        draw_text(painter, label, QPointF(left + symbol_width, y), theme, footer.rect)
    painter.setFont(font(LABEL_SIZE * theme.scale))
    painter.setPen(QColor(theme.ink if theme.is_slide else theme.muted))
    baseline = QPointF(0, metrics(LABEL_SIZE * theme.scale).ascent())
    for corner, line in footer.caption_lines:
        painter.drawText(corner + baseline, line)

"""The map between a plot's units and pixels, and the room that its legend and caption need."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from svmstudio.arrays import Floats
from svmstudio.render.shapes import Key, Plot
from svmstudio.render.theme import Theme
from svmstudio.scene.view import View

LABEL_SIZE = 11.5
KEY_WIDTH, KEY_GAP = 22, 14
WRAPPED = int(Qt.TextFlag.TextWordWrap)


@lru_cache(256)
def font(size: float, style: str = "") -> QFont:
    made = QFont()
    made.setPixelSize(max(1, round(size)))
    made.setBold(style == "bold")
    made.setItalic(style == "italic")
    return made


@lru_cache(256)
def metrics(size: float, style: str = "") -> QFontMetricsF:
    return QFontMetricsF(font(size, style))


@dataclass(frozen=True, eq=False)
class Footer:
    """The legend and the caption, below the axes."""

    top: float
    legend: list[list[Key]]
    caption: QRectF


@dataclass(frozen=True, eq=False)
class PlotLayout:
    """Where a plot lies, and the map between its units and pixels, worked out in float64."""

    whole: QRectF
    area: QRectF
    view: View
    footer: Footer | None = None

    @classmethod
    def of_thumbnail(cls, plot: Plot, area: QRectF) -> "PlotLayout":
        """Return the layout of a small picture that has only shapes."""
        view = (
            plot.view.filling(area.width(), area.height(), plot.units) if plot.units else plot.view
        )
        return cls(area, area, view)

    @cached_property
    def scale(self) -> Floats:
        """Pixels a unit; negative upwards."""
        scale: Floats = np.array([self.area.width(), -self.area.height()]) / self.view.size
        return scale

    def to_pixels(self, coords: Floats) -> Floats:
        # An axis at a time, as NumPy is slow over rows of two.
        pixels, (across, up) = np.empty(coords.shape), self.scale
        pixels[..., 0] = (coords[..., 0] - self.view.left) * across + self.area.left()
        pixels[..., 1] = (coords[..., 1] - self.view.top) * up + self.area.top()
        return pixels

    def to_place(self, pixel: QPointF) -> Floats:
        inside = np.array([pixel.x() - self.area.left(), pixel.y() - self.area.top()])
        place: Floats = inside / self.scale + (self.view.left, self.view.top)
        return place

    def distances(self, coords: Floats, pixel: QPointF) -> Floats:
        away = self.to_pixels(coords) - (pixel.x(), pixel.y())
        distances: Floats = np.hypot(away[:, 0], away[:, 1])
        return distances

    def nearest(self, coords: Floats, pixel: QPointF, within: float) -> int | None:
        """Of equally near places the last, which is drawn on top."""
        distances = np.nan_to_num(self.distances(coords, pixel), nan=np.inf)[::-1]
        if not len(distances) or distances.min() > within:
            return None
        return len(distances) - 1 - int(distances.argmin())


def lay_out_footer(plot: Plot, whole: QRectF, theme: Theme) -> Footer:
    text, px = metrics(LABEL_SIZE * theme.scale), theme.px
    width, top = whole.width() - px(12), whole.bottom() - px(4)
    caption = QRectF(whole.left() + px(8), top, width - px(4), 0)
    if plot.caption:
        caption.setTop(top - text.boundingRect(caption, WRAPPED, plot.caption).height())
        top = caption.top() - px(2)
    legend = _rows(plot.legend, width, theme)
    if plot.spare_key:
        fuller = _rows([*plot.legend, plot.spare_key], width, theme)
        legend = fuller if len(fuller) == len(legend) else legend
    return Footer(top - len(legend) * (text.height() + px(3)), legend, caption)


def key_width(key: Key, theme: Theme) -> float:
    return theme.px(KEY_WIDTH) + metrics(LABEL_SIZE * theme.scale).horizontalAdvance(key[1])


def _rows(keys: Sequence[Key], width: float, theme: Theme) -> list[list[Key]]:
    rows: list[list[Key]] = []
    used = np.inf
    for key in keys:
        if used + key_width(key, theme) > width:
            rows.append([])
            used = 0.0
        rows[-1].append(key)
        used += key_width(key, theme) + theme.px(KEY_GAP)
    return rows

"""Where the parts of a plot go in a rectangle, and the map between its units and pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from svmstudio.arrays import Floats
from svmstudio.render.shapes import Axis, Key, Plot
from svmstudio.render.theme import Theme
from svmstudio.render.ticks import Ticks, ticks_for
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
class Layout:
    """Pixels are worked out in float64 here, so Qt never meets a coordinate such as 1e9."""

    whole: QRectF
    area: QRectF
    view: View
    ticks: tuple[tuple[Ticks, str], ...]
    legend: list[list[Key]]
    caption: QRectF

    @cached_property
    def scale(self) -> Floats:
        """Pixels a unit; negative upwards."""
        scale: Floats = np.array([self.area.width(), -self.area.height()]) / self.view.size
        return scale

    def to_pixels(self, places: Floats) -> Floats:
        # An axis at a time, as NumPy is slow over rows of two.
        pixels, (across, up) = np.empty(places.shape), self.scale
        pixels[..., 0] = (places[..., 0] - self.view.left) * across + self.area.left()
        pixels[..., 1] = (places[..., 1] - self.view.top) * up + self.area.top()
        return pixels

    def to_place(self, pixel: QPointF) -> Floats:
        inside = np.array([pixel.x() - self.area.left(), pixel.y() - self.area.top()])
        place: Floats = inside / self.scale + (self.view.left, self.view.top)
        return place

    def distances(self, places: Floats, pixel: QPointF) -> Floats:
        away = self.to_pixels(places) - (pixel.x(), pixel.y())
        distances: Floats = np.hypot(away[:, 0], away[:, 1])
        return distances

    def nearest(self, places: Floats, pixel: QPointF, within: float) -> int | None:
        """Of equally near places the last, which is drawn on top."""
        distances = np.nan_to_num(self.distances(places, pixel), nan=np.inf)[::-1]
        if not len(distances) or distances.min() > within:
            return None
        return len(distances) - 1 - int(distances.argmin())


@dataclass(frozen=True)
class _Outline:
    """All of a plot that its layout depends on, which a drag leaves as it is."""

    view: View
    axes: tuple[Axis, Axis] | None
    units: tuple[float, ...] | None
    legend: tuple[Key, ...]
    spare_key: Key | None
    caption: str


def lay_out(plot: Plot, whole: QRectF, theme: Theme) -> Layout:
    outline = _Outline(
        plot.view, plot.axes, plot.units, (*plot.legend,), plot.spare_key, plot.caption
    )
    return _layout(outline, (whole.x(), whole.y(), whole.width(), whole.height()), theme)


@lru_cache(32)
def _layout(plot: _Outline, rect: tuple[float, float, float, float], theme: Theme) -> Layout:
    whole = QRectF(*rect)
    text, px = metrics(LABEL_SIZE * theme.scale), theme.px
    line = text.height()
    area = whole.adjusted(px(4), px(6), -px(8), -px(4))
    caption = QRectF(area.left() + px(4), area.bottom(), area.width() - px(4), 0)
    if plot.caption:
        caption.setTop(area.bottom() - text.boundingRect(caption, WRAPPED, plot.caption).height())
        area.setBottom(caption.top() - px(2))
    legend = _rows(plot.legend, area.width(), theme)
    if plot.spare_key:
        fuller = _rows([*plot.legend, plot.spare_key], area.width(), theme)
        legend = fuller if len(fuller) == len(legend) else legend
    area.setBottom(area.bottom() - len(legend) * (line + px(3)))

    def view_in(area: QRectF) -> View:
        return (
            plot.view.filling(area.width(), area.height(), plot.units) if plot.units else plot.view
        )

    if plot.axes is None:
        return Layout(whole, _at_least_a_pixel(area), view_in(area), (), legend, caption)
    across, up = plot.axes
    area.setBottom(area.bottom() - px(5) - line * (bool(across.title) + (across.ticks != ())))
    view = view_in(area)
    labels = (
        [up.steady]
        if up.steady
        else [t for _, t in ticks_for(up, view.bottom, view.top, area.height() / px(30))[0]]
    )
    widest = max(map(text.horizontalAdvance, labels), default=0)
    area.setLeft(area.left() + widest + px(9) + line * bool(up.title))
    area = _at_least_a_pixel(area)
    view = view_in(area)
    tall = area.height() / px(62 if min(area.width(), area.height()) > px(300) else 30)
    roomy = min(area.width(), area.height()) > px(300)
    ticks = (
        ticks_for(across, view.left, view.right, area.width() / px(62 if roomy else 46)),
        ticks_for(up, view.bottom, view.top, tall),
    )
    return Layout(whole, area, view, ticks, legend, caption)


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


def _at_least_a_pixel(area: QRectF) -> QRectF:
    sizes = (max(round(area.width()), 1), max(round(area.height()), 1))
    return QRectF(round(area.left()), round(area.top()), *sizes)

"""Extend pyqtgraph's axis with labels that stay short and a title that stays plain text."""

import math
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from svmstudio.base import number, shortened
from svmstudio.base.wording import superscript
from svmstudio.workbench.drawing.layout import LABEL_SIZE, font, metrics
from svmstudio.workbench.drawing.markers import pen
from svmstudio.workbench.drawing.paint_errors import guarded
from svmstudio.workbench.drawing.plots import Axis
from svmstudio.workbench.drawing.shapes import Stroke
from svmstudio.workbench.drawing.theme import Theme, faded

_MAX_LABEL_LENGTH = 7
_TICK_LENGTH, _TICK_DENSITY = 4, 1.45
# A logarithmic axis that spans fewer decades than this is also labelled at 2 and 5.
_FEW_DECADES = 1.6

TickLevel = tuple[float | None, list[float]]


class PlotAxis(pg.AxisItem):  # type: ignore[misc]
    """An axis that takes an offset and a power of ten out of its labels, and into its title."""

    def __init__(self, orientation: str) -> None:
        self._axis, self._title = Axis(), ""
        self._theme: Theme | None = None
        self.picture: bool | None = None
        """pyqtgraph sets this to None whenever the ticks must be worked out again."""
        self._offset, self._power = 0.0, 0
        self._draw_specs: Any = None
        super().__init__(orientation)
        self.enableAutoSIPrefix(False)
        self.label.document().setDocumentMargin(0)
        self.setStyle(maxTickLevel=0, hideOverlappingLabels=60, autoExpandTextSpace=False)

    def configure(self, axis: Axis, theme: Theme) -> None:
        if theme != self._theme:
            self.setPen(pen(Stroke(faded(theme.muted, 0.7)), 1.0))
            self.setTextPen(QColor(theme.muted))
            self.setStyle(
                tickFont=font(LABEL_SIZE * theme.scale), tickLength=theme.px(_TICK_LENGTH),
                tickTextOffset=theme.px(2), tickAlpha=180,
            )  # fmt: skip
            self.setTickDensity(_TICK_DENSITY / math.sqrt(theme.scale))
            self.label.setFont(font(LABEL_SIZE * theme.scale))
            self.label.setDefaultTextColor(QColor(theme.ink))
        self.logMode = axis.log
        self._axis, self._theme = axis, theme

    def fit_labels(self, length: float) -> list[str]:
        """Choose the offset and the power for the present range, and return the labels."""
        self._offset, self._power, self.picture = 0.0, 0, None
        low, high = self.range
        given = self._axis.ticks
        visible = [(value, label) for value, label in given or () if low <= value <= high]
        if visible or given == ():
            self.setTicks([visible])
            return [label for _, label in visible]
        self.setTicks(None)  # Also between the given ticks, where a zoom would leave no scale.
        labels = self.tick_labels(length)
        if not self._are_too_long(labels):
            return labels
        if max(abs(low), abs(high)) > 500 * (high - low):
            rounding_unit = 10.0 ** math.ceil(math.log10(high - low) + 1)
            self._offset = round((low + high) / 2 / rounding_unit) * rounding_unit
        if self._are_too_long(self.tick_labels(length)):
            largest = max(abs(low - self._offset), abs(high - self._offset))
            self._power = 3 * math.floor(math.log10(largest) / 3)
        return self.tick_labels(length)

    def tick_labels(self, length: float) -> list[str]:
        levels = self.tickValues(self.range[0], self.range[1], length)
        return [
            label for spacing, values in levels for label in self.tickStrings(values, 1, spacing)
        ]

    @property
    def title(self) -> str:
        """The title, with the offset and the power of ten that were taken out of the labels."""
        title = shortened(self._axis.title, 200)
        if self._offset:
            title += f" {'−' if self._offset > 0 else '+'} {abs(self._offset):,.14g}"
        if self._power:
            title += f"{', in units of' if title else '×'} 10{superscript(self._power)}"
        return title

    def show_title(self, length: float) -> None:
        assert self._theme is not None
        font_metrics = metrics(LABEL_SIZE * self._theme.scale)
        self.label.setVisible(bool(self.title))
        title = font_metrics.elidedText(self.title, Qt.TextElideMode.ElideMiddle, length + 12)
        if title != self._title:
            self._title = title
            self.label.setHtml(self.labelString())
        self.resizeEvent()

    def _are_too_long(self, labels: list[str]) -> bool:
        return max(map(len, labels), default=0) > _MAX_LABEL_LENGTH and not self.logMode

    # The methods below override pyqtgraph's.

    def labelString(self) -> str:
        return escape(self._title)

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        levels = super().tickSpacing(low, high, size)
        min_spacing = 1 if self._axis.integer or self._axis.log else 0
        return [(max(spacing, min_spacing), offset) for spacing, offset in levels]

    def logTickValues(
        self, low: float, high: float, size: float, decades: list[TickLevel]
    ) -> list[TickLevel]:
        if high - low >= _FEW_DECADES:
            return decades
        powers = range(math.floor(low), math.ceil(high) + 1)
        positions = [power + math.log10(digit) for power in powers for digit in (1, 2, 5)]
        positions = [position for position in positions if low <= position <= high]
        if len(positions) < 2 and high > low:  # Over so narrow a range, use evenly spaced values.
            step = 10.0 ** math.floor(math.log10((10**high - 10**low) / 2))
            multiples = range(math.ceil(10**low / step), math.floor(10**high / step) + 1)
            positions = [math.log10(k * step) for k in multiples[:: len(multiples) // 5 + 1]]
        return [(None, positions)]

    def tickStrings(self, values: list[float], scale: float, spacing: float | None) -> list[str]:
        if spacing is None:
            return [number(10**value) for value in values]
        if self.logMode:
            powers = map(round, values)
            return [f"{10.0**p:g}" if -3 < p < 4 else f"10{superscript(p)}" for p in powers]
        unit = 0.01 if self._axis.percent else 10.0**self._power
        decimals = max(0, -math.floor(math.log10(spacing / unit) + 1e-9))
        suffix = "%" if self._axis.percent else ""
        scaled_values = [(value - self._offset) / unit for value in values]
        # Four digits are not grouped, so that a year reads as a year.
        grouping = "," if any(abs(value) >= 10_000 for value in scaled_values) else ""
        labels = (f"{value:z{grouping}.{decimals}f}{suffix}" for value in scaled_values)
        return [label.replace("-", "−") for label in labels]

    def mapToDevice(self, point: QPointF) -> QPointF:
        """Map a point to the scene, which is in pixels, because an export has no view to ask."""
        return QPointF(self.mapToScene(point))

    def resizeEvent(self, event: object = None) -> None:
        self.picture = None
        if getattr(self, "label", None) is not None:
            text, size = self.label.boundingRect(), self.size()
            if self.orientation != "bottom":
                x = 0 if self.orientation == "left" else size.width() - text.height()
                self.label.setPos(x, (size.height() + text.width()) // 2)
            else:
                self.label.setPos((size.width() - text.width()) // 2, size.height() - text.height())

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Move the last label inwards, since the plot's edge could cut 4000 down to 400."""
        specs = super().generateDrawSpecs(painter)
        if specs is not None and self.orientation == "bottom":
            edge = self.parentItem().size().width() - self.x()
            for box, _, _ in specs[2]:
                box.moveRight(min(box.right(), edge))
        return specs

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        """Draw directly. pyqtgraph replays a QPicture, which is scaled on a PDF of another DPI."""
        if self.picture is None:
            self._draw_specs, self.picture = self.generateDrawSpecs(painter), True
        if self._draw_specs is not None:
            painter.setClipRect(self.boundingRect())
            self.drawPicture(painter, *self._draw_specs)

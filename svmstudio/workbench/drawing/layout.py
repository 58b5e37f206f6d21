"""Map between a plot's units and pixels, and provide the fonts of its text."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF

from svmstudio.base import Floats
from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.drawing.plots import Plot

LABEL_SIZE = 12.4
WRAPPED = int(Qt.TextFlag.TextWordWrap)


@lru_cache(256)
def font(size: float, style: str = "") -> QFont:
    qt_font = QFont()
    qt_font.setPixelSize(max(1, round(size)))
    qt_font.setBold(style == "bold")
    # Any stated spacing turns ligatures off. A search of a PDF for "fit" would miss the ligature.
    qt_font.setLetterSpacing(QFont.SpacingType.PercentageSpacing, 100)
    return qt_font


@lru_cache(256)
def metrics(size: float, style: str = "") -> QFontMetricsF:
    return QFontMetricsF(font(size, style))


@dataclass(frozen=True, eq=False)
class PlotLayout:
    """Where a plot lies, and the map between its units and pixels, worked out in float64."""

    rect: QRectF
    """The entire plot, with its axes, legend and caption."""
    area: QRectF
    """The region inside the axes."""
    view: Rect

    @classmethod
    def of_thumbnail(cls, plot: Plot, area: QRectF) -> "PlotLayout":
        """Return the layout of a small picture that has only shapes."""
        view = (
            plot.view.filling(area.width(), area.height(), plot.units) if plot.units else plot.view
        )
        return cls(area, area, view)

    @cached_property
    def scale(self) -> Floats:
        """The pixels per unit on each axis. It is negative for y, as pixels count downwards."""
        scale: Floats = np.array([self.area.width(), -self.area.height()]) / self.view.size
        return scale

    def to_pixels(self, coords: Floats) -> Floats:
        # Convert one axis at a time, because NumPy is slow on rows of length two.
        pixels, (x_scale, y_scale) = np.empty(coords.shape), self.scale
        pixels[..., 0] = (coords[..., 0] - self.view.left) * x_scale + self.area.left()
        pixels[..., 1] = (coords[..., 1] - self.view.top) * y_scale + self.area.top()
        return pixels

    def to_coords(self, pixel: QPointF) -> Floats:
        """Convert a position in pixels to the plot's units."""
        offset = np.array([pixel.x() - self.area.left(), pixel.y() - self.area.top()])
        point: Floats = offset / self.scale + (self.view.left, self.view.top)
        return point

    def distances(self, coords: Floats, pixel: QPointF) -> Floats:
        offsets = self.to_pixels(coords) - (pixel.x(), pixel.y())
        distances: Floats = np.hypot(offsets[:, 0], offsets[:, 1])
        return distances

    def nearest(self, coords: Floats, pixel: QPointF, within: float) -> int | None:
        """Return the index of the nearest point, or None if none is `within` that many pixels.

        A tie goes to the last point, which is drawn on top.
        """
        distances = np.nan_to_num(self.distances(coords, pixel), nan=np.inf)[::-1]
        if not len(distances) or distances.min() > within:
            return None
        return len(distances) - 1 - int(distances.argmin())

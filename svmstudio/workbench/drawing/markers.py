"""Draw point symbols: as outlines for exports, and from a cached pixmap on screen."""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from svmstudio.base import Floats, Ints
from svmstudio.workbench.drawing.shapes import Marker, Stroke

# Each entry holds the number of corners, the angle of the first from the top in degrees, and the
# radii that make the symbol look as large as the circle.
_POLYGONS = {
    "triangle": (3, 0, (1.32,)), "down": (3, 180, (1.32,)), "left": (3, 270, (1.32,)),
    "square": (4, 45, (1.24,)), "diamond": (4, 0, (1.28,)), "pentagon": (5, 0, (1.14,)),
    "hexagon": (6, 30, (1.1,)), "star": (10, 0, (1.45, 0.66)),
}  # fmt: skip
_ARROW = ((-1.3, 0.2), (0.2, 0.2), (0.2, 0.7), (1.3, 0))
_PLUS_ARM = ((-0.42, -1.15), (0.42, -1.15), (0.42, -0.42))


@lru_cache(512)
def pen(stroke: Stroke | None, scale: float) -> QPen:
    if stroke is None:
        return QPen(Qt.PenStyle.NoPen)
    qt_pen = QPen(QColor(stroke.colour), stroke.width * scale)
    qt_pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    qt_pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if stroke.dash:
        qt_pen.setDashPattern([length / stroke.width for length in stroke.dash])
    return qt_pen


@lru_cache(256)
def _outline(symbol: str, radius: float) -> QPainterPath:
    path = QPainterPath()
    if symbol == "circle":
        path.addEllipse(QPointF(), radius, radius)
    elif symbol == "cross":
        for side in (-radius, radius):
            path.moveTo(-radius, side)
            path.lineTo(radius, -side)
    else:
        if symbol == "arrow":
            corners = [complex(x, y) for x, y in _ARROW] + [complex(x, -y) for x, y in _ARROW[::-1]]
        elif symbol == "plus":
            corners = [
                complex(*corner) * 1j**rotation for rotation in range(4) for corner in _PLUS_ARM
            ]
        else:
            n_corners, rotation, radii = _POLYGONS[symbol]
            angles = np.radians(rotation + 360 * np.arange(n_corners) / n_corners)
            corners = list(-1j * np.exp(1j * angles) * np.resize(radii, n_corners))
        path.addPolygon(QPolygonF([QPointF(radius * c.real, radius * c.imag) for c in corners]))
        path.closeSubpath()
    return path


def draw_marker(painter: QPainter, marker: Marker, x: float, y: float, scale: float) -> None:
    painter.setPen(pen(marker.outline, scale))
    painter.setBrush(QColor(marker.fill) if marker.fill else Qt.BrushStyle.NoBrush)
    painter.drawPath(_outline(marker.symbol, marker.size * scale / 2).translated(x, y))


@lru_cache(48)
def _atlas(styles: tuple[Marker, ...], scale: float) -> tuple[QPixmap, int]:
    """Return a pixmap with the styles drawn side by side, and the size of one cell in pixels."""
    diameter = max(
        style.size * (1 if style.symbol == "circle" else 1.45)
        + (style.outline.width if style.outline else 0)
        for style in styles
    )
    # The size is even, so that every style has the same centre.
    cell_size = 2 * math.ceil(diameter * scale / 2 + 1)
    atlas = QPixmap(cell_size * len(styles), cell_size)
    atlas.fill(Qt.GlobalColor.transparent)
    with QPainter(atlas) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, style in enumerate(styles):
            draw_marker(painter, style, (index + 0.5) * cell_size, cell_size / 2, scale)
    return atlas, cell_size


def stamp_markers(
    painter: QPainter, pixels: Floats, styles: tuple[Marker, ...], style_indices: Ints, scale: float
) -> None:
    ratio = painter.deviceTransform().m11()
    atlas, cell_size = _atlas(styles, scale * ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(pixels))
    table = fragments.ndarray()
    table[:] = (0, 0, 0, 0, cell_size, cell_size, 1 / ratio, 1 / ratio, 0, 1)
    table[:, :2], table[:, 2] = np.rint(pixels * ratio) / ratio, style_indices * cell_size
    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform, False
    )
    painter.drawPixmapFragments(*fragments.drawargs(), atlas)  # type: ignore[call-arg,call-overload,unused-ignore]
    painter.restore()

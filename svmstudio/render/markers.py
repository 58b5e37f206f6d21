"""Point symbols: as outlines for vector output, and stamped from one small picture on screen."""

import math
from functools import lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from svmstudio.arrays import Floats, Ints
from svmstudio.render.shapes import Marker, Stroke

# Corners, the turn of the first from the top, and radii that give each the circle's visual weight.
_POLYGONS = {
    "triangle": (3, 0, (1.32,)), "down": (3, 180, (1.32,)), "left": (3, 270, (1.32,)),
    "square": (4, 45, (1.24,)), "diamond": (4, 0, (1.28,)), "pentagon": (5, 0, (1.14,)),
    "hexagon": (6, 30, (1.1,)), "star": (10, 0, (1.45, 0.66)),
}  # fmt: skip
_ARM = ((-0.42, -1.15), (0.42, -1.15), (0.42, -0.42))


@lru_cache(512)
def pen(stroke: Stroke | None, scale: float) -> QPen:
    if stroke is None:
        return QPen(Qt.PenStyle.NoPen)
    made = QPen(QColor(stroke.colour), stroke.width * scale)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    made.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
    if stroke.dash:
        made.setDashPattern([length / stroke.width for length in stroke.dash])
    return made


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
        if symbol == "plus":
            corners = [complex(*corner) * 1j**turn for turn in range(4) for corner in _ARM]
        else:
            sides, turn, radii = _POLYGONS[symbol]
            angles = np.radians(turn + 360 * np.arange(sides) / sides)
            corners = list(-1j * np.exp(1j * angles) * np.resize(radii, sides))
        path.addPolygon(QPolygonF([QPointF(radius * c.real, radius * c.imag) for c in corners]))
        path.closeSubpath()
    return path


def draw_marker(painter: QPainter, marker: Marker, x: float, y: float, scale: float) -> None:
    painter.setPen(pen(marker.outline, scale))
    painter.setBrush(QColor(marker.fill) if marker.fill else Qt.BrushStyle.NoBrush)
    painter.drawPath(_outline(marker.symbol, marker.size * scale / 2).translated(x, y))


@lru_cache(128)
def _atlas(styles: tuple[Marker, ...], scale: float) -> tuple[QPixmap, int]:
    reach = max(
        style.size * (1 if style.symbol == "circle" else 1.45)
        + (style.outline.width if style.outline else 0)
        for style in styles
    )
    cell = 2 * math.ceil(reach * scale / 2 + 1)  # even, so that every style shares one centre
    atlas = QPixmap(cell * len(styles), cell)
    atlas.fill(Qt.GlobalColor.transparent)
    with QPainter(atlas) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for place, style in enumerate(styles):
            draw_marker(painter, style, (place + 0.5) * cell, cell / 2, scale)
    return atlas, cell


def stamp_markers(
    painter: QPainter, pixels: Floats, styles: tuple[Marker, ...], which: Ints, scale: float
) -> None:
    ratio = painter.device().devicePixelRatioF()
    atlas, cell = _atlas(styles, scale * ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(pixels))
    table = fragments.ndarray()
    table[:] = (0, 0, 0, 0, cell, cell, 1 / ratio, 1 / ratio, 0, 1)
    table[:, :2], table[:, 2] = np.rint(pixels * ratio) / ratio, which * cell
    painter.save()
    painter.setRenderHints(
        QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform, False
    )
    painter.drawPixmapFragments(*fragments.drawargs(), atlas)  # type: ignore[call-arg,call-overload,unused-ignore]
    painter.restore()

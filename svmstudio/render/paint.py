"""The one routine that paints a plot's shapes: on screen, into a picture, or as SVG or PDF."""

import numpy as np
from pyqtgraph.functions import arrayToQPath, create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from svmstudio.arrays import Floats
from svmstudio.render import shapes
from svmstudio.render.decorations import draw_text
from svmstudio.render.layout import PlotLayout
from svmstudio.render.markers import draw_marker, pen, stamp_markers
from svmstudio.render.polylines import clipped, thinned
from svmstudio.render.theme import Theme, faded

_FAR = 30_000
_CROWD = 6000


def paint_shapes(
    painter: QPainter, plot: shapes.Plot, layout: PlotLayout, theme: Theme, vector: bool = False
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.setClipRect(layout.area)
    brush = _Brush(painter, layout, theme, vector)
    with np.errstate(all="ignore"):
        for shape in sorted(plot.shapes, key=lambda s: isinstance(s, shapes.Text) and s.optional):
            brush.draw(shape)
    if plot.stale:
        painter.fillRect(layout.area, QColor(faded(theme.paper, 0.6)))
    painter.restore()


class _Brush:
    def __init__(self, painter: QPainter, layout: PlotLayout, theme: Theme, vector: bool) -> None:
        self.painter, self.layout, self.theme, self.vector = painter, layout, theme, vector
        self.near = layout.area.adjusted(-40, -40, 40, 40)
        self.taken: list[QRectF] = []

    def draw(self, shape: shapes.Shape) -> None:
        match shape:
            case shapes.Lines():
                self._lines(shape)
            case shapes.Segments():
                self._segments(shape)
            case shapes.Area():
                self.painter.setPen(pen(shape.stroke, self.theme.scale))
                self.painter.setBrush(QColor(shape.fill))
                path = self._path(self._pixels(shape.outline))
                path.closeSubpath()
                self.painter.drawPath(path)
            case shapes.Boxes():
                self._boxes(shape)
            case shapes.Quads():
                self._quads(shape)
            case shapes.Markers():
                self._markers(shape)
            case shapes.Image():
                self._image(shape)
            case shapes.Text():
                at = QPointF(*self._pixels(np.array([shape.place]))[0])
                if self.near.contains(at):
                    draw_text(self.painter, shape, at, self.theme, self.layout.area, self.taken)

    def _pixels(self, coords: Floats) -> Floats:
        return self.layout.to_pixels(coords).clip(-_FAR, _FAR)

    @staticmethod
    def _path(pixels: Floats) -> QPainterPath:
        path: QPainterPath = arrayToQPath(pixels[:, 0], pixels[:, 1], "finite")
        return path

    def _lines(self, shape: shapes.Lines) -> None:
        self.painter.setPen(pen(shape.stroke, self.theme.scale))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        for line in shape.paths:
            if len(line) > 1:
                self.painter.drawPath(self._path(thinned(self._pixels(line))))

    def _segments(self, shape: shapes.Segments) -> None:
        to_pixels = self.layout.to_pixels
        starts, ends = clipped(to_pixels(shape.starts), to_pixels(shape.ends), self.near)
        if shape.arrows:
            way = ends - starts
            length = np.hypot(*way.T)[:, None]
            back = (
                way
                / np.maximum(length, 1e-9)
                * np.minimum(length, self.theme.px(6 + 2 * shape.stroke.width))
            )
            side = back[:, ::-1] * (0.45, -0.45)
            for head in np.stack([ends, ends - back + side, ends - back - side], axis=1):
                self.painter.fillPath(self._path(head), QColor(shape.stroke.colour))
            ends = ends - 0.8 * back
        if len(starts):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(starts))
            lines.ndarray()[:] = np.hstack([starts, ends])
            self.painter.setPen(pen(shape.stroke, self.theme.scale))
            self.painter.drawLines(*lines.drawargs())

    def _boxes(self, shape: shapes.Boxes) -> None:
        if not len(shape.corners):
            return
        first, second = self._pixels(shape.corners), self._pixels(shape.opposite)
        boxes = PrimitiveArray(QRectF, 4)
        boxes.resize(len(first))
        boxes.ndarray()[:] = np.hstack(
            [np.minimum(first, second), np.abs(first - second).clip(min=1)]
        )
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(shape.fill))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawRects(*boxes.drawargs())
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _quads(self, shape: shapes.Quads) -> None:
        brushes = [QBrush(QColor(colour)) for colour in shape.palette]
        self.painter.setPen(pen(shape.stroke, 1.0))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        polygon = create_qpolygonf(4)
        corners = ndarray_from_qpolygonf(polygon)
        for corners[:], colour in zip(
            self._pixels(shape.corners), shape.which.tolist(), strict=True
        ):
            self.painter.setBrush(brushes[colour])
            self.painter.drawConvexPolygon(polygon)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _markers(self, shape: shapes.Markers) -> None:
        if not len(shape.coords):
            return
        pixels, near = self.layout.to_pixels(shape.coords), self.near
        x, y = pixels.T
        seen = np.flatnonzero(
            (x > near.left()) & (x < near.right()) & (y > near.top()) & (y < near.bottom())
        )
        if len(seen) > _CROWD:  # of markers that hide each other, only the last is drawn
            cell = max(1.0, shape.styles[0].size * self.theme.scale * 0.6)
            columns = int(near.width() / cell) + 1
            column = ((x[seen] - near.left()) / cell).astype(np.int64)
            line = ((y[seen] - near.top()) / cell).astype(np.int64)
            on_top = np.full(columns * (int(near.height() / cell) + 1), -1)
            np.maximum.at(on_top, line * columns + column, seen)
            seen = np.sort(on_top[on_top >= 0])
        which = np.zeros(len(seen), np.int64) if shape.which is None else shape.which[seen]
        if self.vector:
            for (across, down), style in zip(pixels[seen].tolist(), which.tolist(), strict=True):
                draw_marker(self.painter, shape.styles[style], across, down, self.theme.scale)
        elif len(seen):
            stamp_markers(
                self.painter, pixels.take(seen, axis=0), shape.styles, which, self.theme.scale
            )

    def _image(self, shape: shapes.Image) -> None:
        cells, extent = np.ascontiguousarray(shape.cells[::-1]), shape.extent
        height, width = cells.shape
        image = QImage(cells.data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable(list(shape.palette))
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        corners = self._pixels(np.array([[extent.left, extent.top], [extent.right, extent.bottom]]))
        target = QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
        if self.vector and not shape.smooth:  # viewers blur an image as they enlarge it
            factor = max(1, 1200 // max(width, height))
            image = image.scaled(width * factor, height * factor)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, shape.smooth)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawImage(target, image)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

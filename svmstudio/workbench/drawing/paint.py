"""Paint a plot's shapes, in the same way for the screen, an image, SVG and PDF."""

from dataclasses import replace

import numpy as np
from pyqtgraph.functions import arrayToQPath, create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from svmstudio.base import Floats
from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.drawing import shapes
from svmstudio.workbench.drawing.curve_labels import label_corner, sampled_along
from svmstudio.workbench.drawing.decorations import draw_text
from svmstudio.workbench.drawing.layout import LABEL_SIZE, PlotLayout, metrics
from svmstudio.workbench.drawing.markers import draw_marker, pen, stamp_markers
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.polylines import clipped, dashes, needed_vertices, pieces_inside
from svmstudio.workbench.drawing.theme import Theme, faded

# Qt cannot paint further from the origin than this, so longer lines and larger images are cut.
_MAX_PIXEL_COORD = 30_000
_INFINITE = 1e12
_MAX_UNTHINNED_MARKERS = 6000
# Markers shrink in a plot that is smaller than this.
_FULL_SIZE_PIXELS = 400
_MAX_AVOIDED_LINES, _MAX_AVOIDED_MARKERS = 12, 200


def paint_shapes(
    painter: QPainter, plot: Plot, layout: PlotLayout, theme: Theme, exact: bool = False
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.save()
    painter.setClipRect(layout.area)
    shape_painter = _ShapePainter(painter, layout, theme, exact=exact, draft=plot.draft)
    with np.errstate(all="ignore"):
        for shape in sorted(plot.shapes, key=lambda s: isinstance(s, shapes.Text) and s.optional):
            shape_painter.draw(shape)
        shape_painter.name_curves(plot.shapes)
    if plot.stale:
        painter.fillRect(layout.area, QColor(faded(theme.paper, 0.6)))
    painter.restore()


def _is_far(pixels: Floats) -> bool:
    return bool((np.abs(pixels) > _MAX_PIXEL_COORD).any())


def _cropped(image: shapes.Image, view: Rect) -> shapes.Image:
    """Return the cells that lie in the view, and their neighbours."""
    origin, counts = image.extent.corners[0], np.array(image.cells.shape[::-1])
    cell_size = image.extent.size / counts
    first, last = np.floor((view.corners - origin) / cell_size)
    start, stop = (
        (first - 1).clip(0, counts - 1).astype(int),
        (last + 2).clip(1, counts).astype(int),
    )
    (left, bottom), (right, top) = origin + start * cell_size, origin + stop * cell_size
    cells = image.cells[start[1] : stop[1], start[0] : stop[0]]
    return replace(image, cells=cells, extent=Rect(left, right, bottom, top))


class _ShapePainter:
    """A painter that draws each kind of shape with a `QPainter`."""

    def __init__(
        self, painter: QPainter, layout: PlotLayout, theme: Theme, *, exact: bool, draft: bool
    ) -> None:
        self.painter, self.layout, self.theme = painter, layout, theme
        self.exact, self.draft = exact, draft
        self.padded_area = layout.area.adjusted(-40, -40, 40, 40)
        self.text_boxes: list[QRectF] = []
        share = round(
            max(layout.rect.width(), layout.rect.height()) / theme.px(_FULL_SIZE_PIXELS), 1
        )
        self.marker_scale = theme.scale * min(max(share, 0.7), 1)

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
                position = QPointF(*self._pixels(np.array([shape.position]))[0])
                if self.padded_area.contains(position):
                    draw_text(
                        self.painter, shape, position, self.theme, self.layout.area, self.text_boxes
                    )

    def name_curves(self, drawn: list[shapes.Shape]) -> None:
        labels, area = [s for s in drawn if isinstance(s, shapes.CurveLabel)], self.layout.area
        if not labels:
            return
        lines = [path for s in drawn if isinstance(s, shapes.Lines) for path in s.paths]
        marks = [sampled_along(self._pixels(line), area) for line in lines[:_MAX_AVOIDED_LINES]]
        marks += [
            self._pixels(s.coords[:_MAX_AVOIDED_MARKERS])
            for s in drawn
            if isinstance(s, shapes.Markers)
        ]
        font_metrics = metrics(LABEL_SIZE * self.theme.scale)
        for label in labels:
            size = font_metrics.horizontalAdvance(label.text), font_metrics.height()
            own = sampled_along(self._pixels(label.curve), area)
            corner = label_corner(own, size, np.vstack(marks), self.text_boxes, area)
            if corner is not None:
                text = shapes.Text(
                    (0, 0),
                    label.text,
                    f"#{label.colour[-6:]}",
                    (0, 0),
                    size=LABEL_SIZE,
                    backing=faded(self.theme.paper, 0.7),
                )
                draw_text(self.painter, text, corner, self.theme, area, self.text_boxes)

    def _pixels(self, coords: Floats) -> Floats:
        return self.layout.to_pixels(coords).clip(-_MAX_PIXEL_COORD, _MAX_PIXEL_COORD)

    @staticmethod
    def _path(pixels: Floats) -> QPainterPath:
        path: QPainterPath = arrayToQPath(pixels[:, 0], pixels[:, 1], "finite")
        return path

    def _lines(self, shape: shapes.Lines) -> None:
        self.painter.setPen(pen(shape.stroke, self.theme.scale))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        lines = [line for line in shape.paths if len(line) > 1]
        if not lines:
            return
        # NumPy treats all the lines at once, but Qt strokes many short ones faster than one long.
        starts = np.cumsum([0, *map(len, lines)])
        pixels = self.layout.to_pixels(np.concatenate(lines)).clip(-_INFINITE, _INFINITE)
        kept = needed_vertices(pixels, starts)
        lines = np.split(pixels[kept], np.searchsorted(kept, starts[1:-1]))
        if _is_far(pixels):
            lines = [piece for line in lines for piece in pieces_inside(line, self.padded_area)]
        for line in lines:
            if self.draft:
                self._loose_line(line, shape.stroke)
            else:
                self.painter.drawPath(self._path(line))

    def _loose_line(self, line: Floats, stroke: shapes.Stroke) -> None:
        """Draw a line as separate segments, which is four times as fast but leaves faint seams."""
        pattern = [length * self.theme.scale for length in stroke.dash]
        starts, ends = dashes(line, pattern) if pattern else (line[:-1], line[1:])
        self._draw_segments(starts, ends, replace(stroke, dash=()))

    def _segments(self, shape: shapes.Segments) -> None:
        to_pixels = self.layout.to_pixels
        starts, ends = clipped(to_pixels(shape.starts), to_pixels(shape.ends), self.padded_area)
        if shape.arrows:
            delta = ends - starts
            length = np.hypot(*delta.T)[:, None]
            head_along = (
                delta
                / np.maximum(length, 1e-9)
                * np.minimum(length, self.theme.px(6 + 2 * shape.stroke.width))
            )
            head_sideways = head_along[:, ::-1] * (0.45, -0.45)
            for head in np.stack(
                [ends, ends - head_along + head_sideways, ends - head_along - head_sideways], axis=1
            ):
                self.painter.fillPath(self._path(head), QColor(shape.stroke.colour))
            ends = ends - 0.8 * head_along
        self._draw_segments(starts, ends, shape.stroke)

    def _draw_segments(self, starts: Floats, ends: Floats, stroke: shapes.Stroke) -> None:
        if len(starts):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(starts))
            lines.ndarray()[:] = np.hstack([starts, ends])
            # Qt draws a line of one pixel several times as fast as any wider one.
            is_hairline = self.draft and stroke.width <= 1
            self.painter.setPen(pen(stroke, 1.0 if is_hairline else self.theme.scale))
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
        if radius := self.theme.px(shape.radius):
            for box in boxes.ndarray().tolist():
                self.painter.drawRoundedRect(QRectF(*box), radius, radius)
            return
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
            self._pixels(shape.corners), shape.colour_indices.tolist(), strict=True
        ):
            self.painter.setBrush(brushes[colour])
            self.painter.drawConvexPolygon(polygon)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _markers(self, shape: shapes.Markers) -> None:
        if not len(shape.coords):
            return
        pixels, padded_area = self.layout.to_pixels(shape.coords), self.padded_area
        x, y = pixels.T
        visible = np.flatnonzero(
            (x > padded_area.left())
            & (x < padded_area.right())
            & (y > padded_area.top())
            & (y < padded_area.bottom())
        )
        if len(visible) > _MAX_UNTHINNED_MARKERS:
            # Markers in one grid cell hide each other, so only the last one is drawn.
            cell_size = max(1.0, shape.styles[0].size * self.theme.scale * 0.6)
            n_columns = int(padded_area.width() / cell_size) + 1
            column = ((x[visible] - padded_area.left()) / cell_size).astype(np.int64)
            row = ((y[visible] - padded_area.top()) / cell_size).astype(np.int64)
            on_top = np.full(n_columns * (int(padded_area.height() / cell_size) + 1), -1)
            np.maximum.at(on_top, row * n_columns + column, visible)
            visible = np.sort(on_top[on_top >= 0])
        style_indices = (
            np.zeros(len(visible), np.int64)
            if shape.style_indices is None
            else shape.style_indices[visible]
        )
        if self.exact:
            for (pixel_x, pixel_y), style in zip(
                pixels[visible].tolist(), style_indices.tolist(), strict=True
            ):
                draw_marker(self.painter, shape.styles[style], pixel_x, pixel_y, self.marker_scale)
        elif len(visible):
            stamp_markers(
                self.painter,
                pixels.take(visible, axis=0),
                shape.styles,
                style_indices,
                self.marker_scale,
            )

    def _image(self, shape: shapes.Image) -> None:
        if _is_far(self.layout.to_pixels(shape.extent.corners)):
            shape = _cropped(shape, self.layout.view)
        cells, extent = np.ascontiguousarray(shape.cells[::-1]), shape.extent
        height, width = cells.shape
        image = QImage(cells.data, width, height, width, QImage.Format.Format_Indexed8)
        image.setColorTable(list(shape.palette))
        image = image.convertToFormat(QImage.Format.Format_RGB32)
        corners = self._pixels(np.array([[extent.left, extent.top], [extent.right, extent.bottom]]))
        target = QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
        if self.exact and not shape.smooth:  # Viewers blur an image as they enlarge it.
            factor = max(1, 1200 // max(width, height))
            image = image.scaled(width * factor, height * factor)
        is_smooth = shape.smooth and not self.draft
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, is_smooth)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.drawImage(target, image)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

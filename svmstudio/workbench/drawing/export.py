"""Export a plot as PNG, SVG or PDF, with the same code that paints the screen."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from svmstudio.base import InputError
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.drawing.paint_errors import raising_paint_errors
from svmstudio.workbench.drawing.plot_scene import PlotScene
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.theme import Theme

KINDS = ("png", "svg", "pdf")
_DPI = 96
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


@dataclass(frozen=True)
class ExportSize:
    """The size and magnification of an exported picture."""

    width: int
    height: int
    """The height, measured like the width in the pixels of a PNG."""
    zoom: float = 1.0
    """The magnification of everything in the picture, compared with the screen."""

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.width / self.zoom, self.height / self.zoom)

    def viewport(self, plot: Plot, theme: Theme) -> Viewport:
        layout = _export_scene().arrange(plot, self.rect, theme)
        width, height = layout.area.width(), layout.area.height()
        shown = Viewport(layout.view, int(width), int(height))
        return Viewport(
            layout.view, int(width * self.zoom), int(height * self.zoom), on_sheet=shown
        )


def kind_of(path: Path) -> str:
    """Return the picture format that the path's suffix names, or raise `InputError`."""
    if (kind := path.suffix[1:].lower()) not in KINDS:
        raise InputError(f"Cannot tell the format of {path.name}. End it in .png, .svg or .pdf.")
    return kind


def raster(plot: Plot, sheet: ExportSize, theme: Theme, quick: bool = False) -> QImage:
    """Paint a plot into an image. `quick` puts markers on whole pixels, as on the screen."""
    image = QImage(sheet.width, sheet.height, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.paper))
    image.setDevicePixelRatio(sheet.zoom)
    _draw(image, plot, sheet, theme, exact=not quick)
    image.setDevicePixelRatio(1)
    return image


def pixels_of(image: QImage) -> Image.Image:
    """Convert a `QImage` to an image for Pillow, which encodes without holding the GIL."""
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    size = image.width(), image.height()
    return Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "RGBX")


def render_to_encoder(
    plot: Plot, sheet: ExportSize, theme: Theme, kind: str
) -> Callable[[], bytes]:
    """Paint the plot now, and return a function that gives the file's bytes on any thread."""
    if kind == "png":
        return partial(_encode_png, pixels_of(raster(plot, sheet, theme)))
    return partial(bytes, _encode_vector(plot, sheet, theme, kind))


def _encode_png(pixels: Image.Image) -> bytes:
    pixels.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def _encode_vector(plot: Plot, sheet: ExportSize, theme: Theme, kind: str) -> bytes:
    buffer, size = QBuffer(), sheet.rect.size()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if kind == "pdf":
        page = QPdfWriter(buffer)
        page.setResolution(_DPI)
        page.setCreator("SVM Studio")
        inches, exact = QSizeF(size) / _DPI, QPageSize.SizeMatchPolicy.ExactMatch
        page.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
        page.setPageMargins(QMarginsF())
        _draw(page, plot, sheet, theme, exact=True)
        return bytes(buffer.data().data())
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    drawing.setOutputDevice(buffer)
    drawing.setResolution(_DPI)
    drawing.setSize(QSize(round(size.width()), round(size.height())))
    drawing.setViewBox(sheet.rect)
    drawing.setTitle("SVM Studio")
    _draw(drawing, plot, sheet, theme, exact=True)
    return _NOT_XML.sub(b" ", bytes(buffer.data().data()))


def _draw(device: QPaintDevice, plot: Plot, sheet: ExportSize, theme: Theme, exact: bool) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(sheet.rect, QColor(theme.paper))
        draw_plot(painter, plot, sheet.rect, theme, exact)


def draw_plot(painter: QPainter, plot: Plot, rect: QRectF, theme: Theme, exact: bool) -> None:
    scene = _export_scene()
    scene.show_plot(plot, rect, theme, exact)
    with raising_paint_errors():
        scene.render(painter, rect, rect)


@cache
def _export_scene() -> PlotScene:
    return PlotScene()

"""Turn typeset formulas into small pictures that sit on the line of rich text."""

import math
from functools import lru_cache
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgRenderer

from svmstudio.workbench.drawing.layout import metrics
from svmstudio.workbench.drawing.typesetting import FONT_SIZE

# The formula font is small beside a sans-serif of the same size.
_FONT_MAGNIFICATION = 1.17


class PlacedFormula(NamedTuple):
    """A formula, the size that it takes on a line, and the part of that which it fills."""

    renderer: QSvgRenderer
    size: QSize
    box: QRectF


def place_formula(
    drawing: str, pixels: int, colour: str, max_width: int, is_displayed: bool
) -> PlacedFormula:
    """Fit a formula to text that is so many pixels tall. One that is too wide is made smaller."""
    # Unless its width is 0, Qt's PDF writer draws an outline around each letter.
    drawing = drawing.replace("<svg ", '<svg stroke-width="0" ', 1)
    renderer = QSvgRenderer(drawing.replace("black", colour).encode())
    scale = min(pixels * _FONT_MAGNIFICATION / FONT_SIZE, max_width / renderer.viewBoxF().width())
    box = QTransform.fromScale(scale, scale).mapRect(renderer.viewBoxF())
    # Qt can only centre a picture on the line, so it is padded until its baseline is the text's.
    # Qt's middle is a quarter of the height of an x above that baseline.
    middle = box.center().y() if is_displayed else -metrics(pixels).xHeight() / 4
    half_height = math.ceil(max(middle - box.top(), box.bottom() - middle))
    box.moveTo(0, half_height - middle + box.top())
    return PlacedFormula(renderer, QSize(math.ceil(box.width()), 2 * half_height), box)


@lru_cache(2048)
def formula_html(
    drawing: str, typed: str, pixels: int, colour: str, max_width: int, ratio: float
) -> str:
    """Return a typeset formula as a picture for a screen that has this pixel ratio."""
    renderer, size, box = place_formula(drawing, pixels, colour, max_width, typed[:2] == "$$")
    image = QImage(size * ratio, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        renderer.render(painter, box)
    image.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload,unused-ignore]
    data = bytes(buffer.data().toBase64().data()).decode()
    return (
        f'<img src="data:image/png;base64,{data}" width="{size.width()}" height="{size.height()}" '
        f'alt="{escape(typed)}" style="vertical-align:middle">'
    )

"""Turns typeset formulas into small pictures that sit on the line of rich text."""

import math
from functools import lru_cache
from html import escape

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtSvg import QSvgRenderer

from svmstudio.render.layout import metrics
from svmstudio.render.typesetting import FONT_SIZE

# The formula font is small beside a sans-serif of the same size.
_FONT_MAGNIFICATION = 1.17


@lru_cache(2048)
def formula_html(drawing: str, latex: str, pixels: int, colour: str, ratio: float) -> str:
    """Return a typeset formula as a picture, at the size of text that is that many pixels tall."""
    renderer = QSvgRenderer(drawing.replace("black", colour).encode())
    scale = pixels * _FONT_MAGNIFICATION / FONT_SIZE
    box = QTransform.fromScale(scale, scale).mapRect(renderer.viewBoxF())
    # Qt can only centre a picture on the line, so it is padded until its baseline is the text's.
    middle = -metrics(pixels).xHeight() / 2
    half_height = math.ceil(max(middle - box.top(), box.bottom() - middle))
    width = math.ceil(box.width())
    image = QImage(
        round(width * ratio), round(2 * half_height * ratio), QImage.Format.Format_ARGB32
    )
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        renderer.render(
            painter, QRectF(0, half_height - middle + box.top(), box.width(), box.height())
        )
    image.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload,unused-ignore]
    data = bytes(buffer.data().toBase64().data()).decode()
    return (
        f'<img src="data:image/png;base64,{data}" width="{width}" height="{2 * half_height}" '
        f'alt="{escape(latex)}" style="vertical-align:middle">'
    )

"""Typesets LaTeX as small pictures that sit on the line of rich text."""

import math
import re
from functools import lru_cache
from html import escape

from PySide6.QtCore import QBuffer, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from svmstudio.render.layout import metrics

_LONGEST, _LARGEST = 400, 4000
# The formula font is small beside a sans-serif of the same size.
_ENLARGED = 1.17
# Macros could expand without end, and the rest would put the text's own markup into the drawing.
_UNSAFE = re.compile(r"\\(\w*def|\w*new[ce]\w*|Declare\w*|let|href|style|class|color|textcolor)\b")


@lru_cache(512)
def formula_html(latex: str, stop: str, pixels: int, colour: str, ratio: float) -> str:
    """A formula that cannot be typeset is shown as it was typed.

    The punctuation after it is drawn too, since a line may break after any picture.
    """
    drawing = _drawing(latex + f"\\text{{{stop}}}" * bool(stop), pixels * _ENLARGED)
    renderer = QSvgRenderer(drawing.replace("black", colour).encode()) if drawing else None
    if renderer is None or not 0 < max(renderer.viewBoxF().size().toTuple()) < _LARGEST:  # type: ignore[call-overload,unused-ignore]
        return f"<tt>${escape(latex)}$</tt>{stop}"
    box = renderer.viewBoxF()
    # Qt can only centre a picture on the line, so it is padded until its baseline is the text's.
    middle = -metrics(pixels).xHeight() / 2
    half = math.ceil(max(middle - box.top(), box.bottom() - middle))
    width = math.ceil(box.width())
    image = QImage(round(width * ratio), round(2 * half * ratio), QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        renderer.render(painter, QRectF(0, half - middle + box.top(), box.width(), box.height()))
    image.save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload,unused-ignore]
    data = bytes(buffer.data().toBase64().data()).decode()
    return (
        f'<img src="data:image/png;base64,{data}" width="{width}" height="{2 * half}" '
        f'alt="{escape(latex)}" style="vertical-align:middle">'
    )


def _drawing(latex: str, size: float) -> str:
    if len(latex) > _LONGEST or _UNSAFE.search(latex):
        return ""
    import ziamath

    ziamath.config.svg2 = False
    try:
        return str(ziamath.Latex(latex, size=size, inline=True, color="black").svg())
    except Exception:  # its parser has no error type of its own
        return ""

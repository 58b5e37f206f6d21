"""Lay out rich text whose formulas are outlines, so that it is sharp at any size."""

from PySide6.QtCore import QRect, QRectF, QSizeF
from PySide6.QtGui import QPaintDevice, QPainter, QPyTextObject, QTextDocument, QTextFormat

from svmstudio.workbench.drawing.formulas import PlacedFormula, place_formula
from svmstudio.workbench.drawing.layout import font


class _FormulaPainter(QPyTextObject):
    """A handler that paints formulas in a text as outlines, where Qt would paint its pictures."""

    def __init__(self) -> None:
        super().__init__()
        self.formulas: list[PlacedFormula] = []

    def _formula(self, text_format: QTextFormat) -> PlacedFormula:
        return self.formulas[int(text_format.toImageFormat().name())]

    def intrinsicSize(self, document: QTextDocument, at: int, text_format: QTextFormat) -> QSizeF:
        return QSizeF(self._formula(text_format).size)

    def drawObject(
        self, painter: QPainter, rect: QRectF | QRect, document: QTextDocument, at: int,
        text_format: QTextFormat,
    ) -> None:  # fmt: skip
        formula = self._formula(text_format)
        formula.renderer.render(painter, formula.box.translated(QRectF(rect).topLeft()))


class VectorText(QTextDocument):
    """A document for a slide or a page. Call `formula` for each formula, and then set the text."""

    def __init__(self, pixels: int, colour: str, device: QPaintDevice | None = None) -> None:
        super().__init__(documentMargin=0)
        self._pixels, self._colour, self._painter = pixels, colour, _FormulaPainter()
        self.setUseDesignMetrics(True)
        self.setDefaultFont(font(pixels))
        if device is not None:
            self.documentLayout().setPaintDevice(device)
        self.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, self._painter)

    def formula(self, drawing: str, width: int, is_displayed: bool) -> str:
        """Return the rich text that stands for a typeset formula, or "" if there is none."""
        if not drawing:
            return ""
        formulas = self._painter.formulas
        formulas.append(place_formula(drawing, self._pixels, self._colour, width, is_displayed))
        return f"<img src='{len(formulas) - 1}' style='vertical-align:middle'>"

    def lay_out(self, html: str, width: int) -> None:
        self.setHtml(f"<body style='color:{self._colour}'>{html}</body>")
        self.setTextWidth(width)

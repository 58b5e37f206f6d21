"""Lays a handout's text and pictures out on the pages of a PDF."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPyTextObject,
    QTextDocument,
    QTextFormat,
)

from svmstudio.base import shortened
from svmstudio.course.rules.markup import Token, TokenKind
from svmstudio.workbench.drawing.export import draw_plot
from svmstudio.workbench.drawing.formulas import PlacedFormula, place_formula
from svmstudio.workbench.drawing.layout import font
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.drawing.vector import without_images
from svmstudio.workbench.words.marked_text import marked_html, paragraphs_of

# The sizes are in pixels, at 96 to the inch.
_MARGIN, _GAP, _FONT_PIXELS = 56, 7, 12
_PICTURE_WIDTH, _PICTURE_SCALE = 334, 0.72
# A plot is laid out at one of these sizes, and is then reduced to fit the page.
SINGLE, PAIRED, WIDE = QSizeF(464, 328), QSizeF(464, 400), QSizeF(946, 460)


class _FormulaPainter(QPyTextObject):
    """Paints the formulas in a text as outlines, where Qt would paint its pictures."""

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


class HandoutPages:
    """An A4 document that is written from top to bottom. Text flows beside a single picture."""

    def __init__(self, title: str) -> None:
        self._buffer = QBuffer()
        self._buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setResolution(96)
        self._writer.setTitle(title)
        self._writer.setCreator("SVM Studio")
        self._writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._writer.setPageMargins(QMarginsF())
        page = QRectF(0, 0, self._writer.width(), self._writer.height())
        self._body = page.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        self._painter, self._formulas = QPainter(self._writer), _FormulaPainter()
        self._y = self._picture_bottom = self._body.top()
        self._page_number, self._footer = 1, ""

    def start_lesson(self, title: str) -> None:
        if self._y > self._body.top():
            self._turn_page()
        self._footer = title
        self.add_heading(title, 22)

    def add_heading(self, text: str, pixels: int) -> None:
        self._y = max(self._y, self._picture_bottom) + (2 * _GAP if pixels < 20 else 0)
        self._make_room(
            PAIRED.height() * _PICTURE_SCALE + 100
        )  # A heading stays with its first picture.
        self._add_html(lambda _: f"<b style='font-size:{pixels}px'>{escape(text)}</b>")

    def add_pictures(self, plots: Sequence[Plot], size: QSizeF) -> None:
        self._y = max(self._y, self._picture_bottom)
        self._make_room(size.height() * _PICTURE_SCALE + (0 if size == SINGLE else 60))
        for index, plot in enumerate(plots):
            self._painter.save()
            self._painter.translate(
                self._body.left() + index * (_PICTURE_WIDTH + 2 * _GAP), self._y
            )
            self._painter.scale(_PICTURE_SCALE, _PICTURE_SCALE)
            rect = QRectF(0, 0, size.width(), size.height())
            draw_plot(self._painter, without_images(plot), rect, LIGHT, exact=True)
            self._painter.restore()
        self._picture_bottom = self._y + size.height() * _PICTURE_SCALE + _GAP
        if size != SINGLE:
            self._y = self._picture_bottom

    def add_text(
        self, text: str, drawings: Mapping[str, str], numbers: Mapping[str, str], lead: str = ""
    ) -> None:
        """Add a lesson's text. `lead` is a word in colour before it, such as "Predict"."""

        def formula(width: int, token: Token) -> str:
            if not (drawing := drawings.get(token.content)):
                return ""
            is_displayed = token.kind == TokenKind.DISPLAYED
            formulas = self._formulas.formulas
            formulas.append(place_formula(drawing, _FONT_PIXELS, LIGHT.ink, width, is_displayed))
            return f"<img src='{len(formulas) - 1}' style='vertical-align:middle'>"

        def html(paragraph: str, start: str, width: int) -> str:
            blocks = marked_html(
                paragraph, partial(formula, width), lambda name: escape(numbers[name]), _GAP
            )
            return blocks.replace(">", f"><b style='color:{LIGHT.accent}'>{start}</b>", 1)

        for index, paragraph in enumerate(paragraphs_of(text)):
            start = f"{escape(lead)}&nbsp;" if lead and not index else ""
            self._add_html(partial(html, paragraph, start))

    def finish(self) -> bytes:
        if self._painter.isActive():
            self._draw_footer()
            self._painter.end()
        return bytes(self._buffer.data().data())

    def _add_html(self, html: Callable[[int], str]) -> None:
        document, left = self._laid_out(html)
        if self._y > self._body.top() and self._make_room(document.size().height()):
            document, left = self._laid_out(html)
        done, height = 0.0, document.size().height()
        while done < height:  # Only a paragraph that is longer than a page takes a second turn.
            if done:
                self._turn_page()
            part = min(height - done, self._body.bottom() - self._y + _MARGIN / 4)
            self._painter.save()
            self._painter.translate(left, self._y - done)
            document.drawContents(self._painter, QRectF(0, done, document.textWidth(), part))
            self._painter.restore()
            done, self._y = done + part, self._y + part + _GAP

    def _laid_out(self, html: Callable[[int], str]) -> tuple[QTextDocument, float]:
        is_beside = self._y < self._picture_bottom
        left = self._body.left() + (_PICTURE_WIDTH + 2 * _GAP if is_beside else 0)
        width, document = int(self._body.right() - left), QTextDocument(documentMargin=0)
        document.setUseDesignMetrics(True)
        document.setDefaultFont(font(_FONT_PIXELS))
        document.documentLayout().setPaintDevice(self._writer)
        document.documentLayout().registerHandler(
            QTextFormat.ObjectTypes.ImageObject, self._formulas
        )
        self._formulas.formulas.clear()
        document.setHtml(f"<body style='color:{LIGHT.ink}'>{html(width)}</body>")
        document.setTextWidth(width)
        return document, left

    def _make_room(self, height: float) -> bool:
        """Turn the page if this height does not fit on it, and return whether it was turned."""
        is_full = self._y + height > self._body.bottom()
        if is_full:
            self._turn_page()
        return is_full

    def _turn_page(self) -> None:
        self._draw_footer()
        self._writer.newPage()
        self._page_number += 1
        self._y = self._picture_bottom = self._body.top()

    def _draw_footer(self) -> None:
        line = QRectF(self._body.left(), self._body.bottom() + 18, self._body.width(), 20)
        self._painter.setFont(font(10))
        self._painter.setPen(QColor(LIGHT.muted))
        self._painter.drawText(line, Qt.AlignmentFlag.AlignLeft, shortened(self._footer, 90))
        self._painter.drawText(line, Qt.AlignmentFlag.AlignRight, str(self._page_number))

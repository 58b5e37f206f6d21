"""Lay out text, tables and pictures on the pages of a PDF, for a handout or a report."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from html import escape
from typing import Self

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QTextDocument

from svmstudio.base import shortened
from svmstudio.base.html_tables import html_table
from svmstudio.course.rules.markup import Token, TokenKind
from svmstudio.svm.exact.page import Heading, Page, rich_text
from svmstudio.workbench.drawing.export import draw_plot
from svmstudio.workbench.drawing.layout import font, metrics
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.theme import LIGHT
from svmstudio.workbench.drawing.vector import without_images
from svmstudio.workbench.drawing.vector_text import VectorText
from svmstudio.workbench.words.marked_text import marked_html, paragraphs_of

# The sizes are in pixels, at 96 to the inch.
_MARGIN, _GAP = 56, 7
_FONT_PIXELS, _HEADING_PIXELS, _TITLE_PIXELS = 12, 15, 22
_PICTURE_WIDTH, _PICTURE_SCALE, _MAX_IMAGE_HEIGHT = 334, 0.72, 340
# A plot is laid out at one of these sizes, and is then reduced to fit the page.
SINGLE, PAIRED, WIDE = QSizeF(464, 328), QSizeF(464, 400), QSizeF(946, 460)
_ROOM_FOR_PICTURE = PAIRED.height() * _PICTURE_SCALE + 100
_MIN_ROWS_ON_PAGE, _MAX_NARROW_COLUMNS, _CELL_GAP, _LINE_LENGTH = 12, 5, 16, 90


def page_html(page: Page, typeset: Callable[[str, str], str], width: int = 680) -> str:
    return rich_text(page, LIGHT.muted, {}, typeset, _LINE_LENGTH, width)


class PdfPages:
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
        self._painter, self._text = QPainter(self._writer), VectorText(_FONT_PIXELS, LIGHT.ink)
        self._y = self._picture_bottom = self._body.top()
        self._page_number, self._footer = 1, ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._draw_footer()
        self._painter.end()

    @property
    def content(self) -> bytes:
        """The PDF, which is complete once the `with` block has ended."""
        return bytes(self._buffer.data().data())

    def start_part(self, title: str) -> None:
        if self._y > self._body.top():
            self._turn_page()
        self._footer = title
        self._add_bold(title, _TITLE_PIXELS)

    def add_heading(self, text: str, room: float = _ROOM_FOR_PICTURE) -> None:
        """Add a heading, on a page that has this much room for what follows it."""
        self._y = max(self._y, self._picture_bottom) + 2 * _GAP
        self._make_room(room)
        self._add_bold(text, _HEADING_PIXELS)

    def _add_bold(self, text: str, pixels: int) -> None:
        self._add_html(f"<b style='font-size:{pixels}px'>{escape(text)}</b>")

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

    def add_image(self, image: QImage) -> None:
        """Add a picture from a file across the page, without enlarging it."""
        self._y = max(self._y, self._picture_bottom)
        room = QSizeF(self._body.width(), _MAX_IMAGE_HEIGHT).boundedTo(QSizeF(image.size()))
        size = QSizeF(image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        self._make_room(size.height())
        self._painter.drawImage(QRectF(QPointF(self._body.left(), self._y), size), image)
        self._y += size.height() + _GAP

    def add_text(
        self, text: str, drawings: Mapping[str, str], numbers: Mapping[str, str], lead: str = ""
    ) -> None:
        """Add a lesson's text. `lead` is a word in colour before it, such as "Predict"."""

        def formula(width: int, token: Token) -> str:
            is_displayed = token.kind == TokenKind.DISPLAYED
            return self._text.formula(drawings.get(token.content, ""), width, is_displayed)

        def html(paragraph: str, start: str, width: int) -> str:
            blocks = marked_html(
                paragraph, partial(formula, width), lambda name: escape(numbers[name]), _GAP
            )
            return blocks.replace(">", f"><b style='color:{LIGHT.accent}'>{start}</b>", 1)

        for index, paragraph in enumerate(paragraphs_of(text)):
            start = f"{escape(lead)}&nbsp;" if lead and not index else ""
            self._add_html(partial(html, paragraph, start))

    def add_plain(self, text: str, style: str = "", lead: str = "") -> None:
        """Add a text exactly as it was typed, with its spaces and its lines."""
        start = lead and f"<b style='color:{LIGHT.accent}'>{escape(lead)}</b> "
        for paragraph in filter(str.strip, text.split("\n\n")):
            self._add_html(
                f"<div style='white-space:pre-wrap; {style}'>{start}{escape(paragraph)}</div>"
            )
            start = ""

    def add_facts(self, facts: Iterable[tuple[str, str]]) -> None:
        """Add plain texts, each beside its name."""
        for name, text in facts:
            cells = (
                "<td width=150 "
                f"style='color:{LIGHT.muted}'>{escape(name)}</td><td>{escape(text)}</td>"
            )
            self._add_html(f"<table width=100% cellspacing=0><tr>{cells}</tr></table>", gap=2)
        self._y += _GAP

    def add_table(self, rows: Sequence[Sequence[str]], bold_rows: Container[int] = ()) -> None:
        """Add a table of plain texts. Its first row is its header, and is repeated on each page."""
        (header, *body), first = rows, 0
        words = [[*title.split(), *cells] or [""] for title, *cells in zip(*rows, strict=True)]
        is_wide = len(header) > _MAX_NARROW_COLUMNS

        def gap(pixels: int) -> int:
            return pixels // 2 if is_wide else _CELL_GAP

        def fits(pixels: int) -> bool:
            """Measure each size, because small letters are wider than their size suggests."""
            width_of = metrics(pixels, "bold").horizontalAdvance
            widths = (max(map(width_of, each)) + gap(pixels) + 2 for each in words)
            return sum(widths) <= self._body.width()

        pixels = next(filter(fits, range(_FONT_PIXELS, 1, -1)), 1)
        # Given the choice, Qt would keep a title on one line and break a number instead.
        titles = [("<br>" if is_wide else " ").join(map(escape, text.split())) for text in header]
        line_height = metrics(pixels).height() + 3
        while first < len(body):
            self._make_room(line_height * (3 + min(len(body) - first, _MIN_ROWS_ON_PAGE)))
            n_fitting = int((self._body.bottom() - self._y) / line_height) - 3
            indices = range(first, min(first + max(n_fitting, 1), len(body)))
            html = html_table(
                [titles, *([f"<nobr>{escape(text)}</nobr>" for text in body[k]] for k in indices)],
                f"{'width=100%' * is_wide} cellspacing=0 style='font-size:{pixels}px'",
                row_styles=[
                    f"color:{LIGHT.muted}",
                    *("font-weight:bold" * (k in bold_rows) for k in indices),
                ],
                cell_attributes=f"valign=bottom style='padding:1px 0 1px {gap(pixels)}px'",
            )
            self._add_html(html)
            first = indices.stop

    def add_page(self, page: Page, drawings: Mapping[str, str]) -> None:
        """Add a page of mathematics, such as a worked solution."""

        def html(block: Page, width: int) -> str:
            def typeset(latex: str, stand_in: str) -> str:
                return self._text.formula(drawings.get(latex, ""), width, False) or stand_in

            return page_html(block, typeset, width)

        for block in page:
            if isinstance(block, Heading):
                self.add_heading(block.text, room=90)
            else:
                self._add_html(partial(html, [block]))

    def _add_html(self, html: str | Callable[[int], str], gap: int = _GAP) -> None:
        """Add rich text, or the text that a function writes for a given width."""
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
            # The last letter of a full table reaches a little past the width that Qt reports.
            document.drawContents(self._painter, QRectF(0, done, document.textWidth() + _GAP, part))
            self._painter.restore()
            done, self._y = done + part, self._y + part + gap

    def _laid_out(self, html: str | Callable[[int], str]) -> tuple[QTextDocument, float]:
        is_beside = self._y < self._picture_bottom
        left = self._body.left() + (_PICTURE_WIDTH + 2 * _GAP if is_beside else 0)
        width = int(self._body.right() - left)
        self._text = VectorText(_FONT_PIXELS, LIGHT.ink, self._writer)
        self._text.lay_out(html if isinstance(html, str) else html(width), width)
        return self._text, left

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

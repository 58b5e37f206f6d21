"""The row of headline numbers above the canvas."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.analysis.headlines import Headline
from svmstudio.render.layout import font, metrics
from svmstudio.session import job_requests
from svmstudio.session.commands.guessing import toggle_answer
from svmstudio.session.session import Session
from svmstudio.ui.canvas.layers import shown_headlines
from svmstudio.ui.widgets.controls import bind, button, shown_when
from svmstudio.ui.widgets.layouts import row

_VALUE_FONT_SIZE, _CAPTION_FONT_SIZE = 19, 11


def with_reveal(session: Session, headlines: QWidget) -> QWidget:
    """Return the headlines in a row with a Reveal button, shown while the answer is hidden."""
    reveal = button("Reveal", "Show the solver's answer. (H)", partial(toggle_answer, session))
    reveal_row = shown_when(
        session, row(reveal, margins=(0, 0, 6, 0)), lambda: not session.scene.show.answer
    )
    return row((headlines, 1), reveal_row, spacing=0)


class HeadlineBar(QWidget):
    """A row of numbers with their captions.

    It is painted rather than laid out, so that a changing number never moves other widgets.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Figures")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        bind(session, self._refresh, results=True)

    @property
    def headlines(self) -> tuple[Headline, ...]:
        if not self._session.scene.show.answer:
            score = job_requests.guess(self._session).value
            return score.headlines if score else (Headline("?", "Where will the boundary lie?"),)
        return shown_headlines(self._session)

    def _refresh(self) -> None:
        self.setFixedHeight(self._session.theme.px(42))
        self.setAccessibleDescription(", ".join(" ".join(headline) for headline in self.headlines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, headlines = self._session.theme, list(self.headlines)
        sizes = _VALUE_FONT_SIZE * theme.scale, _CAPTION_FONT_SIZE * theme.scale

        def needed_widths() -> list[float]:
            value, caption = metrics(sizes[0], "bold"), metrics(sizes[1])
            min_width = value.horizontalAdvance("0.0000")
            return [
                max(min_width, value.horizontalAdvance(v), caption.horizontalAdvance(c)) + 10
                for v, c in headlines
            ]

        if sum(needed_widths()) > self.width():
            sizes = sizes[0] * 0.8, sizes[1] * 0.92
        while len(headlines) > 1 and sum(needed_widths()) > self.width():
            headlines.pop()
        widths = needed_widths()
        if widths and max(widths) * len(widths) <= self.width():
            widths = [0.0] * len(widths)
        spare, left = (self.width() - sum(widths)) / max(len(widths), 1), 0.0
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            for (value, caption), width in zip(headlines, widths, strict=True):
                cell = QRectF(left, 0, width + spare, self.height() * 0.62)
                painter.setFont(font(sizes[0], "bold"))
                painter.setPen(QColor(theme.ink))
                painter.drawText(
                    cell, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom, value
                )
                painter.setFont(font(sizes[1]))
                painter.setPen(QColor(theme.muted))
                painter.drawText(
                    cell.translated(0, cell.height()), Qt.AlignmentFlag.AlignHCenter, caption
                )
                left = cell.right()

"""Lay out a slide: a title, and then text with one picture, two pictures over a text, or text."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from svmstudio.app.panels.headline_bar import HeadlineBar, shows_headlines
from svmstudio.base.wording import short_line
from svmstudio.classroom.panels.step_picture import StepPicture
from svmstudio.classroom.presenting.pointer_layer import PointerLayer
from svmstudio.classroom.presenting.slide_text import SlideText
from svmstudio.course.format.staging import SUMMARY_VIEW
from svmstudio.views.table import shown_section
from svmstudio.workbench.charts.chart_view import picture_of
from svmstudio.workbench.charts.view import Section
from svmstudio.workbench.drawing.layout import font, metrics
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.layouts import Holder

# These are in unscaled pixels, of which a slide has about 853 by 480.
_SIDE, _TOP, _TITLE_HEIGHT, _GAP = 26, 12, 40, 16
FOOT = 31
"""The room under everything, in which the tools appear when there is only one display."""
_TITLE_SIZE, _SIZE_ALONE, _SIZE_BESIDE, _SIZE_BELOW = 23.0, 20.5, 17.0, 16.0
_MAX_CAPTION_LENGTH = 170
_TEXT_SHARE, _BAND_SHARE, _MAX_BAND_SHARE = 0.43, 0.24, 0.46


class Slide(QWidget):
    """What the audience sees. It borrows the main plot, and has its own picture of the view."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._section: Section | None = None
        self.plot_place, self._view = Holder(), Holder()
        self.headlines, self.words = HeadlineBar(session), SlideText(session)
        self._picture = StepPicture(session)
        parts = self.plot_place, self._view, self.headlines, self.words, self._picture
        for part in parts:
            part.setParent(self)
        self.pointer_layer = PointerLayer(session, self)
        self.setAccessibleName("Slide")
        self.words.changed.connect(self._arrange)
        bind(session, self, self._refresh)

    @property
    def title(self) -> str:
        position = self._session.state.playback.lesson
        return short_line(position.step.title, 120) if position else ""

    def _refresh(self) -> None:
        state = self._session.state
        section = shown_section(self._session) if state.shows_slide and state.has_plot else None
        if section and section.name == SUMMARY_VIEW:  # It only repeats the plot, with buttons.
            section = None
        if section is not self._section:
            self._section = section
            self._view.replace(picture_of(self._session, section) if section else None)
        if state.shows_slide:
            self._arrange()
            if not self._session.dragging:
                self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        state, px = self._session.state, self._session.theme.px
        position = state.playback.lesson
        top = px(_TOP + (_TITLE_HEIGHT if self.title else 0))
        area = self.rect().adjusted(px(_SIDE), top, -px(_SIDE), -px(FOOT))
        pictures: list[QWidget] = [self._view] if self._section else []
        if position and not position.step.has_plot:
            pictures = [self._picture] if position.step.picture else []
        elif state.staging.show_plot or not pictures:
            pictures.insert(0, self.plot_place)
        has_words = position is not None and any(map(str.strip, position.step.texts))
        has_words = has_words and not (state.playback.text_hidden and pictures)
        self.words.setVisible(has_words)
        if has_words:
            area = self._place_words(
                area, len(pictures), len(pictures) == 2 or self._has_caption_only
            )
        has_room = len(pictures) == 1 or not has_words
        has_numbers = self.plot_place in pictures and has_room and shows_headlines(self._session)
        self.headlines.setVisible(has_numbers)
        for each in (self.plot_place, self._view, self._picture):
            each.setVisible(each in pictures)
        width = (area.width() + px(_GAP)) // max(len(pictures), 1)
        for index, picture in enumerate(pictures):
            box = QRect(area.left() + index * width, area.top(), width - px(_GAP), area.height())
            if has_numbers and picture is self.plot_place:
                self.headlines.setGeometry(
                    box.left(), box.top(), box.width(), self.headlines.height()
                )
                box.setTop(box.top() + self.headlines.height())
            picture.setGeometry(box)
        self.pointer_layer.setGeometry(self.rect())

    @property
    def _has_caption_only(self) -> bool:
        """Whether a picture from a file has so little text that it should get the whole width."""
        step = self._session.state.shown_step
        return bool(step and step.picture and sum(map(len, step.texts)) <= _MAX_CAPTION_LENGTH)

    def _place_words(self, area: QRect, n_pictures: int, is_below: bool) -> QRect:
        """Give the words their part of the area, and return the rest."""
        gap = self._session.theme.px(_GAP)
        if is_below:
            height = round(_BAND_SHARE * n_pictures / 2 * area.height())
            needed = self.words.fit(
                area.width(), height, round(_MAX_BAND_SHARE * area.height()), _SIZE_BELOW
            )
            height = max(height, needed)
            self.words.setGeometry(area.adjusted(0, area.height() - height, 0, 0))
            return area.adjusted(0, 0, 0, -height - gap // 2)
        width = round(_TEXT_SHARE * area.width()) if n_pictures else area.width()
        box = QRect(area.left(), area.top() + gap // 2, width, area.height() - gap // 2)
        self.words.fit(
            width, box.height(), box.height(), _SIZE_BESIDE if n_pictures else _SIZE_ALONE
        )
        self.words.setGeometry(box)
        return area.adjusted(width + gap, 0, 0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, px = self._session.theme, self._session.theme.px
        box = QRect(px(_SIDE), px(_TOP), self.width() - 2 * px(_SIDE), px(_TITLE_HEIGHT))
        size = _TITLE_SIZE * theme.scale
        size *= min(
            1, 0.98 * box.width() / max(metrics(size, "bold").horizontalAdvance(self.title), 1)
        )
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setFont(font(size, "bold"))
            painter.setPen(QColor(theme.ink))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self.title)

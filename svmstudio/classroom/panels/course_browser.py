"""The gallery lists the user's own lessons, the course and the ready lectures."""

import math
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from svmstudio.base import InputError, count, shortened
from svmstudio.base.wording import short_line
from svmstudio.classroom.panels.hand_in_dialog import ask_to_hand_in
from svmstudio.classroom.panels.thumbnails import paint_thumbnail, small_frame
from svmstudio.classroom.playing import playback
from svmstudio.classroom.playing.lesson_sources import LessonSource, lesson_of, own_lessons
from svmstudio.classroom.writing import authoring
from svmstudio.course.format.course import (
    Outline,
    built_in,
    course,
    lectures,
    numbered_title,
    outline_from,
    outline_of,
)
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.rules.course_progress import is_done, lesson_reached
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.workbench.drawing.layout import WRAPPED, font
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind, scaled
from svmstudio.workbench.widgets.controls import button, icon_button
from svmstudio.workbench.widgets.key_names import ENTER
from svmstudio.workbench.widgets.layouts import (
    STRETCH,
    fill,
    label,
    row,
    scrolling,
    set_accessible_text,
)

_TILE_WIDTH, _TILE_HEIGHT, _PICTURE_WIDTH = 385, 116, 112


class _Cover(NamedTuple):
    """A lesson that has been read, with the solution that its tile shows."""

    lesson: Lesson | None
    frame: Frame | None = None


def _covers(
    sources: tuple[LessonSource, ...], _opening: object
) -> Generator[dict[LessonSource, _Cover] | None, None, None]:
    """Read and solve each lesson in turn. A file is read afresh for each opening of the gallery."""
    covers: dict[LessonSource, _Cover] = {}
    for source in sources:
        try:
            lesson = lesson_of(source)
        except InputError:
            covers = covers | {source: _Cover(None)}
        else:
            step = lesson.steps[lesson.cover]
            frame = (yield from small_frame(step.snapshots[-1].scene)) if step.has_plot else None
            covers = covers | {source: _Cover(lesson, frame)}
        yield covers


_COVERS = Job("covers", _covers)


class _Tile(QAbstractButton):
    focused = Signal()

    def __init__(
        self,
        session: Session,
        source: LessonSource,
        covers: Callable[[], Mapping[LessonSource, _Cover]],
    ) -> None:
        super().__init__()
        self._session, self.source, self._covers = session, source, covers
        self._cover: _Cover | None = None
        self._name_it()
        self.setProperty("tiled", True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._begin)
        scaled(session, self, self.setFixedHeight, _TILE_HEIGHT)
        session.results_changed.connect(self._request_cover)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._focus_next_row(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.MouseFocusReason:  # A click must not move its target.
            self.focused.emit()

    def _focus_next_row(self, direction: int) -> None:
        """Move to the nearest tile below for 1, or above for −1. Qt would move sideways."""

        def distance(tile: _Tile) -> tuple[int, int]:
            return abs(tile.y() - self.y()), abs(tile.x() - self.x())

        holder = self.parentWidget()
        assert holder is not None
        tiles = [t for t in holder.findChildren(_Tile) if direction * (t.y() - self.y()) > 0]
        if tiles:
            min(tiles, key=distance).setFocus(Qt.FocusReason.TabFocusReason)

    def _begin(self) -> None:
        if isinstance(self.source, str):
            playback.resume_course(self._session, self.source)
        elif isinstance(self.source, Path):
            self._session.open_requested.emit(self.source)
        else:
            playback.begin_file(self._session, self.source)

    def _request_cover(self) -> None:
        if self._cover is None and self.isVisible() and (cover := self._covers().get(self.source)):
            self._cover = cover
            self._name_it()
            self.update()

    @property
    def _outline(self) -> Outline:
        source, cover = self.source, self._cover
        if isinstance(source, str):
            outline = outline_of(source)
            return replace(outline, title=numbered_title(outline, source))
        origin = (
            source.name if isinstance(source, Path) else "Your draft, which is not in a file yet."
        )
        if cover is None or cover.lesson is None:
            return Outline(origin, "This file cannot be opened." if cover else "", "", 0, (), ())
        outline = outline_from(cover.lesson)
        return replace(outline, summary=shortened(f"{origin}\n{outline.summary}", 150))

    def _name_it(self) -> None:
        outline = self._outline
        self.setText(short_line(outline.title, 56))
        self.setShortcut(QKeySequence())  # Qt has just made one from any & in the title.
        set_accessible_text(self, self.text(), outline.summary)
        self.setToolTip("")

    @property
    def _n_solved(self) -> int:
        work = self._session.state.homework.work
        if not (self._cover and (lesson := self._cover.lesson)):
            return sum(work.work_on(address).is_ticked for address in self._outline.exercises)
        return len([step for step in lesson.steps if is_done(work, lesson, step)])

    @property
    def progress_text(self) -> str:
        outline, n_solved = self._outline, self._n_solved
        if not outline.steps:
            return ""
        total, keys = len(outline.exercises), [address.step for address in outline.steps]
        place = self._session.state.playback.places.get(outline.steps[0].lesson)
        length = f"About {outline.minutes} min" if outline.minutes else count(len(keys), "step")
        if place and place.step in keys:
            length = f"At step {keys.index(place.step) + 1} of {len(keys)}"
        lesson = self._cover and self._cover.lesson
        if lesson and lesson.is_students_copy:
            return f"{length}  ·  {n_solved} of {total} answered"
        exercises = f"{n_solved} of {total} solved" if n_solved else count(total, "exercise")
        return f"{length}  ·  {exercises}{' ✓' if n_solved == total else ''}" if total else length

    def paintEvent(self, event: QPaintEvent) -> None:
        self._request_cover()
        theme, bounds = self._session.theme, QRectF(self.rect()).adjusted(1, 1, -1, -1)
        highlighted, pad = self.hasFocus() or self.underMouse(), theme.px(7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.accent if highlighted else theme.line))
            painter.setBrush(QColor(theme.hover if highlighted else theme.paper))
            painter.drawRoundedRect(bounds, 8, 8)
            area = bounds.adjusted(pad, pad, -pad, -pad)
            self._paint_words(painter, area.adjusted(theme.px(_PICTURE_WIDTH) + pad, 0, 0, 0))
            if self._cover and (lesson := self._cover.lesson):
                area.setWidth(theme.px(_PICTURE_WIDTH))
                paint_thumbnail(painter, lesson.steps[lesson.cover], self._cover.frame, area, theme)

    def _paint_words(self, painter: QPainter, area: QRectF) -> None:
        theme, progress = self._session.theme, self.progress_text
        painter.setPen(QColor(theme.ink))
        painter.setFont(font(12.4 * theme.scale, "bold"))
        title = painter.drawText(area, WRAPPED, self.text())
        painter.setFont(font(11.2 * theme.scale))
        summary = area.adjusted(0, title.height() + theme.px(3), 0, 0)
        painter.drawText(summary, WRAPPED, self._outline.summary)
        painter.setPen(QColor(theme.accent if self._n_solved else theme.muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignBottom, progress)


def _heading_of(source: LessonSource) -> str:
    if not isinstance(source, str):
        return "Your lessons"
    if source in lectures():
        return "Ready lectures, for a lecturer"
    parts = list(dict.fromkeys(outline_of(name).part for name in course()))
    return f"Part {parts.index(outline_of(source).part) + 1}. {outline_of(source).part}"


class CourseBrowser(QWidget):
    """The browser shows the lessons of the course in a grid of tiles."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._n_columns = session, 0
        own = own_lessons(session)
        sources, opening = (*own, *built_in()), object()

        def covers() -> Mapping[LessonSource, _Cover]:
            return session.jobs.ask(_COVERS, sources, opening).value or {}

        self._tiles = [_Tile(session, source, covers) for source in sources]
        self._parts: dict[str, list[_Tile]] = defaultdict(list)
        for tile in self._tiles:
            self._parts[_heading_of(tile.source)].append(tile)
        self._headings = [label(heading, "title") for heading in self._parts]
        holder = QWidget()
        self._grid = QGridLayout(holder)
        self._grid.setContentsMargins(0, 0, 0, 0)
        close = icon_button(
            session,
            "close",
            "Close the lessons",
            "Go back to the plot. (Esc)",
            lambda: session.set_layout(browsing=False),
            "flat",
        )
        heading = row(
            label("Course", "step"),
            STRETCH,
            button(
                "Hand in your work…",
                "Save your answers in one file for your teacher.",
                lambda: ask_to_hand_in(session, self.window()),
            ),
            button(
                "Open a lesson file…",
                "Open a lesson file, such as one from your teacher.",
                session.file_dialog_requested.emit,
            ),
            button(
                "Write your own",
                "Write a lesson, using your own scenes as its steps.",
                partial(authoring.open_editor, session),
            ),
            close,
        )
        area = scrolling(holder)
        fill(QVBoxLayout(self), heading, (area, 1), margins=(12, 0, 12, 0))
        bind(session, self, self._lay_out_tiles)
        for tile in self._tiles:
            tile.focused.connect(partial(area.ensureWidgetVisible, tile))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out_tiles()

    def showEvent(self, event: QShowEvent) -> None:
        state, position = self._session.state, self._session.state.playback.lesson
        reached = lesson_reached(state.playback.places, state.homework.work)
        name = position.name if position else reached
        current = (tile for tile in self._tiles if tile.source == name)
        next(current, self._tiles[0]).setFocus()

    def _lay_out_tiles(self) -> None:
        n_columns = min(4, max(1, self.width() // self._session.theme.px(_TILE_WIDTH)))
        if n_columns != self._n_columns:
            self._n_columns = n_columns
            line = 0
            for heading, tiles in zip(self._headings, self._parts.values(), strict=True):
                heading.setContentsMargins(2, 8, 0, 0)
                self._grid.addWidget(heading, line, 0, 1, n_columns)
                for index, tile in enumerate(tiles):
                    self._grid.addWidget(tile, line + 1 + index // n_columns, index % n_columns)
                line += 1 + math.ceil(len(tiles) / n_columns)
            for column in range(self._grid.columnCount()):
                self._grid.setColumnStretch(column, int(column < n_columns))

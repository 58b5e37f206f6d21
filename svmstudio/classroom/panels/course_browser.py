"""The course browser lists the lessons by part, each with a picture solved from its own scene."""

import math
from collections import defaultdict
from collections.abc import Generator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from svmstudio.base import count
from svmstudio.classroom.panels.hand_in_dialog import ask_to_hand_in
from svmstudio.classroom.playing import playback
from svmstudio.classroom.writing import authoring
from svmstudio.course.format.course import course, course_lesson, outline_of
from svmstudio.scene.engine.final_frame import final_frame
from svmstudio.scene.engine.frame import Frame
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.field import Viewport
from svmstudio.workbench.drawing.layout import WRAPPED, PlotLayout, font
from svmstudio.workbench.drawing.paint import paint_shapes
from svmstudio.workbench.drawing.picture import Extras, picture
from svmstudio.workbench.drawing.shapes import Card, Text
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import bind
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


def _covers() -> Generator[dict[str, Frame] | None, None, None]:
    """Solve the cover scene of each lesson in turn, and yield the frames that are ready."""
    frames: dict[str, Frame] = {}
    for name in course():
        lesson = course_lesson(name)
        scene = lesson.steps[lesson.cover].snapshots[-1].scene
        scene = replace(scene, tests=None, show=replace(scene.show, answer=True, fold=None))
        view = scene.view.filling(1, 1, scene.units) if scene.units else scene.view
        viewport = Viewport(view.zoomed(0.5, view.centre), 300, 300)
        frames = frames | {name: (yield from final_frame(scene, viewport))}
        yield frames


_COVERS = Job("covers", _covers)


class _Tile(QAbstractButton):
    focused = Signal()

    def __init__(self, session: Session, number: int, name: str) -> None:
        super().__init__()
        self._session, self._name = session, name
        self._frame: Frame | None = None
        self.setText(f"{number}. {outline_of(name).title}")
        set_accessible_text(self, self.text(), outline_of(name).summary)
        self.setToolTip("")
        self.setProperty("tiled", True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: playback.begin_course(session, name))
        bind(session, self, lambda: self.setFixedHeight(session.theme.px(_TILE_HEIGHT)))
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

    def _request_cover(self) -> None:
        if self._frame is None and self.isVisible():
            covers = self._session.jobs.ask(_COVERS).value or {}
            if self._name in covers:
                self._frame = covers[self._name]
                self.update()

    @property
    def _n_solved(self) -> int:
        work = self._session.state.homework.work
        return sum(work.work_on(address).is_ticked for address in outline_of(self._name).exercises)

    @property
    def progress_text(self) -> str:
        outline = outline_of(self._name)
        n_solved, total = self._n_solved, len(outline.exercises)
        exercises = f"{n_solved} of {total} solved" if n_solved else count(total, "exercise")
        return f"About {outline.minutes} min  ·  {exercises}{' ✓' if n_solved == total else ''}"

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
            if frame := self._frame:
                small_theme = replace(theme, scale=0.45 * theme.scale)
                plot = picture(frame.scene, frame, small_theme, extras=Extras(formulas=False))
                plot.shapes = [shape for shape in plot.shapes if not isinstance(shape, Text | Card)]
                area.setWidth(theme.px(_PICTURE_WIDTH))
                paint_shapes(painter, plot, PlotLayout.of_thumbnail(plot, area), small_theme)

    def _paint_words(self, painter: QPainter, area: QRectF) -> None:
        theme, progress = self._session.theme, self.progress_text
        painter.setPen(QColor(theme.ink))
        painter.setFont(font(12.4 * theme.scale, "bold"))
        title = painter.drawText(area, WRAPPED, self.text())
        painter.setFont(font(11.2 * theme.scale))
        summary = area.adjusted(0, title.height() + theme.px(3), 0, 0)
        painter.drawText(summary, WRAPPED, outline_of(self._name).summary)
        painter.setPen(QColor(theme.accent if self._n_solved else theme.muted))
        painter.drawText(area, Qt.AlignmentFlag.AlignBottom, progress)


class CourseBrowser(QWidget):
    """The browser shows the lessons of the course in a grid of tiles."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._n_columns = session, 0
        self._tiles = [_Tile(session, number, name) for number, name in enumerate(course(), 1)]
        self._parts: dict[str, list[_Tile]] = defaultdict(list)
        for name, tile in zip(course(), self._tiles, strict=True):
            self._parts[outline_of(name).part].append(tile)
        self._headings = [
            label(f"Part {number}. {part}", "title") for number, part in enumerate(self._parts, 1)
        ]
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
            label("The course", "title"),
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
        position = self._session.state.playback.lesson
        self._tiles[
            list(course()).index(position.name) if position and position.name else 0
        ].setFocus()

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

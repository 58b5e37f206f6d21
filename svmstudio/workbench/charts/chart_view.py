"""Show a section's chart, and pass the mouse and the keys to it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.base.parameters import Parameter
from svmstudio.scene.document import edits
from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.charts.view import ChartContext, Pointer, Section
from svmstudio.workbench.drawing.footer import lay_out_footer
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.marks import crosshair
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.drawing.readouts import readout_at
from svmstudio.workbench.drawing.shapes import Card, Marker, Markers, Stroke
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import shown_when
from svmstudio.workbench.widgets.controls import button
from svmstudio.workbench.widgets.key_names import ARROW_DIRECTIONS, ENTER, native_keys
from svmstudio.workbench.widgets.layouts import can_scroll, set_accessible_text
from svmstudio.workbench.widgets.number_control import NumberControl
from svmstudio.workbench.widgets.plot_view import PlotView

# A chart that is shorter than this leaves out its caption, so that the picture has the room.
_MIN_HEIGHT_FOR_CAPTION = 330

_KEY_PIXELS = 8
_MAX_ZOOM = 200


class ChartView(PlotView):
    """A widget that shows one chart and passes mouse and keyboard input to it."""

    def __init__(self, session: Session, chart: Section) -> None:
        super().__init__(session, repaint_interval_ms=chart.interval_ms)
        self.chart = chart
        self._gesture: object = None
        self._press_pixel = self._last_pixel = QPointF()
        set_accessible_text(self, f"{chart.title} chart", f"{chart.caption} {chart.hint}")
        self.setToolTip("")
        self._key_cursor: QPointF | None = None
        """The position of the keyboard's cursor, in pixels."""
        self._readout_pixel: QPointF | None = None
        self._whole = Rect()
        """What the last plot showed before it was zoomed."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        session.camera_changed.connect(self.redraw)
        show_all = button("Show all", "Zoom out to the whole chart.", self._show_all)
        corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        QVBoxLayout(self).addWidget(show_all, alignment=corner)
        shown_when(session, show_all, lambda: self._zoom and not session.state.shows_slide)

    @property
    def theme(self) -> Theme:
        theme = self.session.theme
        has_room = min(self.width(), self.height()) > theme.px(580)
        return replace(theme, scale=theme.scale * 1.2) if has_room else theme

    def plot(self) -> Plot:
        if not self.chart.applies(self.session.scene):  # The chart is about to be hidden.
            return Plot()
        theme = self.theme
        has_caption = self.height() >= theme.px(_MIN_HEIGHT_FOR_CAPTION) and not theme.is_slide
        words = Plot(caption=f"{self.chart.caption} {self._hint(Plot())}" if has_caption else "")
        room = self.height() - round(
            lay_out_footer(words, QRectF(self.rect()), theme).rect.height()
        )
        plot = self.chart.plot(ChartContext(self.session, theme, (self.width(), room)))
        self._whole, plot = plot.view, self._zoomed(plot)
        if plot.shapes and has_caption:
            plot.caption = " ".join(
                filter(None, (self.chart.caption, plot.caption, self._hint(plot)))
            )
        if self.hasFocus() and self.painted and not self.chart.rotatable:
            layout = self.painted.layout
            plot.shapes += crosshair(
                layout.to_coords(self._key_cursor_in(layout)), layout.view, theme
            )
        if readout := self._readout(plot):
            ring = Marker("circle", 11, None, Stroke(theme.accent, 2))
            plot.shapes.append(Markers(np.array([readout.position]), (ring,)))
            plot.shapes.append(Card(readout.lines, readout.position, titled=len(readout.lines) > 1))
        return plot

    def rebuild(self) -> None:
        """The readout and the cursor are placed by the last layout, so a new one needs a retry."""
        before = self.painted
        super().rebuild()
        if before and self.painted and (self._readout_pixel is not None or self.hasFocus()):
            old, new = before.layout, self.painted.layout
            if (old.area, old.view) != (new.area, new.view):
                super().rebuild()

    def _catch_up(self) -> None:
        """Rebuild a chart that may await painting, so that a click never hits old data."""
        if self.painted is not None:
            self.rebuild()

    def _hint(self, plot: Plot) -> str:
        is_flat_lift = self.chart.rotatable and plot.axes is not None  # There is nothing to turn.
        # A hint may name a control that a lesson has not introduced.
        is_staged = self.session.state.staging.limits_controls
        return "" if is_flat_lift or is_staged else native_keys(self.chart.hint)

    def chart_plot(self, size: tuple[int, int]) -> Plot:
        """Return the chart with its finding, as the user has zoomed it."""
        return self._zoomed(self.chart.printed(ChartContext(self.session, self.theme, size)))

    def _zoomed(self, plot: Plot) -> Plot:
        return replace(plot, view=plot.view.window(self._zoom)) if self._zoom else plot

    def _readout(self, plot: Plot) -> Readout | None:
        if self.painted is None or self._readout_pixel is None:
            return None
        scene, scale = self.session.scene, self.theme.scale
        return readout_at(plot, self.painted.layout, self._readout_pixel, scene, scale)

    def _point_at(self, pixel: QPointF | None) -> tuple[int, ...]:
        """Move the readout, and highlight on the canvas and return the points that it is about."""
        self._readout_pixel = pixel
        readout = self._readout(self.painted.plot) if self.painted else None
        size, frame = len(self.session.scene.points), self.session.frame
        # The rows of a picture from before a deletion would name other points.
        is_behind = frame is not None and len(frame.scene.points) != size
        is_usable = self.painted is not None and not (self.painted.plot.stale or is_behind)
        rows = tuple(row for row in readout.rows if row < size) if readout and is_usable else ()
        if rows != self.session.state.pointer.hovered:
            self.session.set_pointer(hovered=rows)
        self.redraw()
        return rows

    def _select_at(self, pixel: QPointF) -> None:
        if rows := sorted(set(self._point_at(pixel))):
            self.session.select([] if self.session.selection.tolist() == rows else rows)

    @property
    def _zoom(self) -> Rect | None:
        """The part that is shown, as fractions of the whole, so it follows a changing chart."""
        return self.session.state.charts.ranges.get(self.chart)

    def _set_zoom(self, fractions: Rect | None) -> None:
        self.session.set_charts(ranges={**self.session.state.charts.ranges, self.chart: fractions})

    def _show_all(self) -> None:
        self._set_zoom(None)

    def _zoom_to(self, view: Rect) -> None:
        fractions = view.fractions_of(self._whole)
        if (fractions.size >= 1).all():
            self._show_all()
        elif (fractions.size > 1 / _MAX_ZOOM).all():
            self._set_zoom(fractions)
        self.rebuild()  # The next movement may come before the next painting.

    def wheelEvent(self, event: QWheelEvent) -> None:
        is_forced = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.painted is None or (can_scroll(self) and not is_forced):
            event.ignore()
        else:
            super().wheelEvent(event)

    def zoom(self, factor: float, pixel: QPointF) -> None:
        if self.painted is not None:
            layout = self.painted.layout
            self._zoom_to(layout.view.zoomed(factor, layout.to_coords(pixel)))

    def _pan(self, event: QMouseEvent) -> bool:
        """Pan a zoomed chart with any drag that has no other use."""
        presses = self._gesture is not None and self.chart.press
        if not event.buttons() or presses or not (self._zoom and self.painted):
            return False
        _, layout = self.painted
        offset = layout.to_coords(self._last_pixel) - layout.to_coords(event.position())
        self._last_pixel = event.position()
        self._zoom_to(layout.view.moved(offset))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = ARROW_DIRECTIONS.get(event.key())
        if self.painted is None or not (direction or event.key() in ENTER):
            super().keyPressEvent(event)
            return
        self._catch_up()
        delta = (
            QPointF(direction[0], -direction[1]) * self.theme.px(_KEY_PIXELS)
            if direction
            else QPointF()
        )
        self._last_pixel = self._key_cursor_in(self.painted.layout)
        self._key_cursor = self._last_pixel + delta
        if self.chart.press and (self.chart.rotatable or not direction):
            self.chart.press(self.session, self._pointer_at(self._key_cursor, object(), False))
            self.session.release()
        elif not direction:
            self._select_at(self._key_cursor)
        self._point_at(None if self.chart.rotatable else self._key_cursor)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point_at(None)

    def _key_cursor_in(self, layout: PlotLayout) -> QPointF:
        if self._key_cursor is not None and layout.area.contains(self._key_cursor):
            return QPointF(self._key_cursor)
        return layout.area.center()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press_pixel = self._last_pixel = event.position()
        # A trackpad cannot easily drag with the right button, so Shift does the same.
        pans = self._zoom and event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.button() != Qt.MouseButton.LeftButton or pans:
            return
        self._gesture = object()
        self._catch_up()
        if self.chart.press and (pointer := self._pointer(event)):
            self.chart.press(self.session, pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = None if self._pan(event) else self._pointer(event)
        if pointer is None:
            return
        if self._gesture is not None and self.chart.press:
            self.chart.press(self.session, pointer)
            self._point_at(None)
            return
        rows = self._point_at(event.position())
        self.define_term_at(event.position())
        clickable = self.chart.press or rows
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pointer = self._pointer(event)
        if self._gesture is not None and pointer and not pointer.dragged:
            self._select_at(event.position())
        self._gesture = None
        self.session.release()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)
        self.define_term_at(None)

    def _pointer(self, event: QMouseEvent) -> Pointer | None:
        if self.painted is None:
            return None
        pixel = event.position()
        dragged = self._gesture is not None and (pixel - self._press_pixel).manhattanLength() > 4
        return self._pointer_at(pixel, self._gesture, dragged)

    def _pointer_at(self, pixel: QPointF, gesture: object, dragged: bool) -> Pointer:
        assert self.painted is not None
        plot, layout = self.painted
        position = layout.to_coords(pixel)
        delta, self._last_pixel = pixel - self._last_pixel, pixel
        target = None if plot.stale else plot.target_at(position)  # It would be of other data.
        return Pointer(position, target, delta, gesture, dragged)


def study_slider(session: Session, parameter: Callable[[], Parameter]) -> QWidget:
    return NumberControl(
        session, parameter, lambda: getattr(session.scene.studies, parameter().name),
        lambda scene, value: edits.set_study(scene, **{parameter().name: value}), compact=True,
    )  # fmt: skip


def picture_of(session: Session, section: Section) -> QWidget:
    return section.body(session) if section.body else ChartView(session, section)

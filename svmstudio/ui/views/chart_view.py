"""This module defines how a chart is declared, and the widget that shows any chart."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from svmstudio.arrays import Floats
from svmstudio.render.charts.context import SolutionContext
from svmstudio.render.layout import PlotLayout
from svmstudio.render.marks import crosshair
from svmstudio.render.shapes import Plot
from svmstudio.render.theme import Theme
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import View
from svmstudio.session.commands import editing
from svmstudio.session.job_manager import JobResult
from svmstudio.session.session import Session
from svmstudio.ui.canvas.keyboard import ARROW_DIRECTIONS, ENTER
from svmstudio.ui.widgets.controls import (
    bind,
    button,
    checked_when,
    icon_button,
    live_label,
    shown_when,
)
from svmstudio.ui.widgets.layouts import column, label, on_paper, row, set_accessible_text
from svmstudio.ui.widgets.plot_view import ZOOM_PER_NOTCH, PlotView

_KEY_PIXELS = 8
_MAX_ZOOM = 200
PICK_A_PAIR = "Pick a pair of classes on the left to see this for one machine."


@dataclass(frozen=True)
class ChartContext:
    """The session, the theme and the size in pixels with which a chart is drawn."""

    session: Session
    theme: Theme
    size: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Pointer:
    """A mouse or keyboard event on a chart, as the chart's callbacks receive it."""

    position: Floats
    """The position in the chart's data coordinates, with shape (2,)."""
    target: Any
    """The value attached to the plot's region under the pointer, or None."""
    delta: QPointF
    """The movement since the previous event, in pixels."""
    gesture: object
    """A token that all the events of one drag share, so that they make one undo step."""
    dragged: bool


@dataclass(frozen=True)
class Chart:
    """The declaration of a chart: its title, when it applies, and how it is drawn and used."""

    name: str
    title: str
    help: str
    draw: Callable[[ChartContext], Plot]
    applies: Callable[[Scene], object]
    _: KW_ONLY
    height: int = 120
    """The chart's minimum height in the inspector, in unscaled pixels."""
    press: Callable[[Session, Pointer], object] | None = None
    """The callback for a press, and for every move until the release."""
    hover: Callable[[Session, Pointer | None], object] | None = None
    controls: Callable[[Session], QWidget] | None = None
    rotatable: bool = False
    """Whether a drag rotates the chart, so that only the pointer's movement matters."""


def solution_drawer(draw: Callable[[SolutionContext], Plot]) -> Callable[[ChartContext], Plot]:
    """Turn a function that draws a solution into a chart's `draw` function."""
    return partial(draw_solution, draw=lambda _, solved: draw(solved))


def draw_solution(
    context: ChartContext, draw: Callable[[ChartContext, SolutionContext], Plot]
) -> Plot:
    """Draw a chart of the solution on the canvas, or a message if there is no single solution."""
    frame, selection = context.session.frame, context.session.selection
    if (
        frame is None
        or frame.report is None
        or frame.scene.options.model != context.session.scene.options.model
    ):
        return Plot.from_message(
            "There is no solution to show." if frame and frame.error else "Solving…"
        )
    if frame.report.solution is None:
        return Plot.from_message(PICK_A_PAIR)
    return draw(
        context,
        SolutionContext(frame, frame.report, frame.report.solution, context.theme, selection),
    )


def draw_result(result: JobResult, draw: Callable[[Any], Plot]) -> Plot:
    """Draw a background job's value, or a message if the job has no value yet or has failed."""
    if result.value is None:
        return Plot.from_message(result.error or "Working…")
    return draw(result.value)


class ChartView(PlotView):
    """A widget that shows one chart and passes mouse and keyboard input to it."""

    def __init__(self, session: Session, chart: Chart, large: bool = False) -> None:
        super().__init__(session, repaint_interval_ms=50 if large else 150)
        self.chart, self._large = chart, large
        self._gesture: object = None
        self._press_pixel = self._last_pixel = QPointF()
        set_accessible_text(self, chart.title, chart.help)
        self.setToolTip("")
        self.setMinimumSize(120, 100)
        self._key_cursor: QPointF | None = None
        """The position of the keyboard's cursor, in pixels."""
        if chart.press:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if large:
            session.camera_changed.connect(self.redraw)
            show_all = button("Show all", "Zoom out to the whole chart.", self._show_all)
            corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
            QVBoxLayout(self).addWidget(show_all, alignment=corner)
            shown_when(session, show_all, lambda: self._zoom)

    @property
    def theme(self) -> Theme:
        theme = self.session.theme
        has_room = self._large and min(self.width(), self.height()) > theme.px(620)
        return replace(theme, scale=theme.scale * 1.2) if has_room else theme

    def plot(self) -> Plot:
        if not self.chart.applies(self.session.scene):  # The chart is about to be hidden.
            return Plot()
        plot = self.chart_plot((self.width(), self.height()))
        if self.hasFocus() and self.painted and not self.chart.rotatable:
            layout = self.painted.layout
            plot.shapes += crosshair(
                layout.to_coords(self._key_cursor_in(layout)), layout.view, self.theme
            )
        return plot

    def chart_plot(self, size: tuple[int, int]) -> Plot:
        """Return the chart alone, as the user has zoomed it."""
        plot = self.chart.draw(ChartContext(self.session, self.theme, size))
        return replace(plot, view=plot.view.window(self._zoom)) if self._zoom else plot

    @property
    def _zoom(self) -> View | None:
        """The part that is shown, as fractions of the whole, so it follows a changing chart."""
        return self.session.state.charts.ranges.get(self.chart) if self._large else None

    def _set_zoom(self, fractions: View | None) -> None:
        self.session.set_charts(ranges={**self.session.state.charts.ranges, self.chart: fractions})

    def _show_all(self) -> None:
        self._set_zoom(None)

    def _zoom_to(self, view: View) -> None:
        context = ChartContext(self.session, self.theme, (self.width(), self.height()))
        fractions = view.fractions_of(self.chart.draw(context).view)
        if (fractions.size >= 1).all():
            self._show_all()
        elif (fractions.size > 1 / _MAX_ZOOM).all():
            self._set_zoom(fractions)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._large or self.painted is None:
            event.ignore()
            return
        centre = QPointF(*self.painted.layout.to_coords(event.position()))
        factor = ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120)
        self._zoom_to(self.plot_scene.zoomed(factor, centre))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _pan(self, event: QMouseEvent) -> bool:
        """Pan a zoomed chart with the right button, or with the left if that has no other use."""
        left_only = event.buttons() == Qt.MouseButton.LeftButton
        if (
            not event.buttons()
            or (left_only and self.chart.press)
            or not (self._zoom and self.painted)
        ):
            return False
        _, layout = self.painted
        x, y = layout.to_coords(self._last_pixel) - layout.to_coords(event.position())
        self._last_pixel = event.position()
        self._zoom_to(self.plot_scene.panned(x, y))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = ARROW_DIRECTIONS.get(event.key())
        if (
            self.painted is None
            or self.chart.press is None
            or not (direction or event.key() in ENTER)
        ):
            super().keyPressEvent(event)
            return
        delta = (
            QPointF(direction[0], -direction[1]) * self.theme.px(_KEY_PIXELS)
            if direction
            else QPointF()
        )
        self._last_pixel = self._key_cursor_in(self.painted.layout)
        self._key_cursor = self._last_pixel + delta
        if self.chart.rotatable or not direction:
            self.chart.press(self.session, self._pointer_at(self._key_cursor, object(), False))
            self.session.release()
        self.redraw()

    def _key_cursor_in(self, layout: PlotLayout) -> QPointF:
        if self._key_cursor is not None and layout.area.contains(self._key_cursor):
            return QPointF(self._key_cursor)
        return layout.area.center()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._press_pixel = self._last_pixel = event.position()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self._gesture = object()
        if self.chart.press and (pointer := self._pointer(event)):
            self.chart.press(self.session, pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = None if self._pan(event) else self._pointer(event)
        if pointer is None:
            return
        if self._gesture is not None and self.chart.press:
            self.chart.press(self.session, pointer)
        elif self.chart.hover:
            self.chart.hover(self.session, pointer)
        clickable = self.chart.press or self._row_at(event) is not None
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pointer, row = self._pointer(event), self._row_at(event)
        if self._gesture is not None and pointer and not pointer.dragged and row is not None:
            self.session.select([] if self.session.selection.tolist() == [row] else [row])
        self._gesture = None
        self.session.release()

    def leaveEvent(self, event: QEvent) -> None:
        if self.chart.hover:
            self.chart.hover(self.session, None)

    def _row_at(self, event: QMouseEvent) -> int | None:
        if self.painted is None or self.painted.plot.pickable is None:
            return None
        coords, rows = self.painted.plot.pickable
        nearest = self.painted.layout.nearest(coords, event.position(), self.theme.px(10))
        return None if nearest is None else int(rows[nearest])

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
        targets = (
            target
            for region, target in plot.targets
            if (abs(position - region.centre) <= region.size / 2).all()
        )
        delta, self._last_pixel = pixel - self._last_pixel, pixel
        return Pointer(position, next(targets, None), delta, gesture, dragged)


def answer_hidden() -> QWidget:
    """Return the label that replaces a view while the answer is hidden."""
    notice = label("The answer is hidden.", "hint")
    notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return notice


def side_view_button(session: Session, name: str, text: str, tip: str) -> QWidget:
    """Return a button that opens a side view and stays checked while that view is open."""
    toggle = button(text, tip, partial(editing.show_side_view, session, name), "tight")
    return checked_when(session, toggle, lambda: session.state.layout.side_view == name)


def small_chart(
    session: Session, chart: Chart, shown: Callable[[], object] = lambda: True
) -> tuple[QWidget, int]:
    """Return a chart's panel for the inspector, and its stretch factor.

    The panel has a heading, a button that enlarges the chart, and the chart's own controls.
    """
    view = ChartView(session, chart)
    bind(session, lambda: view.setMinimumHeight(session.theme.px(chart.height)))
    heading = live_label(session, lambda: chart.title, "heading", wrap=False)
    heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    set_accessible_text(heading, f"{chart.title}, heading", chart.help)
    enlarge = icon_button(
        session, "enlarge", f"Enlarge {chart.title}", "Show it large, beside the canvas.",
        partial(editing.show_side_view, session, chart.name), "flat", 12,
    )  # fmt: skip
    controls = [chart.controls(session)] if chart.controls else []
    panel = column(
        row((heading, 1), enlarge),
        *controls,
        (on_paper(column(view, margins=(3, 3, 3, 3))), 1),
        spacing=1,
    )
    return shown_when(
        session, panel, lambda: chart.applies(session.scene) and shown()
    ), chart.height

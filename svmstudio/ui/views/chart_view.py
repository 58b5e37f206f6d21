"""A chart, declared once, and the widget that shows any of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.arrays import Floats
from svmstudio.render.charts.subject import SolutionContext
from svmstudio.render.layout import PlotLayout
from svmstudio.render.marks import crosshair
from svmstudio.render.shapes import Card, Plot
from svmstudio.render.theme import Theme
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import View
from svmstudio.session.commands import editing
from svmstudio.session.job_manager import JobResult
from svmstudio.session.session import Session
from svmstudio.ui.canvas.keyboard import ENTER, WAYS
from svmstudio.ui.widgets.controls import (
    bind,
    button,
    checked_when,
    icon_button,
    live_label,
    shown_when,
)
from svmstudio.ui.widgets.layouts import column, describe, label, on_paper, row
from svmstudio.ui.widgets.plot_view import ZOOM_PER_NOTCH, PlotView

_KEY_PIXELS = 8
_MAX_ZOOM = 200
PICK_A_PAIR = "Pick a pair of classes on the left to see this for one machine."


@dataclass(frozen=True)
class ChartContext:
    """Where a chart is drawn."""

    session: Session
    theme: Theme
    size: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Pointer:
    place: Floats
    target: Any
    """What the plot's region under it stands for, if any."""
    travel: QPointF
    """Pixels since the last event."""
    gesture: object
    dragged: bool


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    help: str
    draw: Callable[[ChartContext], Plot]
    applies: Callable[[Scene], object]
    height: int = 120
    """The least that it needs in the inspector."""
    press: Callable[[Session, Pointer], object] | None = None
    """Called on a press, and on every move until the release."""
    hover: Callable[[Session, Pointer | None], object] | None = None
    controls: Callable[[Session], QWidget] | None = None
    turns: bool = False
    """A drag turns it, so that only the travel matters."""


def of_solution(draw: Callable[[SolutionContext], Plot]) -> Callable[[ChartContext], Plot]:
    return partial(with_subject, draw=lambda _, subject: draw(subject))


def with_subject(
    stage: ChartContext, draw: Callable[[ChartContext, SolutionContext], Plot]
) -> Plot:
    """For a chart of the one function that the canvas shows."""
    frame, selection = stage.session.frame, stage.session.selection
    if (
        frame is None
        or frame.report is None
        or frame.scene.options.model != stage.session.scene.options.model
    ):
        return Plot.saying("There is no solution to show." if frame and frame.error else "Solving…")
    if frame.report.solution is None:
        return Plot.saying(PICK_A_PAIR)
    return draw(
        stage, SolutionContext(frame, frame.report, frame.report.solution, stage.theme, selection)
    )


def of_answer(answer: JobResult, draw: Callable[[Any], Plot]) -> Plot:
    if answer.value is None:
        return Plot.saying(answer.error or "Working…")
    return draw(answer.value)


class ChartView(PlotView):
    def __init__(self, session: Session, chart: Chart, large: bool = False) -> None:
        super().__init__(session, pace=50 if large else 150)
        self.chart, self._large = chart, large
        self._gesture: object = None
        self._start = self._last = QPointF()
        describe(self, chart.title, chart.help)
        self.setToolTip("")
        self.setMinimumSize(120, 100)
        self._aim: QPointF | None = None
        """The pixel that the keyboard points at."""
        if chart.press:
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if large:
            session.camera_changed.connect(self.redraw)

    @property
    def theme(self) -> Theme:
        theme = self.session.theme
        roomy = self._large and min(self.width(), self.height()) > theme.px(620)
        return replace(theme, scale=theme.scale * 1.2) if roomy else theme

    def plot(self) -> Plot:
        if not self.chart.applies(self.session.scene):  # it is about to be hidden
            return Plot()
        plot = self.chart_plot((self.width(), self.height()))
        if self._zoom is not None:
            plot.shapes.append(Card(("Double-click to see it all.",), "top right"))
        if self.hasFocus() and self.painted and not self.chart.turns:
            layout = self.painted[1]
            plot.shapes += crosshair(layout.to_place(self._aimed(layout)), layout.view, self.theme)
        return plot

    def chart_plot(self, size: tuple[int, int]) -> Plot:
        """Return the chart alone, as the user has zoomed it."""
        plot = self.chart.draw(ChartContext(self.session, self.theme, size))
        return replace(plot, view=self._zoom or plot.view)

    @property
    def _zoom(self) -> View | None:
        return self.session.state.charts.ranges.get(self.chart) if self._large else None

    def _set_zoom(self, view: View | None) -> None:
        ranges = {**self.session.state.charts.ranges, self.chart: view}
        self.session.set_charts(ranges=ranges)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._large or self.painted is None:
            event.ignore()
            return
        centre = QPointF(*self.painted[1].to_place(event.position()))
        view = self.plot_scene.zoomed(ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), centre)
        whole = self.chart.draw(
            ChartContext(self.session, self.theme, (self.width(), self.height()))
        ).view
        if (view.size >= whole.size).all():
            self._set_zoom(None)
        elif (view.size > whole.size / _MAX_ZOOM).all():
            self._set_zoom(view)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._zoom is None:
            self.mousePressEvent(event)
        else:
            self._set_zoom(None)

    def _pan(self, event: QMouseEvent) -> bool:
        """Pan a zoomed chart with the right button, or with the left if that has no other use."""
        left_only = event.buttons() == Qt.MouseButton.LeftButton
        if (
            not event.buttons()
            or (left_only and self.chart.press)
            or not (self._zoom and self.painted)
        ):
            return False
        x, y = self.painted[1].to_place(self._last) - self.painted[1].to_place(event.position())
        self._last = event.position()
        self._set_zoom(self.plot_scene.panned(x, y))
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        way = WAYS.get(event.key())
        if self.painted is None or self.chart.press is None or not (way or event.key() in ENTER):
            super().keyPressEvent(event)
            return
        travel = QPointF(way[0], -way[1]) * self.theme.px(_KEY_PIXELS) if way else QPointF()
        self._last = self._aimed(self.painted[1])
        self._aim = self._last + travel
        if self.chart.turns or not way:
            self.chart.press(self.session, self._pointer_at(self._aim, object(), False))
            self.session.release()
        self.redraw()

    def _aimed(self, layout: PlotLayout) -> QPointF:
        inside = self._aim is not None and layout.area.contains(self._aim)
        return QPointF(self._aim) if self._aim is not None and inside else layout.area.center()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = self._last = event.position()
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
        live = self.chart.press or self._row_at(event) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if live else Qt.CursorShape.ArrowCursor)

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
        if self.painted is None or self.painted[0].pickable is None:
            return None
        coords, rows = self.painted[0].pickable
        nearest = self.painted[1].nearest(coords, event.position(), self.theme.px(10))
        return None if nearest is None else int(rows[nearest])

    def _pointer(self, event: QMouseEvent) -> Pointer | None:
        if self.painted is None:
            return None
        pixel = event.position()
        dragged = self._gesture is not None and (pixel - self._start).manhattanLength() > 4
        return self._pointer_at(pixel, self._gesture, dragged)

    def _pointer_at(self, pixel: QPointF, gesture: object, dragged: bool) -> Pointer:
        assert self.painted is not None
        plot, layout = self.painted
        place = layout.to_place(pixel)
        under = (
            what for view, what in plot.targets if (abs(place - view.centre) <= view.size / 2).all()
        )
        travel, self._last = pixel - self._last, pixel
        return Pointer(place, next(under, None), travel, gesture, dragged)


def answer_hidden() -> QWidget:
    made = label("The answer is hidden.", "hint")
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def opener(session: Session, name: str, text: str, tip: str) -> QWidget:
    """A button that opens a view in the second half, and is down while it is open."""
    made = button(text, tip, partial(editing.show_side_view, session, name), "tight")
    return checked_when(session, made, lambda: session.state.layout.side_view == name)


def small_chart(
    session: Session, chart: Chart, shown: Callable[[], object] = lambda: True
) -> tuple[QWidget, int]:
    """For the inspector: with a heading, a button to enlarge it, and its share of the height."""
    view = ChartView(session, chart)
    bind(session, lambda: view.setMinimumHeight(session.theme.px(chart.height)))
    heading = live_label(session, lambda: chart.title, "heading", wrap=False)
    heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    describe(heading, f"{chart.title}, heading", chart.help)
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

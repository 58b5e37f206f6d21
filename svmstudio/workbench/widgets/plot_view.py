"""A widget that builds a plot from the session each time it is painted."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import (
    QAccessible,
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsView, QSizePolicy

from svmstudio.workbench.drawing.footer import TermBox
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.paint_errors import guarded
from svmstudio.workbench.drawing.plot_scene import PlotScene
from svmstudio.workbench.drawing.plot_words import plot_words
from svmstudio.workbench.drawing.plots import Plot
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.timers import call_later
from svmstudio.workbench.widgets.accessible import PlotInterface, expose, notify
from svmstudio.workbench.widgets.bindings import bind
from svmstudio.workbench.widgets.terms import point_at

# A dragged point waits this many milliseconds for its solution, so that both are painted once.
_MAX_WAIT_MS = 30
_MAX_WAIT_FOR_JOB_MS = 90
_ZOOM_PER_NOTCH = 1.2


class PaintedPlot(NamedTuple):
    """A plot, and where it lies on the screen."""

    plot: Plot
    layout: PlotLayout


class PlotView(QGraphicsView):
    """A view that shows a plot with pyqtgraph.

    Subclasses build the plot and handle the mouse themselves.
    """

    # pyqtgraph's items connect to these. The view is always in pixels, so they are never emitted.
    sigDeviceRangeChanged = Signal(object, object)
    sigDeviceTransformChanged = Signal(object)

    def __init__(self, session: Session, repaint_interval_ms: int = 0) -> None:
        """Create the view and connect it to the session.

        During a drag or a long job, it repaints only at the given interval. With 0, it paints
        every frame.
        """
        super().__init__()
        self.session = session
        self.painted: PaintedPlot | None = None
        """The plot and layout last painted, which are used to find what a click hits."""
        self.summarise: Callable[[], list[str]] = list
        """A function that returns the sentences with which a screen reader's description begins."""
        self._reported = ""
        self._painted_jobs: set[str] = set()
        self.setMouseTracking(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setInteractive(False)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._repaint_interval_ms = repaint_interval_ms
        self._redraw_timer = QTimer(self, singleShot=True)
        self._redraw_timer.timeout.connect(self.redraw)
        session.drag_moved.connect(self._paint_later)
        session.frame_changed.connect(self._on_frame)
        session.jobs.results_changed.connect(self._paint_soon)
        session.jobs.advanced.connect(self._on_progress)
        bind(session, self, self._on_change)

    @property
    def theme(self) -> Theme:
        return self.session.theme

    @cached_property
    def plot_scene(self) -> PlotScene:
        """The graphics scene, built on first use so that a hidden chart costs nothing."""
        scene = PlotScene()
        scene.setParent(self)
        self.setScene(scene)
        return scene

    @property
    def awaits_painting(self) -> bool:
        return self._redraw_timer.isActive()

    def redraw(self) -> None:
        self._redraw_timer.stop()
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize()

    def minimumSizeHint(self) -> QSize:
        return QSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(max(0.2, 1 + event.value()), event.position())
            return True
        return bool(super().viewportEvent(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), event.position())

    def zoom(self, factor: float, pixel: QPointF) -> None:
        """Magnify the view about a position."""
        raise NotImplementedError

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @guarded
    def drawBackground(self, painter: QPainter, rect: QRectF | QRect) -> None:
        painter.fillRect(rect, QColor(self.theme.paper))

    def plot(self) -> Plot:
        raise NotImplementedError

    def spoken_text(self) -> str:
        """Return what the plot shows and all the text that it paints, for a screen reader."""
        painted = plot_words(self.painted.plot) if self.painted else []
        text = " ".join([*self.summarise(), *painted])
        usage = re.split(r"(?<=\.) ", self.accessibleDescription().strip())
        return " ".join([text, *(sentence for sentence in usage if sentence not in text)]).strip()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if QAccessible.isActive():
            call_later(0, self, self._report_focus)

    @Slot()
    def _report_focus(self) -> None:
        """When the window passes the focus on to a plot, Qt reports the window last."""
        if self.hasFocus():
            notify(self, QAccessible.Event.Focus)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if QAccessible.isActive():
            call_later(0, self, self._renew_description)

    @Slot()
    def _renew_description(self) -> None:
        """Report a new description, but not with the focus, when all of it would be read out."""
        is_due = self.session.resting and not (self.hasFocus() or self.session.dragging)
        if is_due and (description := self.spoken_text()) != self._reported:
            self._reported = description
            notify(self, QAccessible.Event.DescriptionChanged)

    def term_boxes(self) -> list[TermBox]:
        return self.plot_scene.terms() if self.painted else []

    def define_term_at(self, pixel: QPointF | None) -> None:
        """Define the term in the legend, the caption or an axis title that lies at a position."""
        terms = (term for term in self.term_boxes() if pixel and term.box.contains(pixel))
        point_at(self.session, self, next(terms, None))

    def _awaits_job(self) -> bool:
        """Whether a drag has started a quick job whose result belongs in the same painting."""
        return False

    def _on_change(self) -> None:
        expose(self, PlotInterface)
        if self.session.dragging:
            self._paint_later()
        else:
            self.redraw()

    def _on_frame(self) -> None:
        if self._awaits_job():
            self._paint_later()
        else:
            self._paint_soon()

    def _on_progress(self, kinds: set[str]) -> None:
        if kinds & self._painted_jobs:
            self._paint_soon()

    def _paint_soon(self) -> None:
        frame = self.session.frame
        streaming = frame is not None and (frame.timeline.solving or frame.timeline.moving)
        if self._repaint_interval_ms and (
            self.session.dragging or streaming or self.session.jobs.jobs_with_progress
        ):
            self._paint_later()
        else:
            self.redraw()

    def _paint_later(self) -> None:
        wait = _MAX_WAIT_FOR_JOB_MS if self._awaits_job() else _MAX_WAIT_MS
        if self.isVisible() and not self.awaits_painting:
            self._redraw_timer.start(self._repaint_interval_ms or wait)

    def paintEvent(self, event: QPaintEvent) -> None:
        with self.session.jobs.right_of_way:
            self.rebuild()
            super().paintEvent(event)
        if expose(self, PlotInterface):
            self._renew_description()

    def rebuild(self) -> None:
        try:
            with self.session.jobs.recording() as self._painted_jobs:
                plot = self.plot()
            plot.interactive, plot.draft = True, self.session.drafting
            layout = self.plot_scene.show_plot(plot, QRectF(self.rect()), self.theme)
            self.painted = PaintedPlot(plot, layout)
        except Exception as error:
            # Passing through Qt would reword it each time, and each new message would repaint.
            self.session.fail(error)

"""A widget that paints a plot, made afresh from the studio's state each time."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.render.layout import Layout, lay_out
from svmstudio.render.paint import paint
from svmstudio.render.shapes import Plot
from svmstudio.render.theme import Theme
from svmstudio.ui.controls import follow
from svmstudio.ui.studio import Studio

# A dragged point waits this many milliseconds for its solution, so that both are painted once.
_LONGEST_WAIT = 30


class PlotView(QWidget):
    def __init__(self, studio: Studio, pace: int = 0) -> None:
        """During a drag or long work it paints each frame, or only every `pace` milliseconds."""
        super().__init__()
        self.studio = studio
        self.painted: tuple[Plot, Layout] | None = None
        """What is on the screen, which is what a click lands on."""
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._pace = pace
        self._later = QTimer(self, singleShot=True, interval=pace or _LONGEST_WAIT)
        self._later.timeout.connect(self.update)
        studio.moved.connect(self._paint_later)
        studio.framed.connect(self._paint_soon)
        studio.background.answered.connect(self._paint_soon)
        follow(studio, lambda: self._paint_later() if studio.dragging else self.update())

    @property
    def theme(self) -> Theme:
        return self.studio.theme

    def plot(self) -> Plot:
        raise NotImplementedError

    def _paint_soon(self) -> None:
        frame = self.studio.frame
        streaming = frame is not None and frame.timeline.solving
        if self._pace and (self.studio.dragging or streaming or self.studio.background.working_on):
            self._paint_later()
        else:
            self._later.stop()
            self.update()

    def _paint_later(self) -> None:
        if self.isVisible() and not self._later.isActive():
            self._later.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            plot = self.plot()
            self.painted = plot, lay_out(plot, QRectF(self.rect()), theme)
            paint(painter, *self.painted, theme)

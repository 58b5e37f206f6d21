"""A widget that paints a plot, made afresh from the studio's state each time."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmstudio.render.layout import Layout, lay_out
from svmstudio.render.paint import paint
from svmstudio.render.shapes import Plot
from svmstudio.render.theme import Theme
from svmstudio.ui.controls import follow
from svmstudio.ui.studio import Studio


class PlotView(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self.studio = studio
        self.painted: tuple[Plot, Layout] | None = None
        """What is on the screen, which is what a click lands on."""
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        follow(studio, self.refresh, results=True)

    @property
    def theme(self) -> Theme:
        return self.studio.theme

    def plot(self) -> Plot:
        raise NotImplementedError

    def refresh(self) -> None:
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            plot = self.plot()
            self.painted = plot, lay_out(plot, QRectF(self.rect()), theme)
            paint(painter, *self.painted, theme)

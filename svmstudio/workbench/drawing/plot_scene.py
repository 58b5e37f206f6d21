"""Host a plot in pyqtgraph's view box and axes, for the screen and for exports alike.

The `ViewBox` holds the range, and the axes draw the ticks. Our shapes are painted by one item that
is a child of the `ViewBox` itself, and so works in pixels: Qt never meets a coordinate like 10⁹.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsGridLayout

from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.drawing.axis_item import PlotAxis
from svmstudio.workbench.drawing.decorations import draw_cards, label_box
from svmstudio.workbench.drawing.footer import (
    Footer,
    TermBox,
    draw_footer,
    footer_terms,
    lay_out_footer,
    stamp_footer,
)
from svmstudio.workbench.drawing.layout import LABEL_SIZE, PlotLayout, metrics
from svmstudio.workbench.drawing.paint import paint_shapes
from svmstudio.workbench.drawing.paint_errors import guarded
from svmstudio.workbench.drawing.plots import Axis, ColourBar, Plot
from svmstudio.workbench.drawing.shapes import Text
from svmstudio.workbench.drawing.theme import Theme

_BAR_WIDTH, _BAR_GAP = 10, 8


class _ShownPlot(NamedTuple):
    """A plot, with everything that is needed to paint it."""

    plot: Plot
    layout: PlotLayout
    theme: Theme
    exact: bool


class _PainterItem(pg.GraphicsObject):  # type: ignore[misc]
    """An item that covers its parent, and calls a function that paints in the scene's pixels."""

    def __init__(self, parent: pg.GraphicsWidget, draw: Callable[[QPainter], None]) -> None:
        self._parent_widget, self._draw = parent, draw
        super().__init__()
        self.setParentItem(parent)
        parent.geometryChanged.connect(self.prepareGeometryChange)

    def boundingRect(self) -> QRectF:
        return QRectF(self._parent_widget.rect())

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setClipRect(self.boundingRect())  # Qt's SVG writer keeps the last item's clip.
        painter.translate(-self.scenePos())
        self._draw(painter)


class _Axes(pg.GraphicsWidget):  # type: ignore[misc]
    """A view box with two axes. A `PlotItem` would also build some fifty widgets for its menu."""

    def __init__(self, view_box: pg.ViewBox, x_axis: PlotAxis, y_axis: PlotAxis) -> None:
        super().__init__()
        self.grid = QGraphicsGridLayout(self)
        self.grid.setSpacing(0)
        self.grid.addItem(view_box, 0, 1)
        for axis, row, column in ((x_axis, 1, 1), (y_axis, 0, 0)):
            axis.linkToView(view_box)
            axis.setZValue(0.5)
            self.grid.addItem(axis, row, column)
        self.grid.setRowStretchFactor(0, 1)
        self.grid.setColumnStretchFactor(1, 1)


class PlotScene(pg.GraphicsScene):  # type: ignore[misc]
    """A graphics scene that shows one `Plot` at a time, with one unit for each pixel."""

    def __init__(self) -> None:
        super().__init__()
        self.setItemIndexMethod(self.ItemIndexMethod.NoIndex)
        self.x_axis, self.y_axis = PlotAxis("bottom"), PlotAxis("left")
        self.view_box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.view_box.disableAutoRange()
        # At exit, pyqtgraph tidies up every registered view, which makes an older PySide6 warn.
        self.view_box.unregister()
        self.plot_item = _Axes(self.view_box, self.x_axis, self.y_axis)
        self.addItem(self.plot_item)
        _PainterItem(self.view_box, self._paint_shapes)
        _PainterItem(self.plot_item, self._paint_decorations).setZValue(10)
        self._layout_key: object = None
        self._layout: PlotLayout | None = None
        self._footer: Footer | None = None
        self._shown: _ShownPlot | None = None

    def arrange(self, plot: Plot, rect: QRectF, theme: Theme) -> PlotLayout:
        """Place the axes, the legend and the caption, and return the layout.

        The layout is cached. Dragging a point changes none of these, so it needs no new layout.
        """
        key = (
            plot.view, plot.axes, plot.units, plot.square, tuple(plot.legend), plot.caption,
            plot.colour_bar, QRectF(rect), theme,
        )  # fmt: skip
        if self._layout is None or key != self._layout_key:
            self._layout_key, self._layout = key, self._compute_layout(plot, QRectF(rect), theme)
            if plot.square:
                self._layout = self._squared(plot, self._layout, theme)
            self.setSceneRect(rect)
        return self._layout

    def show_plot(self, plot: Plot, rect: QRectF, theme: Theme, exact: bool = False) -> PlotLayout:
        """Make this the plot that is painted. `exact` draws markers as outlines, for exports."""
        layout = self.arrange(plot, rect, theme)
        self._shown = _ShownPlot(plot, layout, theme, exact)
        self.prepareForPaint()
        return layout

    def terms(self) -> list[TermBox]:
        """Return where the glossary's terms are written in the plot that is shown."""
        if self._shown is None or self._footer is None:
            return []
        plot, layout, theme, _ = self._shown
        labels = [
            TermBox(label_box(shape, layout, theme), shape.term)
            for shape in plot.shapes
            if isinstance(shape, Text) and shape.term
        ]
        return footer_terms(self._footer, plot.hidden_keys) + self._axis_terms(plot) + labels

    def _axis_terms(self, plot: Plot) -> list[TermBox]:
        return [
            TermBox(item.label.sceneBoundingRect(), axis.term)
            for item, axis in zip((self.x_axis, self.y_axis), plot.axes or (), strict=False)
            if axis.term
        ]

    @property
    def _range(self) -> Rect:
        (left, right), (bottom, top) = self.view_box.viewRange()
        return Rect(float(left), float(right), float(bottom), float(top))

    def _squared(self, plot: Plot, layout: PlotLayout, theme: Theme) -> PlotLayout:
        """Lay the plot out again, without the room that keeps its area from being square."""
        spare = layout.area.width() - layout.area.height()
        sides = max(spare, 0) / 2
        # The legend and the caption keep the whole width.
        return self._compute_layout(
            plot, layout.rect.adjusted(0, 0, 0, min(spare, 0)), theme, sides
        )

    def _compute_layout(
        self, plot: Plot, rect: QRectF, theme: Theme, sides: float = 0
    ) -> PlotLayout:
        px, font_metrics = theme.px, metrics(LABEL_SIZE * theme.scale)
        line_height, footer = round(font_metrics.height()), lay_out_footer(plot, rect, theme)
        x, y = plot.axes or (Axis(), Axis())
        for item, axis in ((self.x_axis, x), (self.y_axis, y)):
            if plot.axes is None:
                item.hide()  # With `setVisible`, a hidden axis would keep its room.
            else:
                item.show()
            item.configure(axis, theme)
        bar_width = self._colour_bar_width(plot.colour_bar, theme)
        self._footer, bottom = footer, round(footer.rect.height())
        self.plot_item.grid.setContentsMargins(
            px(4) + sides, px(8), px(8) + bar_width + sides, bottom
        )
        self.x_axis.setHeight(
            px(5 if x.title else 7) + line_height * (bool(x.title) + (x.ticks != ()))
        )
        area = self._fit_plot_item(plot, rect)
        if plot.axes is not None:  # The width of the labels depends on the range.
            labels = self.y_axis.fit_labels(area.height())
            widest = max(
                map(font_metrics.horizontalAdvance, [y.widest_label] if y.widest_label else labels),
                default=0,
            )
            self.y_axis.setWidth(round(widest) + px(9) + (line_height if self.y_axis.title else 0))
            area = self._fit_plot_item(plot, rect)
            for item, length in ((self.x_axis, area.width()), (self.y_axis, area.height())):
                item.fit_labels(length)
                item.show_title(length)
        self._place_colour_bar(plot.colour_bar, area, bar_width, theme)
        return PlotLayout(rect, area, self._range)

    def _fit_plot_item(self, plot: Plot, rect: QRectF) -> QRectF:
        """Lay the plot item out, set the range, and return the area inside the axes."""
        self.plot_item.setGeometry(rect)
        self.plot_item.grid.invalidate()
        self.plot_item.grid.activate()
        view, units = plot.view, plot.units
        self.view_box.setAspectLocked(units is not None, units[1] / units[0] if units else 1)
        self.view_box.setRange(xRange=(view.left, view.right), yRange=(view.bottom, view.top))
        area = self.view_box.mapRectToScene(self.view_box.rect())
        return QRectF(area.left(), area.top(), max(area.width(), 1), max(area.height(), 1))

    @cached_property
    def colour_bar(self) -> pg.ColorBarItem:
        bar = pg.ColorBarItem(interactive=False, colorMapMenu=False)
        bar.getViewBox().unregister()
        bar.axis = PlotAxis("right")
        bar.setAxisItems({"right": bar.axis})
        bar.axis.unlinkFromView()
        for side in ("left", "top", "bottom"):
            bar.hideAxis(side)
        bar.layout.setContentsMargins(0, 0, 0, 0)
        self.addItem(bar)
        return bar

    def _colour_bar_width(self, bar: ColourBar | None, theme: Theme) -> int:
        font_metrics = metrics(LABEL_SIZE * theme.scale)
        label_width = font_metrics.horizontalAdvance("−0.00") + font_metrics.height()
        return round(label_width) + theme.px(_BAR_GAP + _BAR_WIDTH + 4) if bar else 0

    def _place_colour_bar(
        self, bar: ColourBar | None, area: QRectF, total_width: int, theme: Theme
    ) -> None:
        if bar is None:
            if "colour_bar" in vars(self):
                self.colour_bar.hide()
            return
        item, gap, width = self.colour_bar, theme.px(_BAR_GAP), theme.px(_BAR_WIDTH)
        item.show()  # This comes first, because pyqtgraph gives a hidden axis no width.
        colours = [QColor.fromRgb(colour) for colour in bar.colours]
        item.setColorMap(pg.ColorMap(np.linspace(0, 1, len(colours)), colours))
        item.setLevels((bar.low, bar.high))
        item.axis.configure(Axis(bar.title, percent=bar.percent), theme)
        item.axis.setWidth(total_width - gap - width)
        item.layout.setColumnFixedWidth(1, width)
        item.setGeometry(QRectF(area.right() + gap, area.top(), total_width - gap, area.height()))
        item.layout.activate()
        item.axis.fit_labels(area.height())
        item.axis.show_title(area.height())

    def _paint_shapes(self, painter: QPainter) -> None:
        if self._shown is not None:
            paint_shapes(painter, *self._shown)

    def _paint_decorations(self, painter: QPainter) -> None:
        if self._shown is not None and self._footer is not None:
            plot, layout, theme, _ = self._shown
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw = stamp_footer if plot.interactive else draw_footer
            draw(painter, self._footer, plot.hidden_keys)
            draw_cards(painter, plot, layout, theme)

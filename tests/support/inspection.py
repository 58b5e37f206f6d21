"""Finds clipped text and unfinished charts in a real window."""

from PySide6.QtCore import QPoint, QPointF, QRect
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QLabel,
    QScrollArea,
    QWidget,
)

from svmstudio.views.explain.places import PLACES
from svmstudio.workbench.charts.chart_view import ChartView
from svmstudio.workbench.drawing.layout import LABEL_SIZE, metrics
from svmstudio.workbench.drawing.readouts import readout_at
from svmstudio.workbench.drawing.shapes import Text
from svmstudio.workbench.widgets.plot_view import PlotView


def clipped_text(window):
    """Yield a description of each text that does not fit where it is shown."""
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or isinstance(widget.parent(), QAbstractItemView):
            continue
        if isinstance(widget, QLabel | QAbstractButton) and widget.text():
            if not (_fits(widget) and _is_inside_its_parents(widget)):
                yield f"{type(widget).__name__}: {widget.text()[:60]}"
        elif isinstance(widget, QComboBox):
            text = widget.currentText() or widget.placeholderText()
            if widget.fontMetrics().horizontalAdvance(text) > widget.text_width:
                yield f"list: {text}"
        elif isinstance(widget, PlotView) and widget.painted:
            yield from _clipped_in_plot(widget)
    cells, _ = window.headline_bar.cells()
    if len(cells) < min(len(window.headline_bar.headlines), 3):
        yield "a headline is left out"


def _fits(widget):
    if isinstance(widget, QAbstractButton):
        text_width = widget.fontMetrics().horizontalAdvance(widget.text().replace("&&", "&"))
        padding = 19 if widget.inherits("QCheckBox") else 4
        return text_width + padding <= widget.width() and "…" not in widget.text()[:-1]
    if not widget.wordWrap():
        if widget.minimumWidth() == widget.maximumWidth():  # Qt's hint may keep an older width.
            return widget.fontMetrics().horizontalAdvance(widget.text()) <= widget.width()
        return widget.sizeHint().width() <= widget.width()
    document = QTextDocument(documentMargin=0, defaultFont=widget.font())
    document.setHtml(QLabel.text(widget))
    document.setTextWidth(widget.contentsRect().width())
    fits_across = document.idealWidth() <= widget.contentsRect().width() + 1
    return fits_across and widget.heightForWidth(widget.width()) <= widget.height()


def _is_inside_its_parents(widget):
    """Only a scroll area may hide part of a widget, and only where it can scroll."""
    parent = widget.parentWidget()
    while parent is not None:
        box = QRect(widget.mapTo(parent, QPoint()), widget.size())
        if isinstance(area := parent.parent(), QScrollArea):
            if area.horizontalScrollBar().isVisible():
                return True
            return box.left() >= 0 and box.right() <= parent.width()
        if not parent.rect().contains(box):
            return False
        parent = parent.parentWidget()
    return True


def _clipped_in_plot(view):
    (plot, layout), scene, scale = view.painted, view.plot_scene, view.theme.scale
    axes = [scene.x_axis, scene.y_axis] if plot.axes else []
    for axis in axes + ([scene.colour_bar.axis] if plot.colour_bar else []):
        if axis.label.toPlainText() != axis.title:
            yield f"axis: {axis.title}"
    for key in plot.legend:
        if metrics(LABEL_SIZE * scale).horizontalAdvance(key.label) + 38 * scale > view.width():
            yield f"key: {key.label}"
    for text in plot.shapes:
        if isinstance(text, Text):
            width = metrics(text.size * scale, text.style).horizontalAdvance(text.text)
            if width > layout.area.width():
                yield f"text: {text.text}"


def unfinished_charts(window):
    """Yield what each visible chart lacks: shapes, axis titles, a readout, room or proportion."""
    for view in window.findChildren(ChartView):
        if not (view.isVisible() and view.painted) or view.chart is PLACES:
            continue
        plot, layout = view.painted
        width, height = layout.area.width(), layout.area.height()
        spots = [layout.area.center() + QPointF(shift, shift) for shift in (-25, 0, 25)]
        if plot.pickable is not None and len(plot.pickable[0]):
            spots.append(QPointF(*layout.to_pixels(plot.pickable[0])[0]))
        if plot.targets:
            spots.append(QPointF(*layout.to_pixels(plot.targets[0][0].centre[None])[0]))
        spots.append(layout.area.topLeft() + QPointF(width / 2, 30))
        parts = {
            "shapes": plot.shapes,
            "axis titles": all(axis.title for axis in plot.axes or () if axis.ticks is None),
            "a readout": any(
                readout_at(plot, layout, spot, view.session.scene, 1) for spot in spots
            ),
            "room": height >= 60 and width >= 100,
            "a square shape": not plot.square or abs(width - height) <= 0.04 * width,
            "proportion": plot.units
            or plot.axes is None
            or plot.axes[1].ticks
            or height <= 1.4 * width,
        }
        yield from (f"{view.chart.title} lacks {part}" for part, has in parts.items() if not has)

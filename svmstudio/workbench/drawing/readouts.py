"""Describe whatever lies under the pointer in a chart."""

from collections.abc import Callable, Mapping

import numpy as np
from PySide6.QtCore import QPointF

from svmstudio.base import Floats, number, percent, shortened
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.plots import Axis, Plot, Readout

_PICK_RADIUS = 12


def point_name(scene: Scene, row: int) -> str:
    """Return the name by which the plot, the charts and the text all know a point."""
    if scene.task != Task.CLASSIFY or row >= len(scene.labels):
        return f"Point {row + 1}"
    return f"Point {row + 1}, class {shortened(scene.classes[scene.labels[row]], 60)}"


def value_text(axis: Axis, coordinate: float) -> str:
    value = 10 ** min(coordinate, 300) if axis.log else coordinate
    if axis.integer and not axis.log:
        return f"{round(value):,}"
    return percent(value) if axis.percent else number(value)


def readout_at(
    plot: Plot, layout: PlotLayout, pixel: QPointF, scene: Scene, scale: float
) -> Readout | None:
    """Describe the nearest data point, or else ask the plot, or else read its axes."""
    if not layout.area.contains(pixel):
        return None
    if plot.pickable is not None:
        coords, rows = plot.pickable
        if (nearest := layout.nearest(coords, pixel, _PICK_RADIUS * scale)) is not None:
            row, (x, y) = int(rows[nearest]), coords[nearest].tolist()
            return Readout((point_name(scene, row), *axis_values(plot, x, y)), (x, y), (row,))
    position = layout.to_coords(pixel)
    if plot.readout is not None:
        return plot.readout(position)
    x, y = position.tolist()
    return Readout(lines, (x, y)) if (lines := axis_values(plot, x, y)) else None


def axis_values(plot: Plot, x: float, y: float) -> tuple[str, ...]:
    pairs = zip(plot.axes or (), (x, y), strict=False)
    return tuple(f"{axis.title}: {value_text(axis, at)}" for axis, at in pairs if axis.ticks != ())


def curves_readout(
    axes: tuple[Axis, Axis], curves: Mapping[str, Floats]
) -> Callable[[Floats], Readout | None]:
    """Return a plot's `readout` that gives each named curve's value at its vertex nearest in x."""

    def readout(position: Floats) -> Readout | None:
        nearest = {
            name: curve[np.abs(curve[:, 0] - position[0]).argmin()]
            for name, curve in curves.items()
            if len(curve)
        }
        nearest = {name: vertex for name, vertex in nearest.items() if np.isfinite(vertex).all()}
        if not nearest:
            return None
        x, y = min(nearest.values(), key=lambda vertex: abs(vertex[1] - position[1])).tolist()
        values = (f"{name}: {value_text(axes[1], vertex[1])}" for name, vertex in nearest.items())
        return Readout((f"{axes[0].title}: {value_text(axes[0], x)}", *values), (x, y))

    return readout

"""Draws the charts of model selection: the error map, the curves and the path over C."""

import numpy as np

from svmstudio.analysis.headlines import error_text
from svmstudio.arrays import Floats, Ints
from svmstudio.machines.options import Options, Task
from svmstudio.render import marks, palettes
from svmstudio.render.shapes import (
    Area,
    Axis,
    Boxes,
    ColourBar,
    Image,
    Lines,
    Marker,
    Markers,
    Plot,
    Segments,
    Shape,
    Stroke,
    Text,
    span,
    xy,
)
from svmstudio.render.theme import Theme, faded
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import View
from svmstudio.tuning import curves
from svmstudio.tuning.path import Path
from svmstudio.tuning.search import Map
from svmstudio.tuning.search_axes import SearchAxis
from svmstudio.wording import percent

MEASURES = {
    curves.SUPPORT: "support vectors",
    curves.MARGIN: "margin 2/‖w‖",
    curves.STEPS: "steps of plain SMO",
}
_AXIS_TITLES = {curves.SUPPORT: "count", curves.MARGIN: "width", curves.STEPS: "steps"}
_HEAT_COLOURS = ("#fdf3b0", "#7ccba2", "#2f8fa8", "#2c4b86", "#1d1d45")
_MAX_PATHS = 80


def _axis(search_axis: SearchAxis) -> Axis:
    return Axis(search_axis.symbol, search_axis.logarithmic, integer=True)


def _cell_edges(search_axis: SearchAxis | None) -> tuple[float, float]:
    coords = (
        search_axis.coordinate_of(np.array(search_axis.values))
        if search_axis
        else np.array([-0.5, 0.5])
    )
    half_cell = np.ptp(coords) / (len(coords) - 1) / 2 if search_axis else 0
    return coords.min() - half_cell, coords.max() + half_cell


def map_chart(error_map: Map, options: Options, theme: Theme) -> Plot:
    x_axis, y_axis = error_map.x_axis, error_map.y_axis
    filled = np.array(error_map.filled)
    nearest = filled[np.abs(np.arange(len(error_map.errors))[:, None] - filled).argmin(axis=1)]
    errors, view = error_map.errors[nearest], View(*_cell_edges(x_axis), *_cell_edges(y_axis))
    plot = Plot(view, axes=(_axis(x_axis), _axis(y_axis) if y_axis else Axis(ticks=())))
    if error_map.best is None:
        return plot
    min_error, max_error = float(np.nanmin(errors)), float(np.nanmax(errors))
    # The square root spreads the colours over the good settings, where the choice is made.
    heat = np.sqrt((errors - min_error) / ((max_error - min_error) or 1)) * 254
    cells = np.where(np.isnan(heat), 255, heat).astype(np.uint8)
    cells = cells[
        :: 1 if not y_axis or y_axis.values[0] < y_axis.values[-1] else -1,
        :: 1 if x_axis.values[0] < x_axis.values[-1] else -1,
    ]
    palette = (*palettes.ramp(*_HEAT_COLOURS)[:255], palettes.ramp(theme.line, theme.line)[0])

    def position(penalty: float, kernel: float) -> Floats:
        point = xy(x_axis.coordinate_of(penalty), y_axis.coordinate_of(kernel) if y_axis else 0)
        return point.clip((view.left, view.bottom), (view.right, view.top))

    star = Marker("star", 12, "#ffffff", Stroke("#000000", 1.2))
    ring = Marker("circle", 15, None, Stroke("#e8261c", 2.6))
    plot.shapes += [
        Image(cells, palette, view, smooth=False),
        Markers(
            position(
                x_axis.values[error_map.best[1]], y_axis.values[error_map.best[0]] if y_axis else 0
            ),
            (star,),
        ),
        Markers(position(x_axis.read(options), y_axis.read(options) if y_axis else 0), (ring,)),
    ]
    if max_error > min_error:
        colours = tuple(palette[round(254 * fraction**0.5)] for fraction in np.linspace(0, 1, 64))
        plot.colour_bar = ColourBar(
            colours, min_error, max_error, percent=options.task != Task.REGRESS
        )
    plot.legend = [
        (star, f"best {error_text(min_error, options.task)}"),
        (Marker("circle", 11, None, ring.outline), "now"),
        *([(Marker("square", 9, theme.line), "no solution")] if np.isnan(errors).any() else []),
    ]
    return plot


def _curve_plot(
    result: curves.Curves,
    options: Options,
    low: float,
    high: float,
    y_axis: Axis,
    shapes: list[Shape],
    theme: Theme,
) -> Plot:
    left, right = span(result.axis.coordinate_of(np.array(result.axis.values)), 0.02)
    now = result.axis.coordinate_of(result.axis.read(options)).clip(left, right)
    cursor = Segments(xy(now, low), xy(now, high), Stroke(theme.ink, 1.2, (4, 3)))
    return Plot(View(left, right, low, high), [*shapes, cursor], (_axis(result.axis), y_axis))


def error_curves(result: curves.Curves, options: Options, theme: Theme) -> Plot:
    xs = result.axis.coordinate_of(np.array(result.axis.values[: len(result.table)]))
    training, validation, spread = result.table[:, : curves.SUPPORT].T * (
        1 if options.task == Task.REGRESS else 100
    )
    known = np.isfinite(validation)
    high = span(np.concatenate([[0], training, validation + spread]), 0.05)[1]
    strokes = Stroke(theme.colour(2), 2), Stroke(theme.colour(3), 2.5)
    shapes: list[Shape] = []
    if (plateau := result.plateau) is not None:
        start = float(result.axis.coordinate_of(plateau))
        shapes += [
            Boxes(xy(start, -high), xy(xs[-1] + 1, high), faded(theme.muted, 0.13)),
            Text((xs[-1], high), "training error is flat", theme.muted, (1, 0), size=10.5),
        ]
    if known.any():
        band = np.vstack(
            [xy(xs, validation + spread)[known], xy(xs, validation - spread)[known][::-1]]
        )
        shapes.append(Area(band, faded(strokes[1].colour, 0.2)))
    shapes += [Lines([xy(xs, training)], strokes[0]), Lines([xy(xs, validation)], strokes[1])]
    y_axis = Axis("RMSE" if options.task == Task.REGRESS else "error, %", widest_label="000")
    plot = _curve_plot(result, options, -0.03 * high, high, y_axis, shapes, theme)
    plot.legend = [(strokes[0], "training"), (strokes[1], "validation ± spread")]
    return plot


def measure_curve(result: curves.Curves, column: int, options: Options, theme: Theme) -> Plot:
    xs, values = (
        result.axis.coordinate_of(np.array(result.axis.values[: len(result.table)])),
        result.table[:, column],
    )
    if np.isnan(values).all():
        return Plot.from_message("This model has no such figure to show.")
    log = column != curves.SUPPORT
    values = (
        np.log10(np.maximum(values, 1e-300 if column == curves.MARGIN else 1)) if log else values
    )
    low, high = span(values if log else np.append(values, 0))
    y_axis = Axis(_AXIS_TITLES[column], log, integer=True, widest_label="000")
    return _curve_plot(
        result,
        options,
        low,
        high,
        y_axis,
        [Lines([xy(xs, values)], Stroke(theme.colour(8), 2))],
        theme,
    )


def path_chart(path: Path, scene: Scene, selection: Ints, theme: Theme) -> Plot:
    xs, (penalties, columns, bounds) = np.log10(path.penalties), path.events
    style_indices = marks.marker_indices(scene).take(path.rows, mode="clip")
    moving = np.unique(columns)
    drawn = moving[:: len(moving) // _MAX_PATHS + 1]
    plot = Plot(View(*span(xs, 0.02), -0.08, 1.08), axes=(Axis("C", log=True), Axis("α / C")))
    for style_index in np.unique(style_indices[drawn]).tolist():
        paths = [
            xy(xs, path.shares[:, column]) for column in drawn[style_indices[drawn] == style_index]
        ]
        plot.shapes.append(Lines(paths, Stroke(faded(theme.colour(style_index), 0.65), 1)))
    highlighted = [
        xy(xs, path.shares[:, column])
        for column in np.flatnonzero(np.isin(path.rows, selection))[:20]
    ]
    events, dot = xy(np.log10(penalties), bounds), Marker("circle", 5, theme.ink)
    now = np.clip(np.log10(scene.options.C), plot.view.left, plot.view.right)
    plot.shapes += [
        Lines(highlighted, Stroke(theme.selection, 6)),
        Lines(highlighted, Stroke(theme.ink, 1.5)),
        Markers(events, (dot,)),
        Segments(xy(now, -1), xy(now, 2), Stroke(theme.ink, 1.5, (4, 3))),
    ]
    plot.pickable = events, path.rows[columns]
    plot.legend = [(dot, f"a point joins or leaves the margin ({len(events):,} times)")]
    sampling_note = (
        f" {len(drawn)} of the {len(moving):,} lines are drawn." if len(drawn) < len(moving) else ""
    )
    plot.caption = (
        "One line a point: at 1 it is past its margin, between it is on it, and at 0 it is idle. "
        f"Events are placed to {percent(path.resolution)} of C.{sampling_note} Drag to set C."
    )
    return plot

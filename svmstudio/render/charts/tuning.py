"""The charts of model selection: the map, the curves and the path."""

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
_AXES = {curves.SUPPORT: "count", curves.MARGIN: "width", curves.STEPS: "steps"}
_HEAT = ("#fdf3b0", "#7ccba2", "#2f8fa8", "#2c4b86", "#1d1d45")
_MAX_PATHS = 80


def _axis(knob: SearchAxis) -> Axis:
    return Axis(knob.symbol, knob.logarithmic, integer=True)


def _cell_edges(knob: SearchAxis | None) -> tuple[float, float]:
    coords = knob.place(np.array(knob.values)) if knob else np.array([-0.5, 0.5])
    half = np.ptp(coords) / (len(coords) - 1) / 2 if knob else 0
    return coords.min() - half, coords.max() + half


def map_chart(found: Map, options: Options, theme: Theme) -> Plot:
    across, up = found.across, found.up
    filled = np.array(found.filled)
    nearest = filled[np.abs(np.arange(len(found.errors))[:, None] - filled).argmin(axis=1)]
    errors, view = found.errors[nearest], View(*_cell_edges(across), *_cell_edges(up))
    plot = Plot(view, axes=(_axis(across), _axis(up) if up else Axis(ticks=())))
    if found.best is None:
        return plot
    least, most = float(np.nanmin(errors)), float(np.nanmax(errors))
    # The root spreads the colours over the good settings, where the choice is made.
    heat = np.sqrt((errors - least) / ((most - least) or 1)) * 254
    cells = np.where(np.isnan(heat), 255, heat).astype(np.uint8)
    cells = cells[
        :: 1 if not up or up.values[0] < up.values[-1] else -1,
        :: 1 if across.values[0] < across.values[-1] else -1,
    ]
    palette = (*palettes.ramp(*_HEAT)[:255], palettes.ramp(theme.line, theme.line)[0])

    def place(penalty: float, kernel: float) -> Floats:
        at = xy(across.place(penalty), up.place(kernel) if up else 0)
        return at.clip((view.left, view.bottom), (view.right, view.top))

    star = Marker("star", 12, "#ffffff", Stroke("#000000", 1.2))
    ring = Marker("circle", 15, None, Stroke("#e8261c", 2.6))
    plot.shapes += [
        Image(cells, palette, view, smooth=False),
        Markers(
            place(across.values[found.best[1]], up.values[found.best[0]] if up else 0), (star,)
        ),
        Markers(place(across.read(options), up.read(options) if up else 0), (ring,)),
    ]
    if most > least:
        colours = tuple(palette[round(254 * share**0.5)] for share in np.linspace(0, 1, 64))
        plot.colour_bar = ColourBar(colours, least, most, percent=options.task != Task.REGRESS)
    plot.legend = [
        (star, f"best {error_text(least, options.task)}"),
        (Marker("circle", 11, None, ring.outline), "now"),
        *([(Marker("square", 9, theme.line), "no solution")] if np.isnan(errors).any() else []),
    ]
    return plot


def _along(
    found: curves.Curves,
    options: Options,
    low: float,
    high: float,
    up: Axis,
    shapes: list[Shape],
    theme: Theme,
) -> Plot:
    left, right = span(found.knob.place(np.array(found.knob.values)), 0.02)
    now = found.knob.place(found.knob.read(options)).clip(left, right)
    cursor = Segments(xy(now, low), xy(now, high), Stroke(theme.ink, 1.2, (4, 3)))
    return Plot(View(left, right, low, high), [*shapes, cursor], (_axis(found.knob), up))


def error_curves(found: curves.Curves, options: Options, theme: Theme) -> Plot:
    xs = found.knob.place(np.array(found.knob.values[: len(found.table)]))
    training, validation, spread = found.table[:, : curves.SUPPORT].T * (
        1 if options.task == Task.REGRESS else 100
    )
    known = np.isfinite(validation)
    high = span(np.concatenate([[0], training, validation + spread]), 0.05)[1]
    strokes = Stroke(theme.colour(2), 2), Stroke(theme.colour(3), 2.5)
    shapes: list[Shape] = []
    if (plateau := found.plateau) is not None:
        start = float(found.knob.place(plateau))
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
    up = Axis("RMSE" if options.task == Task.REGRESS else "error, %", steady="000")
    plot = _along(found, options, -0.03 * high, high, up, shapes, theme)
    plot.legend = [(strokes[0], "training"), (strokes[1], "validation ± spread")]
    return plot


def measure_curve(found: curves.Curves, column: int, options: Options, theme: Theme) -> Plot:
    xs, values = (
        found.knob.place(np.array(found.knob.values[: len(found.table)])),
        found.table[:, column],
    )
    if np.isnan(values).all():
        return Plot.saying("This model has no such figure to show.")
    log = column != curves.SUPPORT
    values = (
        np.log10(np.maximum(values, 1e-300 if column == curves.MARGIN else 1)) if log else values
    )
    low, high = span(values if log else np.append(values, 0))
    up = Axis(_AXES[column], log, integer=True, steady="000")
    return _along(
        found, options, low, high, up, [Lines([xy(xs, values)], Stroke(theme.colour(8), 2))], theme
    )


def path_chart(found: Path, scene: Scene, selection: Ints, theme: Theme) -> Plot:
    xs, (penalties, columns, bounds) = np.log10(found.penalties), found.events
    looks = marks.looks(scene).take(found.rows, mode="clip")
    moving = np.unique(columns)
    drawn = moving[:: len(moving) // _MAX_PATHS + 1]
    plot = Plot(View(*span(xs, 0.02), -0.08, 1.08), axes=(Axis("C", log=True), Axis("α / C")))
    for look in np.unique(looks[drawn]).tolist():
        paths = [xy(xs, found.shares[:, column]) for column in drawn[looks[drawn] == look]]
        plot.shapes.append(Lines(paths, Stroke(faded(theme.colour(look), 0.65), 1)))
    lit = [
        xy(xs, found.shares[:, column])
        for column in np.flatnonzero(np.isin(found.rows, selection))[:20]
    ]
    events, dot = xy(np.log10(penalties), bounds), Marker("circle", 5, theme.ink)
    now = np.clip(np.log10(scene.options.C), plot.view.left, plot.view.right)
    plot.shapes += [
        Lines(lit, Stroke(theme.selection, 6)),
        Lines(lit, Stroke(theme.ink, 1.5)),
        Markers(events, (dot,)),
        Segments(xy(now, -1), xy(now, 2), Stroke(theme.ink, 1.5, (4, 3))),
    ]
    plot.pickable = events, found.rows[columns]
    plot.legend = [(dot, f"a point joins or leaves the margin ({len(events):,} times)")]
    some = (
        f" {len(drawn)} of the {len(moving):,} lines are drawn." if len(drawn) < len(moving) else ""
    )
    plot.caption = (
        "One line a point: at 1 it is past its margin, between it is on it, and at 0 it is idle. "
        f"Events are placed to {percent(found.resolution)} of C.{some} Drag to set C."
    )
    return plot

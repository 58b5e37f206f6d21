"""Draws the charts of model selection: the error map, the curves and the path over C."""

from functools import partial

import numpy as np

from svmstudio.base.arrays import Floats, Ints
from svmstudio.base.wording import count, number, percent
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.headlines import error_text
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.scene.validation import curves
from svmstudio.scene.validation.choosing import error_name
from svmstudio.scene.validation.path import Path
from svmstudio.scene.validation.search import Map
from svmstudio.scene.validation.search_axes import SearchAxis
from svmstudio.svm.machines.options import Options, Task
from svmstudio.workbench.plot import marks, palettes
from svmstudio.workbench.plot.legend import class_keys
from svmstudio.workbench.plot.readouts import curves_readout, point_name
from svmstudio.workbench.plot.shapes import (
    Area,
    Axis,
    Boxes,
    ColourBar,
    Image,
    Key,
    Lines,
    Marker,
    Markers,
    Plot,
    Readout,
    Segments,
    Stroke,
    span,
    swatch,
    xy,
)
from svmstudio.workbench.plot.theme import Theme, faded

MEASURES = {
    curves.SUPPORT: "support vectors",
    curves.MARGIN: "margin width",
    curves.STEPS: "SMO steps",
}
_TERMS = {curves.SUPPORT: "support-vector", curves.MARGIN: "margin-width", curves.STEPS: "smo"}
# The lightest is not white, which would look as if the cell had not been computed.
_HEAT_COLOURS = ("#efe8fb", "#d2bff3", "#9d76dd", "#5b34a3", "#1f1538")
_MAX_PATHS = 150


def _axis(search_axis: SearchAxis) -> Axis:
    parameter = search_axis.parameter
    title = parameter.title if parameter.symbol == search_axis.symbol else search_axis.symbol
    title = title[0].lower() + title[1:] if " " in title else title
    return Axis(
        title, search_axis.logarithmic, integer=not parameter.logarithmic, term=parameter.term
    )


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
    errors, view = error_map.errors[nearest], Rect(*_cell_edges(x_axis), *_cell_edges(y_axis))
    plot = Plot(
        view,
        axes=(
            _axis(x_axis),
            _axis(y_axis) if y_axis else Axis("(the kernel has no setting)", ticks=()),
        ),
    )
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
        return point.clip(*view.corners)

    star = Marker("star", 12, "#ffffff", Stroke("#000000", 1.2))
    ring = Marker("circle", 15, None, Stroke(theme.selection, 3))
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
    chosen = Marker("diamond", 9, "#ffffff", Stroke("#000000", 1.2))
    row, column = error_map.chosen or error_map.best
    spot = position(x_axis.values[column], y_axis.values[row] if y_axis else 0)
    plot.shapes.insert(1, Markers(spot, (chosen,)))
    is_star_chosen = (row, column) == error_map.best  # The star then hides the diamond.
    colours = tuple(palette[round(254 * fraction**0.5)] for fraction in np.linspace(0, 1, 64))
    if max_error > min_error:
        plot.colour_bar = ColourBar(
            colours, min_error, max_error, "validation error", options.task != Task.REGRESS
        )
    else:
        plot.caption = "Here, every setting does equally well."
    plot.legend = [
        Key(star, f"lowest, {error_text(min_error, options.task)}"),
        *([] if is_star_chosen else [Key(chosen, "what tuning chooses", "standard-error")]),
        Key(Marker("circle", 11, None, ring.outline), "now"),
    ]
    if np.isnan(errors).any():
        plot.legend.append(swatch(theme.line, "no solution"))
    plot.readout = partial(_map_readout, error_map, options.task)
    return plot


def _map_readout(error_map: Map, task: Task, position: Floats) -> Readout:
    cell, settings, centre = [0, 0], [], position.copy()
    for k, axis in enumerate((error_map.x_axis, error_map.y_axis)):
        if axis is not None:
            coords = axis.coordinate_of(np.array(axis.values))
            cell[k] = int(np.abs(coords - position[k]).argmin())
            centre[k] = coords[cell[k]]
            settings.append(f"{axis.symbol} = {number(axis.values[cell[k]])}")
    column, row = cell
    result = f"Validation error: {error_text(error_map.errors[row, column], task)}"
    if np.isnan(error_map.errors[row, column]):
        result = "There is no solution." if row in error_map.filled else "It is not computed yet."
    return Readout((", ".join(settings), result), (centre[0], centre[1]))


def _curve_plot(
    result: curves.Curves,
    options: Options,
    y_axis: Axis,
    y_range: tuple[float, float],
    lines: dict[Key, Floats],
    theme: Theme,
) -> Plot:
    """Return a chart of curves along one setting, with its present value marked."""
    left, right = span(result.axis.coordinate_of(np.array(result.axis.values)), 0.02)
    now = result.axis.coordinate_of(result.axis.read(options)).clip(left, right)
    axes, cursor = (_axis(result.axis), y_axis), Stroke(theme.ink, 1.2, (4, 3))
    plot = Plot(Rect(left, right, *y_range), axes=axes, legend=[*lines, Key(cursor, "now")])
    for key, line in lines.items():
        assert isinstance(key.style, Stroke)
        plot.shapes.append(Lines([line], key.style))
    plot.shapes.append(Segments(xy(now, y_range[0]), xy(now, y_range[1]), cursor))
    plot.readout = curves_readout(axes, {key.label: line for key, line in lines.items()})
    return plot


def error_curves(result: curves.Curves, scene: Scene, theme: Theme) -> Plot:
    options = scene.options
    xs = result.axis.coordinate_of(np.array(result.axis.values[: len(result.table)]))
    training, validation, spread = result.table[:, : curves.SUPPORT].T
    high = span(np.concatenate([[0], training, validation + spread]), 0.05)[1]
    lines = {
        Key(Stroke(theme.muted, 2), "training", "training-error"): xy(xs, training),
        Key(Stroke(theme.accent, 2.5), "validation", "cross-validation"): xy(xs, validation),
    }
    regresses = options.task == Task.REGRESS
    y_axis = Axis(
        "typical error" if regresses else error_name(scene),
        percent=not regresses,
        widest_label="000%",
    )
    plot = _curve_plot(result, options, y_axis, (-0.03 * high, high), lines, theme)
    if (known := np.isfinite(validation)).any():
        upper, lower = xy(xs, validation + spread)[known], xy(xs, validation - spread)[known]
        plot.shapes.insert(0, Area(np.vstack([upper, lower[::-1]]), faded(theme.accent, 0.2)))
        plot.legend.append(swatch(faded(theme.accent, 0.2), "spread of the folds", "fold"))
    if (plateau := result.plateau) is not None:
        start, tint = float(result.axis.coordinate_of(plateau)), faded(theme.muted, 0.15)
        plot.shapes.insert(0, Boxes(xy(start, -high), xy(xs[-1] + 1, high), tint))
        plot.legend.append(swatch(tint, "training error is flat"))
    return plot


def measure_curve(result: curves.Curves, column: int, options: Options, theme: Theme) -> Plot:
    xs = result.axis.coordinate_of(np.array(result.axis.values[: len(result.table)]))
    values, log = result.table[:, column], column != curves.SUPPORT
    if np.isnan(values).all():
        return Plot.from_message("This number does not apply to this model.")
    if log:
        values = np.log10(np.maximum(values, 1e-300 if column == curves.MARGIN else 1))
    y_axis = Axis(MEASURES[column], log, integer=True, widest_label="000%", term=_TERMS[column])
    lines = {Key(Stroke(theme.ink, 2), MEASURES[column], _TERMS[column]): xy(xs, values)}
    return _curve_plot(
        result, options, y_axis, span(values if log else np.append(values, 0)), lines, theme
    )


def path_chart(path: Path, scene: Scene, selection: Ints, theme: Theme) -> Plot:
    if not len(scene.points):  # The path is an earlier scene's.
        return Plot.from_message("Add some points to the plot.")
    xs, (penalties, columns, bounds) = np.log10(path.penalties), path.events
    style_indices = marks.marker_indices(scene).take(path.rows, mode="clip")
    pushing = np.flatnonzero(path.shares.any(axis=0))
    drawn = pushing[sample_rows(len(pushing), _MAX_PATHS)]
    axes = Axis("penalty C", log=True, term="C"), Axis("α / C", term="multiplier")
    plot = Plot(Rect(*span(xs, 0.02), -0.08, 1.08), axes=axes)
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
    cursor = Stroke(theme.ink, 1.5, (4, 3))
    plot.shapes += [
        Lines(highlighted, Stroke(theme.selection, 6)),
        Lines(highlighted, Stroke(theme.ink, 1.5)),
        Markers(events, (dot,)),
        Segments(xy(now, -1), xy(now, 2), cursor),
    ]
    plot.pickable = events, path.rows[columns]
    event_key = Key(dot, f"a point joins or leaves the edge ({count(len(events), 'time')})")
    plot.legend = [*class_keys(scene, theme), event_key, Key(cursor, "now")]

    def readout(position: Floats) -> Readout | None:
        if not len(drawn):
            return None
        index = int(np.abs(xs - position[0]).argmin())
        column = drawn[np.abs(path.shares[index, drawn] - position[1]).argmin()]
        row, share = int(path.rows[column]), float(path.shares[index, column])
        value = f"At C = {number(path.penalties[index])}, its α is {percent(share)} of the limit."
        return Readout((point_name(scene, row), value), (xs[index], share), (row,))

    plot.readout = readout
    plot.caption = f"The dots are accurate to {percent(path.resolution)} of C."
    if len(drawn) < len(pushing):
        plot.caption += f" A random {len(drawn)} of the {len(pushing):,} lines are drawn."
    return plot

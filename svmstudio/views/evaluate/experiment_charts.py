"""Draw an experiment: as curves for one setting, and as a grid of errors for two."""

import math
from itertools import combinations, pairwise

import numpy as np

from svmstudio.base import Floats, number, shortened
from svmstudio.base.wording import superscript
from svmstudio.data.writers.experiment_tables import TITLES, main_quantities, quantity_text
from svmstudio.scene.document.experiment import ExperimentTable, Judge, Quantity, Varied, is_lowest
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.validation.varying import setting_text, symbol_of
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, named_curve, span
from svmstudio.workbench.drawing.shapes import (
    Boxes,
    Lines,
    Marker,
    Markers,
    Segments,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.drawing.theme import Theme, faded, mixed

# Values that span this ratio or more go on a logarithmic axis.
_LOG_RATIO = 20
# This is a share of the chart's height.
_MIN_GAP_FOR_NAMES = 0.15
# These are in unscaled pixels.
_AXES_SIZE, _CELL_WIDTH, _CELL_HEIGHT, _PIXELS_PER_CHARACTER = (80, 50), 34, 14, 7.5
_MIN_HEIGHT_FOR_KEY = 90


def experiment_chart(
    table: ExperimentTable, current: int | None, theme: Theme, size: tuple[int, int]
) -> Plot:
    """`current` is the row whose model is on the main plot."""
    if Quantity.TRAINING not in table.columns:
        return Plot()
    room = np.array(size) / theme.scale - _AXES_SIZE
    if len(table.experiment.varied) == 1:
        return _curves(table, current, theme, room)
    return _grid(table, current, theme, room) if len(table.experiment.varied) == 2 else Plot()


def _tick_texts(varied: Varied) -> list[str]:
    numbers = [value for value in varied.values if not isinstance(value, str)]
    if not numbers:
        return [shortened(str(value), 12) for value in varied.values]
    are_powers = all(0 < value < math.inf and math.log2(value).is_integer() for value in numbers)
    if are_powers and not 2**-2 <= min(numbers) <= max(numbers) <= 2**9:
        return [f"2{superscript(round(math.log2(value)))}" for value in numbers]
    return [_short(value) for value in numbers]


def _short(value: float) -> str:
    is_power = 0 < value < math.inf and not 1e-3 <= value < 1e4 and math.log10(value) % 1 == 0
    return f"10{superscript(round(math.log10(value)))}" if is_power else number(value)


def _listed_axis(varied: Varied, room: float, is_vertical: bool = False) -> Axis:
    """Return an axis with evenly spaced values, and as many labels as fit in so many pixels."""
    texts = _tick_texts(varied)
    needed = _CELL_HEIGHT if is_vertical else _PIXELS_PER_CHARACTER * (max(map(len, texts)) + 1)
    step = math.ceil(len(texts) * needed / max(room, needed))
    return Axis(symbol_of(varied.name), ticks=tuple(enumerate(texts))[::step])


def _positions(varied: Varied, room: float) -> tuple[Floats, Axis]:
    """Return each value's coordinate. Names, and lists that hold ∞, are spaced evenly."""
    listed = _listed_axis(varied, room)
    if any(isinstance(value, str) or math.isinf(value) for value in varied.values):
        return np.arange(len(varied.values), dtype=float), listed
    values = np.array(varied.values, float)
    is_log = bool(values.min() > 0 and values.max() >= _LOG_RATIO * values.min())
    xs, ticks = np.log10(values) if is_log else values, list[tuple[float, str]]()
    for x, text in sorted(zip(xs.tolist(), _tick_texts(varied), strict=True)):
        needed = _PIXELS_PER_CHARACTER * ((len(text) + len(ticks[-1][1])) / 2 + 1) if ticks else 0
        if not ticks or (x - ticks[-1][0]) * room > needed * np.ptp(xs):
            ticks.append((x, text))
    return xs, Axis(listed.title, is_log, tuple(ticks))


def _readout(table: ExperimentTable, row: int, position: Floats) -> Readout:
    errors = (
        f"{TITLES[each]}: {quantity_text(table, each, row)}" for each in main_quantities(table)
    )
    name = setting_text(table.experiment, table.experiment.settings[row])
    return Readout((name, *errors), (position[0], position[1]))


def _curves(table: ExperimentTable, current: int | None, theme: Theme, room: Floats) -> Plot:
    (xs, x_axis), columns = _positions(table.experiment.varied[0], room[0]), table.columns
    order, main = np.argsort(xs, kind="stable"), table.judged if table.judged in columns else None
    strokes = {
        Quantity.TRAINING: Stroke(theme.muted, 1.5, (5, 3)),
        Quantity.TEST: Stroke(theme.muted, 1.5),
    }
    heights, spreads = columns[main or Quantity.TRAINING], np.zeros(len(xs))
    if main is not None:
        strokes[main] = Stroke(theme.ink, 2)
        spread = (
            Quantity.TEST_SPREAD
            if table.experiment.judge == Judge.TESTS
            else Quantity.VALIDATION_SPREAD
        )
        spreads = np.nan_to_num(columns.get(spread, spreads))
    drawn = {each: stroke for each, stroke in strokes.items() if each in columns}
    top = 1.1 * float(np.nanmax([heights + spreads, *(columns[each] for each in drawn)])) or 0.05
    y_axis = Axis(
        "typical error" if table.is_regression else "error", percent=not table.is_regression
    )
    plot = Plot(Rect(*span(xs), -0.04 * top, top), axes=(x_axis, y_axis))
    known = np.isfinite(heights)
    lows, highs = (xy(xs, (heights + sign * spreads).clip(min=0))[known] for sign in (-1, 1))
    plot.shapes.append(Segments(lows, highs, Stroke(faded(theme.muted, 0.35), 5)))
    # Beside curves that run together, a name could belong to either, so those get a key.
    gaps = (np.nan_to_num(np.abs(columns[a] - columns[b])) for a, b in combinations(drawn, 2))
    are_close = any(gap.max() < _MIN_GAP_FOR_NAMES * top for gap in gaps)
    needs_key = are_close and room[1] >= _MIN_HEIGHT_FOR_KEY
    for quantity, stroke in drawn.items():
        curve, name = xy(xs, columns[quantity])[order], TITLES[quantity].removesuffix(" error")
        if len(solved := curve[np.isfinite(curve[:, 1])]):
            if needs_key:
                plot.shapes.append(Lines([curve], stroke))
                plot.legend.append(Key(stroke, name))
            else:
                plot.shapes += named_curve(curve, name, stroke)
            plot.shapes.append(
                Markers(solved, (Marker("circle", 3 * stroke.width, stroke.colour),))
            )
    if current is not None and known[current]:
        ring = Marker("circle", 15, None, Stroke(theme.accent, 2))
        plot.shapes.append(Markers(xy(xs[current], heights[current]), (ring,)))
    edges = np.concatenate(
        [[plot.view.left], (xs[order][1:] + xs[order][:-1]) / 2, [plot.view.right]]
    )
    plot.targets = [
        (Rect(left, right, plot.view.bottom, top), row)
        for (left, right), row in zip(pairwise(edges.tolist()), order.tolist(), strict=True)
    ]

    def readout(position: Floats) -> Readout:
        row = int(np.abs(xs - position[0]).argmin())
        return _readout(table, row, xy(xs[row], heights[row] if known[row] else position[1])[0])

    plot.readout = readout
    return plot


def _grid(table: ExperimentTable, current: int | None, theme: Theme, room: Floats) -> Plot:
    across, up = table.experiment.varied
    quantity, n_across, n_up = table.judged or Quantity.TRAINING, len(across.values), len(up.values)
    centres = xy(*np.divmod(np.arange(n_across * n_up), n_up))
    view = Rect(-0.5, n_across - 0.5, -0.5, n_up - 0.5)
    plot = Plot(
        view, axes=(_listed_axis(across, room[0]), _listed_axis(up, room[1], is_vertical=True))
    )
    if quantity not in table.columns:  # The training errors come first, but would mislead.
        return plot
    errors = table.columns[quantity]
    low, high = float(np.nanmin(errors)), float(np.nanmax(errors))
    # As on the tuning map, the square root spreads the shades over the good settings.
    heat = np.sqrt((errors - low) / ((high - low) or 1))
    has_room = room[0] > n_across * _CELL_WIDTH and room[1] > n_up * _CELL_HEIGHT
    for row in np.flatnonzero(np.isfinite(errors)).tolist():
        centre, shade = centres[row : row + 1], 0.04 + 0.7 * float(heat[row])
        plot.shapes.append(
            Boxes(centre - 0.48, centre + 0.48, mixed(theme.paper, theme.ink, shade))
        )
        if has_room:
            text = number(errors[row]) if table.is_regression else f"{100 * errors[row]:.3g}"
            colour = theme.paper if shade > 0.5 else theme.ink
            x, y = centres[row].tolist()
            plot.shapes.append(
                Text((x, y), text, colour, size=11, style="bold" if errors[row] == low else "")
            )
    if not has_room:
        plot.shapes.append(Markers(centres[is_lowest(errors)], (Marker("star", 10, theme.ink),)))
    if current is not None:
        outline = centres[current] + 0.48 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
        plot.shapes.append(Lines([outline], Stroke(theme.accent, 2.5)))
    unit = "" if table.is_regression else ", in %"
    plot.caption = (
        f"Each cell is the {TITLES[quantity]}{unit}."
        if has_room
        else f"A fainter cell has a lower {TITLES[quantity]}, and a star the lowest."
    )
    plot.targets = [
        (Rect.centred(centre, np.full(2, 0.5)), row) for row, centre in enumerate(centres)
    ]

    def readout(position: Floats) -> Readout:
        row = int(np.abs(centres - position).sum(axis=1).argmin())
        return _readout(table, row, centres[row])

    plot.readout = readout
    return plot

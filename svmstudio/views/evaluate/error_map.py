"""Show the validation error over a grid of settings, any of which a drag tries."""

import math
from functools import partial

import numpy as np

from svmstudio.base import Floats, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.parts import Part
from svmstudio.scene.document.refitting import tuned_names
from svmstudio.scene.engine.jobs import Job
from svmstudio.scene.solved.headlines import error_text, error_texts
from svmstudio.scene.validation.choosing import search_scene
from svmstudio.scene.validation.search import Map
from svmstudio.scene.validation.search_axes import SearchAxis
from svmstudio.svm.machines.options import Options, Task
from svmstudio.views import examples
from svmstudio.views.evaluate import tuning
from svmstudio.views.evaluate.setting_axes import set_from_pointer, setting_axis, validation_text
from svmstudio.views.evaluate.tuning_controls import tune_button, tuning_options
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, on_scene
from svmstudio.workbench.drawing import palettes
from svmstudio.workbench.drawing.plots import Axis, ColourBar, Key, Plot, Readout, swatch
from svmstudio.workbench.drawing.shapes import Image, Marker, Markers, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme
from svmstudio.workbench.session.session import Session

# The lightest is not white, which would look as if the cell had not been computed.
_HEAT_COLOURS = ("#eef0f4", "#c9ced9", "#8b94a6", "#4d566a", "#1b2130")


def _cell_edges(search_axis: SearchAxis | None) -> tuple[float, float]:
    if search_axis is None:
        return -0.5, 0.5
    coords = search_axis.coordinate_of(np.array(search_axis.values))
    half_cell = np.ptp(coords) / (len(coords) - 1) / 2
    return coords.min() - half_cell, coords.max() + half_cell


def map_chart(error_map: Map, options: Options, theme: Theme) -> Plot:
    x_axis, y_axis = error_map.x_axis, error_map.y_axis
    filled = np.array(error_map.filled)
    nearest = filled[np.abs(np.arange(len(error_map.errors))[:, None] - filled).argmin(axis=1)]
    errors, view = error_map.errors[nearest], Rect(*_cell_edges(x_axis), *_cell_edges(y_axis))
    plot = Plot(
        view,
        axes=(setting_axis(x_axis), setting_axis(y_axis) if y_axis else Axis(ticks=())),
        square=True,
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

    def position_of_cell(row: int, column: int) -> Floats:
        return position(x_axis.values[column], y_axis.values[row] if y_axis else 0)

    star = Marker("star", 12, "#ffffff", Stroke("#000000", 1.2))
    chosen = Marker("diamond", 9, "#ffffff", Stroke("#000000", 1.2))
    ring = Marker("circle", 15, None, Stroke(theme.accent, 3))
    chosen_cell = error_map.chosen or error_map.best
    plot.shapes += [
        Image(cells, palette, view, smooth=False),
        Markers(position_of_cell(*chosen_cell), (chosen,)),
        Markers(position_of_cell(*error_map.best), (star,)),
        Markers(position(x_axis.read(options), y_axis.read(options) if y_axis else 0), (ring,)),
    ]
    is_star_chosen = chosen_cell == error_map.best  # The star then hides the diamond.
    colours = tuple(palette[round(254 * fraction**0.5)] for fraction in np.linspace(0, 1, 64))
    if max_error > min_error:
        plot.colour_bar = ColourBar(
            colours, min_error, max_error, "validation error", options.task != Task.REGRESS
        )
    plot.legend = [
        Key(star, "lowest"),
        *([] if is_star_chosen else [Key(chosen, "tuning's choice", "standard-error")]),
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
            cell[k] = axis.nearest(position[k])
            centre[k] = axis.coordinate_of(axis.values[cell[k]])
            settings.append(f"{axis.symbol} = {number(axis.values[cell[k]])}")
    column, row = cell
    result = f"Validation error: {error_text(error_map.errors[row, column], task)}"
    if np.isnan(error_map.errors[row, column]):
        result = "There is no solution." if row in error_map.filled else "It is not computed yet."
    return Readout((", ".join(settings), result), (centre[0], centre[1]))


_MAP: Job[...] = Job(
    "map",
    search_scene,
    reads=Part.KERNEL_KIND | Part.MACHINE_KIND | Part.VALIDATION | Part.BALANCE,
    long=True,
    title="Mapping",
)


def _drag(session: Session, pointer: Pointer) -> None:
    if error_map := session.jobs.ask(_MAP, session.scene).value:
        shown = error_map.in_notation(session.scene.show.notation)
        set_from_pointer(session, pointer, shown.x_axis, shown.y_axis)


def _draw(context: ChartContext, error_map: Map) -> Plot:
    scene = context.session.scene
    return map_chart(error_map.in_notation(scene.show.notation), scene.options, context.theme)


def _find(session: Session, error_map: Map) -> Finding:
    scene = session.scene
    shown, lowest = error_map.in_notation(scene.show.notation), float(np.nanmin(error_map.errors))
    method = validation_text(scene, tuning.search_scope_text(scene))
    method += ", at the threshold f = 0" if scene.active_threshold else ""
    if lowest == np.nanmax(error_map.errors):
        return Finding(
            "Here, every setting does equally well",
            f"Each has a validation error of {error_text(lowest, scene.task)}, by {method}.",
            is_dull=True,
        )
    assert shown.chosen is not None
    row, column = shown.chosen
    chosen = [
        (axis, axis.values[k]) for axis, k in ((shown.x_axis, column), (shown.y_axis, row)) if axis
    ]
    values = " and ".join(f"{axis.symbol} = {number(value)}" for axis, value in chosen)
    is_in_use = all(math.isclose(axis.read(scene.options), value) for axis, value in chosen)
    verb = "would choose"
    if is_in_use:
        verb = "has chosen" if tuned_names(scene) else "would keep"
    error = float(shown.errors[row, column])
    own, least = error_texts(scene.task, error, lowest)
    comparison = "No cell is lower."
    if error > lowest:
        comparison = (
            f"The lowest is {least}, but one low cell may be luck. Tuning prefers a moderate "
            "setting whose neighbours also do well."
        )
    return Finding(
        f"Tuning {verb} {values}", f"Its validation error is {own}, by {method}. {comparison}"
    )


MAP = Section(
    name="map",
    lock="tuning",
    title="Map",
    question="Which C and σ should I choose?",
    keywords="tune best parameters hyperparameters settings grid search gamma sigma width pick",
    caption="A lighter cell does better on points hidden from training.",
    hint="Drag across it to try a setting.",
    lesson="validation",
    applies=lambda scene: scene.tunable and scene.options.kernel.parameters,
    example=examples.MOONS,
    work=on_scene(_MAP),
    find=_find,
    draw=_draw,
    tallness=0.8,
    press=_drag,
    controls=tune_button,
    options=tuning_options,
    options_keywords="Tune by the balanced error, or set σ to the mean distance.",
)

"""Draw several small pictures of the plane side by side in one plot."""

import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt

from svmstudio.base import Floats, Ints, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.workbench.charts.tile_fields import Tile, tile_viewport
from svmstudio.workbench.charts.view import ChartContext
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.field_shapes import field_shapes
from svmstudio.workbench.drawing.layout import metrics
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.plots import Plot, Readout
from svmstudio.workbench.drawing.shapes import (
    Area,
    Image,
    Lines,
    Markers,
    Shape,
    Stroke,
    Text,
    outline_of,
)
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session.state import empty_selection

_WIDTH, _HEIGHT, _GAP = 4.0, 3.0, 0.16
_MAX_POINTS = 600
_SMALL_TEXT, _TITLE_WIDTH = 11, 130


def tiles_chart(
    context: ChartContext,
    tiles: list[Tile],
    titles: Sequence[tuple[str, ...]],
    selected_index: int | None = None,
    own_points: bool = False,
    max_lines: int = 9,
) -> Plot:
    """Return a grid of tiles, each with its title lines above it.

    Each tile is a click target that stands for its own index. It follows the main plot's switches
    and selection, unless it has its `own_points`. Pointing at it shows the lines past `max_lines`.
    """
    theme, size, selection = context.theme, context.size, empty_selection()
    if not own_points:
        show, selection = context.session.scene.show, context.session.selection
        tiles = [replace(tile, scene=replace(tile.scene, show=show)) for tile in tiles]
    title_height = theme.px(16) * min(max(map(len, titles)), max_lines) + theme.px(4)

    size = size[0] - theme.px(12), size[1] - theme.px(40)  # The legend takes the rest.

    def pixels_per_unit(n_columns: int) -> float:
        n_rows = math.ceil(len(tiles) / n_columns)
        return min(
            size[0] / (n_columns * (_WIDTH + _GAP)),
            max(size[1] / n_rows - title_height, 8) / (_HEIGHT + _GAP),
        )

    n_columns = max(range(1, len(tiles) + 1), key=pixels_per_unit)
    row_height = _HEIGHT + _GAP + title_height / pixels_per_unit(n_columns)
    n_rows = math.ceil(len(tiles) / n_columns)
    # Small tiles move apart where there is room, so that their titles fit.
    room = min(size[0] / n_columns, theme.px(_TITLE_WIDTH)) / pixels_per_unit(n_columns)
    pitch = max(_WIDTH + _GAP, room)
    plot = Plot(
        Rect(-_GAP / 2, n_columns * pitch - _GAP / 2, -n_rows * row_height - _GAP / 2, 0),
        units=(1, 1),
    )
    for index, (tile, lines) in enumerate(zip(tiles, titles, strict=True)):
        left, bottom = index % n_columns * pitch, -(index // n_columns + 1) * row_height
        cell = Rect(left, left + _WIDTH, bottom, bottom + _HEIGHT)
        plot.shapes += tile_shapes(
            tile, cell, selection, min(1.0, pixels_per_unit(n_columns) / 80), theme
        )
        edge = Stroke(theme.ink, 2.5) if index == selected_index else Stroke(theme.line, 1)
        plot.shapes.append(Area(outline_of(cell), faded(theme.paper, 0), edge))
        plot.shapes += _title_shapes(
            lines[:max_lines], cell, (pitch - _GAP) * pixels_per_unit(n_columns), theme
        )
        plot.targets.append((cell, index))
    scene = tiles[0].scene
    if scene.along_f:
        plot.caption = "In each picture, the points are placed by their scores."
    else:
        plot.caption = slice_note(scene)
    plot.legend = class_keys(scene, theme)
    cells = Plot(targets=list(plot.targets))  # The caller may give the plot other targets.

    def readout(position: Floats) -> Readout | None:
        index = cells.target_at(position)
        if not isinstance(index, int):
            return None
        return Readout(
            (*titles[index], *filter(None, [tiles[index].error])), (position[0], position[1])
        )

    plot.readout = readout
    return plot


def slice_note(scene: Scene) -> str:
    """Name the two features of a picture that has no axes, if there are others."""
    x_name, y_name = (shortened(name, 22) for name in scene.plotted_names)
    return f"This is a slice, with {x_name} across and {y_name} up." if scene.wide else ""


def _title_shapes(lines: tuple[str, ...], cell: Rect, width: float, theme: Theme) -> list[Shape]:
    """Return the lines above a tile. One that is too wide gets smaller letters, and is then cut."""
    shapes: list[Shape] = []
    for index, line in enumerate(lines):
        shift, colour = (0, -2 - 16 * (len(lines) - 1 - index)), theme.muted if index else theme.ink
        text = Text((cell.left, cell.top), line, colour, (0, 1), shift, 12, "" if index else "bold")
        if metrics(text.size * theme.scale, text.style).horizontalAdvance(line) > width:
            small = metrics(_SMALL_TEXT * theme.scale)
            line = small.elidedText(line, Qt.TextElideMode.ElideRight, width)
            text = replace(text, text=line, size=_SMALL_TEXT, style="")
        shapes.append(text)
    return shapes


def tile_shapes(tile: Tile, cell: Rect, selection: Ints, zoom: float, theme: Theme) -> list[Shape]:
    scene, shapes = tile.scene, list[Shape]()
    view, coords = tile_viewport(scene, 240).view, scene.coords
    rows = sample_rows(len(coords), _MAX_POINTS)
    if tile.field and (placement := tile.field.placement):
        view, coords = tile.field.viewport.view, placement.points
        rows = rows[placement.in_pair(scene.labels[rows])]

    def to_cell(points: Floats) -> Floats:
        fractions = ((points - view.centre) / view.size).clip(-0.5, 0.5)
        coords: Floats = fractions * cell.size + cell.centre
        return coords

    if tile.field:
        for shape in field_shapes(scene, tile.field, tile.report, theme):
            if isinstance(shape, Image):
                shapes.append(replace(shape, extent=cell))
            elif isinstance(shape, Lines):
                stroke = replace(shape.stroke, width=max(0.7, shape.stroke.width * 0.65))
                shapes.append(Lines([to_cell(path) for path in shape.paths], stroke))
    size = max(
        3.0 if len(coords) > 5 else 8.0, round(marks.point_size(len(scene.points)) * 0.7 * zoom)
    )
    shapes += marks.halos(to_cell(coords[selection[selection < len(coords)]]), theme, size / 2)
    shapes.append(
        Markers(
            to_cell(coords[rows]),
            marks.class_markers(theme, size),
            marks.marker_indices(scene)[rows],
        )
    )
    if tile.error:
        x, y = cell.centre.tolist()
        shapes.append(Text((x, y), "no solution", theme.warning, style="bold", backing=theme.paper))
    return shapes

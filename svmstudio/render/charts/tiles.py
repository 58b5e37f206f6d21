"""Several small pictures of the plane, side by side in one plot."""

import math
from dataclasses import replace

import numpy as np

from svmstudio.analysis.gallery import Tile, tile_viewport
from svmstudio.arrays import Floats, Ints
from svmstudio.render import marks
from svmstudio.render.picture import field_shapes
from svmstudio.render.shapes import Area, Image, Lines, Markers, Plot, Shape, Stroke, Text, xy
from svmstudio.render.theme import Theme, faded
from svmstudio.scene.view import View

_WIDTH, _HEIGHT, _GAP = 4.0, 3.0, 0.16
_MAX_POINTS = 600


def tiles_chart(
    tiles: list[Tile],
    titles: list[tuple[str, ...]],
    chosen: int,
    selection: Ints,
    size: tuple[int, int],
    theme: Theme,
) -> Plot:
    """Each tile has its lines of title above it, and is a target for its own index."""
    heading = theme.px(17) * max(map(len, titles)) + theme.px(4)

    def pixels_a_unit(across: int) -> float:
        down = math.ceil(len(tiles) / across)
        return min(
            size[0] / (across * (_WIDTH + _GAP)),
            max(size[1] / down - heading, 8) / (_HEIGHT + _GAP),
        )

    across = max(range(1, len(tiles) + 1), key=pixels_a_unit)
    pitch = _HEIGHT + _GAP + heading / pixels_a_unit(across)
    down = math.ceil(len(tiles) / across)
    plot = Plot(
        View(-_GAP / 2, across * (_WIDTH + _GAP) - _GAP / 2, -down * pitch - _GAP / 2, 0),
        units=(1, 1),
    )
    for place, (tile, lines) in enumerate(zip(tiles, titles, strict=True)):
        left, bottom = place % across * (_WIDTH + _GAP), -(place // across + 1) * pitch
        cell = View(left, left + _WIDTH, bottom, bottom + _HEIGHT)
        plot.shapes += _inside(tile, cell, selection, min(1.0, pixels_a_unit(across) / 80), theme)
        frame = xy([left, cell.right, cell.right, left], [bottom, bottom, cell.top, cell.top])
        plot.shapes.append(
            Area(
                frame,
                faded(theme.paper, 0),
                Stroke(theme.ink, 2.5) if place == chosen else Stroke(theme.line, 1),
            )
        )
        for number, line in enumerate(lines):
            shift = (0, -2 - 15 * (len(lines) - 1 - number))
            colour = theme.muted if number else theme.ink
            plot.shapes.append(
                Text((left, cell.top), line, colour, (0, 1), shift, 11, "" if number else "bold")
            )
        plot.targets.append((cell, place))
    return plot


def _inside(tile: Tile, cell: View, selection: Ints, zoom: float, theme: Theme) -> list[Shape]:
    scene, shapes = tile.scene, list[Shape]()
    view = tile_viewport(scene, 240).view

    def placed(points: Floats) -> Floats:
        shares = ((points - view.centre) / view.size).clip(-0.5, 0.5)
        inside: Floats = shares * cell.size + cell.centre
        return inside

    if tile.field and tile.report:
        for shape in field_shapes(scene, tile.field, tile.report, theme):
            if isinstance(shape, Image):
                shapes.append(replace(shape, extent=cell))
            elif isinstance(shape, Lines):
                stroke = replace(shape.stroke, width=max(0.7, shape.stroke.width * 0.65))
                shapes.append(Lines([placed(path) for path in shape.paths], stroke))
    stride = len(scene.points) // _MAX_POINTS + 1
    size = max(3.0, round(marks.point_size(len(scene.points)) * 0.7 * zoom))
    shapes += marks.halos(
        placed(scene.points[selection[selection < len(scene.points)]]), theme, size / 2
    )
    shapes.append(
        Markers(
            placed(scene.points[::stride]),
            marks.class_markers(theme, size),
            marks.looks(scene)[::stride],
        )
    )
    if tile.error:
        middle = np.array(cell.centre).tolist()
        shapes.append(
            Text(
                (middle[0], middle[1]),
                "no solution",
                theme.warning,
                style="bold",
                backing=theme.paper,
            )
        )
    return shapes

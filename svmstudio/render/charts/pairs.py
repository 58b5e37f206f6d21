"""Every pair of a table's columns as a small scatter plot."""

from itertools import combinations

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.render.marks import class_markers
from svmstudio.render.shapes import Area, Axis, Markers, Plot, Stroke, Text, span, xy
from svmstudio.render.theme import Theme, faded
from svmstudio.scene.view import View

MAX_COLUMNS = 5


def pairs_chart(
    columns: dict[int, tuple[str, Floats]],
    looks: Ints,
    chosen: set[int],
    letters: int,
    theme: Theme,
) -> Plot:
    """Each cell is a target for its two columns' keys. Names are cut to that many letters."""
    keys, cells = list(columns), len(columns) - 1
    plot = Plot(View(0, cells, -cells, 0))
    shares = {}
    for key, (_, values) in columns.items():
        low, high = span(values, 0.08)
        shares[key] = (values - low) / (high - low)
    for (i, across), (j, up) in combinations(enumerate(keys), 2):
        cell = View(i + 0.02, i + 0.98, -j + 0.02, -j + 0.98)
        outline = xy(
            [cell.left, cell.right, cell.right, cell.left],
            [cell.bottom, cell.bottom, cell.top, cell.top],
        )
        edge = Stroke(theme.ink, 2.5) if {across, up} == chosen else Stroke(theme.line, 1)
        coords = (xy(shares[across], shares[up]) - 0.5) * cell.size + cell.centre
        plot.shapes += [
            Area(outline, faded(theme.paper, 0), edge),
            Markers(coords, class_markers(theme, 3 if cells > 2 else 4), looks),
        ]
        plot.targets.append((cell, (across, up)))
    names = tuple(
        name if len(name) <= letters else f"{name[: letters - 1]}…" for name, _ in columns.values()
    )
    ticks = [
        tuple(zip(np.arange(cells) + 0.5, names, strict=False)),
        tuple(zip(-np.arange(cells) - 0.5, names[1:], strict=False)),
    ]
    plot.axes = Axis(ticks=ticks[0]), Axis(ticks=ticks[1])
    if cells > 1:
        plot.shapes.append(Text((cells, 0), "Click a pair to use it", theme.muted, (1, 0), size=11))
    return plot

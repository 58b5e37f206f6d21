"""Draw every pair of a table's columns as a small scatter plot."""

from itertools import combinations

import numpy as np

from svmstudio.base import Floats, Ints, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.drawing.marks import class_markers
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span
from svmstudio.workbench.drawing.shapes import Area, Marker, Markers, Stroke, xy
from svmstudio.workbench.drawing.theme import Theme, faded

MAX_COLUMNS = 5


def pairs_chart(
    columns: dict[int, tuple[str, Floats]],
    style_indices: Ints,
    selected_keys: set[int],
    max_name_length: int,
    theme: Theme,
) -> Plot:
    """Return a grid of scatter plots, with one for each pair of columns.

    Each cell is a click target that stands for its two columns' keys. Names are cut to
    `max_name_length` characters.
    """
    keys, grid_size = list(columns), len(columns) - 1
    plot = Plot(Rect(0, grid_size, -grid_size, 0), square=True)
    normalised = {}
    for key, (_, values) in columns.items():
        low, high = span(values, 0.08)
        normalised[key] = (values - low) / (high - low)
    for (i, x_key), (j, y_key) in combinations(enumerate(keys), 2):
        cell = Rect(i + 0.02, i + 0.98, -j + 0.02, -j + 0.98)
        outline = xy(
            [cell.left, cell.right, cell.right, cell.left],
            [cell.bottom, cell.bottom, cell.top, cell.top],
        )
        edge = Stroke(theme.ink, 2.5) if {x_key, y_key} == selected_keys else Stroke(theme.line, 1)
        coords = (xy(normalised[x_key], normalised[y_key]) - 0.5) * cell.size + cell.centre
        plot.shapes += [
            Area(outline, faded(theme.paper, 0), edge),
            Markers(coords, class_markers(theme, 3 if grid_size > 2 else 4), style_indices),
        ]
        plot.targets.append((cell, (x_key, y_key)))
    names = [shortened(name, max_name_length) for name, _ in columns.values()]
    ticks = [
        tuple(zip(np.arange(grid_size) + 0.5, names, strict=False)),
        tuple(zip(-np.arange(grid_size) - 0.5, names[1:], strict=False)),
    ]
    plot.axes = Axis(ticks=ticks[0]), Axis(ticks=ticks[1])
    if selected_keys:
        plot.legend = [Key(Marker("square", 11, None, Stroke(theme.ink, 2)), "on the main plot")]

    def readout(position: Floats) -> Readout | None:
        pair = plot.target_at(position)
        if not isinstance(pair, tuple):
            return None
        x_name, y_name = (columns[key][0] for key in pair)
        return Readout((f"{y_name} against {x_name}",), (position[0], position[1]))

    plot.readout = readout
    return plot

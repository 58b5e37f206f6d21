"""Draws which features matter: a linear model's weights, or the effect of shuffling each one."""

from collections.abc import Sequence

import numpy as np

from svmstudio.base.arrays import Floats
from svmstudio.base.wording import shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.workbench.plot import palettes
from svmstudio.workbench.plot.readouts import value_text
from svmstudio.workbench.plot.shapes import (
    Axis,
    Boxes,
    ColourBar,
    Image,
    Key,
    Lines,
    Plot,
    Readout,
    Stroke,
    span,
    xy,
)
from svmstudio.workbench.plot.theme import Theme


def bar_chart(
    names: Sequence[str], values: Floats, axis: Axis, keys: tuple[Key, Key],
    size: tuple[int, int], theme: Theme, by_size: bool,
) -> Plot:  # fmt: skip
    """Return bars for the largest values that fit. `keys` are for negative and positive."""
    n_bars = max(7, (size[1] - theme.px(130)) // theme.px(19))
    order = np.argsort(-(np.abs(values) if by_size else values), kind="stable")[:n_bars]
    shown, ys = values[order], -np.arange(float(len(order)))
    length = max(12, size[0] // theme.px(15))
    ticks = tuple((y, shortened(names[k], length)) for y, k in zip(ys.tolist(), order, strict=True))
    view = Rect(*span(np.append(shown, 0), 0.1), ys[-1] - 0.6, 0.6)
    plot = Plot(view, axes=(axis, Axis("feature", ticks=ticks, term="feature")))
    for key, rows in zip(keys, (shown < 0, shown >= 0), strict=True):
        if rows.any():
            corners, opposite = xy(0, ys[rows] - 0.38), xy(shown[rows], ys[rows] + 0.38)
            plot.shapes.append(Boxes(corners, opposite, _colour_of(key)))
            plot.legend.append(key)
    plot.shapes.append(Lines([xy(0, [view.bottom, view.top])], Stroke(theme.ink, 1)))
    if len(order) < len(values):
        plot.caption = f"These are the largest {len(order)} of {len(values):,}."

    def readout(position: Floats) -> Readout:
        bar = int(np.abs(ys - position[1]).argmin())
        value = f"{axis.title}: {value_text(axis, shown[bar])}"
        return Readout((shortened(names[order[bar]], 80), value), (shown[bar], ys[bar]))

    plot.readout = readout
    return plot


def _colour_of(key: Key) -> str:
    assert not isinstance(key.style, Stroke) and key.style.fill
    return key.style.fill


def pixel_chart(values: Floats, side: int, axis: Axis, keys: tuple[Key, Key], theme: Theme) -> Plot:
    """Return one value for each pixel, as a picture."""
    grid, largest = values.reshape(side, side), float(np.abs(values).max()) or 1.0
    palette = palettes.diverging(theme.paper, *map(_colour_of, keys), 1.0)
    view = Rect(0, side, 0, side)
    image = Image(palettes.diverging_cells(grid[::-1] / largest), palette, view, smooth=False)

    def readout(position: Floats) -> Readout:
        x, y = np.floor(position).clip(0, side - 1).astype(int).tolist()
        place = f"Row {side - y}, column {x + 1}"
        value = f"{axis.title}: {value_text(axis, grid[side - 1 - y, x])}"
        return Readout((place, value), (x + 0.5, y + 0.5))

    return Plot(
        view, [image], (Axis("column", ticks=()), Axis("row", ticks=())), (1, 1), list(keys),
        readout=readout, colour_bar=ColourBar(palette, -largest, largest, axis.title, axis.percent),
    )  # fmt: skip

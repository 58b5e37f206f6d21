"""The Gram matrix as a heat map, and its eigenvalues."""

import numpy as np

from svmstudio.analysis.sampling import sample_note
from svmstudio.analysis.spectrum import Spectrum
from svmstudio.arrays import Floats, Ints
from svmstudio.render import palettes
from svmstudio.render.shapes import (
    Area,
    Axis,
    Boxes,
    Card,
    ColourBar,
    Image,
    Plot,
    Segments,
    Stroke,
    Text,
    span,
    xy,
)
from svmstudio.render.theme import Theme, faded
from svmstudio.scene.view import View
from svmstudio.wording import number

_MAX_POSITIVE, _MAX_NEGATIVE = 24, 8
_NUMBER_WIDTH = 27


def cell_at(spectrum: Spectrum, place: Floats) -> tuple[int, ...]:
    """The two points of the cell at that place, or none."""
    i, j = int(np.floor(-place[1])), int(np.floor(place[0]))
    inside = min(i, j) >= 0 and max(i, j) < len(spectrum.rows)
    return (int(spectrum.rows[i]), int(spectrum.rows[j])) if inside else ()


def gram_chart(
    spectrum: Spectrum,
    signed: bool,
    hovered: tuple[int, ...],
    selection: Ints,
    side: int,
    theme: Theme,
) -> Plot:
    """With `signed`, Q: each entry times yᵢyⱼ, which is −1 between different classes."""
    size, labels = len(spectrum.rows), spectrum.labels
    matrix = spectrum.gram * np.where(signed & (labels[:, None] != labels), -1, 1)
    largest, strip = float(np.abs(matrix).max()) or 1.0, size * 0.035
    palette = palettes.diverging(theme.paper, theme.colour(3), theme.colour(8), 0.95)
    plot = Plot(View(-1.4 * strip, size, -size, 1.4 * strip), units=(1, 1))
    low, high = min(float(matrix.min()), 0.0), max(float(matrix.max()), 0.0)
    if high > low:
        cells = palettes.diverging_cells(np.linspace(low, high, 64) / largest)
        plot.colour_bar = ColourBar(tuple(palette[cell] for cell in cells), low, high)
    plot.shapes.append(
        Image(
            palettes.diverging_cells(matrix[::-1] / largest),
            palette,
            View(0, size, -size, 0),
            size > side,
        )
    )
    for label in np.unique(labels).tolist():
        first, last = labels.searchsorted(label), labels.searchsorted(label, "right")
        plot.shapes.append(
            Boxes(
                xy([first, -1.3 * strip], [0.3 * strip, -first]),
                xy([last, -0.3 * strip], [1.3 * strip, -last]),
                theme.colour(label),
            )
        )
    for place in np.flatnonzero(np.isin(spectrum.rows, selection))[:40].tolist():
        plot.shapes.append(
            Boxes(
                xy([place, 0], [0, -place]),
                xy([place + 1, size], [-size, -place - 1]),
                faded(theme.selection, 0.45),
            )
        )
    if side / size >= theme.px(_NUMBER_WIDTH):
        type_size = min(22, side / size / 3.3 / theme.scale)
        for (i, j), value in np.ndenumerate(matrix):
            colour = theme.paper if abs(value) > 0.6 * largest else theme.ink
            words = (
                number(value, 2)
                if abs(value) >= 0.01 or not value
                else "≈0"
                if largest > 0.1
                else number(value, 1)
            )
            plot.shapes.append(Text((j + 0.5, -i - 0.5), words, colour, size=type_size))
    name, coords = "Q" if signed else "K", [np.flatnonzero(spectrum.rows == row) for row in hovered]
    if len(coords) == 2 and all(map(len, coords)):
        i, j = int(coords[0][0]), int(coords[1][0])
        plot.shapes.append(
            Area(
                xy([j, j + 1, j + 1, j], [-i, -i, -i - 1, -i - 1]),
                faded(theme.paper, 0),
                Stroke(theme.selection, 3),
            )
        )
        plot.shapes.append(
            Card(
                (
                    f"{name}(point {hovered[0] + 1}, point {hovered[1] + 1}) = "
                    f"{number(matrix[i, j], 4)}",
                ),
                (j + 0.5, -i - 0.5),
            )
        )
    reading = (
        f"{sample_note(size, spectrum.total)}{name} runs from {number(matrix.min())} to "
        f"{number(matrix.max())}"
    )
    longer = (
        f"{'; pink is negative' * bool(matrix.min() < 0)}. Rows and columns are the points, by "
        "class. Point at a cell to light its two."
    )
    plot.caption = reading + (longer if side > theme.px(300) else ".")
    return plot


def spectrum_chart(spectrum: Spectrum, chosen: int | None, theme: Theme) -> Plot:
    """Sizes on a logarithmic axis. Each bar is a target for its eigenvalue's index."""
    values, size = spectrum.values, len(spectrum.values)
    negative = min(spectrum.negative, _MAX_NEGATIVE)
    shown = [*range(min(size - negative, _MAX_POSITIVE)), *range(size - negative, size)]
    sizes = np.abs(values[shown])
    real = sizes > spectrum.noise
    if not real.any():
        return Plot.saying("Every entry of K is 0.")
    logs = np.log10(np.where(real, sizes, sizes[real].min()))
    low, high = span(np.append(logs, logs.min() - 0.7), 0.12)
    high += 0.25 * (high - low) * (size <= 8)  # room for the numbers
    plot = Plot(
        View(-0.7, len(shown) - 0.3, low, high), axes=(Axis(ticks=()), Axis("|λ|", log=True))
    )
    for place, index in enumerate(shown):
        if not real[place]:
            plot.shapes.append(
                Segments(
                    xy(place - 0.3, low + (high - low) / 40),
                    xy(place + 0.3, low + (high - low) / 40),
                    Stroke(theme.muted, 2),
                )
            )
            continue
        colour = (
            theme.selection
            if index == chosen
            else theme.warning
            if values[index] < 0
            else theme.colour(8)
        )
        plot.shapes.append(Boxes(xy(place - 0.38, low), xy(place + 0.38, logs[place]), colour))
        plot.targets.append((View(place - 0.5, place + 0.5, low, high), index))
        if size <= 8:
            plot.shapes.append(
                Text(
                    (place, logs[place]),
                    number(values[index]),
                    theme.ink,
                    (0.5, 1),
                    size=11,
                    optional=True,
                )
            )
    if negative:
        plot.shapes.append(
            Text(
                (len(shown), high),
                "negative",
                theme.warning,
                (1, 0),
                size=11,
                style="bold",
                optional=True,
            )
        )
    elif len(shown) < size:
        plot.shapes.append(
            Text(
                (len(shown), high),
                f"the first {len(shown)} of {size}",
                theme.muted,
                (1, 0),
                size=11,
            )
        )
    return plot

"""Draws the Gram matrix as a heat map, and its eigenvalues as bars."""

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


def cell_at(spectrum: Spectrum, position: Floats) -> tuple[int, ...]:
    """Return the rows of the two points whose cell is at a position, or () outside the matrix."""
    i, j = int(np.floor(-position[1])), int(np.floor(position[0]))
    inside = min(i, j) >= 0 and max(i, j) < len(spectrum.rows)
    return (int(spectrum.rows[i]), int(spectrum.rows[j])) if inside else ()


def gram_chart(
    spectrum: Spectrum,
    signed: bool,
    hovered: tuple[int, ...],
    selection: Ints,
    side_pixels: int,
    theme: Theme,
) -> Plot:
    """Return a heat map of K, or of Q if `signed` is true.

    Q multiplies each entry by yᵢyⱼ, which is −1 between different classes.
    """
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
            size > side_pixels,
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
    for index in np.flatnonzero(np.isin(spectrum.rows, selection))[:40].tolist():
        plot.shapes.append(
            Boxes(
                xy([index, 0], [0, -index]),
                xy([index + 1, size], [-size, -index - 1]),
                faded(theme.selection, 0.45),
            )
        )
    if side_pixels / size >= theme.px(_NUMBER_WIDTH):
        font_size = min(22, side_pixels / size / 3.3 / theme.scale)
        for (i, j), value in np.ndenumerate(matrix):
            colour = theme.paper if abs(value) > 0.6 * largest else theme.ink
            text = (
                number(value, 2)
                if abs(value) >= 0.01 or not value
                else "≈0"
                if largest > 0.1
                else number(value, 1)
            )
            plot.shapes.append(Text((j + 0.5, -i - 0.5), text, colour, size=font_size))
    name = "Q" if signed else "K"
    hovered_indices = [np.flatnonzero(spectrum.rows == row) for row in hovered]
    if len(hovered_indices) == 2 and all(map(len, hovered_indices)):
        i, j = int(hovered_indices[0][0]), int(hovered_indices[1][0])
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
    summary = (
        f"{sample_note(size, spectrum.total)}{name} runs from {number(matrix.min())} to "
        f"{number(matrix.max())}"
    )
    sign_note = "; pink is negative" if matrix.min() < 0 else ""
    details = (
        f"{sign_note}. Rows and columns are the points, by class. Point at a cell to light its two."
    )
    plot.caption = summary + (details if side_pixels > theme.px(300) else ".")
    return plot


def spectrum_chart(spectrum: Spectrum, selected_index: int | None, theme: Theme) -> Plot:
    """Return the eigenvalues' magnitudes as bars on a logarithmic axis.

    Each bar is a click target that stands for its eigenvalue's index.
    """
    values, size = spectrum.values, len(spectrum.values)
    n_negative = min(spectrum.negative, _MAX_NEGATIVE)
    shown = [*range(min(size - n_negative, _MAX_POSITIVE)), *range(size - n_negative, size)]
    magnitudes = np.abs(values[shown])
    above_noise = magnitudes > spectrum.noise
    if not above_noise.any():
        return Plot.from_message("Every entry of K is 0.")
    logs = np.log10(np.where(above_noise, magnitudes, magnitudes[above_noise].min()))
    low, high = span(np.append(logs, logs.min() - 0.7), 0.12)
    high += 0.25 * (high - low) * (size <= 8)  # Leave room for the numbers.
    plot = Plot(
        View(-0.7, len(shown) - 0.3, low, high), axes=(Axis(ticks=()), Axis("|λ|", log=True))
    )
    for x, index in enumerate(shown):
        if not above_noise[x]:
            plot.shapes.append(
                Segments(
                    xy(x - 0.3, low + (high - low) / 40),
                    xy(x + 0.3, low + (high - low) / 40),
                    Stroke(theme.muted, 2),
                )
            )
            continue
        colour = (
            theme.selection
            if index == selected_index
            else theme.warning
            if values[index] < 0
            else theme.colour(8)
        )
        plot.shapes.append(Boxes(xy(x - 0.38, low), xy(x + 0.38, logs[x]), colour))
        plot.targets.append((View(x - 0.5, x + 0.5, low, high), index))
        if size <= 8:
            plot.shapes.append(
                Text(
                    (x, logs[x]), number(values[index]), theme.ink, (0.5, 1), size=11, optional=True
                )
            )
    if n_negative:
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

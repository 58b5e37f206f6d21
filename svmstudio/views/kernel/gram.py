"""Show the Gram matrix as a heat map, and its eigenvalues as bars."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from svmstudio.base import Floats, Ints, number
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.sampling import sample_note
from svmstudio.scene.solved.spectrum import Spectrum
from svmstudio.svm.machines.options import Task
from svmstudio.views import examples
from svmstudio.workbench.charts.view import ChartContext, Finding, Pointer, Section, on_scene
from svmstudio.workbench.commands import editing
from svmstudio.workbench.drawing import palettes
from svmstudio.workbench.drawing.legend import class_keys
from svmstudio.workbench.drawing.marks import class_markers
from svmstudio.workbench.drawing.plots import Axis, Key, Plot, Readout, span, swatch
from svmstudio.workbench.drawing.shapes import (
    Boxes,
    Image,
    Lines,
    Markers,
    Segments,
    Shape,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.drawing.theme import Theme, faded
from svmstudio.workbench.session import plot_jobs
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.bindings import display_link, shown_when
from svmstudio.workbench.widgets.controls import Option, Segmented
from svmstudio.workbench.words.troubles import Trouble

_MAX_COLUMN_NAMES = 12
_MAX_POSITIVE, _MAX_NEGATIVE = 24, 8
_NUMBER_WIDTH, _TICK_WIDTH = 34, 17


def gram_chart(
    spectrum: Spectrum, scene: Scene, selection: Ints, side_pixels: int, theme: Theme
) -> Plot:
    """Return a heat map of K, or of Q if the scene asks for that.

    Q multiplies each entry by yᵢyⱼ, which is −1 between different classes.
    """
    size, labels, rows = len(spectrum.rows), spectrum.labels, spectrum.rows
    signed = scene.show.signed and scene.task == Task.CLASSIFY
    matrix = spectrum.gram * np.where(signed & (labels[:, None] != labels), -1, 1)
    name, strip, cell_pixels = "Q" if signed else "K", size * 0.035, side_pixels / size
    cells, palette, colour_bar = palettes.heat_map(
        matrix[::-1], name if signed else "similarity K", theme
    )
    axes = _point_axes(rows, labelled=cell_pixels >= theme.px(_TICK_WIDTH))
    plot = Plot(
        Rect(-1.4 * strip, size, -size, 1.4 * strip), axes=axes, square=True, colour_bar=colour_bar
    )
    plot.shapes.append(Image(cells, palette, Rect(0, size, -size, 0), size > side_pixels))
    if scene.task == Task.CLASSIFY:
        plot.shapes += _class_strips(labels, strip, theme)
        plot.legend = class_keys(scene, theme)
    for index in np.flatnonzero(np.isin(rows, selection))[:40].tolist():
        corners, opposite = xy([index, 0], [0, -index]), xy([index + 1, size], [-size, -index - 1])
        plot.shapes.append(Boxes(corners, opposite, faded(theme.selection, 0.45)))
    if cell_pixels >= theme.px(_NUMBER_WIDTH):
        plot.shapes += _entries(matrix, min(22, cell_pixels / 3.3 / theme.scale), theme)

    def readout(position: Floats) -> Readout | None:
        i, j = int(np.floor(-position[1])), int(np.floor(position[0]))
        if min(i, j) < 0 or max(i, j) >= size:
            return None
        text = f"{name}(point {rows[i] + 1}, point {rows[j] + 1}) = {number(matrix[i, j], 4)}"
        return Readout((text,), (j + 0.5, -i - 0.5), (int(rows[i]), int(rows[j])))

    plot.readout = readout
    order = "The points are sorted by class. " if (np.diff(rows) < 0).any() else ""
    plot.caption = f"{order}{sample_note(size, spectrum.total)}"
    return plot


def _point_axes(rows: Ints, labelled: bool) -> tuple[Axis, Axis]:
    names = [f"{row + 1}" for row in rows.tolist()] if labelled else []
    x_ticks = tuple((index + 0.5, name) for index, name in enumerate(names))
    y_ticks = tuple((-position, name) for position, name in x_ticks)
    # Side by side, more numbers than this would run together. The columns follow the rows' order.
    return Axis(ticks=x_ticks if len(names) <= _MAX_COLUMN_NAMES else ()), Axis(ticks=y_ticks)


def _class_strips(labels: Ints, width: float, theme: Theme) -> list[Shape]:
    """Return the strips along the top and the left that show each point's class."""
    shapes: list[Shape] = []
    for label in np.unique(labels).tolist():
        starts = np.flatnonzero(labels == label).astype(float)
        colour = theme.colour(label)
        shapes.append(Boxes(xy(starts, 0.3 * width), xy(starts + 1, 1.3 * width), colour))
        shapes.append(Boxes(xy(-1.3 * width, -starts), xy(-0.3 * width, -starts - 1), colour))
        middle = starts[len(starts) // 2] + 0.5
        shapes.append(
            Markers(
                xy([middle, -0.8 * width], [0.8 * width, -middle]),
                (class_markers(theme, 12)[label],),
            )
        )
    return shapes


def _entries(matrix: Floats, font_size: float, theme: Theme) -> list[Shape]:
    shapes: list[Shape] = []
    largest = float(np.abs(matrix).max())
    for (i, j), value in np.ndenumerate(matrix):
        text = number(value, 2)
        if 0 < abs(value) < 0.01:
            text = "≈0" if largest > 0.1 else number(value, 1)
        colour = theme.paper if abs(value) > 0.6 * largest else theme.ink
        shapes.append(Text((j + 0.5, -i - 0.5), text, colour, size=font_size))
    return shapes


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
        return Plot()
    logs = np.log10(np.where(above_noise, magnitudes, magnitudes[above_noise].min()))
    low, high = span(np.append(logs, logs.min() - 0.7), 0.12)
    high += 0.25 * (high - low) * (size <= 8)  # Leave room for the numbers.
    axes = Axis("eigenvalues, in order", ticks=(), term="eigenvalue"), Axis("size |λ|", log=True)
    plot, zero = Plot(Rect(-0.7, len(shown) - 0.3, low, high), axes=axes), Stroke(theme.muted, 2)
    for x, index in enumerate(shown):
        if not above_noise[x]:
            floor = low + (high - low) / 40
            plot.shapes.append(Segments(xy(x - 0.3, floor), xy(x + 0.3, floor), zero))
            continue
        colour = theme.muted if values[index] > 0 else theme.accent
        colour = theme.selection if index == selected_index else colour
        plot.shapes.append(Boxes(xy(x - 0.38, low), xy(x + 0.38, logs[x]), colour))
        plot.targets.append((Rect(x - 0.5, x + 0.5, low, high), index))
        if size <= 8:
            label = number(values[index])
            plot.shapes.append(
                Text((x, logs[x]), label, theme.ink, (0.5, 1), size=11, optional=True)
            )
    plot.caption = f"{len(shown)} of the {size} are shown." if len(shown) < size else ""
    plot.legend = [swatch(theme.muted, "positive")]
    if n_negative:
        plot.shapes.append(
            Text((len(shown) - 0.5, high), "negative", theme.accent, (1, 0), style="bold")
        )
        plot.shapes.append(
            Lines([xy(len(shown) - n_negative - 0.5, [low, high])], Stroke(theme.accent, 1, (4, 3)))
        )
    if not above_noise.all():
        plot.legend.append(Key(zero, "zero"))

    def readout(position: Floats) -> Readout:
        x = int(np.clip(round(position[0]), 0, len(shown) - 1))
        value = number(values[shown[x]]) if above_noise[x] else "0, apart from rounding error"
        return Readout(
            (f"Eigenvalue {shown[x] + 1}: {value}",), (x, logs[x] if above_noise[x] else low)
        )

    plot.readout = readout
    return plot


def _draw_gram(context: ChartContext, spectrum: Spectrum) -> Plot:
    session = context.session
    side_pixels = min(
        context.size[0] - context.theme.px(95 if context.size[0] > context.theme.px(380) else 30),
        context.size[1] - context.theme.px(55),
    )
    return gram_chart(spectrum, session.scene, session.selection, side_pixels, context.theme)


def _matrix_selector(session: Session) -> QWidget:
    options = [
        Option(False, "K", "Show the kernel's value for every two points."),
        Option(True, "Q = yᵢyⱼK", "Show the matrix in the dual, which is negated between classes."),
    ]
    buttons = Segmented(session, options, *display_link(session, "signed"))
    return shown_when(session, buttons, lambda: session.scene.task == Task.CLASSIFY)


def _show_eigenfunction(session: Session, pointer: Pointer) -> None:
    if pointer.dragged or pointer.delta.isNull():
        already_shown = pointer.target == session.scene.show.eigenfunction and not pointer.dragged
        editing.set_shown(session, "eigenfunction", None if already_shown else pointer.target)


def _draw_spectrum(context: ChartContext, spectrum: Spectrum) -> Plot:
    return spectrum_chart(spectrum, context.session.scene.show.eigenfunction, context.theme)


def _find_gram(_: Session, spectrum: Spectrum) -> Finding:
    gram, labels, size = spectrum.gram, spectrum.labels, len(spectrum.rows)
    is_pair = ~np.eye(size, dtype=bool)
    is_own, is_other = (labels[:, None] == labels) & is_pair, labels[:, None] != labels
    meaning = (
        f"This table of {size:,} by {size:,} similarities is all that the machine knows about the "
        "positions."
    )
    if size < spectrum.total:
        meaning = "A table like this is all that the machine knows about the positions."
    if not (is_own.any() and is_other.any()):
        return Finding(
            f"The similarities range from {number(float(gram.min()), 2)} to "
            f"{number(float(gram.max()), 2)}",
            meaning,
        )
    own, other = float(gram[is_own].mean()), float(gram[is_other].mean())
    return Finding(
        f"For two different points, K averages {number(own, 2)} within a class, and "
        f"{number(other, 2)} between classes",
        meaning,
    )


def _find_spectrum(_: Session, spectrum: Spectrum) -> Finding | Trouble:
    if not spectrum.rank:
        return Trouble("Every entry of K is 0.")
    verb = "is not" if spectrum.negative else "is"
    return Finding(f"On these points, this {verb} a valid kernel", spectrum.verdict())


_section = partial(
    Section,
    lesson="mercer",
    example=examples.MOONS,
    reveals_answer=False,
    work=on_scene(plot_jobs.SPECTRUM),
)
GRAM = _section(
    name="gram",
    title="Matrix",
    question="How similar is every point to every other?",
    keywords="gram kernel matrix",
    caption="Each cell is the similarity of two points.",
    hint="Point at a cell to find them.",
    find=_find_gram,
    draw=_draw_gram,
    tallness=0.85,
    controls=_matrix_selector,
    mathematics=(
        r"The Gram matrix has the entries $$K_{ij} = K(x_i, x_j).$$ The dual uses $Q_{ij} = y_i "
        r"y_j K_{ij}$, which has the other sign between different classes."
    ),
)
EIGENVALUES = _section(
    name="spectrum",
    title="Eigenvalues",
    question="Is this a valid kernel?",
    keywords="mercer condition positive definite spectrum eigenfunction rank",
    hint="Click a bar to see its eigenfunction on the plot.",
    find=_find_spectrum,
    draw=_draw_spectrum,
    tallness=0.75,
    press=_show_eigenfunction,
    mathematics=(
        r"Mercer's condition is that, for any points and any weights $c$, $$\sum_{i,j} c_i c_j "
        r"K(x_i, x_j) \ge 0.$$ That holds exactly when no eigenvalue of $K$ is negative."
    ),
)

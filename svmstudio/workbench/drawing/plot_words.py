"""Collect the text that a plot paints, for those who cannot see it."""

from itertools import groupby

from svmstudio.workbench.drawing.plots import Axis, Plot
from svmstudio.workbench.drawing.shapes import Card, CurveLabel, Text

_MAX_TEXTS = 400


def plot_words(plot: Plot) -> list[str]:
    """Return a line for each axis, row of text and card, and for the legend and the caption."""
    lines: list[str] = []
    if plot.axes:
        lines += [
            _axis_words(plot.axes[0], is_vertical=False),
            _axis_words(plot.axes[1], is_vertical=True),
        ]
    lines += _rows_of_text(plot)
    lines += [" ".join(shape.lines) for shape in plot.shapes if isinstance(shape, Card)]
    curves = [shape.text for shape in plot.shapes if isinstance(shape, CurveLabel)]
    keys = [key.label for key in plot.legend if key not in plot.hidden_keys]
    bar = [plot.colour_bar.title] if plot.colour_bar else []
    for title, names in (("Curves", curves), ("Legend", keys), ("Colour scale", bar)):
        if any(names):
            lines.append(f"{title}: {', '.join(filter(None, names))}")
    return [_as_sentence(line) for line in (*lines, plot.caption) if line.strip()]


def _axis_words(axis: Axis, is_vertical: bool) -> str:
    ticks = [name for _, name in sorted(axis.ticks or ())[:_MAX_TEXTS] if name]
    if is_vertical:
        ticks.reverse()  # The rows of text are read from the top too.
    words = ", ".join(filter(None, (axis.title, *ticks)))
    return f"{'Vertical' if is_vertical else 'Horizontal'} axis: {words}" if words else ""


def _rows_of_text(plot: Plot) -> list[str]:
    """Read from the top left, so that a table such as the confusion matrix keeps its rows."""
    texts = [shape for shape in plot.shapes if isinstance(shape, Text) and shape.text.strip()]
    texts.sort(key=lambda text: (-text.position[1], text.position[0], text.shift[1]))
    rows = groupby(texts[:_MAX_TEXTS], lambda text: text.position[1])
    lines = [", ".join(text.text for text in row) for _, row in rows]
    if len(texts) > _MAX_TEXTS:
        lines.append(f"{len(texts) - _MAX_TEXTS:,} more labels are not read")
    return lines


def _as_sentence(line: str) -> str:
    """A screen reader pauses only at punctuation."""
    line = line.strip()
    return line if line[-1] in ".?!…:" else f"{line}."

"""Draw a judgement: its score against the baseline, and then its confusion matrix or its errors."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import Qt

from svmstudio.base import Floats, count, number, percent, shortened
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.solved.classification import baseline_of
from svmstudio.scene.solved.sampling import sample_note, sample_rows
from svmstudio.svm.machines.options import Task
from svmstudio.views.evaluate.maths.judgement import Judgement
from svmstudio.workbench.charts.view import ChartContext
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.layout import LABEL_SIZE, metrics
from svmstudio.workbench.drawing.plots import Plot, Readout, named_curve, span
from svmstudio.workbench.drawing.shapes import (
    Area,
    Boxes,
    Lines,
    Marker,
    Markers,
    Shape,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.drawing.theme import Theme, faded, mixed
from svmstudio.workbench.words.verdicts import used_tests_warning

Cell = tuple[int, int]
"""A true class and a predicted one."""

# The picture is laid out in unscaled pixels, downwards from the top.
_SCALE_HEIGHT, _HEADER_HEIGHT, _GAP = 72, 22, 2.5
_MAX_CELL_HEIGHT, _MAX_POINTS = 120, 1500


def result_chart(context: ChartContext, judgement: Judgement, chosen: Cell | None) -> Plot:
    theme = context.theme
    width, height = (max(size / theme.scale - 14, 100) for size in context.size)
    shapes, caption = _scale_shapes(judgement, width, theme), "The bar is the range to expect."
    if judgement.is_flattered or used_tests_warning(context.session.scene):
        # There is then no range to expect.
        shapes = [shape for shape in shapes if not isinstance(shape, Boxes)]
        caption = ""
    plot = Plot(Rect(0, width, -height, 0), shapes, caption=caption)
    below = Rect(0, width, -height, -_SCALE_HEIGHT)
    if judgement.scene.task == Task.CLASSIFY:
        _add_matrix(plot, judgement, below, chosen, theme)
    else:
        _add_scatter(plot, judgement, below, theme)
    return plot


def _scale_shapes(judgement: Judgement, width: float, theme: Theme) -> list[Shape]:
    """Return a line that bears the model's score, the range to expect, and the baseline."""
    scene = judgement.scene
    score = judgement.score
    baseline = judgement.baseline
    low, high = judgement.interval
    write: Callable[[float], str] = number
    start, end, answer = 0.0, 1.05 * max(baseline, high) or 1.0, "the mean"
    if scene.task == Task.CLASSIFY:
        write = partial(percent, decimals=0)
        start, end = max(math.floor(10 * min(baseline, low) - 0.01) / 10, 0.0), 1.0
        commonest = baseline_of(judgement.confusion, scene.counts)[0]
        answer = f"“{shortened(scene.classes[commonest], 12)}”"

    def x(value: float) -> float:
        return 10 + (width - 20) * (value - start) / (end - start)

    y, own = -28.0, percent(score) if scene.task == Task.CLASSIFY else number(score)
    subject = "after tuning" if judgement.nested else "this model"
    return [
        Lines([xy([x(start), x(end)], y)], Stroke(theme.line, 2)),
        Boxes(xy(x(low), y - 5), xy(x(high), y + 5), faded(theme.muted, 0.45), 2),
        Markers(xy(x(baseline), y), (Marker("circle", 11, theme.paper, Stroke(theme.muted, 2)),)),
        Markers(xy(x(score), y), (Marker("circle", 12, theme.ink),)),
        Text((x(score), y), f"{subject}: {own}", theme.ink, (0.5, 1), (0, -9), 13, "bold"),
        Text(
            (x(baseline), y),
            f"always {answer}: {write(baseline)}",
            theme.muted,
            (0.5, 0),
            (0, 9),
            13,
        ),
        *(
            Text((x(value), y), write(value), theme.muted, (0.5, 0), (0, 9), optional=True)
            for value in (start, end)
            if (scene.task == Task.CLASSIFY or not value) and abs(x(value) - x(baseline)) > 85
        ),
    ]


def _mistake_name(n_classes: int, is_positive: bool, amount: int) -> str:
    if n_classes > 2:
        return "wrong"
    if is_positive:
        return "missed"
    return "false alarm" if amount == 1 else "false alarms"


def _add_matrix(
    plot: Plot, judgement: Judgement, room: Rect, chosen: Cell | None, theme: Theme
) -> None:
    scene, confusion = judgement.scene, judgement.confusion
    labels = np.flatnonzero(confusion.any(axis=0) | confusion.any(axis=1)).tolist()
    font_metrics, n_classes = metrics(LABEL_SIZE), len(labels)
    widest = max(font_metrics.horizontalAdvance(shortened(scene.classes[k], 30)) for k in labels)
    left = min(max(widest, 38 if n_classes <= 4 else 0) + 8, 0.28 * room.right)
    width, top = (room.right - left) / n_classes, room.top - _HEADER_HEIGHT
    height = min((top - room.bottom) / n_classes, width, max(_MAX_CELL_HEIGHT, 0.7 * width))
    is_roomy = height >= 46 and width >= 64

    def fitted(text: str, pixels: float) -> str:
        return font_metrics.elidedText(shortened(text, 40), Qt.TextElideMode.ElideRight, pixels)

    for index, label in enumerate(labels):
        name, middle = scene.classes[label], top - (index + 0.5) * height
        has_room = font_metrics.horizontalAdvance(f"called {shortened(name, 40)}") < width
        heading, x = fitted(f"called {name}" if has_room else name, width), (index + 0.5) * width
        anchor = 0.0, 0.0 if height >= 36 else 0.5
        plot.shapes += [
            Text((left + x, top), heading, theme.muted, (0.5, 1), (0, -2), LABEL_SIZE),
            Text((0, middle), fitted(name, left - 4), theme.muted, anchor, size=LABEL_SIZE),
        ]
        if height >= 36:
            plot.shapes.append(Text((0, middle), "really", theme.muted, (0, 1), size=LABEL_SIZE))
    for (i, true), (j, predicted) in product(enumerate(labels), repeat=2):
        amount, is_right = int(confusion[true, predicted]), true == predicted
        cell = Rect(
            left + j * width, left + (j + 1) * width, top - (i + 1) * height, top - i * height
        )
        gap = np.array([[1], [-1]]) * min(_GAP, width / 24)
        (low, high), (x, y) = cell.corners + gap, cell.centre.tolist()
        if chosen == (true, predicted):
            plot.shapes.append(Boxes(cell.corners[:1] - 1, cell.corners[1:] + 1, theme.accent, 9))
            low, high = low + 1.5, high - 1.5
        is_filled = is_right and amount > 0
        ink = theme.paper if is_filled else theme.ink if amount else theme.muted
        fill = mixed(theme.colour(true), theme.ink, 0.25) if is_filled else theme.hover
        size = 24 if is_roomy else min(16, 0.5 * width, 0.7 * height)
        anchor = 0.5, 0.75 if is_roomy else 0.5
        plot.shapes += [
            Boxes(low[None], high[None], fill, 7 if is_roomy else 3),
            Text((x, y), f"{amount:,}", ink, anchor, size=size, style="bold" if amount else ""),
        ]
        if is_roomy:
            word = "right" if is_right else _mistake_name(n_classes, i > 0, amount)
            plot.shapes.append(Text((x, y), word, ink, (0.5, 0), (0, 7), LABEL_SIZE))
        plot.targets.append((cell, (true, predicted)))
    if height < 36:
        plot.caption = "A row is a true class, and a column a predicted one."

    def readout(position: Floats) -> Readout | None:
        if not isinstance(cell := plot.target_at(position), tuple):
            return None
        true, predicted = (shortened(scene.classes[label], 40) for label in cell)
        return Readout(
            (count(int(confusion[cell]), "point"), f"really {true}, called {predicted}"),
            (position[0], position[1]),
        )

    plot.readout = readout


def _add_scatter(plot: Plot, judgement: Judgement, room: Rect, theme: Theme) -> None:
    """Plot the true values against the predicted ones, in a square."""
    shown = sample_rows(len(judgement.truth), _MAX_POINTS)
    values = xy(judgement.predicted[shown].astype(float), judgement.truth[shown].astype(float))
    (low, high), side = span(values.ravel()), float(room.size.min()) - 22
    corner = np.array([(room.right - side) / 2 + 8, room.top - side])
    coords = corner + (values - low) / (high - low) * side
    frame = corner + side * np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    x, y = (corner + side / 2).tolist()
    plot.shapes += [
        Area(frame, faded(theme.paper, 0), Stroke(theme.line, 1)),
        *named_curve(frame[::2], "exact", Stroke(theme.muted, 1.2, (4, 3))),
        Markers(coords, marks.class_markers(theme, min(8, marks.point_size(len(coords))))[:1]),
        Text(
            (x, corner[1]),
            f"predicted (both axes: {number(low, 2)} to {number(high, 2)})",
            theme.muted,
            (0.5, 0),
            (0, 3),
            LABEL_SIZE,
        ),
        Text((corner[0] - 11, y), "true value", theme.muted, size=LABEL_SIZE, angle=-90),
    ]
    plot.caption = sample_note(len(shown), len(judgement.truth)).strip()

    def readout(position: Floats) -> Readout:
        nearest = int(np.hypot(*(coords - position).T).argmin())
        predicted, true = values[nearest].tolist()
        rows = () if judgement.rows is None else (int(judgement.rows[shown[nearest]]),)
        return Readout(
            (f"predicted {number(predicted)}", f"really {number(true)}"),
            (coords[nearest, 0], coords[nearest, 1]),
            rows,
        )

    plot.readout = readout

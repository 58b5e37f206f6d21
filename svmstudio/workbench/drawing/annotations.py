"""Draws what a lecturer adds to the plot: labels, arrows, ink, the pointer and the spotlight."""

from collections.abc import Sequence

import numpy as np

from svmstudio.base import Floats
from svmstudio.course.format.staging import Annotation
from svmstudio.course.rules.transition import Fading
from svmstudio.workbench.drawing import marks
from svmstudio.workbench.drawing.layout import PlotLayout
from svmstudio.workbench.drawing.shapes import (
    Area,
    Lines,
    Marker,
    Markers,
    Segments,
    Shape,
    Stroke,
    Text,
    xy,
)
from svmstudio.workbench.drawing.theme import Theme, faded

_SPOTLIGHT_RADIUS = 85


def annotation_shapes(annotations: Sequence[Annotation], theme: Theme) -> list[Shape]:
    shapes: list[Shape] = []
    for annotation in annotations:
        (x, y), anchor = annotation.position, (0.5, 0.5)
        if annotation.target:
            start, end = np.array([annotation.position]), np.array([annotation.target])
            shapes.append(Segments(start, end, Stroke(theme.accent, 2.5), annotation.has_head))
            # The words lie behind the arrow.
            anchor = (0.5, 1.0 if annotation.target[1] < y else 0.0)
        if annotation.text:
            backing = faded(theme.paper, 0.88)
            shapes.append(
                Text((x, y), annotation.text, theme.accent, anchor, (0, 0), 14, "bold", backing)
            )
    return shapes


def arriving_points(fading: Fading, size: float, theme: Theme) -> Shape:
    styles = marks.class_markers(theme, size, round(fading.fraction, 1))
    return Markers(fading.arriving_coords, styles, fading.arriving_labels)


def ink_shapes(strokes: Sequence[Floats], theme: Theme) -> list[Shape]:
    dots = [stroke for stroke in strokes if len(stroke) == 1]
    shapes: list[Shape] = [Markers(dot, (Marker("circle", 6, theme.warning),)) for dot in dots]
    return [*shapes, Lines(strokes, Stroke(theme.warning, 3))] if strokes else []


def pointer_shapes(position: Floats, is_pressed: bool, theme: Theme) -> list[Shape]:
    glow = Marker("circle", 64 if is_pressed else 30, faded(theme.accent, 0.25))
    dot = Marker("circle", 12, theme.accent, Stroke(theme.paper, 1.5))
    return [Markers(position[None], (glow,)), Markers(position[None], (dot,))]


def spotlight_shapes(position: Floats, layout: PlotLayout, theme: Theme) -> list[Shape]:
    """Darken everything but a disc. Where an outline winds twice, it leaves a hole."""
    view, angles = layout.view.zoomed(0.5, layout.view.centre), np.linspace(0, 2 * np.pi, 64)
    radii = theme.px(_SPOTLIGHT_RADIUS) / np.abs(layout.scale)
    disc = position + radii * xy(np.cos(angles), np.sin(angles))
    frame = xy(
        [view.left, view.right, view.right, view.left, view.left],
        [view.bottom, view.bottom, view.top, view.top, view.bottom],
    )
    return [Area(np.vstack([frame, disc]), faded("#000000", 0.6))]

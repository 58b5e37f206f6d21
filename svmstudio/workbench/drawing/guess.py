"""Build the shapes of the user's guessed line, with its margins and slack."""

import numpy as np

from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.guess import Score
from svmstudio.workbench.drawing.shapes import Area, Marker, Markers, Segments, Shape, Stroke
from svmstudio.workbench.drawing.theme import Theme, faded

_MAX_SLACK_LINES = 40


def guess_shapes(scene: Scene, score: Score | None, view: Rect, theme: Theme) -> list[Shape]:
    handles, colour, undo = np.array(scene.guess), theme.accent, scene.to_kernel.undo
    start, end = scene.to_kernel(handles)
    shapes: list[Shape] = []
    if (length := np.hypot(*(end - start))) > 0:
        direction = (end - start) / length
        half_length = np.hypot(*(view.size / scene.to_kernel.deviations))
        middle = start + direction * ((scene.to_kernel(view.centre) - start) @ direction)
        line = middle + np.outer([-half_length, half_length], direction)
        if score is not None and score.margin > 0:
            margin_offset = min(score.margin / 2, 4 * half_length) * direction[::-1] * (1, -1)
            band = undo(np.vstack([line + margin_offset, line[::-1] - margin_offset]))
            shapes.append(Area(band, faded(colour, 0.12)))
            shapes.append(Segments(band[::2], band[1::2], Stroke(colour, 1.5, (6, 4))))
            if len(score.slack) == len(scene.points) and not scene.show.answer:
                shapes += _slack_lines(scene, score, colour)
        shapes.append(Segments(undo(line[:1]), undo(line[1:]), Stroke(colour, 3)))
    return [*shapes, Markers(handles, (Marker("square", 12, theme.paper, Stroke(colour, 2.5)),))]


def _slack_lines(scene: Scene, score: Score, colour: str) -> list[Shape]:
    rows = score.slack > 1e-9
    if not np.isfinite(score.margin) or rows.sum() > _MAX_SLACK_LINES:
        return []
    offsets = np.outer((score.targets * score.slack)[rows] * score.margin / 2, score.normal)
    ends = scene.to_kernel.undo(scene.data.points[rows] + offsets)
    return [Segments(scene.points[rows], ends, Stroke(colour, 1.5))]

"""Shade the canvas by probability instead of by the score f."""

import numpy as np

from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Field
from svmstudio.scene.solved.probability_field import ProbabilityField
from svmstudio.scene.solved.report import Report
from svmstudio.svm.machines.probability import PlattSigmoid
from svmstudio.workbench.drawing import marks, palettes
from svmstudio.workbench.drawing.field_shapes import image_over
from svmstudio.workbench.drawing.shapes import Lines, Shape, Stroke, Text
from svmstudio.workbench.drawing.theme import Theme, faded

_CONTOURS = (0.1, 0.5, 0.9)
_DEPTH = 0.5


def two_class_shading(
    scene: Scene, field: Field, report: Report, sigmoid: PlattSigmoid, theme: Theme
) -> list[Shape]:
    assert field.values is not None and report.solution is not None
    probabilities = sigmoid(field.values * (report.solution.level or 1.0))
    palette = palettes.diverging(theme.paper, *marks.side_colours(scene, report, theme), _DEPTH)
    return [
        image_over(field.viewport.view, palettes.diverging_cells(2 * probabilities - 1), palette)
    ]


def probability_contours(
    field: Field, level: float, sigmoid: PlattSigmoid, theme: Theme
) -> list[Shape]:
    """Return a labelled line for each of a few probabilities of the positive class."""
    if not sigmoid.A:
        return []
    scores = [(np.log(1 / p - 1) - sigmoid.B) / sigmoid.A / (level or 1.0) for p in _CONTOURS]
    shapes: list[Shape] = []
    for index, curves in enumerate(field.contours_at(scores)):
        shapes.append(Lines(curves, Stroke(theme.ink, 1, (1, 3))))
        if curves:
            line = max(curves, key=len)
            place = (0.12 + 0.07 * index) * (len(line) - 1)  # Staggered, so that they do not meet.
            line = line if line[0, 1] <= line[-1, 1] else line[::-1]
            x, y = (float(np.interp(place, np.arange(len(line)), values)) for values in line.T)
            text, backing = f"{_CONTOURS[index]:.0%}", faded(theme.paper, 0.85)
            shapes.append(Text((x, y), text, theme.ink, backing=backing, optional=True))
    return shapes


def many_class_shading(field: ProbabilityField, n_classes: int, theme: Theme) -> list[Shape]:
    """Shade each position in its most probable class, fading where all are equally probable."""
    sureness = ((field.probabilities - 1 / n_classes) / (1 - 1 / n_classes)).clip(0, 1)
    cells = field.classes * palettes.LEVELS + np.rint(sureness * (palettes.LEVELS - 1))
    return [image_over(field.view, cells.astype(np.uint8), palettes.by_class(theme, _DEPTH))]

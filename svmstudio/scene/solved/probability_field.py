"""Compute the most probable of many classes, and its probability, over a view."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.scene.document.geometry import Rect
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.field import Viewport
from svmstudio.scene.solved.plane import values_on_grid
from svmstudio.svm.machines.fitted import Fitted
from svmstudio.svm.machines.probability import Calibration

_PIXELS_PER_SAMPLE = 6


@dataclass(frozen=True, eq=False)
class ProbabilityField:
    """The most probable class at each sample of a grid, from the bottom row up."""

    view: Rect
    classes: Ints
    probabilities: Floats


def probability_field(
    scene: Scene, fitted: Fitted, calibration: Calibration, viewport: Viewport
) -> Sliced[ProbabilityField]:
    (xs, ys), grids, lines = viewport.lines(_PIXELS_PER_SAMPLE), [], []
    for solution in fitted.solutions:
        grids.append((yield from values_on_grid(scene, solution.expansion, xs, ys)))
    for decisions in np.nan_to_num(np.stack(grids, axis=1)):
        lines.append(calibration.probabilities(decisions))
        yield
    return ProbabilityField(viewport.view, np.argmax(lines, axis=2), np.max(lines, axis=2))

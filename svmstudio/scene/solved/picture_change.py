"""Measure how much the picture changes between two models, so that time can follow the change."""

import numpy as np

from svmstudio.base import Floats
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.solved.sampling import sample_rows
from svmstudio.svm.machines.options import Task
from svmstudio.svm.machines.solution import Solution

_SIDE = 16
# The boundary is softened over this share of f's typical size, so that any movement of it counts.
_BOUNDARY_WIDTH = 0.25
# A push that grows from nothing to the largest counts as this much change in the picture.
_WEIGHT_OF_A_PUSH = 0.08


class Picture:
    """A coarse stand-in for the main plot: its shading and its boundary, at a few positions."""

    def __init__(self, scene: Scene) -> None:
        positions = scene.points[sample_rows(len(scene.points), _SIDE**2)]
        if not scene.wide:
            axes = np.linspace(scene.view.corners[0], scene.view.corners[1], _SIDE).T
            positions = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        self._positions = scene.features_at(positions)
        self._middle = self._height = 0.0
        """In regression, the median of the targets and half of their range."""
        if scene.task == Task.REGRESS:
            self._middle = float(np.median(scene.points[:, -1]))
            self._height = float(np.ptp(scene.points[:, -1])) / 2 or 1.0

    def scores(self, solutions: tuple[Solution, ...]) -> Floats:
        """Return f, with a row for each solution and a column for each position."""
        return np.nan_to_num([solution.expansion(self._positions) for solution in solutions])

    def look(self, f: Floats) -> Floats:
        """Return numbers between −1 and 1 that describe how these scores look."""
        if self._height:
            return np.asarray(np.tanh((f - self._middle) / self._height))
        sizes = np.abs(f).mean(axis=1, keepdims=True)
        sides = np.tanh(f / (_BOUNDARY_WIDTH * sizes + 1e-12))
        # The regions of many classes have no shading.
        return np.array([sides, np.tanh(f)] if len(f) == 1 else [sides])


def change_between(first: Floats, second: Floats) -> float:
    """Return 0 for equal pictures, and 1 if one colour has replaced the other everywhere."""
    return float(np.abs(second - first).mean()) / 2


def change_in_pushes(first: Solution, second: Solution, largest: float) -> float:
    """Return what the change in the drawn pushes adds to the change in the picture."""
    before, after = (each.with_removed.coefficients for each in (first, second))
    return _WEIGHT_OF_A_PUSH * float(np.abs(after - before).max()) / (largest or 1.0)

"""Edits that build prior knowledge in: weighted features, and artificial examples."""

from dataclasses import replace

import numpy as np

from svmstudio.arrays import Ints
from svmstudio.parameters import Parameter
from svmstudio.scene.scene import Scene
from svmstudio.scene.view import View

AXIS_WEIGHT = Parameter(
    "weight",
    "Weight",
    "Multiplies this feature before the kernel sees it, and stretches the canvas to match.",
    slider=(0.05, 20),
    minimum=1e-6,
    maximum=1e6,
)
_SHIFT = 0.2


def set_axis_weight(scene: Scene, axis: int, weight: float) -> Scene:
    across, up = scene.axis_weights
    return replace(
        scene,
        axis_weights=(across, weight) if axis else (weight, up),
        view=View.around(scene.points),
    )


def with_copies(scene: Scene, rows: Ints, axis: int, mirror: bool) -> Scene:
    """Shifted both ways by a fifth of the spread, or mirrored in 0 (or the mean, if 0 is
    outside)."""
    values, step = scene.points[:, axis], np.eye(2)[axis]
    chosen = scene.points[rows]
    if mirror:
        centre = 0.0 if values.min() <= 0 <= values.max() else values.mean()
        copies = [chosen + 2 * (centre - chosen[:, [axis]]) * step]
    else:
        distance = _SHIFT * (values.std() or scene.points.std(axis=0).max() or 1.0)
        copies = [chosen + side * distance * step for side in (-1, 1)]
    labels = np.concatenate([scene.labels, *[scene.labels[rows]] * len(copies)])
    return replace(scene, points=np.vstack([scene.points, *copies]), labels=labels)

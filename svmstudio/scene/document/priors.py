"""Edits that build prior knowledge in: weighted features, and artificial examples."""

from dataclasses import replace

import numpy as np

from svmstudio.base import Ints
from svmstudio.base.parameters import Parameter
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import REAL, Scene

AXIS_WEIGHT = Parameter(
    "weight",
    "Weight",
    "This number multiplies the feature before the kernel sees it.",
    term="feature-weight",
    slider=(0.05, 20),
    minimum=1e-6,
    maximum=1e6,
)
_SHIFT = 0.2


def set_axis_weight(scene: Scene, column: int, weight: float) -> Scene:
    weights = scene.column_weights
    return edits.fit_view(
        replace(scene, axis_weights=(*weights[:column], weight, *weights[column + 1 :]))
    )


def with_copies(scene: Scene, rows: Ints, axis: int, mirror: bool) -> Scene:
    """Add copies of these rows, shifted or mirrored along one axis of the plot.

    Shifted copies go both ways by a fifth of the standard deviation. Mirrored copies are reflected
    in 0, or in the mean if 0 is outside the range of the data.
    """
    column = scene.plotted[axis]
    values, direction = scene.points[:, column], np.arange(scene.n_columns) == column
    originals = scene.points[rows]
    if mirror:
        centre = 0.0 if values.min() <= 0 <= values.max() else values.mean()
        copies = [originals + 2 * (centre - originals[:, [column]]) * direction]
    else:
        distance = _SHIFT * (values.std() or scene.points.std(axis=0).max() or 1.0)
        copies = [originals + sign * distance * direction for sign in (-1, 1)]
    sources = np.tile(rows, len(copies))
    known = np.full(len(scene.points), REAL) if scene.originals is None else scene.originals
    inputs = scene.inputs
    return replace(
        edits.add_points(scene, np.vstack(copies), scene.labels[sources]),
        inputs=None if inputs is None else np.vstack([inputs, inputs[sources]]),
        originals=np.append(known, np.where(known[sources] == REAL, sources, known[sources])),
    )

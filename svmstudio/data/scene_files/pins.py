"""Decide whether a pinned model may go into a file that others read.

It is stored as its training points, which may include rows or columns that were removed since.
"""

from dataclasses import replace

import numpy as np

from svmstudio.base import Floats
from svmstudio.data.columns.source import Keeping, Source, origin_of
from svmstudio.scene.document.refitting import inputs_of
from svmstudio.scene.document.scene import Scene

PIN_LEFT_OUT = "The pinned model is left out, because it holds data that is no longer in use."

Columns = dict[str, Floats]


def with_shareable_pin(scene: Scene) -> Scene:
    return replace(scene, pinned=None) if pin_reveals_more(scene) else scene


def pin_reveals_more(scene: Scene) -> bool:
    """Return whether the pinned model holds cells of a user's table that the scene does not."""
    pinned = scene.pinned
    if pinned is None or not (_is_private(scene) or _is_private(pinned)):
        return False
    if len(pinned.present) > 1 and pinned.label_name != scene.label_name:
        return True
    held = _inputs(scene) | _features(scene)
    return not any(_is_within(own, held) for own in (_features(pinned), _inputs(pinned)))


def _is_private(scene: Scene) -> bool:
    origin = origin_of(scene)
    if isinstance(origin, Source):
        return not origin.bundled_name and origin.keeping != Keeping.ALL
    return origin is not None


def _features(scene: Scene) -> Columns:
    points = np.vstack([part.points for part in (scene, scene.tests) if part])
    return dict(zip(scene.axis_names, points.T, strict=True))


def _inputs(scene: Scene) -> Columns:
    """Return the columns as they were before the recipe prepared them, with any target."""
    if scene.preparation is None:
        return _features(scene)
    inputs = np.vstack([inputs_of(scene, part).points for part in (scene, scene.tests) if part])
    target = dict([*_features(scene).items()][scene.n_features :])
    return dict(zip(scene.preparation.names, inputs.T, strict=True)) | target


def _is_within(columns: Columns, others: Columns) -> bool:
    names = [name for name in columns if name]  # The padding of a single feature has no name.
    if not set(names) <= set(others):
        return False
    own, held = (np.column_stack([each[name] for name in names]) for each in (columns, others))
    return {row.tobytes() for row in own} <= {row.tobytes() for row in held}

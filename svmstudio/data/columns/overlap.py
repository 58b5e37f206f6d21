"""Find the rows of a test file that the model was trained on."""

from collections import Counter
from typing import cast

import numpy as np

from svmstudio.base import Floats, Mask
from svmstudio.base.sparse_points import as_sparse, is_sparse, row_keys
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.data import Data

# Fewer copies than this, or a smaller excess over chance, may be a coincidence.
_MIN_COPIES, _MIN_EXCESS, _DEVIATIONS = 5, 0.02, 4


def training_rows_among(test: Data, scene: Scene) -> Mask:
    """Return which test rows are copies of training rows, if chance cannot explain them.

    Where features have few values, new cases often equal old ones. How often is shown by the
    training rows themselves.
    """
    training = scene.data_of(scene.points, scene.labels)
    sparse = is_sparse(training.points) or is_sparse(test.points)
    uses = Counter(_keys(training, scene.n_real_features, sparse))
    keys = _keys(test, scene.n_real_features, sparse)
    if len(keys) >= _MIN_COPIES and Counter(keys) == uses:
        return np.ones(len(test), bool)
    is_copy = np.array([key in uses for key in keys], bool)
    chance = sum(n for n in uses.values() if n > 1) / max(len(training), 1)
    # Each repeated training row counts twice, so its share is the noisier of the two.
    noise = np.sqrt(chance * (1 - chance) * (1 / len(test) + 2 / max(len(training), 1)))
    excess = is_copy.mean() - chance - _DEVIATIONS * noise
    is_beyond_chance = is_copy.sum() >= _MIN_COPIES and excess > _MIN_EXCESS
    return is_copy if is_beyond_chance else np.zeros(len(test), bool)


def _keys(data: Data, n_features: int, sparse: bool) -> list[tuple[object, ...]]:
    points = data.points[:, :n_features]
    targets = [column.tolist() for column in (data.labels, data.values) if column is not None]
    keys = row_keys(cast(Floats, as_sparse(points)) if sparse else points)
    return list(zip(keys, *targets, strict=True))

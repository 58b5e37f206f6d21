"""Find the features that show the most in a plot."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.svm.machines.data import Data

_SAMPLE_ROWS, _SHORTLIST, _N_NEIGHBOURS = 400, 6, 5
# A feature with no more values than this piles the points up on a few lines.
_FEW_VALUES = 4


def most_informative(data: Data, features: Sequence[int]) -> list[int]:
    """Sort the features so that the best come first: one for a value, or a pair for classes."""
    wanted = 2 if data.values is None else 1
    columns = np.sort(data.points[:, list(features)], axis=0)
    n_values = 1 + np.count_nonzero(columns[1:] != columns[:-1], axis=0)
    pools = (np.compress(n_values > least, features).tolist() for least in (_FEW_VALUES, 1))
    pool: list[int] = next((each for each in pools if len(each) >= wanted), list(features))
    best = _best_of(data, pool) if len(pool) > wanted else pool
    return list(dict.fromkeys([*best, *pool, *features]))


def _best_of(data: Data, pool: list[int]) -> list[int]:
    sample = data.take(np.random.default_rng(0).permutation(len(data))[:_SAMPLE_ROWS])
    scores = {index: _standardise(sample.points[:, index]) for index in pool}
    if sample.values is not None:
        values = _standardise(sample.values)
        return sorted(pool, key=lambda index: _roughness(scores[index], values))
    if sample.labels is None:
        return pool
    labels = np.unique(sample.labels, return_inverse=True)[1]
    ranked = sorted(pool, key=lambda index: -_between_class_spread(scores[index], labels))
    best = max(
        combinations(ranked[:_SHORTLIST], 2),
        key=lambda pair: _neighbour_agreement(scores[pair[0]], scores[pair[1]], labels),
    )
    return [*best, *ranked]


def _standardise(numbers: Floats) -> Floats:
    shrunk = numbers / (np.abs(numbers).max() or 1)
    scores: Floats = (shrunk - shrunk.mean()) / (shrunk.std() or 1)
    return scores


def _roughness(feature: Floats, values: Floats) -> float:
    return float((np.diff(values[feature.argsort(kind="stable")]) ** 2).sum())


def _between_class_spread(feature: Floats, labels: Ints) -> float:
    return float((np.bincount(labels, feature) ** 2 / np.bincount(labels)).sum())


def _neighbour_agreement(x: Floats, y: Floats, labels: Ints) -> float:
    """Return how often a point's nearest neighbours in the (x, y) plane share its class."""
    distances = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
    np.fill_diagonal(distances, np.inf)
    rows, n_agreeing = np.arange(len(labels)), 0
    n_neighbours = min(_N_NEIGHBOURS, len(labels) - 1) or 1
    for _ in range(n_neighbours):  # This is much quicker than sorting every row.
        nearest = distances.argmin(axis=1)
        n_agreeing += int((labels[nearest] == labels).sum())
        distances[rows, nearest] = np.inf
    return n_agreeing / (n_neighbours * len(labels))

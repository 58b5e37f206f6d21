"""Deal rows into folds that each have the same share of every class."""

import numpy as np

from svmstudio.base import Floats, Ints


def shuffled_by_class(n_rows: int, labels: Floats | Ints | None, seed: int) -> Ints:
    """Return the rows shuffled within each class, so that any even stride is stratified."""
    order = np.random.default_rng(seed).permutation(n_rows)
    return order if labels is None else order[np.argsort(labels[order], kind="stable")]


def stratified_folds(
    n_rows: int, labels: Floats | Ints | None, n_folds: int, seed: int
) -> list[Ints]:
    order = shuffled_by_class(n_rows, labels, seed)
    return [np.sort(order[fold::n_folds]) for fold in range(min(n_folds, n_rows))]

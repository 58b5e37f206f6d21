"""A fixed random sample of the rows, for views that cost n² or more."""

import numpy as np

from svmstudio.arrays import Ints


def sample_rows(size: int, most: int) -> Ints:
    """Ascending, and nearly the same after a point is added."""
    if size <= most:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).random(size).argpartition(most)[:most])


def sample_note(shown: int, total: int) -> str:
    return f"A random {shown:,} of the {total:,} points. " if shown < total else ""

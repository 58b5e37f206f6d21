"""A fixed random sample of the rows, for views that cannot use them all.

Taking every kth row instead would lose a whole class from a file whose classes alternate.
"""

import numpy as np

from svmstudio.base import Ints


def sample_rows(size: int, max_rows: int) -> Ints:
    """Return at most `max_rows` random row indices, in ascending order.

    The sample stays nearly the same after a point is added.
    """
    if size <= max_rows:
        return np.arange(size)
    return np.sort(np.random.default_rng(0).random(size).argpartition(max_rows)[:max_rows])


def sample_note(shown: int, total: int) -> str:
    return f"A random {shown:,} of the {total:,} points. " if shown < total else ""

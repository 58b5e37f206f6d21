"""Define short names for the array types, divide an axis into parts, and match rows."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Precision = type[np.float32] | type[np.float64]

EPSILON = float(np.finfo(np.float64).eps)
SINGLE_EPSILON = float(np.finfo(np.float32).eps)


def spans(size: int, longest: int, multiple: int = 1) -> list[slice]:
    """Return consecutive slices of nearly equal length. Their number divides by `multiple`."""
    n_parts = min(size, -(-size // (longest * multiple)) * multiple)
    edges = [size * part // max(n_parts, 1) for part in range(n_parts + 1)]
    return [slice(*ends) for ends in pairwise(edges)]


def matching_rows(old: NDArray[Any], new: NDArray[Any]) -> Ints:
    """Return, for each new row, the index of an identical old row, or −1. None is used twice."""
    unused: dict[bytes, list[int]] = defaultdict(list)
    for index, row in reversed(list(enumerate(old))):
        unused[row.tobytes()].append(index)
    twins = (unused[row.tobytes()] for row in new)
    return np.array([indices.pop() if indices else -1 for indices in twins], np.int64)

"""A Cholesky factor H = RᵀR from which variables can be removed without factoring again.

R is upper triangular. A removed variable keeps its row and column, and `live` masks them.
"""

import math

from svmstudio.base import Floats, Mask
from svmstudio.base.compiling import compiled, compiled_sum, uint


@compiled
def factor(r: Floats, floor: Floats) -> None:
    """Turn the upper triangle of H into R, in place.

    A pivot below its floor, or negative, is made positive, so that a singular or indefinite H
    still gives a direction that leads uphill.
    """
    size = len(floor)
    for k in range(size):
        for i in range(0, k - 3, 4):  # Four rows in each pass reduce memory traffic.
            a, b, c, d = r[i, k], r[i + 1, k], r[i + 2, k], r[i + 3, k]
            for j in range(uint(k), uint(size)):
                r[k, j] -= a * r[i, j] + b * r[i + 1, j] + c * r[i + 2, j] + d * r[i + 3, j]
        for i in range(k - k % 4, k):
            a = r[i, k]
            for j in range(uint(k), uint(size)):
                r[k, j] -= a * r[i, j]
        pivot = math.sqrt(max(abs(r[k, k]), floor[k]))
        for j in range(uint(k), uint(size)):
            r[k, j] *= 1 / pivot
        r[k, k] = pivot


@compiled_sum
def solve(r: Floats, live: Mask, x: Floats) -> None:
    """Replace x by H⁻¹x over the live variables, and by 0 elsewhere."""
    size = len(r)
    for k in range(size):
        if live[k]:
            x[k] /= r[k, k]
            known = x[k]
            for j in range(uint(k + 1), uint(size)):
                x[j] -= known * r[k, j]
    for k in range(size - 1, -1, -1):
        total = 0.0
        if live[k]:
            for j in range(uint(k + 1), uint(size)):
                total += r[k, j] * x[j]
        x[k] = (x[k] - total) / r[k, k] if live[k] else 0.0


@compiled
def remove(r: Floats, live: Mask, index: int) -> None:
    """Remove a variable by folding its row into those below, with Givens rotations.

    This is a rank-one update.
    """
    live[index] = False
    for k in range(index + 1, len(r)):
        if live[k]:
            length = math.sqrt(r[k, k] ** 2 + r[index, k] ** 2)
            cosine, sine = r[k, k] / length, r[index, k] / length
            for j in range(uint(k), uint(len(r))):
                kept, removed = r[k, j], r[index, j]
                r[k, j] = cosine * kept + sine * removed
                r[index, j] = cosine * removed - sine * kept

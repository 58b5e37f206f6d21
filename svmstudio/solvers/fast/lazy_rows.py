"""A block's kernel matrix, whose rows are computed inside the compiled loop when first needed.

Only a multiplier that moves needs its row, and most never do.
"""

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.compiling import compiled, compiled_brief
from svmstudio.kernels.loops import GAUSSIAN, JitParams, fill_gaussians, fill_powers

Rows = tuple[Floats, Ints, Floats, Floats, Floats, JitParams]
"""The tuple (rows, slot, points, transposed points, ridge or an empty array, kernel parameters).

Row i is rows[slot[i]], or absent if slot[i] is −1. The last slot counts the rows that are there.
"""

_NO_POINTS, NO_RIDGE = np.empty((0, 0)), np.empty(0)


def given_rows(gram: Floats) -> Rows:
    return gram, np.arange(len(gram) + 1), _NO_POINTS, _NO_POINTS, NO_RIDGE, (0.0, 0.0, 0, 0.0)


@compiled_brief
def lazy_rows(
    jit_params: JitParams, source: Floats, members: Ints, ridge: Floats, storage: Floats, size: int
) -> Rows:
    """Return rows for the points source[members], which are computed on demand into `storage`.

    Variables beyond the points, up to `size`, have a kernel of 0.
    """
    rows, slot = storage[: (size + 1) * size].reshape(size + 1, size), np.empty(size + 1, np.int64)
    for k in range(size):
        rows[0, k] = 0  # The loop may read a row before it has chosen one.
        slot[k] = -1 if k < len(members) else 0
    slot[size] = 1
    points = np.empty((len(members), source.shape[1]))
    columns = np.empty((source.shape[1], len(members)))
    for k in range(len(members)):
        for axis in range(source.shape[1]):
            points[k, axis] = columns[axis, k] = source[members[k], axis]
    return rows, slot, points, columns, ridge, jit_params


@compiled
def load_row(cache: Rows, i: int) -> int:
    """Compute row i, and return its slot."""
    rows, slot, points, columns, ridge, (gamma, coef0, degree, constant) = cache
    row = slot[i] = slot[-1]
    slot[-1] += 1
    if degree == GAUSSIAN:
        fill_gaussians(rows[row : row + 1], points[i : i + 1], columns, gamma)
    else:
        fill_powers(rows[row : row + 1], points[i : i + 1], columns, gamma, coef0, degree)
    if constant:
        for k in range(len(points)):
            rows[row, k] += constant
    if len(points) < rows.shape[1]:
        rows[row, -1] = 0.0
    if len(ridge):
        rows[row, i] += ridge[i]
    return int(row)


@compiled
def held_product(rows: Floats, slot: Ints, beta: Floats) -> tuple[Floats, Floats]:
    """Return Kβ over the rows in memory, and a copy of β with those rows' entries set to 0."""
    product, rest = np.empty(len(beta)), np.empty(len(beta))
    for k in range(len(beta)):
        product[k], rest[k] = 0.0, beta[k] if slot[k] < 0 else 0.0
    for i in range(len(beta)):
        weight, row = beta[i], slot[i]
        if weight and row >= 0:
            for k in range(len(beta)):
                product[k] += weight * rows[row, k]
    return product, rest

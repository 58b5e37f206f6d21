"""A block's kernel matrix, whose rows are computed inside the compiled loop when first needed.

Only a multiplier that moves needs its row, and most never do.
"""

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.compiling import compiled, compiled_brief, uint
from svmstudio.svm.kernels.loops import GAUSSIAN, JitParams, fill_gaussians, fill_powers

Rows = tuple[Floats, Ints, Floats, Floats, Floats, JitParams, Ints, Ints]
"""The tuple (rows, slot, source, columns, ridge, kernel parameters, members, source slots).

Row i is rows[slot[i]], or absent if slot[i] is −1. The last slot counts the rows that are there.
Variable i has the point source[members[i]], and `columns` holds those points, transposed. If there
are source slots, `source` holds the rows of a `RowStore` instead. The ridge may be empty.
"""

NO_RIDGE, NO_SLOTS, _NO_POINTS = np.empty(0), np.empty(0, np.int64), np.empty((0, 0))


def given_rows(gram: Floats) -> Rows:
    slot, jit_params = np.arange(len(gram) + 1), (0.0, 0.0, 0, 0.0)
    return gram, slot, _NO_POINTS, _NO_POINTS, NO_RIDGE, jit_params, NO_SLOTS, NO_SLOTS


@compiled_brief
def lazy_rows(
    jit_params: JitParams, source: Floats, source_slots: Ints, members: Ints, ridge: Floats,
    rows: Floats,
) -> Rows:  # fmt: skip
    """Return rows that are computed on demand. `rows` has one row more than it has columns.

    Variables beyond the members have a kernel of 0.
    """
    size = rows.shape[1]
    slot = np.empty(size + 1, np.int64)
    for k in range(size):
        rows[0, k] = 0  # The loop may read a row before it has chosen one.
        slot[k] = -1 if k < len(members) else 0
    slot[size] = 1
    columns = np.empty((0 if len(source_slots) else source.shape[1], len(members)))
    for axis in range(len(columns)):
        for k in range(len(members)):
            columns[axis, k] = source[uint(members[k]), axis]
    return rows, slot, source, columns, ridge, jit_params, members, source_slots


@compiled
def load_row(cache: Rows, i: int) -> int:
    """Compute row i, and return its slot."""
    rows, slot, source, columns, ridge, jit_params, members, source_slots = cache
    gamma, coef0, degree, constant = jit_params
    row = slot[i] = slot[-1]
    slot[-1] += 1
    own = members[i]
    if len(source_slots):
        stored = source_slots[own]
        for k in range(len(members)):
            rows[row, k] = source[stored, uint(members[k])]
    elif degree == GAUSSIAN:
        fill_gaussians(rows[row : row + 1], source[own : own + 1], columns, gamma)
    else:
        fill_powers(rows[row : row + 1], source[own : own + 1], columns, gamma, coef0, degree)
    if constant:
        for k in range(len(members)):
            rows[row, k] += constant
    if len(members) < rows.shape[1]:
        rows[row, -1] = 0.0
    if len(ridge):
        rows[row, i] += ridge[i]
    return int(row)

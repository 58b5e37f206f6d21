"""Solve one small dual for increasing values of C, on a kernel matrix that is computed once."""

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.svm.solvers.dual import Dual
from svmstudio.svm.solvers.fast.block import LOG_SIZE, SLICE_WORK, solve_block
from svmstudio.svm.solvers.smo import PAUSED

MAX_VARIABLES = 400
_MAX_SLICES = 20


def solve_c_path(dual: Dual, penalties: Floats, tol: float) -> Sliced[tuple[Floats, Floats]]:
    """Return β and b for each C in `penalties`, with b = NaN where the solve failed.

    `dual` is the problem at C = 1, and must have one group, whose sum is 0.
    """
    target, size = dual.target, len(dual)
    gram = dual.block(np.arange(size))
    diagonal, betas = gram.diagonal().copy(), np.zeros((len(penalties), size))
    lowers, uppers = np.outer(penalties, dual.lower), np.outer(penalties, dual.upper)
    (widths, moved), values = np.empty((2, LOG_SIZE), np.int32), np.empty(LOG_SIZE)
    residual = target.copy()
    for index, (beta, lower, upper) in enumerate(zip(betas, lowers, uppers, strict=True)):
        if index:
            previous = betas[index - 1]
            at_lower, at_upper = previous == lowers[index - 1], previous == uppers[index - 1]
            # Multipliers at the limit go up with it, and the others with them to keep the sum.
            growth = (
                penalties[index] / penalties[index - 1]
                if previous[at_lower | at_upper].any()
                else 1.0
            )
            beta[:] = (
                previous
                if growth == 1
                else np.where(at_lower, lower, np.where(at_upper, upper, growth * previous))
            )
            residual = target - growth * (target - residual)
        spent = 0
        for _ in range(_MAX_SLICES):
            *_, spent, status = solve_block(
                gram, diagonal, dual.edges, lower, upper, beta, residual,
                0.9 * tol, False, np.inf, spent, SLICE_WORK, widths, moved, values,
            )  # fmt: skip
            if status != PAUSED:
                break
            yield
    residuals = target - betas @ gram
    rising, falling = betas < uppers, betas > lowers
    highest = np.where(rising, residuals, -np.inf).max(axis=1)
    lowest = np.where(falling, residuals, np.inf).min(axis=1)
    n_free = (rising & falling).sum(axis=1)
    means = (residuals * (rising & falling)).sum(axis=1) / np.maximum(n_free, 1)
    offsets = np.where(n_free > 0, means, (highest + lowest) / 2)
    return betas, np.where(highest - lowest < tol, offsets, np.nan)

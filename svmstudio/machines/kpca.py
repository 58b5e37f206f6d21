"""Kernel PCA. Each component is a function of its own: an eigenvector of HKH over √eigenvalue."""

import numpy as np

from svmstudio.arrays import EPSILON, Floats
from svmstudio.errors import InputError
from svmstudio.machines.data import BinaryProblem
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.space import Space
from svmstudio.slices import Sliced, in_thread
from svmstudio.solvers.gram import gram_of


def solve_kpca(part: BinaryProblem, options: Options) -> Sliced[list[Solution]]:
    """Components with no variance beyond rounding error are left out."""
    space = Space.of(options.kernel, part.points, "free")
    kernel, points = space.kernel, space.points
    gram = yield from gram_of(kernel, points)
    values, vectors, total = yield from in_thread(
        lambda: gram.centred_eigenpairs(options.components)
    )
    noise = 100 * EPSILON * float(np.abs(kernel.diagonal(points)).sum())
    real = values > noise
    if not real.any() or not np.ptp(part.points, axis=0).any():
        raise InputError(
            "The points do not vary in feature space, so there are no components. "
            "Use at least two different points, or a narrower kernel."
        )
    ones = np.full(len(points), 1 / len(points))
    means, tilt = kernel.weighted_sum(points, ones, points), _tilt(points)
    solutions = []
    for value, found in zip(values[real].tolist(), vectors.T[real], strict=True):
        vector = (found - found.mean()) * (1 if found @ tilt >= 0 else -1)
        c = vector / value**0.5
        solution = Solution(
            part, space.expansion(c, -float(c @ means)), c, value * c, np.full(len(c), np.inf),
            objective=value,
            norm_squared=1.0,
            iterations=1,
            level=(value / len(c)) ** 0.5,
            share=value / total if kernel.is_psd else np.nan,
            method=f"an eigendecomposition, using {gram.method}",
        )  # fmt: skip
        solutions.append(solution)
    return solutions


def _tilt(points: Floats) -> Floats:
    """A lopsided smooth function that fixes each sign, so that no picture flips during a drag."""
    centred = points - points.mean(axis=0)
    slant = centred @ (0.61 ** np.arange(points.shape[1]))
    tilt: Floats = np.exp(np.clip(slant / (slant.std() or 1.0), -3, 3))
    return tilt

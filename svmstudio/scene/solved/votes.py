"""Split f at one point into the votes of the support vectors."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, InputError, Ints
from svmstudio.svm.machines.solution import Solution


@dataclass(frozen=True, eq=False)
class Votes:
    """Each support vector's contribution to f at one point, with the largest in size first."""

    rows: Ints
    weights: Floats
    similarities: Floats
    b: float
    f: float

    @property
    def votes(self) -> Floats:
        return self.weights * self.similarities


def votes_at(solution: Solution, point: Floats) -> Votes:
    """Return the votes at a point, which is given in the kernel's coordinates."""
    used, expansion = np.flatnonzero(solution.coefficients), solution.expansion
    probe = point[None, : solution.problem.points.shape[1]].copy()
    with np.errstate(all="ignore"):
        similarities = expansion.kernel.matrix(probe, solution.problem.points[used])[0]
        magnitudes = np.abs(solution.coefficients[used] * similarities)
        if not np.isfinite(magnitudes.sum()):
            raise InputError("f overflows at the new case. Move it nearer to the points.")
    order = np.argsort(-magnitudes, kind="stable")
    rows, weights = solution.problem.rows[used[order]], solution.coefficients[used[order]]
    return Votes(rows, weights, similarities[order], expansion.b, float(expansion(probe)[0]))

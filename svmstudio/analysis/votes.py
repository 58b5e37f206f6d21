"""f at one place, as the sum of every support vector's vote."""

from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.errors import InputError
from svmstudio.machines.solution import Solution


@dataclass(frozen=True, eq=False)
class Votes:
    """The loudest first."""

    rows: Ints
    weights: Floats
    similarities: Floats
    b: float
    f: float

    @property
    def votes(self) -> Floats:
        return self.weights * self.similarities


def votes_at(solution: Solution, place: Floats) -> Votes:
    """`place` is in the kernel's coordinates."""
    used, expansion = np.flatnonzero(solution.coefficients), solution.expansion
    probe = place[None, : solution.part.points.shape[1]].copy()
    with np.errstate(all="ignore"):
        similarities = expansion.kernel.matrix(probe, solution.part.points[used])[0]
        sizes = np.abs(solution.coefficients[used] * similarities)
        if not np.isfinite(sizes.sum()):
            raise InputError("f overflows at the probe. Move it nearer to the points.")
    order = np.argsort(-sizes, kind="stable")
    rows, weights = solution.part.rows[used[order]], solution.coefficients[used[order]]
    return Votes(rows, weights, similarities[order], expansion.b, float(expansion(probe)[0]))

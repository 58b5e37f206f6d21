"""The kernel Fisher discriminant (Mika et al., 1999): a = (N + I/C)⁻¹(m₊ − m₋)."""

import numpy as np

from svmstudio.arrays import Floats, Mask
from svmstudio.machines.data import BinaryProblem
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.space import Space
from svmstudio.slices import Sliced, in_thread
from svmstudio.solvers.gram import Gram, gram_of

_MAX_FOR_SVD = 400


def solve_fisher(part: BinaryProblem, options: Options) -> Sliced[list[Solution]]:
    """The threshold lies midway between the projected class means."""
    space = Space.of(options.kernel, part.points, "none")
    gram = yield from gram_of(space.kernel, space.points)
    positive = part.target > 0
    a = yield from in_thread(lambda: _direction(gram, positive, options.C))
    projected = space.kernel.weighted_sum(space.points, a, space.points)
    high, low = float(projected[positive].mean()), float(projected[~positive].mean())
    b = -(high + low) / 2
    solution = Solution(
        part, space.expansion(a, b), a, projected + b, np.full(len(a), np.inf),
        objective=high - low,  # equals the Fisher ratio at the optimum
        norm_squared=float(a @ projected),
        iterations=1,
        level=(high - low) / 2,
        method=f"one linear system, using {gram.method}",
    )  # fmt: skip
    return [solution]


def _direction(gram: Gram, positive: Mask, penalty: float) -> Floats:
    basis, columns = gram.on_range()
    high, low = columns[positive].mean(axis=0), columns[~positive].mean(axis=0)
    within = columns - np.where(positive[:, None], high, low)  # N = withinᵀ within
    if within.shape[1] <= _MAX_FOR_SVD:  # forming N would square its condition number
        _, values, turn = np.linalg.svd(within, full_matrices=False)
        a = turn.T @ (turn @ (high - low) / (values**2 + 1 / penalty))
    else:
        scatter = within.T @ within
        scatter[np.diag_indices(len(scatter))] += 1 / penalty
        a = np.linalg.solve(scatter, high - low)
    return np.ascontiguousarray(a if basis is None else basis @ a)

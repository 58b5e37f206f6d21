"""The kernel Fisher discriminant (Mika et al., 1999): a = (N + I/C)⁻¹(m₊ − m₋)."""

import numpy as np

from svmstudio.base import Floats, Mask, Sliced, in_thread
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.space import Space
from svmstudio.svm.solvers.gram import Gram, gram_of

_MAX_FOR_SVD = 400


def solve_fisher(problem: BinaryProblem, options: Options) -> Sliced[list[Solution]]:
    """Fit the discriminant, with the threshold midway between the projected class means."""
    space = Space.of(options.kernel, problem.points, "none")
    gram = yield from gram_of(space.kernel, space.points)
    positive = problem.target > 0
    a = yield from in_thread(lambda: _direction(gram, positive, options.C))
    projected = space.kernel.weighted_sum(space.points, a, space.points)
    positive_mean = float(projected[positive].mean())
    negative_mean = float(projected[~positive].mean())
    b = -(positive_mean + negative_mean) / 2
    solution = Solution(
        problem, space, a, b, projected + b, np.full(len(a), np.inf),
        objective=positive_mean - negative_mean,  # This is the Fisher ratio at the optimum.
        norm_squared=float(a @ projected),
        iterations=1,
        level=(positive_mean - negative_mean) / 2,
        method=f"one linear system, using {gram.method}",
    )  # fmt: skip
    return [solution]


def _direction(gram: Gram, positive: Mask, penalty: float) -> Floats:
    basis, columns = gram.on_range()
    positive_mean, negative_mean = columns[positive].mean(axis=0), columns[~positive].mean(axis=0)
    # The within-class scatter is N = withinᵀ within.
    within = columns - np.where(positive[:, None], positive_mean, negative_mean)
    if within.shape[1] <= _MAX_FOR_SVD:  # Forming N would square the condition number.
        _, singular_values, vt = np.linalg.svd(within, full_matrices=False)
        a = vt.T @ (vt @ (positive_mean - negative_mean) / (singular_values**2 + 1 / penalty))
    else:
        scatter = within.T @ within
        scatter[np.diag_indices(len(scatter))] += 1 / penalty
        a = np.linalg.solve(scatter, positive_mean - negative_mean)
    return np.ascontiguousarray(a if basis is None else basis @ a)

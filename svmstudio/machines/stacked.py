"""Solves the small problems of a classifier together, such as those of many pairs of classes.

It builds the same duals as `classifiers`, but for all the problems at once. It only saves time, so
whatever is unusual or hard is left for `training` to solve on its own.
"""

import math
from collections.abc import Callable

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.machines.classifiers import NuSvc, Svc
from svmstudio.machines.data import BinaryProblem
from svmstudio.machines.options import Options
from svmstudio.machines.solution import Solution
from svmstudio.machines.space import Space
from svmstudio.machines.table import MACHINES
from svmstudio.slices import Sliced
from svmstudio.solvers.fast.lazy_rows import NO_SLOTS
from svmstudio.solvers.fast.stack import Stack, solve_stack
from svmstudio.solvers.optimisers import AUTO
from svmstudio.solvers.row_store import RowStore

MAX_POINTS = 1024
_POINTS_PER_FEATURE = 8
# A solution counts only if the tolerance is this many times its rounding error.
_ROUNDING_HEADROOM = 1e3


def can_stack(problems: list[BinaryProblem], options: Options) -> bool:
    kernel = options.kernel
    return (
        MACHINES[options.model].formulation in _BUILDERS
        and (options.solver, options.offset) == (AUTO.name, "free")
        and math.isfinite(options.C)
        and kernel.is_psd
        and kernel.jit_params is not None
        and max(map(len, problems)) <= MAX_POINTS
        and not (len(problems) == 1 and RowStore.suits(kernel, problems[0].points))
    )


def solve_together(problems: list[BinaryProblem], options: Options) -> Sliced[list[Solution]]:
    """Return a solution for each problem. One that has not converged is only a place to start."""
    points, members = _shared_points(problems)
    space = Space.of(options.kernel, points, "free")
    sizes = np.array([len(problem.rows) for problem in problems])
    stack, order = _BUILDERS[MACHINES[options.model].formulation](problems, members, sizes, options)
    assert options.kernel.jit_params is not None
    source, slots = space.points, NO_SLOTS
    if _shares_rows(problems, options):
        store = RowStore(options.kernel, space.points)
        yield from store.load(members)
        source, slots = store.rows, store.slot
    residual, results = yield from solve_stack(
        stack, options.kernel.jit_params, source, slots, space.diagonal, options.tol
    )
    steps, violations, roundings, objectives, norms, first_offsets, last_offsets = results.T
    # With one group the offsets are equal. With two, f is divided by the margin ρ between them.
    offsets, margins = (first_offsets + last_offsets) / 2, (last_offsets - first_offsets) / 2
    units = margins.clip(min=1e-150) if stack.edges.shape[1] == 3 else np.ones(len(problems))
    are_solved = (
        np.maximum(violations, _ROUNDING_HEADROOM * roundings) < min(options.tol, 1) * units
    )
    by_variable = np.empty((3, len(members)))
    by_variable[:, order] = (
        stack.beta, stack.target - residual + offsets.repeat(sizes), stack.upper - stack.lower
    )  # fmt: skip
    coefficients, values, limits = by_variable * (1 / units).repeat(sizes)
    figures = np.array([offsets, objectives / units, norms / units, violations, roundings]) / units
    solutions = []
    for problem, edges, n_steps, is_solved, own_figures in zip(
        problems, stack.edges.tolist(), steps.tolist(), are_solved.tolist(), figures.T.tolist(),
        strict=True,
    ):  # fmt: skip
        span = slice(edges[0], edges[-1])
        offset, objective, norm_squared, violation, rounding = own_figures
        solution = Solution(
            problem, space, coefficients[span], offset, values[span], limits[span],
            objective, norm_squared, int(n_steps), violation, is_solved, rounding,
        )  # fmt: skip
        solutions.append(solution)
    return solutions


def _shares_rows(problems: list[BinaryProblem], options: Options) -> bool:
    """Return whether it pays to compute the whole kernel matrix once, for all the problems."""
    points = problems[0].all_points
    return (
        RowStore.suits(options.kernel, points)
        and problems[-1].all_points is points
        and len(points) <= _POINTS_PER_FEATURE * points.shape[1]
    )


def _shared_points(problems: list[BinaryProblem]) -> tuple[Floats, Ints]:
    """Return one array of points, and the index in it of each row of each problem."""
    points = problems[0].all_points
    if all(problem.all_points is points for problem in problems):
        return points, np.concatenate([problem.rows for problem in problems])
    points = np.concatenate([problem.points for problem in problems])
    return points, np.arange(len(points))


def _svc_stack(
    problems: list[BinaryProblem], members: Ints, sizes: Ints, options: Options
) -> tuple[Stack, slice]:
    y = np.concatenate([problem.target for problem in problems])
    limits = options.C * np.concatenate([problem.weights for problem in problems])
    upper, edges = limits * (y > 0), np.empty((len(sizes), 2), np.int64)
    edges[:, 1] = sizes.cumsum()
    edges[:, 0] = edges[:, 1] - sizes
    return Stack(members, edges, y, upper - limits, upper, np.zeros(len(y))), slice(None)


def _nu_svc_stack(
    problems: list[BinaryProblem], members: Ints, sizes: Ints, options: Options
) -> tuple[Stack, Ints]:
    """Return the duals, with each one's positive points first, and the order that this makes."""
    y = np.concatenate([problem.target for problem in problems])
    groups = 2 * np.arange(len(sizes)).repeat(sizes) + (y < 0)
    order, counts = groups.argsort(kind="stable"), np.bincount(groups)
    ends, y = counts.cumsum(), y[order]
    edges = np.column_stack([ends[1::2] - sizes, ends[::2], ends[1::2]])
    totals = np.minimum(options.nu * sizes / 2, np.minimum(counts[::2], counts[1::2]))
    ranks = np.arange(len(y)) - (ends - counts).repeat(counts)
    beta, upper = y * (totals.repeat(sizes) - ranks).clip(0, 1), (y > 0).astype(float)
    return Stack(members[order], edges, np.zeros(len(y)), upper - 1, upper, beta), order


_BUILDERS: dict[object, Callable[..., tuple[Stack, Ints | slice]]] = {
    Svc: _svc_stack,
    NuSvc: _nu_svc_stack,
}

"""Solve the small problems of a classifier together, such as those of many pairs of classes.

It builds the same duals as `classifiers`, but for all the problems at once. It only saves time, so
whatever is unusual or hard is left for `training` to solve on its own.
"""

import math
from collections.abc import Callable

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.base.sparse_points import is_sparse
from svmstudio.svm.kernels import Linear
from svmstudio.svm.machines.classifiers import NuSvc, Svc
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.options import Options
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.space import Space
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.solvers.fast.lazy_rows import NO_SLOTS
from svmstudio.svm.solvers.fast.stack import (
    FIRST_OFFSET,
    LAST_OFFSET,
    ROUNDING_HEADROOM,
    Stack,
    solve_stack,
)
from svmstudio.svm.solvers.kernel_sums import KernelSums
from svmstudio.svm.solvers.optimisers import AUTO
from svmstudio.svm.solvers.row_store import MAX_WHOLE_POINTS, is_wide

MAX_POINTS = 1024


def can_stack(problems: list[BinaryProblem], options: Options) -> bool:
    kernel, formulation = options.kernel, MACHINES[options.model].formulation
    return (
        formulation in _BUILDERS
        and (options.solver, options.offset) == (AUTO.name, "free")
        and math.isfinite(options.C)
        and kernel.is_psd
        and kernel.jit_params is not None
        and max(len(problem.rows) for problem in problems) <= MAX_POINTS
        and options.max_iter is None
        and (formulation is Svc or not np.ptp(np.concatenate([each.weights for each in problems])))
        and (not is_wide(problems[0].all_points) or _shares_rows(problems, options))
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
        store = KernelSums(options.kernel, space.points).store
        assert store is not None
        yield from store.load_whole()
        source, slots = store.rows, store.slot
    residual, results = yield from solve_stack(
        stack, options.kernel.jit_params, source, slots, space.diagonal, options.tol
    )
    # With one group the offsets are equal. With two, f is divided by the margin ρ between them.
    offsets = (results[:, FIRST_OFFSET] + results[:, LAST_OFFSET]) / 2
    coefficients, limits = stack.beta, stack.upper - stack.lower
    values, units = stack.target - residual + offsets.repeat(sizes), [1.0] * len(problems)
    if order is not None:
        margins = (results[:, LAST_OFFSET] - offsets).clip(min=1e-150)
        by_row = np.empty((3, len(members)))
        by_row[:, order] = np.array([coefficients, values, limits]) / margins.repeat(sizes)
        (coefficients, values, limits), units = by_row, margins.tolist()
    solutions = []
    for problem, edges, result, unit in zip(
        problems, stack.edges.tolist(), results.tolist(), units, strict=True
    ):
        steps, violation, rounding, objective, norm_squared, first_offset, last_offset = result
        is_solved = max(violation, ROUNDING_HEADROOM * rounding) < min(options.tol, 1) * unit
        span, offset = slice(edges[0], edges[-1]), (first_offset + last_offset) / 2
        solution = Solution(
            problem, space, coefficients[span], offset / unit, values[span], limits[span],
            objective / unit / unit, norm_squared / unit / unit,
            int(steps), violation / unit, is_solved, rounding / unit,
        )  # fmt: skip
        solutions.append(solution)
    return solutions


def _shares_rows(problems: list[BinaryProblem], options: Options) -> bool:
    """Return whether it pays to compute the whole kernel matrix once, for all the problems."""
    points = problems[0].all_points
    return (
        len(problems) > 1
        and is_wide(points)
        and not (is_sparse(points) and isinstance(options.kernel, Linear))
        and len(points) <= MAX_WHOLE_POINTS
        and problems[-1].all_points is points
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
) -> tuple[Stack, None]:
    y = np.concatenate([problem.target for problem in problems])
    limits = options.C * np.concatenate([problem.weights for problem in problems])
    upper, edges = limits * (y > 0), np.empty((len(sizes), 2), np.int64)
    edges[:, 1] = sizes.cumsum()
    edges[:, 0] = edges[:, 1] - sizes
    return Stack(members, edges, y, upper - limits, upper, np.zeros(len(y))), None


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


_BUILDERS: dict[object, Callable[..., tuple[Stack, Ints | None]]] = {
    Svc: _svc_stack,
    NuSvc: _nu_svc_stack,
}

"""Solve one sub-problem with Clarabel, an interior-point QP library, and make the result exact."""

from itertools import pairwise
from types import SimpleNamespace
from typing import Any

import numpy as np

from svmstudio.base import Floats, Mask, Sliced, in_thread
from svmstudio.base.optional_libraries import require
from svmstudio.base.processes import in_process
from svmstudio.svm.solvers.fast.newton import newton_step
from svmstudio.svm.solvers.fast.subproblem import Block
from svmstudio.svm.solvers.warm_start import restore_sum

MAX_VARIABLES = 1500
# Small blocks are solved directly, medium ones on a thread, and large ones in another process.
_MAX_DIRECT, _MAX_IN_THREAD = 60, 300
_BLOCK_FIELDS = ("gram", "residual", "beta", "lower", "upper", "edges")


def solve_with_library(block: Block, tol: float) -> Sliced[None]:
    """Leave the block at its optimum, with every bounded multiplier exactly on its bound."""
    if len(block.beta) <= _MAX_DIRECT:
        solution = _interior_point(block)
    elif len(block.beta) <= _MAX_IN_THREAD:
        solution = yield from _solve_in_thread(block)
    else:
        arrays = SimpleNamespace(**{name: getattr(block, name) for name in _BLOCK_FIELDS})
        solution = yield from in_process(_solve_in_thread, arrays)
    if np.isfinite(solution[0]).all():
        _make_exact(block, *solution)
    # A near tie can be put on the wrong side of a bound; pair steps repair that, if it happens.
    yield from block.solve(tol, finish=False)


def _solve_in_thread(block: Block | SimpleNamespace) -> Sliced[tuple[Floats, Mask, Mask]]:
    return in_thread(lambda: _interior_point(block))


def _interior_point(block: Block | SimpleNamespace) -> tuple[Floats, Mask, Mask]:
    """Return the library's β, and masks of the variables at their lower and upper bounds."""
    from scipy import sparse  # It is imported late so that the window opens sooner.

    clarabel = require(
        "clarabel", "This optimiser", "Choose Automatic or one of the SMO optimisers."
    )
    size = len(block.beta)
    # The library's tolerances are absolute, so hand it a change of β in units of about one.
    curvature = np.maximum(block.gram.diagonal(), 1e-12 * block.gram.max() + 1e-200)
    slope = max(float(np.abs(block.residual).max()), 1e-200)
    width = block.upper - block.lower
    unit = np.where(np.isfinite(width), width, np.inf).clip(1e-200, 1e3 * slope / curvature)
    unit = np.where(np.isfinite(width), unit, slope / curvature)
    objective_scale = slope * float(np.median(unit))

    groups = np.zeros((len(block.edges) - 1, size))
    for row, (first, last) in zip(groups, pairwise(block.edges), strict=True):
        row[first:last] = unit[first:last] / unit.max()
    below, above = np.isfinite(block.lower).nonzero()[0], np.isfinite(block.upper).nonzero()[0]
    identity = sparse.identity(size, format="csr")
    bound_distances = [
        ((block.beta - block.lower) / unit)[below],
        ((block.upper - block.beta) / unit)[above],
    ]
    settings: Any = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
    result = clarabel.DefaultSolver(
        sparse.csc_matrix(np.triu(block.gram * np.outer(unit, unit / objective_scale))),
        -block.residual * unit / objective_scale,
        sparse.vstack([sparse.csr_matrix(groups), -identity[below], identity[above]], format="csc"),
        np.concatenate([np.zeros(len(groups)), *bound_distances]),
        [clarabel.ZeroConeT(len(groups)), clarabel.NonnegativeConeT(len(below) + len(above))],
        settings,
    ).solve()

    # At the optimum either a bound's slack or its multiplier is 0. Take the smaller one to be 0.
    active = (np.array(result.s) < np.array(result.z))[len(groups) :]
    at_lower, at_upper = np.zeros((2, size), bool)
    at_lower[below], at_upper[above] = active[: len(below)], active[len(below) :]
    return block.beta + unit * np.array(result.x), at_lower, at_upper


def _make_exact(block: Block, beta: Floats, at_lower: Mask, at_upper: Mask) -> None:
    """Put the active variables on their bounds and solve again for the free ones."""
    lower, upper = block.lower, block.upper
    beta = np.where(at_lower, lower, np.where(at_upper, upper, beta.clip(lower, upper)))
    for first, last in pairwise(block.edges):
        span = slice(first, last)
        restore_sum(beta[span], lower[span], upper[span], block.beta[span].sum())
    residual = block.residual - block.gram @ (beta - block.beta)
    free = ((lower < beta) & (beta < upper)).nonzero()[0]
    if len(free) > 1:
        slot = np.arange(len(beta))
        newton_step(block.gram, slot, free, block.edges, lower, upper, beta, residual, block.reach)
    if (beta - block.beta) @ (block.residual + residual) >= 0:  # This is twice the dual's gain.
        block.beta, block.residual = beta, residual

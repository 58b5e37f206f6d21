"""Join two solutions by a path of problems, along which the limits on α change gradually.

SMO's own steps swing the boundary about. The solutions along this path do not, because each is the
optimum of a problem that differs little from the one before it.
"""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from svmstudio.base import Floats, Ints, Sliced
from svmstudio.base.arrays import matching_rows
from svmstudio.svm.kernels import Kernel
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.solution import Solution
from svmstudio.svm.machines.table import MACHINES
from svmstudio.svm.solvers.optimisers import AUTO, SECOND_ORDER
from svmstudio.svm.solvers.warm_start import warm_start

# A push of this size, divided by the points' squared spread in feature space, barely changes f.
_FAINT_PUSH = 0.03
# After this many plain steps, the fast path finishes a problem.
_PLAIN_STEPS = 300


def has_limit_path(options: Options) -> bool:
    """Tell whether every problem on a path would be feasible and convex."""
    return MACHINES[options.model].settles and options.kernel.is_psd


def can_glide(earlier: Options, later: Options) -> bool:
    """Tell whether the two differ only in numbers that can take the values in between."""
    old, new = earlier.kernel, later.kernel
    if (earlier.model, earlier.offset, type(old)) != (later.model, later.offset, type(new)):
        return False
    gradual = {each.name: new.values[each.name] for each in new.parameters if not each.integer}
    return old.is_psd and old.updated(**gradual) == new


def options_between(earlier: Options, later: Options, share: float) -> Options:
    """Return the later options, with the kernel's numbers and ε that share of the way to them."""
    epsilon = earlier.epsilon + share * (later.epsilon - earlier.epsilon)
    return replace(
        later, kernel=_kernel_between(earlier.kernel, later.kernel, share), epsilon=epsilon
    )


def _kernel_between(earlier: Kernel, later: Kernel, share: float) -> Kernel:
    values = {}
    for name, new in later.values.items():
        if (old := earlier.values[name]) != new:
            is_scale = old > 0 and new > 0
            values[name] = old * (new / old) ** share if is_scale else old + share * (new - old)
    return later.updated(**values) if values else later


class LimitPath:
    """The problems that lead to one final solution, as `share` goes from 0 to 1.

    A new point's limit rises from 0, and a removed point's falls to 0. A point that has moved or
    changed its class counts as both. With no earlier solution, all the limits rise together.
    """

    def __init__(self, earlier: Solution | None, final: Solution, task: Task) -> None:
        self.final, self.is_fresh = final, earlier is None
        own, spread = final.problem, 4 * float(np.abs(final.space.diagonal).max())
        unit = float(np.ptp(own.target)) / 2 or 1.0
        self._faint_push = _FAINT_PUSH * unit / (spread or 1.0)
        self._problem, self._last_limits = own, final.limits
        self._first_limits = self.first_coefficients = np.zeros(len(own))
        self.entering: Ints = np.arange(len(own))
        """The rows of the final problem that the earlier one did not have."""
        self._shares_of_class = np.ones(len(own))
        if earlier is not None:
            self._join(earlier.with_removed)
        elif task == Task.CLASSIFY:
            sides = (own.target > 0).astype(np.int64)
            self._shares_of_class = 1 / np.bincount(sides, final.limits > 0)[sides]
        else:
            self._shares_of_class /= len(own)

    def _join(self, earlier: Solution) -> None:
        own, old = self.final.problem, earlier.problem
        sources = _matching_rows(old, own)
        self.entering = np.flatnonzero(sources < 0)
        leaving = np.setdiff1d(np.flatnonzero(earlier.coefficients), sources)
        self._problem = BinaryProblem(
            own.class_pair,
            np.append(own.rows, len(own.all_points) + np.arange(len(leaving))),
            np.vstack([own.all_points, old.points[leaving]]),
            np.append(own.target, old.target[leaving]),
            np.ones(len(own) + len(leaving)),
        )
        sources = np.append(sources, leaving)
        self.first_coefficients = np.where(sources < 0, 0.0, earlier.coefficients[sources])
        first = np.where(sources < 0, 0.0, earlier.limits[sources])
        last = np.append(self.final.limits, np.zeros(len(leaving)))
        # A limit stops where it no longer binds, which is what lets C be infinite.
        changes = first != last
        first_pushes, last_pushes = np.abs(self.first_coefficients), self.final.alpha
        top = max(
            first_pushes[changes].max(initial=0), last_pushes[changes[: len(own)]].max(initial=0)
        )
        self._first_limits, self._last_limits = (
            np.where(changes, np.minimum(limits, top), limits) for limits in (first, last)
        )

    @property
    def n_leaving(self) -> int:
        return len(self._problem) - len(self.final.problem)

    @property
    def limit_change(self) -> float:
        """The total change in the limits of the points that stay."""
        stays = np.setdiff1d(np.arange(len(self.final.problem)), self.entering)
        first, last = self._first_limits[stays], self._last_limits[stays]
        return float((last[first != last] - first[first != last]).sum())

    @cached_property
    def moves_pushes(self) -> bool:
        if np.array_equal(self._first_limits, self._last_limits):
            return False
        last = np.append(self.final.coefficients, np.zeros(self.n_leaving))
        return bool(np.abs(last - self.first_coefficients).max() > 1e-6 * np.abs(last).max())

    def limits_at(self, share: float) -> Floats:
        if self.is_fresh:
            # Equal limits would give the whole plane to the larger class, so the totals are equal.
            last_total = float((self.final.alpha / self._shares_of_class).max())
            first_total = min(self._faint_push, last_total / 20)
            total = first_total * (last_total / first_total) ** share if first_total else 0.0
            return np.minimum(self._last_limits, total * self._shares_of_class)
        limits, changes = self._last_limits.copy(), self._first_limits != self._last_limits
        first, last = self._first_limits[changes], self._last_limits[changes]
        # The change is geometric, except near 0, which a geometric one could never leave.
        low, high = np.log1p(first / self._faint_push), np.log1p(last / self._faint_push)
        between = self._faint_push * np.expm1(low + share * (high - low))
        limits[changes] = first if share == 0 else last if share == 1 else between
        return limits

    def solve(self, share: float, options: Options, near: Solution | None) -> Sliced[Solution]:
        """Solve one problem on the path by SMO, starting from the solution of a nearby one."""
        limits, near = self.limits_at(share), near and near.with_removed
        start = self.first_coefficients
        if near is not None:
            start = np.where(
                near.at_limit, np.copysign(limits, near.coefficients), near.coefficients
            )
        formulation_class = MACHINES[options.model].formulation
        assert formulation_class is not None
        formulation = formulation_class(
            replace(self._problem, weights=limits),
            replace(options, C=1.0, tol=min(options.tol, Options.tol)),
        )
        state = yield from warm_start(formulation.dual, start[formulation.owner])
        yield from formulation.run_optimiser(state, SECOND_ORDER, _PLAIN_STEPS)
        if formulation.violation(state) >= formulation.options.tol:
            yield from formulation.run_optimiser(state, AUTO)
        yield from state.refresh()
        yield from formulation.polish(state)
        return self._on_own_rows(formulation.read(state), options.C)

    def _on_own_rows(self, whole: Solution, penalty: float) -> Solution:
        """Return the solution with only the final problem's rows. Its f still has every term."""
        problem, space = self.final.problem, whole.space
        own = slice(len(problem))
        if math.isfinite(penalty):
            problem = replace(problem, weights=whole.limits[own] / penalty)
        return replace(
            whole,
            problem=problem,
            space=replace(space, points=space.points[own], diagonal=space.diagonal[own]),
            coefficients=whole.coefficients[own],
            values=whole.values[own],
            limits=whole.limits[own],
            whole=whole if self.n_leaving else None,
        )


def _matching_rows(old: BinaryProblem, new: BinaryProblem) -> Ints:
    """Return, for each new row, the old row that has the same point and target, or −1."""
    if np.array_equal(old.points, new.points) and np.array_equal(old.target, new.target):
        return np.arange(len(new))
    return matching_rows(*(np.column_stack([each.points, each.target]) for each in (old, new)))

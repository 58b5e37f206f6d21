"""The problem that every optimiser solves.

    maximise   D(β) = targetᵀβ − ½ βᵀKβ     with   lower ≤ β ≤ upper,
    keeping Σβ fixed within each group of variables.

For the classifier βᵢ = yᵢαᵢ and targetᵢ = yᵢ, the box is [0, C] or [−C, 0], and there is one group,
whose sum is 0. With the signs in the variables no loop needs y, and f(x) = ΣβᵢK(xᵢ, x) + b.

The gradient r = target − Kβ is called the residual: rᵢ is the b that would put point i exactly on
its margin. β is optimal when no β that can rise has a larger residual than one that can fall.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from svmstudio.base import EPSILON, Floats, Ints, Mask, Sliced
from svmstudio.base.arrays import SINGLE_EPSILON
from svmstudio.base.compiling import compiled_brief
from svmstudio.svm.kernels import Kernel
from svmstudio.svm.solvers.kernel_sums import KernelSums
from svmstudio.svm.solvers.smo import extremes

# A residual in single precision is trusted if it is this many expected errors away from a limit.
_SAFETY = 300


class Unbounded(Exception):  # This describes the problem, and is not a fault in the program.
    """The dual rises for ever, or further than float64 can follow."""

    def __init__(self, reached: float = math.inf) -> None:
        self.reached = reached


@dataclass(frozen=True, eq=False)
class Dual:
    """A dual quadratic programme, in the form that the module's docstring states."""

    kernel: Kernel
    points: Floats
    """The point of each variable, with shape (n_variables, n_features)."""
    target: Floats
    lower: Floats
    upper: Floats
    sums: tuple[tuple[int, float], ...]
    """The end index and the sum of each group of consecutive variables. There may be no groups."""
    ridge: Floats | None = None
    """The values added to the diagonal of K, with shape (n_variables,)."""
    copies: int = 1
    """How many times the points repeat, when each has several variables."""

    def __len__(self) -> int:
        return len(self.target)

    @property
    def n_points(self) -> int:
        """The number of points, without their copies."""
        return len(self.target) // self.copies

    def sum_by_point(self, values: Floats) -> Floats:
        """Add up the values of each point's variables, which lie along the last axis."""
        sums: Floats = values.reshape(*values.shape[:-1], self.copies, -1).sum(axis=-2)
        return sums

    @cached_property
    def edges(self) -> Ints:
        """The group boundaries: group g is the variables from edges[g] up to edges[g + 1]."""
        return np.array([0, *(end for end, _ in self.sums)], np.int64)

    @cached_property
    def groups(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([0, *(end for end, _ in self.sums)])]

    @cached_property
    def _kernel_diagonal(self) -> Floats:
        return self.kernel.diagonal(self.points)

    @property
    def diagonal(self) -> Floats:
        return self._kernel_diagonal if self.ridge is None else self._kernel_diagonal + self.ridge

    @cached_property
    def widths(self) -> Floats:
        return self.upper - self.lower

    @cached_property
    def may_diverge(self) -> bool:
        return self.ridge is None and bool(np.count_nonzero(np.isinf(self.widths)))

    def block(self, members: Ints) -> Floats:
        """Return the rows and columns of K for some of the variables. It must not be changed."""
        gram = self.kernel_sums.block(members % self.n_points)
        return gram if self.ridge is None else gram + np.diag(self.ridge[members])

    @cached_property
    def kernel_sums(self) -> KernelSums:
        return KernelSums(self.kernel, self.points[: self.n_points])

    def product(self, beta: Floats, may_be_rough: bool = False) -> Sliced[Floats]:
        """Return Kβ, computed from the kernel and the non-zero entries of β alone."""
        if self.copies == 1:
            total = yield from self.kernel_sums.of(beta, may_be_rough)
        else:
            by_point = self.sum_by_point(beta)
            total = np.tile((yield from self.kernel_sums.of(by_point, may_be_rough)), self.copies)
        return total if self.ridge is None else total + self.ridge * beta

    def residual(self, beta: Floats) -> Sliced[Floats]:
        return self.target - (yield from self.product(beta))

    def rough_error(self, beta: Floats) -> float:
        """Return the error to expect of rows in single precision. Theirs add up at random."""
        return SINGLE_EPSILON * math.sqrt(beta.dot(beta)) * float(np.abs(self.diagonal).max())

    def residual_from_rough(self, beta: Floats, rough: Floats) -> Sliced[Floats]:
        """Return the residual, keeping the rough one's values only where that cannot matter.

        That is where β is 0 and meets its condition by far more than any error.
        """
        margin = _SAFETY * self.rough_error(beta) + self.violation(beta, rough)
        matters = (beta != 0) | ~(self.excess(beta, rough) < -margin)
        points = matters.reshape(self.copies, -1).any(axis=0).nonzero()[0]
        variables = (points + np.arange(0, len(self), self.n_points)[:, None]).ravel()
        product = yield from self.kernel_sums.among(points, self.sum_by_point(beta[variables]))
        exact = self.target[variables] - np.tile(product, self.copies)
        if self.ridge is not None:
            exact -= (self.ridge * beta)[variables]
        if not np.abs(exact - rough[variables]).max(initial=0) < margin / 10:
            return (yield from self.residual(beta))
        residual = rough.copy()
        residual[variables] = exact
        return residual

    def objective(self, beta: Floats, residual: Floats) -> float:
        return 0.5 * float(beta.dot(self.target + residual))

    def free(self, beta: Floats) -> Mask:
        return (self.lower < beta) & (beta < self.upper)

    def offset_limits(self, beta: Floats, residual: Floats) -> list[tuple[float, float]]:
        """Return the lower and upper limits that the KKT conditions put on each group's b.

        The lower limit is above the upper one until β is optimal.
        """
        limits = []
        for group in self.groups or [slice(0, len(self))]:
            _, highest, _, lowest = extremes(
                self.lower, self.upper, beta, residual, group.start, group.stop
            )
            limits.append((highest, lowest))
        return limits

    def violation(self, beta: Floats, residual: Floats) -> float:
        """Return m(α) − M(α) in the worst group. With no equality, b = 0 replaces the partner."""
        limits = self.offset_limits(beta, residual)
        if not self.sums:
            return max(limits[0][0], -limits[0][1], 0.0)
        return max(0.0, *(highest - lowest for highest, lowest in limits))

    def offsets(self, beta: Floats, residual: Floats) -> list[float]:
        """Return each group's b: its free variables' mean residual, or its interval's middle."""
        box = self.lower, self.upper, beta, residual
        return [group_offset(*box, group.start, group.stop) for group in self.groups]

    def without_drift(self, beta: Floats) -> Floats:
        """Return β, with each variable put on its bound if only the rounding of Σβ keeps it off.

        Such a variable would count as free, and would then decide b on its own.
        """
        return snap_to_bounds(self.lower, self.upper, beta)

    def kkt_gradient(self, beta: Floats, residual: Floats) -> Floats:
        """Return each residual minus its group's b. Above 0, raising that β improves the dual."""
        negative_gradient = residual.copy()
        for group, offset in zip(self.groups, self.offsets(beta, residual), strict=True):
            negative_gradient[group] -= offset
        return negative_gradient

    def excess(self, beta: Floats, residual: Floats) -> Floats:
        """Return how far each variable breaks its KKT condition at this b. Below 0, it holds."""
        return _excess(self.lower, self.upper, beta, self.kkt_gradient(beta, residual))

    def rounding(self, beta: Floats) -> float:
        """Return the error that float64 may leave in a residual, using |Kᵢⱼ| ≤ √(KᵢᵢKⱼⱼ)."""
        return EPSILON * largest_sum(self._kernel_diagonal, self.target, beta)

    def first_point(self) -> Floats:
        """Return the β of a cold start: 0, except for as many variables as each sum needs."""
        beta = np.zeros(len(self))
        for group, (_, total) in zip(self.groups, self.sums, strict=True):
            if total:
                room = self.upper[group] if total > 0 else -self.lower[group]
                beta[group] = math.copysign(1, total) * share_out(abs(total), room)
        return beta


@compiled_brief
def group_offset(
    lower: Floats, upper: Floats, beta: Floats, residual: Floats, first: int, last: int
) -> float:
    total, count = 0.0, 0
    for k in range(first, last):
        if lower[k] < beta[k] < upper[k]:
            total, count = total + residual[k], count + 1
    if not count:
        _, highest, _, lowest = extremes(lower, upper, beta, residual, first, last)
        for end in (highest, lowest):
            if abs(end) < np.inf:
                total, count = total + end, count + 1
    return total / max(count, 1)


@compiled_brief
def snap_to_bounds(lower: Floats, upper: Floats, beta: Floats) -> Floats:
    total = 0.0
    for k in range(len(beta)):
        total += abs(beta[k])
    snapped = np.empty(len(beta))
    for k in range(len(beta)):
        # Where the box is narrow or unbounded, a multiplier this small can be real.
        width = upper[k] - lower[k]
        drift = min(16 * EPSILON * total, 1e-10 * width) if width < np.inf else 0.0
        inside = lower[k] if abs(beta[k] - lower[k]) <= drift else beta[k]
        snapped[k] = upper[k] if abs(upper[k] - beta[k]) <= drift else inside
    return snapped


@compiled_brief
def largest_sum(diagonal: Floats, target: Floats, beta: Floats) -> float:
    largest_target = largest_diagonal = total = 0.0
    for k in range(len(beta)):
        largest_target = max(largest_target, abs(target[k]))
        largest_diagonal = max(largest_diagonal, abs(diagonal[k]))
        if beta[k]:
            total += abs(beta[k]) * math.sqrt(abs(diagonal[k]))
    return largest_target + math.sqrt(largest_diagonal) * total


@compiled_brief
def _excess(lower: Floats, upper: Floats, beta: Floats, negative_gradient: Floats) -> Floats:
    excess = np.empty(len(negative_gradient))
    for k in range(len(negative_gradient)):
        rising = negative_gradient[k] if beta[k] < upper[k] else -np.inf
        excess[k] = max(rising, -negative_gradient[k] if beta[k] > lower[k] else -np.inf)
    return excess


def share_out(amount: float, room: Floats) -> Floats:
    """Share an amount among variables in order, giving each at most its `room`.

    What rounding leaves over is dropped.
    """
    room = np.minimum(room, amount)
    remaining = amount - (np.cumsum(room) - room)
    tolerance = 4 * EPSILON * amount * math.sqrt(len(room))
    return np.where(
        remaining >= room - tolerance, room, np.where(remaining > tolerance, remaining, 0.0)
    )

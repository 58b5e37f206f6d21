"""Sum many RBF terms in the plane, at a fixed cost for each point and exact to rounding error.

A Gaussian is the convolution of two narrower ones, and for Gaussians the trapezium rule converges
faster than any power. So along each axis, with nodes g that are h apart,

    exp(−γ(x − c)²) = h√(4γ/π) Σ exp(−2γ(x − g)²) exp(−2γ(c − g)²)

Each centre spreads its weight over the nodes around it, and each point gathers from its own.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Sliced
from svmstudio.base.compiling import compiled, compiled_sum, uint
from svmstudio.svm.kernels.rbf import EXTRA_NODES, NODE_SPACING

# These are h√γ and the number of nodes that a point touches along an axis. With them the rule's
# error, 2exp(−π²/4γh²), and the first term left out are each about one unit in the last place of 1.
_SPACING, _WINDOW = NODE_SPACING, 2 * EXTRA_NODES
_HALF = _WINDOW // 2
_MAX_NODES = 2**19
_SLICE_POINTS = 16_384


def grid_cost(points: int, nodes: int) -> int:
    """Return the cost of a sum on a grid, in kernel evaluations. Centres count as points."""
    return 100 * points + nodes // 2 + 10_000


@dataclass(frozen=True)
class GaussGrid:
    """A regular grid of nodes on which sums of RBF terms are computed."""

    gamma: float
    spacing: float
    corner: tuple[int, int]
    """The first node, in spacings from the origin."""
    shape: tuple[int, int]

    @classmethod
    def around(cls, points: Floats, gamma: float) -> "GaussGrid | None":
        """Return a grid that covers the points, or None if that is not possible.

        The points must be in the plane and within a few hundred widths of each other.
        """
        if points.shape[1] != 2 or not 1e-200 < gamma < 1e200:
            return None
        # A spacing of 12 bits, times an index of 40, puts every node exactly where it belongs.
        fraction, exponent = math.frexp(_SPACING / math.sqrt(gamma))
        spacing = math.ldexp(round(fraction * 4096), exponent - 12)
        ends = [float(end) / spacing for axis in points.T for end in (axis.min(), axis.max())]
        if not max(map(abs, ends)) < 2**40:
            return None
        left, right, bottom, top = map(math.floor, ends)
        shape = right - left + _WINDOW, top - bottom + _WINDOW
        if shape[0] * shape[1] > _MAX_NODES:
            return None
        return cls(gamma, spacing, (left, bottom), shape)

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Sliced[Floats]:
        """Return `Rbf.weighted_sum` for centres and points that the grid was built around."""
        nodes, total = np.zeros(self.shape), np.empty(len(points))
        gaussian = np.exp(-2 * self.gamma * (self.spacing * np.arange(_HALF + 1)) ** 2)
        layout = self.gamma, self.spacing, gaussian, *self.corner
        for first in range(0, len(centres), _SLICE_POINTS):
            span = slice(first, first + _SLICE_POINTS)
            _spread(nodes, centres[span], weights[span], *layout)
            if len(centres) > _SLICE_POINTS // 2:
                yield
        for first in range(0, len(points), _SLICE_POINTS):
            if first:
                yield
            span = slice(first, first + _SLICE_POINTS)
            _gather(nodes, points[span], total[span], *layout)
        total *= 4 * self.gamma * self.spacing**2 / math.pi
        return total


@compiled
def _window(out: Floats, x: float, gamma: float, spacing: float, gaussian: Floats) -> int:
    """Fill in the factors of the nodes around x, and return the cell that x is in.

    With x at d from the cell's node, the factor k nodes further on is
    exp(−2γd²) exp(4γhd)ᵏ gaussian[k].
    """
    cell = np.floor(x / spacing)
    offset = x - cell * spacing
    ahead = behind = math.exp(-2 * gamma * offset * offset)
    ratio = math.exp(4 * gamma * spacing * offset)
    inverse = 1 / ratio
    for k in range(_HALF):
        ahead *= ratio
        out[_HALF - 1 - k], out[_HALF + k] = behind * gaussian[k], ahead * gaussian[k + 1]
        behind *= inverse
    return int(cell)


@compiled
def _add_outer(
    nodes: Floats, row: int, column: int, weight: float, x_factors: Floats, y_factors: Floats
) -> None:
    for i in range(uint(len(x_factors))):
        share = weight * x_factors[i]
        for j in range(uint(len(y_factors))):
            nodes[row + i, column + j] += share * y_factors[j]


@compiled
def _spread(
    nodes: Floats, centres: Floats, weights: Floats,
    gamma: float, spacing: float, gaussian: Floats, left: int, bottom: int,
) -> None:  # fmt: skip
    x_factors, y_factors = np.empty(_WINDOW), np.empty(_WINDOW)
    for k in range(len(weights)):
        row = uint(_window(x_factors, centres[k, 0], gamma, spacing, gaussian) - left)
        column = uint(_window(y_factors, centres[k, 1], gamma, spacing, gaussian) - bottom)
        _add_outer(nodes, row, column, weights[k], x_factors, y_factors)


@compiled_sum
def _dot(nodes: Floats, row: int, column: int, x_factors: Floats, y_factors: Floats) -> float:
    total = 0.0
    for j in range(uint(len(y_factors))):
        line = 0.0
        for i in range(uint(_WINDOW)):
            line += x_factors[i] * nodes[row + i, column + j]
        total += line * y_factors[j]
    return total


@compiled
def _gather(
    nodes: Floats, points: Floats, total: Floats,
    gamma: float, spacing: float, gaussian: Floats, left: int, bottom: int,
) -> None:  # fmt: skip
    x_factors, y_factors = np.empty(_WINDOW), np.empty(_WINDOW)
    for k in range(len(total)):
        row = uint(_window(x_factors, points[k, 0], gamma, spacing, gaussian) - left)
        column = uint(_window(y_factors, points[k, 1], gamma, spacing, gaussian) - bottom)
        total[k] = _dot(nodes, row, column, x_factors, y_factors)

"""Sums of many RBF terms in the plane, at a fixed cost a point, and exact to rounding error.

A Gaussian is the convolution of two narrower ones, and for Gaussians the trapezium rule converges
faster than any power. So along each axis, with nodes g that are h apart,

    exp(−γ(x − c)²) = h√(4γ/π) Σ exp(−2γ(x − g)²) exp(−2γ(c − g)²)

Each centre spreads its weight over the nodes around it, and each point gathers from its own.
"""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.compiling import compiled, compiled_sum, uint
from svmstudio.slices import Sliced

# h√γ and the nodes that a point touches along an axis. With these the rule's error, 2exp(−π²/4γh²),
# and the first term left out are each about one unit in the last place of 1.
_SPACING, _WINDOW = 0.26, 32
_HALF = _WINDOW // 2
_MAX_NODES = 2**19
_SLICE_POINTS = 16_384


def lattice_cost(points: int, nodes: int) -> int:
    """In direct kernel values. Centres count as points."""
    return 100 * points + nodes // 2 + 10_000


@dataclass(frozen=True)
class Lattice:
    gamma: float
    spacing: float
    corner: tuple[int, int]
    """The first node, in spacings from the origin."""
    shape: tuple[int, int]

    @classmethod
    def around(cls, points: Floats, gamma: float) -> "Lattice | None":
        """None unless the points are in the plane and within a few hundred widths of each other."""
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
        """As `Rbf.weighted_sum`, for centres and points among those that it was built around."""
        nodes, total = np.zeros(self.shape), np.empty(len(points))
        bell = np.exp(-2 * self.gamma * (self.spacing * np.arange(_HALF + 1)) ** 2)
        layout = self.gamma, self.spacing, bell, *self.corner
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
def _window(out: Floats, x: float, gamma: float, spacing: float, bell: Floats) -> int:
    """Fill in the factors of the nodes around x, and return the cell that x is in.

    With x at d from the cell's node, the kth node on has exp(−2γd²) exp(4γhd)ᵏ bell[k].
    """
    cell = np.floor(x / spacing)
    within = x - cell * spacing
    ahead = behind = math.exp(-2 * gamma * within * within)
    ratio = math.exp(4 * gamma * spacing * within)
    inverse = 1 / ratio
    for k in range(_HALF):
        ahead *= ratio
        out[_HALF - 1 - k], out[_HALF + k] = behind * bell[k], ahead * bell[k + 1]
        behind *= inverse
    return int(cell)


@compiled
def _add_outer(
    nodes: Floats, row: int, column: int, weight: float, across: Floats, up: Floats
) -> None:
    for i in range(uint(len(across))):
        share = weight * across[i]
        for j in range(uint(len(up))):
            nodes[row + i, column + j] += share * up[j]


@compiled
def _spread(
    nodes: Floats, centres: Floats, weights: Floats,
    gamma: float, spacing: float, bell: Floats, left: int, bottom: int,
) -> None:  # fmt: skip
    across, up = np.empty(_WINDOW), np.empty(_WINDOW)
    for k in range(len(weights)):
        row = uint(_window(across, centres[k, 0], gamma, spacing, bell) - left)
        column = uint(_window(up, centres[k, 1], gamma, spacing, bell) - bottom)
        _add_outer(nodes, row, column, weights[k], across, up)


@compiled_sum
def _dot(nodes: Floats, row: int, column: int, across: Floats, up: Floats) -> float:
    total = 0.0
    for j in range(uint(len(up))):
        line = 0.0
        for i in range(uint(_WINDOW)):
            line += across[i] * nodes[row + i, column + j]
        total += line * up[j]
    return total


@compiled
def _gather(
    nodes: Floats, points: Floats, total: Floats,
    gamma: float, spacing: float, bell: Floats, left: int, bottom: int,
) -> None:  # fmt: skip
    across, up = np.empty(_WINDOW), np.empty(_WINDOW)
    for k in range(len(total)):
        row = uint(_window(across, points[k, 0], gamma, spacing, bell) - left)
        column = uint(_window(up, points[k, 1], gamma, spacing, bell) - bottom)
        total[k] = _dot(nodes, row, column, across, up)

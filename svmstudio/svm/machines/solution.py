"""The result of solving one binary problem."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmstudio.base import EPSILON, Floats, Mask
from svmstudio.svm.machines.data import BinaryProblem
from svmstudio.svm.machines.expansion import Expansion
from svmstudio.svm.machines.space import Space

# A function that varies by less than this many rounding errors counts as constant.
CONSTANT_SPREAD = 800


@dataclass(eq=False)  # It is never changed, but a frozen class takes six times as long to create.
class Solution:
    """The function f and its coefficients for one problem, whether or not the solver finished."""

    problem: BinaryProblem
    space: Space
    coefficients: Floats
    """The coefficient cᵢ of each row of the problem, which is αᵢyᵢ for a classifier."""
    offset: float
    """The constant that is added to the sum in that space. It is b only if the origin is 0."""
    values: Floats
    """The value of f at each row."""
    limits: Floats
    """The bound on each |cᵢ|, which may be infinite."""
    objective: float
    """The value of the dual objective."""
    norm_squared: float
    """The squared norm ‖w‖², which is cᵀKc."""
    iterations: int
    violation: float = 0.0
    converged: bool = True
    rounding: float = 0.0
    """The error that float64 may leave in f."""
    level: float = 1.0
    """The margins are f = ±level, or the tube is this far to each side."""
    share: float = 0.0
    """The share of the variance that a principal component explains."""
    stalled: bool = False
    """Whether the solver used up its allowance of work."""
    method: str = ""
    """How a machine that does not run on SMO was solved."""
    whole: "Solution | None" = None
    """The same solution with further rows, for removed points whose pushes are still fading."""

    @cached_property
    def expansion(self) -> Expansion:
        if self.whole is not None:
            return self.whole.expansion
        return self.space.expansion(self.problem, self.coefficients, self.offset)

    @property
    def with_removed(self) -> "Solution":
        """The solution with a row for every point that pushes, even one that has been removed."""
        return self.whole or self

    @property
    def alpha(self) -> Floats:
        return np.abs(self.coefficients)

    @property
    def at_limit(self) -> Mask:
        reached: Mask = (self.alpha >= self.limits) & (self.coefficients != 0)
        return reached

    @property
    def constant(self) -> bool:
        """Whether f varies over the points by little more than its rounding error."""
        return bool(np.ptp(self.values) <= CONSTANT_SPREAD * self.rounding)

    def for_ranking(self, values: Floats) -> Floats:
        """Return some values of f, made equal if they differ only by the solver's own error.

        Where the best f is a constant, its terms cancel, and what is left must rank no points.
        """
        size_of_terms, spread = self.rounding / EPSILON, float(np.ptp(self.values))
        is_left_over = spread <= min(10 * self.violation, 1e-5 * size_of_terms)
        return np.full_like(values, self.values.mean()) if self.constant or is_left_over else values

"""The explicit features of the linear and polynomial kernels."""

import math
from dataclasses import dataclass
from itertools import product

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.errors import InputError
from svmstudio.kernels import Kernel, Linear, Polynomial
from svmstudio.machines.solution import Solution

HIGHEST_DEGREE = 20


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """An explicit feature map φ whose features are scaled monomials.

    Feature k is scales[k] times the product of the coordinates raised to powers[k].
    """

    powers: Ints
    scales: Floats

    def __call__(self, points: Floats) -> Floats:
        features: Floats = self.scales * (points[:, None] ** self.powers).prod(axis=2)
        return features

    def weights(self, solution: Solution) -> Floats:
        """Return the weight vector w, with entries that are only rounding error set to 0."""
        if isinstance(solution.expansion.kernel, Linear):
            return solution.expansion.w
        used = solution.coefficients != 0
        terms = solution.coefficients[used, None] * self(solution.problem.points[used])
        w = terms.sum(axis=0)
        return np.where(np.abs(w) > 1e-10 * np.abs(terms).sum(axis=0), w, 0.0)


def feature_map(kernel: Kernel, features: int) -> FeatureMap:
    if isinstance(kernel, Linear):
        return FeatureMap(np.eye(features, dtype=np.int64), np.ones(features))
    if not isinstance(kernel, Polynomial):
        infinite_reason = (
            f"The {kernel.title} kernel has infinitely many features, so they cannot be "
            "written out."
        )
        reason = (
            infinite_reason if kernel.universal else "This kernel's features cannot be written out."
        )
        raise InputError(f"{reason} Choose Linear or Poly to see φ, w and the polynomial f.")
    p, r = kernel.degree, kernel.coef0
    if r < 0 or p > HIGHEST_DEGREE:
        raise InputError(
            f"Real features need r ≥ 0, and are written out up to degree {HIGHEST_DEGREE}."
        )
    powers = [
        k for k in product(range(p + 1), repeat=features) if sum(k) == p or (r and sum(k) < p)
    ]
    # Sort by degree. With a constant, mixed terms come before pure ones, as in the XOR example.
    powers.sort(key=lambda k: (sum(k), bool(r) and min(k) == 0, -k[0]))
    multinomials = [
        math.factorial(p) // math.prod(map(math.factorial, (*k, p - sum(k)))) for k in powers
    ]
    degrees = np.sum(powers, axis=1)
    return FeatureMap(
        np.array(powers),
        np.sqrt(np.array(multinomials, float) * r ** (p - degrees) * kernel.gamma**degrees),
    )


def feature_count(features: int, degree: int, constant: bool) -> int:
    return math.comb(features + degree - (not constant), degree)

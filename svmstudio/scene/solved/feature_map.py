"""The explicit features of the linear and polynomial kernels."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from svmstudio.base import Floats, InputError, Ints
from svmstudio.svm.kernels import Kernel, Linear, Polynomial
from svmstudio.svm.machines.solution import Solution

HIGHEST_DEGREE = 20
_MAX_POWERS = 5000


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
    size = features if isinstance(kernel, Linear) else 0
    if isinstance(kernel, Polynomial):
        size = feature_count(features, kernel.degree, kernel.coef0 != 0)
    if size * features > _MAX_POWERS:
        raise InputError(
            f"With {features:,} inputs, this kernel has {size:,} features, which are too many to "
            "write out. The kernel gives their dot product without ever computing them."
        )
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
    powers = sorted(
        tuple(map(factors.count, range(features)))
        for degree in (range(p + 1) if r else [p])
        for factors in combinations_with_replacement(range(features), degree)
    )
    # Sort by degree. With a constant, mixed terms come before pure ones, as in the XOR example.
    powers.sort(key=lambda k: (sum(k), bool(r) and max(k) == sum(k), [-power for power in k]))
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

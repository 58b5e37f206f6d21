"""K = (γ x·x′ + r)^p"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from svmstudio.arrays import Floats, Ints
from svmstudio.kernels.base import Kernel, squared_norms
from svmstudio.kernels.loops import JitParams, fill_powers
from svmstudio.parameters import Parameter

_MAX_EXPANDED = 10


@dataclass(frozen=True)
class Polynomial(Kernel):
    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0

    name = "poly"
    title = "Poly"
    formula = "<i>K</i> = (<i>γ</i> <i>x</i>·<i>x</i>′ + <i>r</i>)<sup><i>p</i></sup>"
    help = "A boundary that is a polynomial curve of degree p."
    featured = True
    libsvm = (1, "polynomial")
    parameters = (
        Parameter(
            "degree", "Degree p", "The highest power of the coordinates that f may use.",
            slider=(1, 10), ends=("simple", "flexible"),
            logarithmic=False, integer=True, minimum=0, maximum=100, search=(1, 8),
            libsvm_flag="-d",
        ),
        Parameter(
            "gamma", "Scale γ", "Multiplies the dot product.", slider=(0.01, 100), libsvm_flag="-g"
        ),
        Parameter(
            "coef0", "Constant r",
            "Mixes in the lower powers; 0 keeps only degree p. Below 0 the kernel is indefinite.",
            slider=(0, 10), logarithmic=False, libsvm_flag="-r",
        ),
    )  # fmt: skip

    @classmethod
    def fit_defaults(cls, n_features: int) -> dict[str, float]:
        return {"degree": 3, "gamma": 1 / n_features, "coef0": 0.0}

    @property
    def is_psd(self) -> bool:
        return self.coef0 >= 0

    @property
    def jit_params(self) -> JitParams:
        return float(self.gamma), float(self.coef0), int(self.degree), 0.0

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        fill_powers(out, points, columns, self.gamma, self.coef0, self.degree)

    def diagonal(self, points: Floats) -> Floats:
        return (self.gamma * squared_norms(points) + self.coef0) ** self.degree

    def features(self, points: Floats) -> Floats | None:
        """The monomials of points in the plane, where there are far fewer of them than points."""
        p = self.degree
        few = p <= _MAX_EXPANDED and 4 * (p + 1) * (p + 2) < len(points)
        if not (few and self.is_psd and points.shape[1] == 2):
            return None
        powers = np.ones((p + 1, 2, len(points)))
        scaled = np.multiply(points.T, math.sqrt(self.gamma), order="C")
        for k in range(p):
            np.multiply(powers[k], scaled, out=powers[k + 1])
        i, j, ways = _monomials(p)
        factors = np.sqrt(ways * float(self.coef0) ** (p - i - j))
        rows: Floats = powers[i, 0]
        rows *= powers[j, 1]
        rows *= factors[:, None]
        return rows.T

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """f is a polynomial: find its coefficients once, and the grid is two matrix products."""
        p = self.degree

        def powers(values: Floats) -> Floats:
            return np.vander(math.sqrt(self.gamma) * values, p + 1, increasing=True)

        moments = (powers(centres[:, 1]).T * weights) @ powers(centres[:, 0])
        coefficients = np.zeros((p + 1, p + 1))
        i, j, ways = _monomials(p)
        coefficients[i, j] = ways * float(self.coef0) ** (p - i - j) * moments[i, j]
        return powers(ys) @ coefficients @ powers(xs).T


@cache
def _monomials(degree: int) -> tuple[Ints, Ints, Floats]:
    """The powers i and j of each term uⁱvʲ of (u + v + r)^degree, and its multinomial count."""
    pairs = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i)]
    ways = [float(math.comb(degree, i) * math.comb(degree - i, j)) for i, j in pairs]
    first, second = np.array(pairs).T
    return first, second, np.array(ways)

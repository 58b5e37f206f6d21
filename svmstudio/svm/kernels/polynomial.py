"""The polynomial kernel, K = (γ x·x′ + r)^p."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from svmstudio.base import Floats, Ints
from svmstudio.base.parameters import Parameter
from svmstudio.svm.kernels.base import Kernel
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.kernels.loops import JitParams, dots_to_powers, fill_powers
from svmstudio.svm.kernels.products import dots, squared_norms

_MAX_EXPANDED_DEGREE = 10


@dataclass(frozen=True)
class Polynomial(Kernel):
    """The kernel (γ x·x′ + r)^p, where p is `degree` and r is `coef0`."""

    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0

    name = "poly"
    title = "Poly"
    formula = "<i>K</i> = (<i>γ</i> <i>x</i>·<i>x</i>′ + <i>r</i>)<sup><i>p</i></sup>"
    numpy_source = "({gamma} * np.sum(x * z, axis=-1) + {coef0}) ** {degree}"
    help = "The polynomial kernel measures similarity by a power of the dot product."
    featured = True
    libsvm = (1, "polynomial")
    parameters = (
        Parameter(
            "degree", "Degree p", "This is the highest power of the coordinates that f may use.",
            slider=(1, 10), ends=("simple", "flexible"),
            logarithmic=False, integer=True, minimum=0, maximum=100, search=(1, 8),
            term="degree", effects=("fewer bends are possible", "more bends are possible"),
            libsvm_flag="-d",
        ),
        Parameter(
            "gamma", "Scale γ", "This number multiplies the dot product.",
            slider=(0.01, 100), libsvm_flag="-g", term="gamma",
        ),
        Parameter(
            "coef0", "Constant r",
            "This mixes in the lower powers. Below 0, the kernel is indefinite.",
            slider=(0, 10), logarithmic=False, libsvm_flag="-r", term="coef0",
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
        gamma, coef0, degree, _ = self.jit_params
        fill_powers(out, points, columns, gamma, coef0, degree)

    def fill_by_product(self, out: Floats, left: Floats, right: Floats) -> None:
        dots(left, right, out)
        dots_to_powers(out, len(right), *self.jit_params[:3])

    def diagonal(self, points: Floats) -> Floats:
        return (self.gamma * squared_norms(points) + self.coef0) ** self.degree

    def features(self, points: Floats) -> Floats | None:
        """Return the monomials of points in the plane, if they are far fewer than the points."""
        p = self.degree
        worthwhile = p <= _MAX_EXPANDED_DEGREE and 4 * (p + 1) * (p + 2) < len(points)
        if not (worthwhile and self.is_psd and points.shape[1] == 2):
            return None
        powers = np.ones((p + 1, 2, len(points)))
        scaled = np.multiply(points.T, math.sqrt(self.gamma), order="C")
        for k in range(p):
            np.multiply(powers[k], scaled, out=powers[k + 1])
        i, j, counts = _monomials(p)
        factors = np.sqrt(counts * float(self.coef0) ** (p - i - j))
        rows: Floats = powers[i, 0]
        rows *= powers[j, 1]
        rows *= factors[:, None]
        return rows.T

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        return self._sum_of_powers(centres, weights, xs, ys, np.full(len(centres), self.coef0))

    def slice_sum(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, cut: Cut
    ) -> Floats:
        constants = self.coef0 + self.gamma * cut.fixed_dots(centres)
        return self._sum_of_powers(cut.varying(centres), weights, xs, ys, constants)

    def _sum_of_powers(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, constants: Floats
    ) -> Floats:
        """Return the sum on a grid, from the coefficients of its monomials.

        Each centre has its own constant r.
        """
        p = self.degree

        def powers(values: Floats) -> Floats:
            return np.vander(math.sqrt(self.gamma) * values, p + 1, increasing=True)

        i, j, counts = _monomials(p)
        terms = powers(centres[:, 1])[:, i] * powers(centres[:, 0])[:, j]
        terms *= np.vander(constants, p + 1, increasing=True)[:, p - i - j]
        coefficients = np.zeros((p + 1, p + 1))
        coefficients[i, j] = counts * (weights @ terms)
        return powers(ys) @ coefficients @ powers(xs).T


@cache
def _monomials(degree: int) -> tuple[Ints, Ints, Floats]:
    """Return the powers i and j and the multinomial count of each uⁱvʲ in (u + v + r)^degree."""
    pairs = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i)]
    counts = [float(math.comb(degree, i) * math.comb(degree - i, j)) for i, j in pairs]
    first, second = np.array(pairs).T
    return first, second, np.array(counts)

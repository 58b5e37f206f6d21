"""K = (γ x·x′ + r)^p"""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.compiling import compiled
from svmstudio.kernels.base import Kernel, squared_norms
from svmstudio.kernels.loops import fill_dots
from svmstudio.parameters import Parameter


@dataclass(frozen=True)
class Polynomial(Kernel):
    degree: int = 2
    gamma: float = 1.0
    coef0: float = 1.0

    name = "poly"
    title = "Poly"
    formula = "<i>K</i> = (<i>γ</i> <i>x</i>·<i>x</i>′ + <i>r</i>)<sup><i>p</i></sup>"
    parameters = (
        Parameter(
            "degree", "Degree p", "The highest power of the coordinates that f may use.",
            slider=(1, 10), ends=("simple", "flexible"),
            logarithmic=False, whole=True, least=0, most=100,
        ),
        Parameter("gamma", "Scale γ", "Multiplies the dot product.", slider=(0.01, 100)),
        Parameter(
            "coef0", "Constant r",
            "Mixes in the lower powers; 0 keeps only degree p. Below 0 the kernel is indefinite.",
            slider=(0, 10), logarithmic=False,
        ),
    )  # fmt: skip

    @property
    def positive(self) -> bool:
        return self.coef0 >= 0

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        _fill(out, points, columns, self.gamma, self.coef0, self.degree)

    def diagonal(self, points: Floats) -> Floats:
        return (self.gamma * squared_norms(points) + self.coef0) ** self.degree

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """f is a polynomial: find its coefficients once, and the grid is two matrix products."""
        p = self.degree

        def powers(values: Floats) -> Floats:
            return np.vander(math.sqrt(self.gamma) * values, p + 1, increasing=True)

        moments = (powers(centres[:, 1]).T * weights) @ powers(centres[:, 0])
        coefficients = np.zeros((p + 1, p + 1))
        for i in range(p + 1):
            for j in range(p + 1 - i):
                ways = math.comb(p, i) * math.comb(p - i, j)
                coefficients[i, j] = ways * self.coef0 ** (p - i - j) * moments[i, j]
        return powers(ys) @ coefficients @ powers(xs).T


@compiled
def _fill(
    out: Floats, points: Floats, columns: Floats, gamma: float, coef0: float, degree: int
) -> None:
    fill_dots(out, points, columns)
    base = np.empty(columns.shape[1])
    for i in range(len(points)):
        for j in range(len(base)):
            base[j] = gamma * out[i, j] + coef0
            out[i, j] = base[j] if degree > 0 else 1.0
        for _ in range(degree - 1):
            for j in range(len(base)):
                out[i, j] *= base[j]

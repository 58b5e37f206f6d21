"""The sigmoid kernel, K = tanh(γ x·x′ + r)."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.compiling import compiled
from svmstudio.base.parameters import Parameter
from svmstudio.svm.kernels.base import Kernel
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.kernels.loops import fill_dots
from svmstudio.svm.kernels.products import dots, squared_norms

_MAX_EXPONENT = 700


@dataclass(frozen=True)
class Sigmoid(Kernel):
    """The kernel tanh(γ x·x′ + r), which is not positive semi-definite in general."""

    gamma: float = 0.5
    coef0: float = -1.0

    name = "sigmoid"
    title = "Sigmoid"
    formula = "<i>K</i> = tanh(<i>β</i><sub>0</sub> <i>x</i>·<i>x</i>′ + <i>β</i><sub>1</sub>)"
    numpy_source = "np.tanh({gamma} * np.sum(x * z, axis=-1) + {coef0})"
    help = "The sigmoid kernel measures similarity by an S-shaped function of the dot product."
    featured = True
    libsvm = (3, "sigmoid")
    parameters = (
        Parameter(
            "gamma", "Slope β₀", "This sets how steep tanh is. LIBSVM calls it γ.",
            slider=(0.001, 10), ends=("nearly linear", "steep"),
            search=(10**-2.5, 10), search_scaling=-2, libsvm_flag="-g", term="beta",
        ),
        Parameter(
            "coef0", "Shift β₁", "This sets where tanh crosses zero. LIBSVM calls it r, or coef0.",
            slider=(-5, 5), logarithmic=False, libsvm_flag="-r", term="beta",
        ),
    )  # fmt: skip

    @classmethod
    def fit_defaults(cls, n_features: int) -> dict[str, float]:
        return {"gamma": 1 / n_features, "coef0": 0.0}

    @property
    def is_psd(self) -> bool:
        return False

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        fill_dots(out, points, columns)
        self._dots_to_tanh(out)

    def fill_by_product(self, out: Floats, left: Floats, right: Floats) -> None:
        dots(left, right, out)
        self._dots_to_tanh(out)

    def _dots_to_tanh(self, out: Floats) -> None:
        out *= self.gamma
        out += self.coef0
        np.tanh(out, out=out)

    def diagonal(self, points: Floats) -> Floats:
        return np.tanh(self.gamma * squared_norms(points) + self.coef0)

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        return self._sum_of_tanh(centres, weights, xs, ys, np.full(len(centres), self.coef0))

    def slice_sum(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, cut: Cut
    ) -> Floats:
        shifts = self.coef0 + self.gamma * cut.fixed_dots(centres)
        return self._sum_of_tanh(cut.varying(centres), weights, xs, ys, shifts)

    def _sum_of_tanh(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, shifts: Floats
    ) -> Floats:
        """Return the sum on a grid, where each centre has its own shift r.

        It computes exp only along the two axes, because tanh(u + v) = 1 − 2/(1 + e²ᵘe²ᵛ).
        """
        us = self.gamma * np.outer(centres[:, 0], xs) + shifts[:, None]
        vs = self.gamma * np.outer(centres[:, 1], ys)
        field = np.zeros((len(ys), len(xs)))
        if 2 * max(np.abs(us).max(initial=0), np.abs(vs).max(initial=0)) <= _MAX_EXPONENT:
            _add_tanh(field, np.exp(2 * us), np.exp(2 * vs), weights)
        else:
            for u, v, weight in zip(us, vs, weights, strict=True):
                field += weight * np.tanh(v[:, None] + u)
        return field


@compiled
def _add_tanh(field: Floats, x_factors: Floats, y_factors: Floats, weights: Floats) -> None:
    for row in range(field.shape[0]):
        for i in range(len(weights)):
            factor, weight = y_factors[i, row], weights[i]
            for column in range(field.shape[1]):
                field[row, column] += weight * (1 - 2 / (1 + factor * x_factors[i, column]))

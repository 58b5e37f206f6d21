"""The RBF kernel, K = exp(−γ‖x−x′‖²), which is shown with the width σ, where γ = 1/(2σ²)."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.arrays import Floats
from svmstudio.kernels import products
from svmstudio.kernels.base import Kernel
from svmstudio.kernels.cut import Cut
from svmstudio.kernels.loops import GAUSSIAN, JitParams, fill_gaussians
from svmstudio.parameters import Parameter

SIGMA = Parameter(
    "sigma", "Width σ", "This sets how far one point's influence reaches.",
    slider=(0.03, 30), ends=("wiggly", "smooth"), minimum=1e-100, maximum=1e100,
    search=(10, 10**-1.33), search_scaling=1, term="sigma",
    effects=("each point influences a smaller area", "each point influences a larger area"),
)  # fmt: skip


def gamma_of(sigma: float) -> float:
    return 0.5 / sigma**2


@dataclass(frozen=True)
class Notation:
    """One way to write the RBF width: γ = 1/(factor·σ²), or γ itself if there is no factor."""

    short: str
    exponent: str
    factor: float | None

    @property
    def symbol(self) -> str:
        return "σ" if self.factor else "γ"

    def value(self, gamma: float) -> float:
        return float(f"{(self.factor * gamma) ** -0.5:.12g}") if self.factor else gamma

    def gamma(self, value: float) -> float:
        return 1 / (self.factor * value**2) if self.factor else value


_DISTANCE = "‖<i>x</i>−<i>x</i>′‖<sup>2</sup>"
NOTATIONS = {
    "2sigma2": Notation("−d²/2σ²", f"{_DISTANCE} / 2<i>σ</i><sup>2</sup>", 2),
    "sigma2": Notation("−d²/σ²", f"{_DISTANCE} / <i>σ</i><sup>2</sup>", 1),
    "gamma": Notation("−γd²", f"<i>γ</i> {_DISTANCE}", None),
}


@dataclass(frozen=True)
class Rbf(Kernel):
    """The Gaussian radial basis function kernel, exp(−γ‖x−x′‖²)."""

    gamma: float = 0.5

    name = "rbf"
    title = "RBF"
    formula = f"<i>K</i> = exp(−{NOTATIONS['2sigma2'].exponent})"
    help = "The RBF kernel treats points as similar when they are close together."
    featured = universal = True
    libsvm = (2, "rbf")
    parameters = (
        Parameter(
            "gamma",
            "Sharpness γ",
            "This sets how quickly influence falls with distance. It equals 1/(2σ²).",
            term="gamma",
            effects=SIGMA.effects[::-1],
            slider=(1e-3, 1e3),
            ends=("smooth", "wiggly"),
            libsvm_flag="-g",
        ),
    )

    @classmethod
    def fit_defaults(cls, n_features: int) -> dict[str, float]:
        return {"gamma": 1 / n_features}

    @property
    def searched(self) -> Parameter:
        return SIGMA

    @property
    def width(self) -> float:
        return math.sqrt(0.5 / self.gamma)

    @property
    def jit_params(self) -> JitParams:
        return float(self.gamma), 0.0, GAUSSIAN, 0.0

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        fill_gaussians(out, points, columns, float(self.gamma))

    def fill_by_product(self, out: Floats, left: Floats, right: Floats) -> None:
        products.gaussians(left, right, float(self.gamma), out)

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """Return the sum on a grid as one matrix product, since K has a factor for each axis."""
        x_factors = self.matrix(centres[:, :1].copy(), xs[:, None])
        y_factors = self.matrix(centres[:, 1:].copy(), ys[:, None])
        for factor in (x_factors, y_factors):
            factor[factor < 1e-150] = 0  # Their products would be denormal, which is slow.
        return (y_factors.T * weights) @ x_factors

    def slice_sum(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, cut: Cut
    ) -> Floats:
        """Return the sum on a slice, where a centre's distance from it only lowers its weight."""
        dimmed = weights * np.exp(-self.gamma * cut.squared_distances(centres))
        return self.grid_sum(cut.varying(centres), dimmed, xs, ys)

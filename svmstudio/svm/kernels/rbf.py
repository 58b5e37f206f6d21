"""The RBF kernel, K = exp(−γ‖x−x′‖²), which is shown with the width σ, where γ = 1/(2σ²)."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.parameters import Parameter
from svmstudio.base.sparse_points import is_sparse
from svmstudio.svm.kernels import products
from svmstudio.svm.kernels.base import Kernel
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.kernels.loops import GAUSSIAN, JitParams, fill_gaussians

SIGMA = Parameter(
    "sigma", "Width σ", "This sets how far one point's influence reaches.",
    slider=(0.03, 30), ends=("wiggly", "smooth"), minimum=1e-100, maximum=1e100,
    search=(10, 10**-1.33), search_scaling=1, term="sigma",
    effects=("each point influences a smaller area", "each point influences a larger area"),
)  # fmt: skip


# With this spacing, in units of 1/√γ, and this many nodes beyond each end, the sum is exact.
NODE_SPACING, EXTRA_NODES = 0.26, 16
_MIN_CENTRES_FOR_NODES = 300
# Points that are further apart, in γd², would lose the digits of their differences to a shift.
_MAX_CENTRED_REACH = 1e4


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
    numpy_source = "np.exp(-{gamma} * np.sum((x - z) ** 2, axis=-1))"
    help = "The RBF kernel treats points as similar when they are close together."
    featured = universal = True
    libsvm = (2, "rbf")
    grid_batch = 1024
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

    def better_origin(self, points: Floats) -> Floats | None:
        """Return the mean of wide data, so that each block need not be centred on its own."""
        if is_sparse(points) or not products.is_worthwhile(points, points, np.float32):
            return None
        centre = products.distant_centre(points, self.gamma)
        reach = self.gamma * np.square(np.ptp(points, axis=0)).sum() if centre is not None else 0
        return centre if reach < _MAX_CENTRED_REACH else None

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        """Return the sum on a grid as one matrix product, since K has a factor for each axis."""
        x_nodes, y_nodes = self._nodes(centres[:, 0], xs), self._nodes(centres[:, 1], ys)
        if x_nodes is None or y_nodes is None:
            weighted = self._factors(centres[:, 1], ys).T * weights
            return weighted @ self._factors(centres[:, 0], xs)
        # Along an axis, K is a sum over nodes of two narrower Gaussians, as in `fast_gauss`.
        narrower, corner = Rbf(2 * self.gamma), centres[0]
        on_nodes = (
            narrower._factors(centres[:, 1] - corner[1], y_nodes).T * weights
        ) @ narrower._factors(centres[:, 0] - corner[0], x_nodes)
        on_nodes *= 4 * NODE_SPACING**2 / math.pi
        y_factors = narrower._factors(ys - corner[1], y_nodes)
        return y_factors @ on_nodes @ narrower._factors(x_nodes, xs - corner[0])

    def _factors(self, rows: Floats, columns: Floats) -> Floats:
        """Return the kernel matrix of two sets of positions on one axis."""
        factors = self.matrix(rows[:, None].copy(), columns[:, None])
        factors[factors < 1e-150] = 0  # Their products would be denormal, which is slow.
        return factors

    def _nodes(self, centres: Floats, ticks: Floats) -> Floats | None:
        """Return nodes that span an axis, from its first centre, if they are few enough to help."""
        if len(centres) < _MIN_CENTRES_FOR_NODES or not len(ticks):
            return None
        spacing, positions = NODE_SPACING / math.sqrt(self.gamma), np.append(centres, ticks)
        first, last = (np.array([positions.min(), positions.max()]) - centres[0]) / spacing
        if not last - first + 2 * EXTRA_NODES < len(ticks) / 2:
            return None
        return spacing * np.arange(math.floor(first) - EXTRA_NODES, last + EXTRA_NODES + 1)

    def slice_sum(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, cut: Cut
    ) -> Floats:
        """Return the sum on a slice, where a centre's distance from it only lowers its weight."""
        dimmed = weights * np.exp(-self.gamma * cut.squared_distances(centres))
        return self.grid_sum(cut.varying(centres), dimmed, xs, ys)

"""The Laplacian kernel, K = exp(−γ‖x−x′‖), with the Euclidean norm."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats
from svmstudio.base.parameters import Parameter
from svmstudio.svm.kernels.base import Kernel


@dataclass(frozen=True)
class Laplacian(Kernel):
    """The kernel exp(−γ‖x−x′‖). scikit-learn's kernel of this name uses the L1 norm instead."""

    gamma: float = 1.0

    name = "laplacian"
    title = "Laplacian"
    formula = "<i>K</i> = exp(−<i>γ</i> ‖<i>x</i>−<i>x</i>′‖)"
    help = "The Laplacian kernel treats close points as similar, with a sharper peak than RBF."
    universal = True
    numpy_source = "np.exp(-{gamma} * np.linalg.norm(x - z, axis=-1))"
    parameters = (
        Parameter(
            "gamma", "Sharpness γ", "This sets how quickly influence falls with distance.",
            slider=(0.01, 100), ends=("smooth", "wiggly"), search=(0.03, 30), search_scaling=-1,
            term="gamma",
        ),
    )  # fmt: skip

    @classmethod
    def fit_defaults(cls, n_features: int) -> dict[str, float]:
        return {"gamma": 1 / n_features}

    @property
    def width(self) -> float:
        return 1 / self.gamma

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        from scipy.spatial.distance import cdist  # It is slow to import.

        np.exp(-self.gamma * cdist(points, columns.T), out=out)

    def diagonal(self, points: Floats) -> Floats:
        return np.ones(len(points))

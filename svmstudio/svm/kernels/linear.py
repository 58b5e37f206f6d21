"""The linear kernel, K = x·x′."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats
from svmstudio.svm.kernels.base import Kernel
from svmstudio.svm.kernels.cut import Cut
from svmstudio.svm.kernels.loops import JitParams, fill_dots
from svmstudio.svm.kernels.products import dots, squared_norms


@dataclass(frozen=True)
class Linear(Kernel):
    """The dot product of two points, which gives a straight boundary."""

    name = "linear"
    title = "Linear"
    formula = "<i>K</i> = <i>x</i>·<i>x</i>′"
    numpy_source = "np.sum(x * z, axis=-1)"
    help = (
        "The linear kernel treats points as similar when they lie in the same direction from "
        "(0, 0), because their dot product is then large."
    )
    featured = True
    libsvm = (0, "linear")

    @property
    def jit_params(self) -> JitParams:
        return 1.0, 0.0, 1, 0.0

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        fill_dots(out, points, columns)

    def fill_by_product(self, out: Floats, left: Floats, right: Floats) -> None:
        dots(left, right, out)

    def diagonal(self, points: Floats) -> Floats:
        return squared_norms(points)

    def features(self, points: Floats) -> Floats:
        return points

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        total: Floats = (points @ (weights @ centres).T).T
        return total

    def grid_sum(self, centres: Floats, weights: Floats, xs: Floats, ys: Floats) -> Floats:
        w = weights @ centres
        field: Floats = np.add.outer(w[1] * ys, w[0] * xs)
        return field

    def slice_sum(
        self, centres: Floats, weights: Floats, xs: Floats, ys: Floats, cut: Cut
    ) -> Floats:
        constant = float(weights @ cut.fixed_dots(centres))
        return self.grid_sum(cut.varying(centres), weights, xs, ys) + constant

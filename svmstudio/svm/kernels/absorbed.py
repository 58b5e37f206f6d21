"""The kernel K + 1, whose constant feature gives an offset that is penalised like w."""

from dataclasses import dataclass

from svmstudio.base import Floats
from svmstudio.svm.kernels.base import Kernel
from svmstudio.svm.kernels.loops import JitParams


@dataclass(frozen=True)
class Absorbed(Kernel):
    """A kernel with 1 added to every value, which absorbs the offset b into the weights."""

    inner: Kernel

    @property
    def is_psd(self) -> bool:
        return self.inner.is_psd

    @property
    def jit_params(self) -> JitParams | None:
        inner = self.inner.jit_params
        return inner and (*inner[:3], inner[3] + 1)

    def fill(self, out: Floats, points: Floats, columns: Floats) -> None:
        self.inner.fill(out, points, columns)
        out += 1

    def fill_matrix(self, out: Floats, left: Floats, right: Floats) -> None:
        self.inner.fill_matrix(out, left, right)
        out += 1

    def diagonal(self, points: Floats) -> Floats:
        return self.inner.diagonal(points) + 1

    def weighted_sum(self, centres: Floats, weights: Floats, points: Floats) -> Floats:
        return self.inner.weighted_sum(centres, weights, points) + float(weights.sum())

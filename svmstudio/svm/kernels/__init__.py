"""Kernel functions, and their fast evaluation on a grid."""

from svmstudio.svm.kernels.base import Kernel
from svmstudio.svm.kernels.formula import Formula
from svmstudio.svm.kernels.laplacian import Laplacian
from svmstudio.svm.kernels.linear import Linear
from svmstudio.svm.kernels.polynomial import Polynomial
from svmstudio.svm.kernels.rbf import Rbf
from svmstudio.svm.kernels.sigmoid import Sigmoid

# Keywords, flags, controls, stored keys, tuning and exports all follow from this table.
KERNELS: dict[str, type[Kernel]] = {
    Linear.name: Linear,
    Polynomial.name: Polynomial,
    Rbf.name: Rbf,
    Sigmoid.name: Sigmoid,
    Laplacian.name: Laplacian,
}


def featured_kernels() -> list[str]:
    """Return the names of the kernels that have a button on the first screen."""
    return [name for name, kernel in KERNELS.items() if kernel.featured]


__all__ = [
    "KERNELS",
    "Formula",
    "Kernel",
    "Linear",
    "Polynomial",
    "Rbf",
    "Sigmoid",
    "featured_kernels",
]

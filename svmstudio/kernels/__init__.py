"""Kernel functions, and their fast evaluation on a grid."""

from svmstudio.kernels.base import Kernel
from svmstudio.kernels.formula import Formula
from svmstudio.kernels.laplacian import Laplacian
from svmstudio.kernels.linear import Linear
from svmstudio.kernels.polynomial import Polynomial
from svmstudio.kernels.rbf import Rbf
from svmstudio.kernels.sigmoid import Sigmoid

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

"""Kernel functions, and their fast evaluation on a grid."""

from svmstudio.kernels.base import Kernel
from svmstudio.kernels.formula import Formula
from svmstudio.kernels.linear import Linear
from svmstudio.kernels.polynomial import Polynomial
from svmstudio.kernels.rbf import Rbf
from svmstudio.kernels.sigmoid import Sigmoid

KERNELS: dict[str, type[Kernel]] = {
    Linear.name: Linear,
    Polynomial.name: Polynomial,
    Rbf.name: Rbf,
    Sigmoid.name: Sigmoid,
}

__all__ = ["KERNELS", "Formula", "Kernel", "Linear", "Polynomial", "Rbf", "Sigmoid"]

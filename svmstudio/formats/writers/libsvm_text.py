"""How LIBSVM spells points, kernels and scaling."""

import sys
from dataclasses import fields

from svmstudio.arrays import Floats
from svmstudio.errors import InputError
from svmstudio.formats.table import spelt
from svmstudio.kernels import Kernel
from svmstudio.machines.scaling import Scaling

KERNEL_TYPES = {"linear": "linear", "poly": "polynomial", "rbf": "rbf", "sigmoid": "sigmoid"}
"""Our names and LIBSVM's, in the order that svm-train's -t counts them."""


def kernel_settings(kernel: Kernel, program: str) -> dict[str, str]:
    """Degree, gamma and coef0, as far as the kernel has them. A typed kernel is refused."""
    if kernel.name not in KERNEL_TYPES:
        raise InputError(
            f"{program} has no kernel that is typed as a formula. Choose the linear, polynomial, "
            "RBF or sigmoid kernel, or export the points with their f as CSV."
        )
    return {field.name: spelt(float(getattr(kernel, field.name))) for field in fields(kernel)}


def sparse_line(start: str, point: Floats) -> str:
    """Zeros are left out, except in the last feature, which shows how many there are."""
    # LIBSVM's readers reject a subnormal number.
    values = [value if abs(value) >= sys.float_info.min else 0.0 for value in point.tolist()]
    last = len(values)
    pairs = (f"{i}:{spelt(value)}" for i, value in enumerate(values, 1) if value or i == last)
    return " ".join([start, *pairs])


def range_lines(scaling: Scaling) -> list[str]:
    """For svm-scale -r. It does not clip, so mapping mean ± deviation to ±1 standardises."""
    pairs = enumerate(zip(scaling.means, scaling.deviations, strict=True), 1)
    ends = [f"{i} {spelt(float(mean - by))} {spelt(float(mean + by))}" for i, (mean, by) in pairs]
    return ["x", "-1 1", *ends]


def file_of(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode("ascii")

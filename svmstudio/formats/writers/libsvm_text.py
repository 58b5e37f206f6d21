"""How LIBSVM spells points, kernels and scaling."""

import sys

from svmstudio.arrays import Floats
from svmstudio.errors import InputError
from svmstudio.formats.table import spelt
from svmstudio.kernels import Formula, Kernel
from svmstudio.machines.scaling import Scaling


def libsvm_kernel(kernel: Kernel) -> tuple[int, str]:
    """Return the kernel's number and name in LIBSVM, or refuse one that LIBSVM does not have."""
    if kernel.libsvm is None:
        raise missing_kernel(kernel, "LIBSVM")
    return kernel.libsvm


def missing_kernel(kernel: Kernel, program: str) -> InputError:
    typed = isinstance(kernel, Formula)
    which = "kernel that is typed as a formula" if typed else f"{kernel.title} kernel"
    return InputError(
        f"{program} has no {which}. Choose the linear, polynomial, RBF or sigmoid kernel, or "
        "export the points with their f as CSV."
    )


def kernel_settings(kernel: Kernel) -> dict[str, str]:
    return {name: spelt(float(value)) for name, value in kernel.values.items()}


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

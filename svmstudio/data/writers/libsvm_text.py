"""Name kernels and encode lines as LIBSVM does."""

from svmstudio.base import InputError
from svmstudio.data.tables.table import format_number
from svmstudio.svm.kernels import Formula, Kernel


def libsvm_kernel(kernel: Kernel) -> tuple[int, str]:
    """Return the kernel's number and name in LIBSVM, or refuse one that LIBSVM does not have."""
    if kernel.libsvm is None:
        raise missing_kernel(kernel, "LIBSVM")
    return kernel.libsvm


def missing_kernel(kernel: Kernel, program: str) -> InputError:
    is_formula = isinstance(kernel, Formula)
    description = "kernel that is typed as a formula" if is_formula else f"{kernel.title} kernel"
    return InputError(
        f"{program} has no {description}. Choose the linear, polynomial, RBF or sigmoid kernel, or "
        "export the points as CSV, which includes their decision values f."
    )


def kernel_settings(kernel: Kernel) -> dict[str, str]:
    return {name: format_number(float(value)) for name, value in kernel.values.items()}


def encode_lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode("ascii")

"""Find the scikit-learn estimator that solves the same problem as each machine."""

from dataclasses import dataclass, field

from svmstudio.base import InputError
from svmstudio.data.writers.libsvm_text import kernel_settings, missing_kernel
from svmstudio.data.writers.retraining import machine_settings
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.svm.kernels import Kernel, Linear
from svmstudio.svm.machines.machine import MAX_DENSE_POINTS, Estimator
from svmstudio.svm.machines.table import MACHINES

_ALTERNATIVE = "or save the LIBSVM model file"


@dataclass(frozen=True)
class Call:
    """A constructor call, with its arguments as source text."""

    module: str
    name: str
    arguments: dict[str, str] = field(default_factory=dict)
    comment: str = ""

    def __str__(self) -> str:
        arguments = (f"**{v}" if k == "**" else f"{k}={v}" for k, v in self.arguments.items())
        return f"{self.name}({', '.join(arguments)})"


def estimator_for(trained: TrainedModel) -> Estimator:
    """Return the estimator that the machine declares for its offset, or refuse the export."""
    options = trained.fitted.options
    machine = MACHINES[options.model]
    for estimator in machine.estimators:
        if options.offset in estimator.offsets:
            return estimator
    allowed = " or ".join(offset for other in machine.estimators for offset in other.offsets)
    remedy = f"Set the offset to {allowed}" if allowed else "Choose another model"
    raise InputError(f"{machine.no_estimator} {remedy}, {_ALTERNATIVE}.")


def estimator_steps(trained: TrainedModel) -> list[Call]:
    """Return the steps of a pipeline that takes scaled points.

    For a classifier, the last step solves one binary problem.
    """
    options, estimator = trained.fitted.options, estimator_for(trained)
    wraps_libsvm = estimator.module == "svm" and estimator.takes_kernel
    kernel = _kernel_arguments(options.kernel, wraps_libsvm)
    if kernel.get("degree") == "0" and not wraps_libsvm:
        raise InputError(
            "For this model scikit-learn needs a polynomial of degree 1 or more. Raise the degree."
        )
    values = machine_settings(trained)
    values |= {
        "intercept": str(options.offset == "free"),
        "functions": str(len(trained.fitted.solutions)),
    }
    arguments = {name: source.format(**values) for name, source in estimator.arguments.items()}
    if estimator.takes_kernel:
        return [Call(estimator.module, estimator.name, kernel | arguments, estimator.comment)]
    linear = Call(estimator.module, estimator.name, arguments, estimator.comment)
    return [*_feature_map(trained, kernel), linear]


def kernel_source(kernel: Kernel) -> str:
    """Return K as NumPy code, for points `x` and `z` with their coordinates on the last axis."""
    if not kernel.numpy_source:
        raise missing_kernel(kernel, "scikit-learn")
    return kernel.numpy_source.format(**kernel_settings(kernel))


def _kernel_arguments(kernel: Kernel, wraps_libsvm: bool) -> dict[str, str]:
    if kernel.libsvm is not None:
        return {"kernel": repr(kernel.name), **kernel_settings(kernel)}
    function = f"lambda x, z: {kernel_source(kernel)}"
    # The estimators that wrap LIBSVM ask for a whole matrix, and the others for one value.
    return {
        "kernel": f"lambda X, Z: ({function})(X[:, None], Z[None])" if wraps_libsvm else function
    }


def _feature_map(trained: TrainedModel, kernel: dict[str, str]) -> list[Call]:
    """Return the pipeline steps that turn a linear machine into the kernel one."""
    options, steps = trained.fitted.options, []
    if not options.kernel.is_psd:
        raise InputError(
            "scikit-learn needs a feature map for this model and offset, and an indefinite kernel "
            f"has none. Choose another kernel or offset, {_ALTERNATIVE}."
        )
    if not isinstance(options.kernel, Linear):
        if len(trained.points) > MAX_DENSE_POINTS:
            raise InputError(
                "scikit-learn needs the whole kernel matrix for this offset, which is too large "
                f"for more than {MAX_DENSE_POINTS:,} points. Set the offset to free, "
                f"{_ALTERNATIVE}."
            )
        size = {"n_components": "len(X)", "random_state": "0"}
        comment = "With every point as a component, this feature map is exact."
        steps.append(Call("kernel_approximation", "Nystroem", kernel | size, comment))
    if options.offset == "absorbed":
        comment = "This adds a constant feature, whose weight is the absorbed offset."
        steps.append(Call("preprocessing", "PolynomialFeatures", {"degree": "1"}, comment))
    return steps

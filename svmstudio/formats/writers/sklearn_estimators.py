"""Which of scikit-learn's estimators solves the same problem as each machine."""

from dataclasses import dataclass, field

from svmstudio.errors import InputError
from svmstudio.formats.writers.libsvm_text import kernel_settings
from svmstudio.formats.writers.retraining import LIBSVM_MACHINES, machine_settings
from svmstudio.formats.writers.trained import Trained
from svmstudio.machines.table import MOST_DENSE_POINTS

_LIBSVM_CLASSES = dict(
    zip(LIBSVM_MACHINES, ("SVC", "NuSVC", "OneClassSVM", "SVR", "NuSVR"), strict=True)
)
_OTHERWISE = "or save the LIBSVM model file"


@dataclass(frozen=True)
class Call:
    """A constructor call, with its arguments as source text."""

    module: str
    name: str
    arguments: dict[str, str] = field(default_factory=dict)
    comment: str = ""

    def __str__(self) -> str:
        return f"{self.name}({', '.join(f'{k}={v}' for k, v in self.arguments.items())})"


def estimator_steps(trained: Trained) -> list[Call]:
    """The steps of a pipeline that takes scaled points. The last solves one part."""
    options = trained.fitted.options
    kernel = {"kernel": repr(options.kernel.name)}
    kernel |= kernel_settings(options.kernel, "scikit-learn")
    settings = machine_settings(trained)
    if options.model in LIBSVM_MACHINES and options.offset == "free":
        return [Call("svm", _LIBSVM_CLASSES[options.model], kernel | settings)]
    if kernel.get("degree") == "0":
        raise InputError(
            "For this model scikit-learn needs a polynomial of degree 1 or more. Raise the degree."
        )
    if options.model == "kpca":
        size = {"n_components": str(len(trained.fitted.solutions)), "eigen_solver": "'dense'"}
        comment = "The sign of each component is arbitrary, and may differ from SVM Studio's."
        return [Call("decomposition", "KernelPCA", size | kernel, comment)]
    if options.model == "rls" and options.offset == "none":
        return [Call("kernel_ridge", "KernelRidge", kernel | {"alpha": f"1 / {settings['C']}"})]
    linear = _linear_machine(trained, settings)
    return [*_feature_map(trained, kernel), linear]


def _linear_machine(trained: Trained, settings: dict[str, str]) -> Call:
    options = trained.fitted.options
    offset = {"fit_intercept": str(options.offset == "free")}
    if options.model == "fisher":
        raise InputError(
            f"scikit-learn has no kernel Fisher discriminant. Choose another model, {_OTHERWISE}."
        )
    if options.model == "rls":
        return Call("linear_model", "Ridge", {"alpha": f"1 / {settings['C']}"} | offset)
    if options.model == "logistic":
        newton = {"solver": "'newton-cg'", "tol": "1e-8", "max_iter": "1000"}
        return Call("linear_model", "LogisticRegression", settings | offset | newton)
    if options.offset == "free":
        raise InputError(
            "With the squared hinge loss scikit-learn always penalises the offset. "
            f"Make the offset absorbed or none, {_OTHERWISE}."
        )
    settings = settings | offset | {"max_iter": "10_000_000", "random_state": "0"}
    if options.model == "squared-hinge":
        return Call("svm", "LinearSVC", settings | {"dual": "False", "tol": "1e-8"})
    if options.model == "svr":
        return Call("svm", "LinearSVR", settings | {"dual": "True"})
    return Call("svm", "LinearSVC", {"loss": "'hinge'"} | settings | {"dual": "True"})


def _feature_map(trained: Trained, kernel: dict[str, str]) -> list[Call]:
    """The steps that make a linear machine into the kernel one."""
    options, steps = trained.fitted.options, []
    if not options.kernel.positive:
        raise InputError(
            "scikit-learn needs a feature map for this model and offset, and an indefinite kernel "
            f"has none. Choose another kernel or offset, {_OTHERWISE}."
        )
    if options.kernel.name != "linear":
        if len(trained.points) > MOST_DENSE_POINTS:
            raise InputError(
                "scikit-learn needs the whole kernel matrix for this offset, which is too large "
                f"past {MOST_DENSE_POINTS:,} points. Make the offset free, {_OTHERWISE}."
            )
        size = {"n_components": "len(X)", "random_state": "0"}
        comment = "With every point as a component, this feature map is exact."
        steps.append(Call("kernel_approximation", "Nystroem", kernel | size, comment))
    if options.offset == "absorbed":
        comment = "This adds a constant feature, whose weight is the absorbed offset."
        steps.append(Call("preprocessing", "PolynomialFeatures", {"degree": "1"}, comment))
    return steps

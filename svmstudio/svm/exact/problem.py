"""A small two-class problem whose numbers are all exact fractions."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import InputError
from svmstudio.svm.kernels import Linear, Polynomial
from svmstudio.svm.machines.data import PAIR_WITHOUT_WEIGHT, ClassPair, Data, divide
from svmstudio.svm.machines.options import Options, Task
from svmstudio.svm.machines.table import default_machine

Fractions = NDArray[np.object_]
"""An array of `Fraction` objects, on which NumPy's arithmetic is exact."""
Limit = Fraction | float
"""A fraction, or infinity."""

MAX_POINTS, MAX_FEATURES = 20, 20
# The answer has roughly as many digits as a whole row of the Gram matrix.
_MAX_DIGITS_IN_A_ROW = 1500


@dataclass(frozen=True, eq=False)
class ExactProblem:
    """The points and the settings of a support vector machine."""

    points: Fractions
    y: Fractions
    C: Limit
    limits: Fractions
    """Each multiplier's upper bound, which is C times the weight of its class."""
    degree: int | None
    """The degree of the polynomial kernel, or None for the linear kernel."""
    gamma: Fraction
    coef0: Fraction
    offset: str
    rows: tuple[int, ...]
    """The row of the data that each point came from."""
    class_names: tuple[str, str]

    def __len__(self) -> int:
        return len(self.y)

    @property
    def has_equality(self) -> bool:
        return self.offset == "free"

    @cached_property
    def gram(self) -> Fractions:
        """The kernel matrix, with 1 added if the offset is absorbed."""
        dots = self.points @ self.points.T
        kernel = dots if self.degree is None else (self.gamma * dots + self.coef0) ** self.degree
        return np.asarray(kernel + int(self.offset == "absorbed"))

    @cached_property
    def Q(self) -> Fractions:
        return np.asarray(np.outer(self.y, self.y) * self.gram)

    def slopes(self, alpha: Fractions) -> Fractions:
        """Return the gradient of the dual."""
        return np.asarray(1 - self.Q @ alpha)

    def dual(self, alpha: Fractions) -> Fraction:
        return Fraction(alpha.sum() - alpha @ self.Q @ alpha / 2)


def zeros(size: int) -> Fractions:
    return np.full(size, Fraction(0))


def check_model(options: Options) -> None:
    if options.model != default_machine(Task.CLASSIFY).name:
        raise InputError(
            "A worked solution is written only for the ordinary support vector classifier. "
            "Choose the model svc."
        )
    if not isinstance(options.kernel, Linear | Polynomial):
        raise InputError(
            "Only the linear and polynomial kernels give an answer in exact fractions. Choose one "
            "of those."
        )
    if not options.kernel.is_psd:
        raise InputError(
            "With a negative constant r (coef0), the dual can have several local maxima, so no "
            "answer can be verified. Choose a constant of at least 0."
        )


def exact_problem(
    data: Data, options: Options, pair: ClassPair | None = None, typed: Iterable[Fraction] = ()
) -> ExactProblem:
    """Return the problem in fractions. Each number is a decimal, unless it is one of `typed`."""
    known = {float(fraction): fraction for fraction in typed}

    def fraction_of(value: float) -> Fraction:
        # The shortest decimal is the one that was typed, so 0.1 is 1/10 and not the nearest float.
        return known.get(value) or Fraction(repr(float(value)))

    check_model(options)
    problems = [each for each in divide(data, options) if pair in (None, each.class_pair)]
    if len(problems) > 1:
        raise InputError("A worked solution needs exactly two classes. Keep one pair of classes.")
    (binary,), kernel = problems, options.kernel
    for size, limit, noun in (
        (len(binary), MAX_POINTS, "points"),
        (data.points.shape[1], MAX_FEATURES, "features"),
    ):
        if size > limit:
            raise InputError(
                f"A worked solution takes at most {limit} {noun}, and there are {size:,}. Use a "
                "smaller problem."
            )
    assert data.labels is not None
    C = options.C if math.isinf(options.C) else fraction_of(options.C)
    weights = _class_weights(data, options, fraction_of)[data.labels[binary.rows]]
    if not (any(weights[binary.target > 0]) and any(weights[binary.target < 0])):
        raise InputError(PAIR_WITHOUT_WEIGHT)
    negative, positive = (
        "the rest" if label is None else str(data.classes[label]) for label in binary.class_pair
    )
    problem = ExactProblem(
        points=np.vectorize(fraction_of, otypes=[object])(binary.points),
        y=np.array([Fraction(int(sign)) for sign in binary.target]),
        C=C,
        limits=np.array([weight and weight * C for weight in weights], object),
        degree=kernel.degree if isinstance(kernel, Polynomial) else None,
        gamma=fraction_of(kernel.values.get("gamma", 1)),
        coef0=fraction_of(kernel.values.get("coef0", 0)),
        offset=options.offset,
        rows=tuple(binary.rows.tolist()),
        class_names=(negative, positive),
    )
    _check_digits(problem)
    return problem


def _class_weights(data: Data, options: Options, convert: Callable[[float], Fraction]) -> Fractions:
    weights, counts = options.class_weight or {}, data.counts.tolist()
    if isinstance(weights, Mapping):
        return np.array([convert(weights.get(label, 1)) for label in range(len(counts))])
    n_classes = sum(map(bool, counts))
    return np.array([Fraction(len(data), n_classes * max(size, 1)) for size in counts])


def digits_of(value: Fraction) -> int:
    return math.ceil(math.log10(2) * max(abs(value.numerator), value.denominator).bit_length())


def _check_digits(problem: ExactProblem) -> None:
    bases = problem.gamma * (problem.points @ problem.points.T) + problem.coef0
    digits = max(map(digits_of, bases.flat)) * (problem.degree or 1)
    if digits * len(problem) > _MAX_DIGITS_IN_A_ROW:
        raise InputError(
            "The fractions would be thousands of digits long. Round the coordinates, lower the "
            "degree, or use fewer points."
        )

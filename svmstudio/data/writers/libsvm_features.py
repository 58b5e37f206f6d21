"""Number a model's features for LIBSVM, and write the range file that prepares them.

svm-scale maps each feature's range to [−1, 1] without clipping, so the range mean ± deviation
standardises it. It removes a feature whose range is empty.
"""

import sys

from svmstudio.base import Floats, Ints
from svmstudio.base.sparse_points import non_zeros
from svmstudio.base.wording import listed
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import format_number
from svmstudio.data.writers.trained import TrainedModel
from svmstudio.svm.kernels import Rbf

_CONSTANT_RANGE = (0.0, 1e300)
"""svm-scale maps every ordinary value in this range to −1."""


def feature_numbers(trained: TrainedModel) -> tuple[int, ...]:
    """Return each feature's index in the LIBSVM file that it came from, or else count from 1."""
    return trained.file_numbers or tuple(range(1, len(trained.features) + 1))


def feature_key(trained: TrainedModel) -> str:
    """Return a sentence on how the features are numbered."""
    if trained.file_numbers:
        return "The features keep their numbers."
    pairs = [f"{number} is {quoted(name)}" for number, name in enumerate(trained.features, 1)]
    return f"Feature {listed(pairs, 4)}."


def needs_range_file(trained: TrainedModel) -> bool:
    """Return whether a file must pass through svm-scale before svm-predict reads it.

    The RBF distance counts every feature in the file, so those that the model lacks must go.
    """
    counts_unused = isinstance(trained.fitted.options.kernel, Rbf) and bool(trained.unused_numbers)
    return trained.scaled or counts_unused


def range_lines(trained: TrainedModel) -> list[str]:
    """Return the lines of a range file for svm-scale -r."""
    ranges = dict.fromkeys(trained.unused_numbers, (0.0, 0.0))
    scaling = trained.scaling
    features = zip(feature_numbers(trained), scaling.means, scaling.deviations, strict=True)
    for number, mean, deviation in features:
        centre = mean if number else 0.0  # See `shift_of_feature_0`.
        ranges[number] = (centre - deviation, centre + deviation)
    if constant := _number_of_constant(trained):
        ranges[constant] = _CONSTANT_RANGE
    lines = (
        f"{number} {format_number(float(low))} {format_number(float(high))}"
        for number, (low, high) in sorted(ranges.items())
    )
    return ["x", "-1 1", *lines]


def shift_of_feature_0(trained: TrainedModel) -> float:
    """Return how much larger feature 0 is after svm-scale than it is for our kernel.

    svm-scale fills in a line's missing zeros only from index 1, so it cannot centre feature 0.
    """
    if 0 not in trained.file_numbers:
        return 0.0
    column = trained.file_numbers.index(0)
    return trained.scaling.means[column] / trained.scaling.deviations[column]


def _number_of_constant(trained: TrainedModel) -> int | None:
    """Return the index of an added feature of −1, which undoes that shift in a dot product."""
    if not shift_of_feature_0(trained) or isinstance(trained.fitted.options.kernel, Rbf):
        return None
    return max(*trained.file_numbers, *trained.unused_numbers, 0) + 1


def point_entries(trained: TrainedModel, points: Floats) -> list[str]:
    """Write points that are in the user's own units as index:value pairs."""
    numbers = feature_numbers(trained)
    last = max(numbers)
    return [_entries({last: 0.0} | _numbered(numbers, *point)) for point in non_zeros(points)]


def _numbered(numbers: tuple[int, ...], columns: Ints, values: Floats) -> dict[int, float]:
    """Return the values by their features' numbers. A column of padding has no number."""
    pairs = zip(columns.tolist(), values.tolist(), strict=True)
    return {numbers[column]: value for column, value in pairs if column < len(numbers)}


def vector_entries(trained: TrainedModel, vectors: list[tuple[Ints, Floats]]) -> list[str]:
    """Write support vectors, given by `non_zeros`, to suit the output of svm-scale."""
    numbers, shift = feature_numbers(trained), shift_of_feature_0(trained)
    constant, last, lines = _number_of_constant(trained), max(numbers), []
    for vector in vectors:
        values = {last: 0.0} | _numbered(numbers, *vector)
        if constant:
            values[constant] = values.get(0, 0.0) * shift
        elif shift:
            values[0] = values.get(0, 0.0) + shift
        lines.append(_entries(values))
    return lines


def _entries(values: dict[int, float]) -> str:
    """Leave out zeros, except in the last feature, which shows how many features there are."""
    last, pairs = max(values), []
    for number, value in sorted(values.items()):
        # LIBSVM's readers reject a subnormal number.
        normal = value if abs(value) >= sys.float_info.min else 0.0
        if normal or number == last:
            pairs.append(f"{number}:{format_number(normal)}")
    return " ".join(pairs)

"""Read class names as numbers, and number the classes for LIBSVM's files."""

import math
import re

from svmstudio.data.columns.class_choice import REST_NAME
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.writers.trained import TrainedModel

_PLAIN_NUMBER = re.compile(r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_LARGEST_C_INT = 2**31 - 1


def plain_number(text: str) -> float | None:
    if not _PLAIN_NUMBER.fullmatch(text):
        return None
    value = float(text.replace("−", "-"))
    return value if math.isfinite(value) else None


def numeric_labels(trained: TrainedModel) -> dict[int, float] | None:
    """Map the index of each class that has points to its name, read as a number.

    Return None unless all of the names are numbers and no two are equal.
    """
    parsed = {index: plain_number(trained.class_name(index)) for index in trained.present}
    numbers = {index: value for index, value in parsed.items() if value is not None}
    return numbers if len(set(numbers.values())) == len(parsed) else None


def integer_labels(trained: TrainedModel) -> dict[int, int] | None:
    """Return `numeric_labels` as integers, or None if LIBSVM cannot hold them.

    LIBSVM truncates every class label to a C int.
    """
    numbers = numeric_labels(trained)
    if numbers is None or any(n % 1 or abs(n) > _LARGEST_C_INT for n in numbers.values()):
        return None
    return {index: int(value) for index, value in numbers.items()}


def libsvm_labels(trained: TrainedModel) -> dict[int, int]:
    """Map each class index to its LIBSVM label, in the order of the classes."""
    names = [trained.class_name(index) for index in trained.present]
    if len(names) == 2 and names[0] == REST_NAME and re.fullmatch(r"-?\d{1,9}", names[1]):
        # Numbering these from 1 could give the rest the number of the class that it is not.
        rest, chosen = trained.present
        return {rest: 0 if names[1] == "-1" else -1, chosen: int(names[1])}
    return integer_labels(trained) or {index: n for n, index in enumerate(trained.present, 1)}


def libsvm_key(trained: TrainedModel) -> str:
    """Return a sentence on which number stands for which class, or "" if none was renumbered."""
    if integer_labels(trained) is not None:
        return ""
    pairs = (f"{n} is {quoted(trained.class_name(i))}" for i, n in libsvm_labels(trained).items())
    return f"LIBSVM needs whole numbers as class labels, so {', '.join(pairs)}."

"""Which labels are numbers, and the numbers that stand for the rest in LIBSVM's files."""

import math
import re

from svmstudio.formats.phrases import quoted
from svmstudio.formats.writers.trained import Trained

_PLAIN_NUMBER = re.compile(r"[-+−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_LARGEST_C_INT = 2**31 - 1


def plain_number(text: str) -> float | None:
    if not _PLAIN_NUMBER.fullmatch(text):
        return None
    value = float(text.replace("−", "-"))
    return value if math.isfinite(value) else None


def own_numbers(trained: Trained) -> dict[int, float] | None:
    """Each class that has points as the number that it is called, if they are all different."""
    read = {index: plain_number(trained.class_name(index)) for index in trained.present}
    numbers = {index: value for index, value in read.items() if value is not None}
    return numbers if len(set(numbers.values())) == len(read) else None


def whole_numbers(trained: Trained) -> dict[int, int] | None:
    """The same, if LIBSVM can hold them: it cuts every class label down to an int."""
    numbers = own_numbers(trained)
    if numbers is None or any(n % 1 or abs(n) > _LARGEST_C_INT for n in numbers.values()):
        return None
    return {index: int(value) for index, value in numbers.items()}


def libsvm_labels(trained: Trained) -> dict[int, int]:
    """From class index to label, in the order of the classes."""
    return whole_numbers(trained) or {index: n for n, index in enumerate(trained.present, 1)}


def libsvm_key(trained: Trained) -> str:
    """A sentence on which number stands for which class; empty if they stand for themselves."""
    if whole_numbers(trained) is not None:
        return ""
    pairs = (f"{n} is {quoted(trained.class_name(i))}" for i, n in libsvm_labels(trained).items())
    return f"LIBSVM's classes are whole numbers, so {', '.join(pairs)}."

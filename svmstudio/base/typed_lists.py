"""Parse a typed list of numbers, such as 0.1, 1, 10 or 10^-6, 10^-5, ..., 10^6."""

import math
import re

import numpy as np

from svmstudio.base.errors import InputError
from svmstudio.base.expression import Parser
from svmstudio.base.typed_numbers import typed_number
from svmstudio.base.wording import rounded, shortened

_DOTS = "…"
# A list such as 1, 2, ..., 8 could count or double. It counts if that takes few steps, and doubles
# if counting would take many. Between these limits, it is unclear.
_MAX_COUNTED, _MAX_UNCLEAR = 10, 40
_EXAMPLE = "Type numbers with commas between them, such as 0.1, 1, 10."


def typed_items(text: str) -> list[str]:
    """Split a list. Between semicolons, a comma is a decimal mark."""
    text = text.strip().strip("[]{}")
    text = text[1:-1] if re.fullmatch(r"\([^()]*\)", text) else text
    if ";" in text:
        return _with_decimal_points([item.strip() for item in text.split(";") if item.strip()])
    is_spaced = re.search(r"[\d,]\s+[\d.]", text)
    if unclear := re.search(
        r"(?<![\d.e^-])\d+," + (r"\d+(?![\d.,e^])" if is_spaced else r"0\d+"), text
    ):
        raise InputError(
            f"“{unclear[0]}” could be one number or two. Write numbers as 0.5 or 1000, with a "
            "comma and a space between them."
        )
    return [item for item in re.split(r"[,\s]+", re.sub(r"\s*(\^|\*+|/)\s*", r"\1", text)) if item]


def _with_decimal_points(items: list[str]) -> list[str]:
    """Replace the commas. An item such as 1,250 needs another to prove what its comma means."""
    with_commas = dict.fromkeys(item for item in items if item.count(",") == 1 and "." not in item)
    if with_commas and all(re.fullmatch(r"[-−+]?[1-9]\d{0,2},\d{3}", each) for each in with_commas):
        item = next(iter(with_commas))
        raise InputError(
            f"“{item}” is unclear. Write {item.replace(',', '.')} or {item.replace(',', '')}."
        )
    return [item.replace(",", ".") if item in with_commas else item for item in items]


def typed_numbers(text: str, limit: int) -> list[float]:
    """Return the numbers. Dots continue the two before them, or else the powers around them."""
    separator = ";" if ";" in text else ","
    items = typed_items(re.sub(r"\.{2,}|…|\bto\b", separator + _DOTS + separator, text))
    if not items:
        raise InputError(f"There are no values. {_EXAMPLE}")
    values: list[float] = []
    for index, item in enumerate(items[: limit + 1]):
        if item != _DOTS:
            values.append(_number(item))
        elif not index or index + 1 == len(items) or _DOTS in (items[index - 1], items[index + 1]):
            raise InputError("The dots need a number on each side, as in 1, 2, ..., 10.")
        else:
            values += _between(values[-3:], items[index - 1], items[index + 1], limit)
        if len(values) > limit:
            raise InputError(f"That is more than {limit:,} values. Type fewer.")
    return values


def _number(item: str) -> float:
    value = typed_number(item)
    if re.search(r"[\d)][-+−]", item):
        raise InputError(
            f"“{shortened(item, 30)}” is unclear. Write a power as 10^-3, and a range as 1..5."
        )
    if isinstance(value, str):
        try:
            with np.errstate(all="ignore"):
                value = rounded(float(Parser(re.sub("[{}]", "", item), "").whole()({})), 15)
        except InputError:
            value = math.nan
    if math.isnan(value) or (math.isinf(value) and not re.search("inf|∞", item.lower())):
        raise InputError(f"“{shortened(item, 30)}” is not a number. {_EXAMPLE}")
    return value


def _between(before: list[float], first: str, last: str, limit: int) -> list[float]:
    """Return the values that the dots stand for, in equal ratios or in equal steps."""
    start, end = np.float64(before[-1]), np.float64(_number(last))
    power = re.match(r"(\d+)(?:\^|\*\*|[⁻⁰¹²³⁴-⁹])", first)
    with np.errstate(all="ignore"):
        step = np.sign(end - start)
        ratio = np.float64(power[1] if power else 10) ** step
        if len(before) > 1:
            ratio, step = start / before[-2], start - before[-2]
        n_ratios, n_steps = (
            _whole(np.log(end / start) / np.log(ratio)),
            _whole((end - start) / step),
        )
        if len(before) > 2:  # An earlier value must follow the same rule.
            n_ratios *= math.isclose(before[0] * ratio, before[1])
            n_steps *= math.isclose(before[0] + step, before[1], abs_tol=1e-9 * abs(step))
    is_in_decades = len(before) > 1 and not 0.1 < ratio < 10
    if n_ratios and not (power or is_in_decades) and _MAX_COUNTED < n_steps <= _MAX_UNCLEAR:
        raise InputError(
            f"The dots could lead from {first} to {last} by adding or by multiplying. Type one "
            "more value before them."
        )
    if n_ratios and (power or is_in_decades or not 0 < n_steps <= _MAX_COUNTED):
        return [rounded(float(start * ratio**k), 12) for k in range(1, min(n_ratios, limit + 1))]
    if n_steps and not power:
        return [rounded(float(start + step * k), 12) for k in range(1, min(n_steps, limit + 1))]
    raise InputError(
        f"The dots do not lead from {first} to {last} in equal steps or equal ratios. Type the "
        "first two values and the last, as in 0.01, 0.1, ..., 100."
    )


def _whole(value: float) -> int:
    """Return the value if it is a positive whole number, and otherwise 0."""
    is_whole = math.isfinite(value) and value > 0 and abs(value - round(value)) < 1e-6
    return round(value) if is_whole else 0

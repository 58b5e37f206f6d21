"""Parse the numbers that people type, in the window, in an answer or on the command line.

A table's cells have their own parser, because there a whole column decides what a comma means.
"""

import math
import re
from fractions import Fraction


def _plain(text: str) -> str:
    return "".join(text.split()).replace("−", "-").replace("∞", "inf")


def typed_number(text: str, allows_comma: bool = True) -> float | str:
    """Parse a number, or return the text itself if it is not a number.

    A comma is a decimal mark, except in 10,000 and the like.
    """
    plain = _plain(text)
    if allows_comma:
        grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
        plain = plain.replace(",", "" if grouped else ".")
    try:
        return float(plain)
    except ValueError:
        return text


def typed_fraction(text: str) -> Fraction | None:
    """Parse an exact fraction such as -1/3, or return None."""
    match = re.fullmatch(r"([-+]?\d{1,15})/([1-9]\d{0,14})", _plain(text))
    return Fraction(int(match[1]), int(match[2])) if match else None


def typed_value(text: str) -> float | None:
    """Parse a finite number, a fraction such as 1/8 or a percentage, or return None."""
    plain = text.strip().rstrip(".")
    if re.search(r"\d\s+\d", plain):  # A mixed number such as 1 1/2 must not be read as 11/2.
        return None
    parts = [typed_number(part) for part in plain.removesuffix("%").split("/")]
    numbers = [part for part in parts if isinstance(part, float) and math.isfinite(part)]
    if len(numbers) != len(parts) or len(parts) > 2 or 0 in numbers[1:]:
        return None
    value = numbers[0] / math.prod(numbers[1:]) / (100 if plain.endswith("%") else 1)
    return value if math.isfinite(value) else None

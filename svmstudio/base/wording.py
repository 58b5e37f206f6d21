"""Formats numbers for people, and parses the numbers that they type."""

import math
import re
from fractions import Fraction

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 3) -> str:
    """Format a number to that many significant digits, with a true minus sign.

    Below ten million, the digits before the decimal point are never dropped.
    """
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e" in text:
        mantissa, exponent = text.split("e")
        text = f"{value:,.0f}" if 0 < int(exponent) < 7 else f"{mantissa}e{int(exponent)}"
    return text.replace("-", "−")


def signed(value: float, digits: int = 3) -> str:
    """Format a number as a later term of a sum: "+ 2" or "− 2"."""
    return f"{'−' if value < 0 else '+'} {number(abs(value), digits)}"


def distinct_numbers(before: float, after: float) -> tuple[str, str]:
    """Format two numbers with enough digits to tell them apart."""
    digits = next((n for n in range(3, 12) if number(before, n) != number(after, n)), 3)
    return number(before, digits), number(after, digits)


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{100 * share:.1f}%".replace(".0%", "%")


def shortened(text: str, length: int) -> str:
    """Cut a text that is too long to show. Laying out all of it could take minutes."""
    return text if len(text) <= length else text[: length - 1] + "…"


def superscript(integer: int) -> str:
    """Return the integer as a superscript."""
    return str(integer).translate(_SUPERSCRIPTS)


def subscript(integer: int) -> str:
    """Return the integer as a subscript."""
    return str(integer).translate(_SUBSCRIPTS)


def rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")


def typed_number(text: str) -> float | str:
    """Parse a number that the user typed, or return the text itself if it is not a number.

    A comma is a decimal mark, except in 10,000 and the like.
    """
    plain = "".join(text.split()).replace("−", "-").replace("∞", "inf")
    grouped = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", plain)
    try:
        return float(plain.replace(",", "" if grouped else "."))
    except ValueError:
        return text


def typed_fraction(text: str) -> Fraction | None:
    """Parse a fraction such as -1/3, or return None."""
    match = re.fullmatch(
        r"([-+]?\d{1,15})/([1-9]\d{0,14})", "".join(text.split()).replace("−", "-")
    )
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

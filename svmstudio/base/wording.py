"""Format numbers and names for people."""

import math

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

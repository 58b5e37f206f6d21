"""Format numbers and names for people."""

import math
from collections.abc import Sequence

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MAX_DECIMALS = 5
# A share that is this close to 0 or 1 differs from it only by rounding error.
_ROUNDING = 1e-14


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


def percent(share: float, decimals: int = 1) -> str:
    """Format a share as a percentage, which is 0% or 100% only if the share is.

    Within 1% of either end, the distance from that end keeps two significant digits.
    """
    if math.isnan(share):
        return "–"
    distance = 100 * min(abs(share), abs(1 - share))
    if distance <= 100 * _ROUNDING:
        return f"{100 * round(share)}%"
    if distance < 1:
        needed = 1 - math.floor(math.log10(distance))
        if needed > _MAX_DECIMALS and 0 < share < 1:
            return "under 0.0001%" if share < 0.5 else "over 99.9999%"
        decimals = max(decimals, needed)
    text = f"{100 * share:.{decimals}f}"
    return f"{text.rstrip('0').rstrip('.') if decimals else text}%"


def distinct_percents(*shares: float) -> tuple[str, ...]:
    """Format shares with enough decimals to tell apart those that differ."""
    choices = [tuple(percent(share, n) for share in shares) for n in range(1, _MAX_DECIMALS + 1)]
    return max(choices, key=lambda texts: len(set(texts)))


def shortened(text: str, length: int) -> str:
    """Cut a text that is too long to show. Laying out all of it could take minutes."""
    return text if len(text) <= length else text[: length - 1] + "…"


def short_line(text: str, length: int) -> str:
    """Put a user's text on one line, and cut it if it is too long."""
    return shortened(" ".join(text.split()), length)


def superscript(integer: int) -> str:
    """Return the integer as a superscript."""
    return str(integer).translate(_SUPERSCRIPTS)


def subscript(integer: int) -> str:
    """Return the integer as a subscript."""
    return str(integer).translate(_SUBSCRIPTS)


def rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")


def listed(names: Sequence[str], max_names: int = 15) -> str:
    """Join the names with commas, and count those beyond `max_names` instead of showing them."""
    shown = ", ".join(names[:max_names])
    return shown if len(names) <= max_names else f"{shown} and {len(names) - max_names:,} more"

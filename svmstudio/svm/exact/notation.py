"""Write fractions, sums and square roots in plain Unicode, from which LaTeX is derived."""

import math
from collections.abc import Iterable
from fractions import Fraction

from svmstudio.base.wording import subscript
from svmstudio.svm.exact.problem import Limit

_MAX_TRIAL_FACTOR = 2000


def exact(value: Limit) -> str:
    return "∞" if value == math.inf else str(value).replace("-", "−")


def bracketed(value: Fraction) -> str:
    """Write a number so that it can stand in a product."""
    return exact(value) if value >= 0 and value.denominator == 1 else f"({exact(value)})"


def vector(values: Iterable[Fraction]) -> str:
    return f"({', '.join(map(exact, values))})"


def indexed(symbol: str, row: int) -> str:
    return f"{symbol}{subscript(row + 1)}"


def sum_of(terms: Iterable[tuple[Fraction, str]]) -> str:
    """Write a sum of coefficients times symbols, without zero terms or coefficients of 1."""
    text = ""
    for coefficient, symbol in terms:
        if coefficient:
            size = abs(coefficient)
            factor = "" if size == 1 else bracketed(size)
            sign = (" − " if text else "−") if coefficient < 0 else (" + " if text else "")
            text += sign + (factor + symbol if symbol else exact(size))
    return text or "0"


def square_root(value: Fraction) -> str:
    """Write a square root with a whole number under the sign, as in 21√58/58."""
    radicand, outside = value.numerator * value.denominator, Fraction(1, value.denominator)
    for factor in (math.isqrt(radicand), *range(2, _MAX_TRIAL_FACTOR)):
        while 1 < factor <= radicand and radicand % factor**2 == 0:
            radicand, outside = radicand // factor**2, outside * factor
    if radicand <= 1:
        return exact(outside * radicand)
    top = f"{'' if outside.numerator == 1 else outside.numerator}√{radicand}"
    return top if outside.denominator == 1 else f"{top}/{outside.denominator}"

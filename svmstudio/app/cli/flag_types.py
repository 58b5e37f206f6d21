"""Turn the text after a flag into its value, or say what is wrong with it."""

import argparse
import re
from fractions import Fraction

from svmstudio.base import InputError
from svmstudio.base.typed_numbers import typed_fraction, typed_number, typed_value
from svmstudio.data.tables.decoding import check_encoding

_MIN_SIDE, _MAX_SIDE = 200, 8000


def number(text: str) -> float:
    # A comma or a space would suggest a list of values, which no such flag takes.
    value = text if len(text.split()) > 1 else typed_number(text, allows_comma=False)
    if isinstance(value, str):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a number. Give a number such as 0.5 or 1e3"
        )
    return value


def share(text: str) -> float:
    value = typed_value(text) if set(text) & set("/%") else None
    return number(text) if value is None else value


def seed(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise argparse.ArgumentTypeError(f"{text!r} is not a seed. Give a whole number, such as 1")
    return int(text)


def number_or_fraction(text: str) -> float | Fraction:
    fraction = typed_fraction(text)
    return number(text) if fraction is None else fraction


def encoding(text: str) -> str:
    try:
        return check_encoding(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None


def size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})[xX×](\d{1,6})", text.strip())
    if not match or not all(_MIN_SIDE <= int(side) <= _MAX_SIDE for side in match.groups()):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a valid size. Give a size such as 1280x800, with each side from "
            f"{_MIN_SIDE} to {_MAX_SIDE}"
        )
    return int(match[1]), int(match[2])

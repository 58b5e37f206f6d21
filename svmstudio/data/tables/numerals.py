"""Parse numbers with either decimal mark, grouped digits, currency or per cent."""

import math
import re
from decimal import Decimal
from typing import NamedTuple

POINT, COMMA = ".", ","

_ABSENT = frozenset({
    "", "?", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "NULL", "null", "<null>", "<NA>", "\\N",
})  # fmt: skip
FORMULA_ERROR = (
    r"#[¡¿]?[^\W\da-z][^\sa-z,;!?]{1,20}[!?]|#(?:N/[ABD]|NV|Н/Д|GETTING_DATA)\b|Err:5\d\d"
)
"""The pattern of what a spreadsheet shows for a failed formula, as in #SPILL! or #WERT!."""
_FORMULA_ERROR = re.compile(FORMULA_ERROR)

_NO_NUMBER = {word.lower() for word in _ABSENT} | {
    "-", "--", "–", "—", ".", "..", "none", "missing", "n.a.", "inf", "-inf", "+inf", "infinity",
    "-infinity", "-nan", "#n/a",
}  # fmt: skip


def is_absent(cell: str) -> bool:
    """Return whether the cell means a missing value in any column."""
    return cell in _ABSENT or _FORMULA_ERROR.fullmatch(cell) is not None


def lacks_number(cell: str) -> bool:
    """Return whether the cell means a missing value in a column of numbers.

    In a column of text, "-" and "none" are ordinary categories.
    """
    return cell.lower() in _NO_NUMBER or is_absent(cell)


class CellValues(NamedTuple):
    """A cell's value under each decimal mark, or NaN where it has none."""

    point: float
    comma: float

    @property
    def mark(self) -> str | None:
        """The decimal mark that this cell proves."""
        if math.isnan(self.point) == math.isnan(self.comma):
            return None
        return COMMA if math.isnan(self.point) else POINT

    @property
    def ambiguous(self) -> bool:
        return abs(self.point - self.comma) > 0

    def under(self, mark: str) -> float:
        return self.comma if (self.mark or mark) == COMMA else self.point


_NEITHER = CellValues(math.nan, math.nan)
_MONEY = "[$€£¥₹]"
_NUMBER = re.compile(
    rf"(?:{_MONEY} ?)?([-+]?)(?:{_MONEY} ?)?([\d.,][\d.,' ]*?)([eED][-+]?\d{{1,3}})?"
    rf"(?: ?(?:(%)|{_MONEY}))?"
)
# Most cells are this simple. Recognising them at once makes wide tables much quicker to examine.
_PLAIN = re.compile(r"[-+]?[0-9]{1,20}(?:\.[0-9]{1,20})?(?:[eE][-+]?[0-9]{1,2})?")
_LOOKALIKES = str.maketrans("−–－＋．\xa0\u202f\u2009’", "---+.   '")


def _digits(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(\d*|{grouped})(?:[{decimal}](\d*))?")


_DIGITS = (_digits(POINT, COMMA), _digits(COMMA, POINT))
_GROUPING = str.maketrans("", "", ".,' ")


def cell_values(cell: str) -> CellValues:
    if not cell.isascii():
        cell = cell.translate(_LOOKALIKES)
    if cell.startswith("(") and cell.endswith(")") and not (COMMA in cell and POINT not in cell):
        cell = "-" + cell[1:-1]  # Accountants write -5 as (5), but (1,2) is more likely a pair.
    elif cell.endswith("-"):
        cell = "-" + cell[:-1]
    match = _NUMBER.fullmatch(cell) if len(cell) < 400 else None
    if not match or match[2].endswith(COMMA):
        return _NEITHER
    sign, body, exponent, per_cent = match.groups("")
    values = []
    for pattern in _DIGITS:
        value, digits = math.nan, pattern.fullmatch(body)
        if digits and (digits[1] or digits[2]):
            integer_part = digits[1].translate(_GROUPING)
            if not exponent or integer_part == digits[1]:
                plain = f"{sign}{integer_part}.{digits[2] or 0}e{exponent[1:] or 0}"
                value = float(Decimal(plain).scaleb(-2) if per_cent else plain)
        values.append(value if math.isfinite(value) else math.nan)
    return CellValues(*values)


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell)) or not math.isnan(cell_values(cell).under(POINT))

"""Quote text for CSV, so that a spreadsheet never reads it as a formula."""

import re
from collections.abc import Iterable

from svmstudio.data.writers.labels import plain_number

# Where the separator is a semicolon or a tab, a spreadsheet starts a cell after those too.
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@－＝＋＠])""")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    """Join cells that are already quoted."""
    return "".join(",".join(row) + "\r\n" for row in rows)


def label_text(name: str) -> str:
    return cell_text(name) if plain_number(name) is None else name.replace("−", "-")


def cell_text(text: str) -> str:
    """Quote a cell, adding an apostrophe wherever a spreadsheet would see a formula begin."""
    text = _CONTROL.sub(" ", text)
    if plain_number(text) is None:
        text = _BEFORE_FORMULA.sub("'", text)
    return '"' + text.replace('"', '""') + '"'


def without_needless_quotes(quoted: str) -> str:
    """Drop the quotation marks of a cell that does not need them."""
    inner = quoted[1:-1]
    is_simple = quoted[:1] == '"' and inner == inner.strip() and not set(inner) & set('",;\t\r\n')
    return inner if is_simple and inner else quoted

"""Recognise columns that only name or number the rows.

If the rows are sorted by class, such a column would leak the label to the model.
"""

import re
from dataclasses import replace

import numpy as np

from svmstudio.data.tables.table import Column, ColumnRole, Table

_ID = re.compile(r"(?i:^(.*[\s_.-])?(id|uuid)$|^id[\s_.-])|[a-z](Id|ID)$|编号|序号|編號|番号")
_ROW_NUMBER = re.compile(
    r"index|idx|#|n[or°º]\.?|lp\.?|№|obs|row[\s_.]?(names?|number|no)?|unnamed: 0|\.\.\.1"
    r"|(sl|s|sr|serial|case|sample code|sample)[\s_.]*(no\.?|number)"
    r"|(account|customer|employee|invoice|patient|record|student|subject|ticket|user|serial|ref)"
    r"[\s_.]*(id|no\.?|nr\.?|number|#)?|(order|roll|item|product)[\s_.]*(id|no\.?|number)"
    r"|(.*[\s_.-])?(code|key)|barcode|isbn|sku|ssn|mrn|[pu]id|guid",
    re.IGNORECASE,
)
# These are never amounts, even where many rows share a value.
_CONTACT = re.compile(
    r"zip([\s_.]?code)?|post(al)?[\s_.]?code|(tele)?phone([\s_.]?(no\.?|number))?", re.IGNORECASE
)
_LONG_NUMBER = re.compile(r"(?i:[\s_.](number|no\.?|nr\.?))$|[a-z](Number|No)$")
_CODE = re.compile(r"[^\W\d_].*\d|\d[-/]?[A-Z]+$|\d-\d+-\d")
_AXIS = re.compile(r"x_?\d*|X_?\d+|t|time")
_LARGEST_EXACT_INTEGER = 2**53 - 1


def names_an_id(name: str) -> bool:
    return bool(_ID.search(name) or _ROW_NUMBER.fullmatch(name))


def mark_id_columns(table: Table) -> Table:
    if table.sparse or any(column.name in ("feature 1", "pixel 1") for column in table.columns[:1]):
        return table
    columns = tuple(
        replace(column, role=ColumnRole.ID)
        if column.role == ColumnRole.PLAIN and _is_id(table, index, column)
        else column
        for index, column in enumerate(table.columns)
    )
    return replace(table, columns=columns)


def _has_codes(column: Column) -> bool:
    """Return whether cells such as A/5 21171 show that the column's numbers are codes too."""
    if column.texts is None:
        return False
    words = {column.texts[row] for row in np.flatnonzero(np.isnan(column.numbers)).tolist()}
    codes = sum(bool(_CODE.search(word[:100])) for word in words)
    return codes >= max(2, 0.05 * column.distinct)


def _count_distinct(column: Column) -> int:
    """Count the different cells, even among numbers that are too long for floats to tell apart."""
    if column.texts is None and (column.numbers > _LARGEST_EXACT_INTEGER).any():
        return len(set(column.typed_cells()) - {""})
    return column.distinct


def _is_id(table: Table, index: int, column: Column) -> bool:
    if (column.numeric and not column.is_integer) or len(table.columns) == 1:
        return False
    if column.date_order:
        return False
    rows, distinct = len(table), _count_distinct(column)
    is_varied = distinct > min(rows / 2, 20)
    if column.numeric and is_varied and (_CONTACT.fullmatch(column.name) or _has_codes(column)):
        return True
    if _ID.search(column.name):
        return distinct > min(rows / 2, 100)
    if distinct < 0.9 * rows:
        return False
    unnamed = table.has_header and column.name == f"column {index + 1}" and (not index or rows > 7)
    if unnamed or _ROW_NUMBER.fullmatch(column.name):
        return True
    if not column.numeric:
        return rows >= 8
    if _LONG_NUMBER.search(column.name) and np.nanmin(column.numbers) > 1e5:
        return True
    if index or rows < 8 or len(table.columns) < 3 or _AXIS.fullmatch(column.name):
        return False
    numbers = column.numbers[np.isfinite(column.numbers)]
    if numbers.min() in (0, 1) and np.array_equal(np.sort(numbers) - numbers.min(), range(rows)):
        return True
    # Without a header, long numbers are taken for ids unless they are rounded, as prices are.
    return bool(
        not table.has_header and np.median(numbers) > 1e5 and np.mean(numbers % 10 > 0) > 0.7
    )

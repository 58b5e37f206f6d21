"""Convert a whole table to and from JSON, for a scene whose table has no file of its own."""

import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from svmstudio.data.scene_files.container import Rows
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.tables.limits import MAX_COLUMNS
from svmstudio.data.tables.table import Column, ColumnRole, DateOrder, Table
from svmstudio.scene.document.importing import MAX_NON_ZERO

ROLES = {
    "plain": ColumnRole.PLAIN,
    "label": ColumnRole.LABEL,
    "id": ColumnRole.ID,
    "ignored": ColumnRole.IGNORED,
}
DATE_ORDERS = {
    "evident": DateOrder.EVIDENT,
    "day first": DateOrder.DAY_FIRST,
    "month first": DateOrder.MONTH_FIRST,
    "unknown": DateOrder.UNKNOWN,
}
ROLE_KEYS = {role: key for key, role in ROLES.items()}
DATE_KEYS = {order: key for key, order in DATE_ORDERS.items()}
# A file may hold only so many pieces of text; see `limits.py`.
_MAX_TEXT_CELLS = 400_000


@lru_cache(1)
def can_store(table: Table) -> bool:
    n_texts = sum(int(np.isnan(c.numbers).sum()) for c in table.columns if c.texts is not None)
    return len(table) * len(table.columns) <= MAX_NON_ZERO and n_texts <= _MAX_TEXT_CELLS


@lru_cache(2)  # Autosave writes the same table, and any test table, again after every edit.
def table_json(table: Table) -> dict[str, Any]:
    return {
        "name": table.name,
        "rows": len(table),
        "header": table.has_header,
        "sparse": table.sparse,
        "columns": [_column_json(column) for column in table.columns],
    }


def _column_json(column: Column) -> dict[str, Any]:
    texts = column.texts or [""] * column.n_rows
    cells = [
        number if np.isfinite(number) else text or None
        for number, text in zip(column.numbers.tolist(), texts, strict=True)
    ]
    return {
        "name": column.name,
        "role": ROLE_KEYS[column.role],
        "nominal": column.nominal,
        "dates": column.date_order and DATE_KEYS[column.date_order],
        "decimal_mark": column.decimal_mark or None,
        "ambiguity": column.ambiguity or None,
        "cells": Rows([json.dumps(cells, ensure_ascii=False)[1:-1]]),
    }


def table_from(fields: Fields) -> Table:
    entries = fields.each("columns", MAX_COLUMNS)
    if not entries:
        raise fields.fault("columns", "a list of at least one column")
    n_rows = fields.integer("rows", MAX_NON_ZERO // len(entries), 0)
    columns = tuple(_column(entry, n_rows) for entry in entries)
    has_header, sparse = fields.flag("header", True), fields.flag("sparse")
    return Table(fields.text("name"), columns, has_header=has_header, sparse=sparse)


def _column(fields: Fields, n_rows: int) -> Column:
    cells = fields.entries("cells", n_rows) or [None] * n_rows
    is_number = [type(cell) in (int, float) and abs(cell) < 1.79e308 for cell in cells]
    n_others = sum(cell is None or isinstance(cell, str) for cell in cells)
    if sum(is_number) + n_others < n_rows:
        raise fields.fault("cells", "a number, a text or null for each row")
    numbers = [cell if ok else np.nan for cell, ok in zip(cells, is_number, strict=True)]
    column = Column(
        fields.text("name"),
        np.array(numbers, np.float64),
        role=ROLES[fields.choice("role", ROLES, "plain")],
        nominal=fields.flag("nominal"),
        date_order=DATE_ORDERS.get(fields.choice("dates", DATE_ORDERS, "")),
        decimal_mark=fields.choice("decimal_mark", (".", ","), ""),
        ambiguity=fields.text("ambiguity"),
    )
    if not any(isinstance(cell, str) for cell in cells):
        return column
    texts = [cell if isinstance(cell, str) else column.cell(row) for row, cell in enumerate(cells)]
    return replace(column, texts=texts)

"""Find the rows that lack a value, and tell the user what was done about them."""

from collections.abc import Sequence

import numpy as np

from svmstudio.base import InputError, Ints, Mask, count
from svmstudio.base.wording import listed
from svmstudio.data.columns.features import categories_of, years_of
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.sparse_numbers import gaps_in
from svmstudio.data.tables.table import Column, Table
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Task


def column_names(columns: Sequence[Column]) -> str:
    return listed([column.name for column in columns], 5)


def gap_rows_of(column: Column) -> Ints:
    is_plain = column.numeric and not column.date_order
    return gaps_in(column.stored) if is_plain else np.flatnonzero(~has_value(column))


def has_value(column: Column) -> Mask:
    if column.date_order:
        return np.isfinite(years_of(column, column.date_order))
    return np.isfinite(column.numbers) if column.numeric else categories_of(column)[1] >= 0


def labelled_rows(table: Table, label: Column | None, task: Task | None, kept: Mask) -> Mask:
    if label is None:
        return kept
    if task == Task.REGRESS and label.distinct and not label.numeric:
        raise InputError(
            f"{label.name} holds text, and regression needs numbers. Choose another label, or a "
            "classifier such as svc."
        )
    rows = kept & (has_value(label) if task == Task.REGRESS else categories_of(label)[1] >= 0)
    require_rows(rows, table, [label])
    return rows


def complete_rows(rows: Mask, with_gaps: list[Column], table: Table) -> Mask:
    complete = rows.copy()
    for column in with_gaps:
        complete[gap_rows_of(column)] = False
    require_rows(complete, table, with_gaps)
    return complete


def require_rows(rows: Mask, table: Table, incomplete: list[Column]) -> None:
    if not rows.any():
        fill = ", or fill missing values (--fill-missing)" if len(incomplete) > 1 else ""
        raise InputError(
            f"No row of {table.name} is complete: values are missing in "
            f"{column_names(incomplete)}. Choose other columns{fill}."
        )


def unreadable_notes(column: Column, gaps: Ints, kind: str) -> list[str]:
    texts = column.texts
    rows = [row for row in gaps.tolist() if texts[row]] if texts else []
    if not rows:
        return []
    return [
        f"Treated {count(len(rows), 'cell')} of {column.name} as missing: "
        f"{quoted(column.cell(rows[0]))}, in row {rows[0] + 1:,} of the data, is not {kind}."
    ]


def filled_note(cells: int, columns: list[Column]) -> str:
    how = "mean" if all(column.numeric for column in columns) else "mean or most common category"
    return f"Filled {count(cells, 'missing value')} in {column_names(columns)} with the {how}."


def require_two_classes(data: Data, label: Column, skipped: int, lacking: list[Column]) -> None:
    """Refuse data in which the skipped rows may have held all the classes but one."""
    if len(data.classes) > 1 or not (label.distinct > 1 or label.notes):
        return
    fill = "Choose other columns, or fill missing values (--fill-missing)."
    remedy = fill if label.distinct > 1 else " ".join(label.notes)
    raise InputError(
        f"Only the class {data.classes[0]} is left, after skipping {count(skipped, 'row')} with "
        f"no value for {column_names(lacking)}. {remedy}"
    )

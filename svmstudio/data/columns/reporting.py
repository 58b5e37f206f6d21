"""Tell the user which column is predicted, and which columns are not used."""

import re

from svmstudio.base.wording import listed
from svmstudio.data.columns.choice import LABELLED, Choice, is_related, safe_features
from svmstudio.data.columns.class_choice import written
from svmstudio.data.columns.features import holds_clock_times
from svmstudio.data.columns.label_inference import has_label_name
from svmstudio.data.columns.shaping import ShapedTable
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.table import Column, ColumnRole, Table

_AMOUNT = re.compile(r"[-+−]?\d[\d.,]*\s?([^\d\s.,_-]{1,8})")
_MAX_UNIT_NOTES = _MAX_UNITS = 3


def choice_notes(table: Table, choice: Choice) -> list[str]:
    return _label_notes(table, choice) + _left_out_notes(table, choice)


def _label_notes(table: Table, choice: Choice) -> list[str]:
    if choice.label is None or choice.task not in LABELLED:
        return []
    notes = [f"The column to predict is {table.columns[choice.label].name}."]
    if len(choice.classes) == 2:
        notes.append("The positive class is {}, against {}.".format(*written(choice.classes)))
    related = [k for k in choice.columns_read if is_related(table, k, choice.label)]
    if related:
        names = listed([table.columns[index].name for index in related], 4)
        notes.append(f"A formula ties the label to {names}, which may give the answer away.")
    return notes


def _left_out_notes(table: Table, choice: Choice) -> list[str]:
    columns = table.columns
    features = choice.columns_read
    used = {*features, choice.label}
    possible = set(safe_features(table, choice.label))
    unused = [index for index in range(len(columns)) if index not in used]
    notes = []
    # Being text explains nothing if numbers were passed over too, or if other text is in use.
    uses_text = not all(columns[index].numeric for index in features)
    passed_over = {i for i in unused if i in possible and (columns[i].numeric or uses_text)}
    if passed_over:
        total = len(possible | set(features))
        notes.append(f"The model uses {len(features):,} of {total:,} possible features.")

    with_units = [i for i in unused if _has_units(columns[i])][:_MAX_UNIT_NOTES]
    names_by_reason: dict[str, list[str]] = {}
    explained = [i for i in unused if i not in passed_over and i not in with_units]
    for index in explained:
        reason = _reason(columns[index], index in possible)
        if is_related(table, index, choice.label):
            reason = "tied to the label by a formula"
        elif isinstance(table, ShapedTable) and index == table.fold_column:
            reason = "the folds"
        names_by_reason.setdefault(reason, []).append(columns[index].name)
    if names_by_reason:
        groups = [f"{listed(names, 4)} ({reason})" for reason, names in names_by_reason.items()]
        notes.append(f"Left out {'; '.join(groups)}.")
    if not passed_over and possible.intersection(explained):
        notes.append("To use text and dates too, choose all the features.")
    for index in with_units:
        example = next(filter(None, columns[index].texts or ()))
        notes.append(
            f"Left out {columns[index].name}: cells such as {quoted(example)} are not plain "
            "numbers. To use this column, move the unit from the cells to the header."
        )
    return notes


def _reason(column: Column, is_possible: bool) -> str:
    is_label = column.role == ColumnRole.LABEL or has_label_name(column)
    if column.role == ColumnRole.ID:
        return "row IDs or codes"
    if column.is_empty:
        return "named as the label, but empty" if is_label else "empty"
    if column.role != ColumnRole.PLAIN:
        return "not a feature, according to the file"
    if column.date_order:
        return "times of day" if holds_clock_times(column) else "dates"
    return "text" if is_possible else "text with too many different values"


def _has_units(column: Column) -> bool:
    """Return whether the cells are like "39 mm", and so may be meant as a feature."""
    if column.numeric or not column.texts:
        return False
    amounts = [_AMOUNT.fullmatch(cell) for cell in column.texts[:20] if cell]
    # Codes such as 8551-AB have the same form, but each of them ends differently.
    units = {amount[1] for amount in amounts if amount}
    return bool(amounts) and all(amounts) and len(units) <= min(_MAX_UNITS, len(amounts) / 2 + 0.5)

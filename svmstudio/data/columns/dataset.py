"""Turn the selected rows and columns of a table into data to train or test on."""

from dataclasses import dataclass

import numpy as np

from svmstudio.base import Floats, Ints, Mask, count
from svmstudio.base.sparse_points import check_can_fill_in, is_better_sparse
from svmstudio.data.columns.class_labels import class_notes, classification_data
from svmstudio.data.columns.conventions import Conventions
from svmstudio.data.columns.features import Encoding
from svmstudio.data.columns.missing_values import (
    column_names,
    filled_note,
    labelled_rows,
    require_rows,
    require_two_classes,
    unreadable_notes,
)
from svmstudio.data.tables.limits import check_shape
from svmstudio.data.tables.sparse_numbers import (
    Numbers,
    SparseNumbers,
    dense,
    gaps_in,
    sparse_points,
)
from svmstudio.data.tables.table import Column, Table
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows of a table that can be used, as numbers."""

    data: Data
    """The inputs, with NaN for a gap that is to be filled, and the classes as text."""
    conventions: Conventions
    rows: Ints
    """The row of the table that each point came from."""
    skipped: int
    notes: tuple[str, ...]
    """Sentences for the user, on whatever was skipped, filled, encoded or guessed."""
    folds: Ints | None = None
    """Each point's fold, if a column gives them."""


def dataset_of(
    table: Table,
    conventions: Conventions,
    columns: dict[Encoding, Column],
    label: Column | None,
    task: Task | None,
    fill_missing: bool,
    kept: Mask,
    classes: tuple[str, ...] = (),
    keeps_sparse: bool = False,
) -> Dataset:
    """Return the `kept` rows that can be used. Without a task, they are cases to predict.

    The label's classes are numbered after `classes`, which are those of the training points.
    """
    used = [*columns.values(), *([label] if label else [])]
    notes = [*table.notes, *(note for column in used for note in column.notes)]
    values = {encoding: encoding.values(column) for encoding, column in columns.items()}
    gaps = {each: found for each, numbers in values.items() if len(found := gaps_in(numbers))}
    n_gaps = np.zeros(len(table), np.int64)
    for encoding, gap_rows in gaps.items():
        kind = "a date" if encoding.date_order else "a number"
        kind = "a category in the training data" if encoding.categories else kind
        notes += unreadable_notes(columns[encoding], gap_rows, kind)
        n_gaps[gap_rows] += 1
    if label is not None and task == Task.REGRESS:
        notes += unreadable_notes(label, gaps_in(label.stored), "a number")

    rows = labelled_rows(table, label, task, kept)
    lacking = [label] if label is not None and (rows != kept).any() else []
    if task is None and fill_missing and len(values) > 1:
        # Filling a row that has no value at all would predict the average case.
        rows = rows & (n_gaps < len(values))
        lacking = list(columns.values())
    incomplete = [columns[encoding] for encoding, gap_rows in gaps.items() if rows[gap_rows].any()]
    if fill_missing and incomplete:
        notes.append(filled_note(int(n_gaps[rows].sum()), incomplete))
    elif incomplete:
        rows, lacking = rows & (n_gaps == 0), incomplete + lacking
        if task is not None:
            require_rows(rows, table, incomplete)
    if skipped := int(kept.sum() - rows.sum()):
        outcome = "There is no prediction for" if task is None else "Skipped"
        notes.append(
            f"{outcome} {count(skipped, 'row')} with no value for {column_names(lacking)}."
        )
        if incomplete and not fill_missing and 2 * skipped > kept.sum():
            notes[-1] += " To keep them, fill missing values (--fill-missing)."

    points = _points(conventions, values, rows, keeps_sparse and not n_gaps[rows].any())
    if label is None:
        data = Data(points)
    elif task == Task.REGRESS:
        data = Data(points, values=label.numbers[rows])
    else:
        data = classification_data(points, label, rows, classes)
        if not classes and skipped:
            require_two_classes(data, label, skipped, lacking)
        notes += class_notes(data, label, classes)
    skipped += table.dropped_rows
    return Dataset(data, conventions, np.flatnonzero(rows), skipped, tuple(notes))


def _points(
    conventions: Conventions, values: dict[Encoding, Numbers], rows: Mask, may_be_sparse: bool
) -> Floats:
    """Return the inputs of these rows. Those of a column that has no values are all gaps."""
    shape, stored = (int(rows.sum()), len(conventions.input_names)), list(values.values())
    if any(isinstance(numbers, SparseNumbers) for numbers in stored):
        if may_be_sparse and len(stored) == shape[1]:
            columns = [SparseNumbers.of(numbers) for numbers in stored]
            if is_better_sparse((len(rows), shape[1]), sum(len(each.rows) for each in columns)):
                return sparse_points(columns, rows)
        check_can_fill_in(*shape)
    for encoding in conventions.encodings:
        if encoding.one_hot:
            check_shape(shape[0], len(encoding.categories))
    by_input, unknown = np.empty(shape[::-1]), np.full(len(rows), np.nan)
    for encoding, own in conventions.inputs.items():
        numbers = dense(values.get(encoding, unknown))
        by_input[own.start : own.stop] = encoding.to_features(numbers[rows]).T
    return np.ascontiguousarray(by_input.T)

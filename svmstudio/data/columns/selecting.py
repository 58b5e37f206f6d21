"""Select the rows and the columns of a training file, and the same ones of another file."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from svmstudio.base import InputError, Ints, Mask
from svmstudio.base.wording import listed
from svmstudio.data.columns.choice import LABELLED, Choice
from svmstudio.data.columns.class_choice import in_order, regrouped, written
from svmstudio.data.columns.class_labels import with_class_order
from svmstudio.data.columns.conventions import Conventions
from svmstudio.data.columns.dataset import Dataset, dataset_of
from svmstudio.data.columns.features import Encoding, categories_of, recode, sort_categories
from svmstudio.data.columns.missing_values import (
    complete_rows,
    gap_rows_of,
    has_value,
    labelled_rows,
    require_rows,
)
from svmstudio.data.columns.reporting import choice_notes
from svmstudio.data.columns.shaping import (
    ShapedTable,
    condition_note,
    kept_rows,
    shaping_of,
    unshaped,
)
from svmstudio.data.tables.table import Column, Table
from svmstudio.scene.document.importing import check_size
from svmstudio.svm.machines.options import Task

MAX_GIVEN_FOLDS = 1000


def select(table: Table, choice: Choice, held_out: Ints | None = None) -> Dataset:
    """Return a training file's rows. Those that are held out add no category to a text column."""
    positions = choice.columns_read
    if not positions:
        raise InputError("No feature is chosen. Choose at least one column.")
    if choice.task in LABELLED and choice.label is None:
        raise InputError("This task needs a label. Choose the column to predict.")
    if choice.task in LABELLED and choice.label in positions:
        raise InputError("The label cannot also be a feature. Choose different columns.")
    if choice.label is not None and table.columns[choice.label].name == shaping_of(table).folds:
        raise InputError(
            f"{shaping_of(table).folds} is the label, so it cannot give the folds. Choose "
            "another column."
        )
    features = [table.columns[index] for index in positions]
    index = choice.label if choice.task in LABELLED else None
    label = None if index is None else table.columns[index]
    _refuse_ambiguous([*features, label])
    kept, notes = kept_rows(table), choice_notes(table, choice)
    if where := shaping_of(table).where:
        notes.append(condition_note(where, kept))
    classes = choice.classes if choice.task == Task.CLASSIFY else ()
    if label is not None and classes:
        label, is_chosen = regrouped(label, classes)
        kept = kept & is_chosen
    rows = labelled_rows(table, label, choice.task, kept)
    with_gaps = [column for column in features if len(gap_rows_of(column))]
    for column in with_gaps:
        require_rows(rows & has_value(column), table, [column])
    training = rows if choice.fill_missing else complete_rows(rows, with_gaps, table)
    if held_out is not None:
        training = training & ~np.isin(np.arange(len(table)), held_out)
    if table.n_dense_columns < len(table.columns) and not choice.keeps_sparse:
        check_size(int(training.sum()), len(positions))  # The zeros are not yet filled in.
    conventions = Conventions(
        table.name,
        table.has_header,
        table.sparse,
        tuple(column.role for column in table.columns[: len(unshaped(table).columns)]),
        tuple(Encoding.of(table, position, training, choice.one_hot) for position in positions),
        None if index is None else _plain_encoding(table, index),
    )
    if isinstance(table, ShapedTable):
        conventions = _with_shaping(conventions, table)
    columns = dict(zip(conventions.encodings, features, strict=True))
    dataset = dataset_of(
        table,
        conventions,
        columns,
        label,
        choice.task,
        choice.fill_missing,
        kept,
        keeps_sparse=choice.keeps_sparse,
    )
    data = with_class_order(dataset.data, in_order(classes)) if classes else dataset.data
    if where and len(data.classes) == 1:
        raise InputError(
            f"The condition {where} leaves only the class {data.classes[0]}, and a boundary needs "
            "two. Keep more rows, or predict another column."
        )
    encoded = [each.note for each in conventions.encodings if each.categories or each.date_order]
    notes = list(dict.fromkeys([*notes, *encoded, *dataset.notes]))
    return replace(dataset, data=data, notes=tuple(notes), folds=_folds(table, dataset.rows))


def _plain_encoding(table: Table, position: int) -> Encoding:
    column = table.columns[position]
    return Encoding(column.name, position, decimal_mark=column.decimal_mark)


def _with_shaping(conventions: Conventions, table: ShapedTable) -> Conventions:
    named = {name for each in (*table.formulas, table.condition) if each for name in each.names}
    own = [k for k, column in enumerate(table.original.columns) if column.name in named]
    ingredients = tuple(
        replace(_plain_encoding(table, k), date_order=table.columns[k].date_order) for k in own
    )
    return replace(
        conventions, shaping=table.shaping, ingredients=ingredients, statistics=table.statistics
    )


def _folds(table: Table, rows: Ints) -> Ints | None:
    """Return the rows' folds. As in scikit-learn, a row whose fold is −1 is in none."""
    if not isinstance(table, ShapedTable) or table.fold_column is None:
        return None
    column = table.columns[table.fold_column]
    names, codes = categories_of(column)
    if len(names) > MAX_GIVEN_FOLDS or (column.numeric and not column.is_integer):
        raise InputError(
            f"{column.name} cannot give the folds. Choose a column of whole numbers or names, with "
            f"at most {MAX_GIVEN_FOLDS:,} different values."
        )
    return recode(names, codes[rows], [name for name in sort_categories(names) if name != "-1"])


def select_like(
    table: Table,
    conventions: Conventions,
    needed: Collection[int],
    fill_missing: bool,
    task: Task | None = None,
    classes: tuple[str, ...] = (),
    chosen: tuple[str, ...] = (),
    keeps_sparse: bool = False,
) -> Dataset:
    """Read another file as the training file was read, with its label if a task is given.

    Only the inputs that are `needed` have to be in it. Its classes are numbered after `classes`.
    `chosen` is as in `Choice.classes`, and `keeps_sparse` as in `Choice` too.
    """
    inputs = conventions.inputs
    wanted = [encoding for encoding, own in inputs.items() if own[0] in needed]
    labels = [conventions.label] if conventions.label and task in LABELLED else []
    found = conventions.columns_in(table, [*wanted, *labels])
    _refuse_ambiguous(found)
    columns, label = dict(zip(wanted, found, strict=False)), found[-1] if labels else None
    kept, notes = _meeting_condition(table, conventions, is_needed=task is not None)
    if label is not None and chosen and task == Task.CLASSIFY:
        label, is_chosen = regrouped(label, chosen)
        kept = kept & is_chosen
        if not kept.any():
            raise InputError(
                f"{table.name} has no row of the classes {listed(written(chosen))}. Choose "
                "another file."
            )
    dataset = dataset_of(
        table, conventions, columns, label, task, fill_missing, kept, classes, keeps_sparse
    )
    return replace(dataset, notes=(*notes, *dataset.notes))


def _meeting_condition(
    table: Table, conventions: Conventions, is_needed: bool
) -> tuple[Mask, list[str]]:
    """Return which rows meet the condition. New cases may lack the columns that it tests."""
    where = conventions.shaping.where
    try:
        kept = conventions.kept_in(table)
    except InputError:
        if is_needed:
            raise
        note = f"The condition {where} cannot be tested on these rows, so all are predicted."
        return np.ones(len(table), bool), [note]
    if not kept.any():
        raise InputError(
            f"No row of {table.name} meets the condition {where}. Choose another file."
        )
    return kept, [condition_note(where, kept)] if not kept.all() else []


def _refuse_ambiguous(columns: Sequence[Column | None]) -> None:
    for column in columns:
        if column and column.ambiguity:
            raise InputError(column.ambiguity)

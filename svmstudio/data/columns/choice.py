"""Decide which columns of a table to use, from typed names or by guessing."""

import re
from dataclasses import dataclass, field, replace

from svmstudio.base import InputError
from svmstudio.data.columns.features import MAX_CATEGORIES
from svmstudio.data.columns.label_inference import (
    LabelGuess,
    guess_label,
    has_label_name,
    task_for,
    usable_columns,
)
from svmstudio.data.columns.names import (
    describe_columns,
    find_column,
    indices_of,
    plain_name,
    split_names,
)
from svmstudio.data.columns.shaping import ShapedTable, aliases_of, unshaped
from svmstudio.data.tables.table import ColumnRole, Table
from svmstudio.svm.machines.options import Task

LABELLED = (Task.CLASSIFY, Task.REGRESS)


@dataclass(frozen=True)
class Choice:
    """Which of a table's columns are the features and the label, and how they are prepared."""

    features: tuple[int, ...]
    """The columns that are features whatever the data shows."""
    label: int | None
    task: Task
    fill_missing: bool = False
    components: bool = False
    """Whether the features are replaced by their first two principal components."""
    pool: tuple[int, ...] = ()
    """The numeric columns among which further features are picked, by looking at the labels."""
    ranks: tuple[int, ...] = ()
    """Which of the best pair in the pool are used, as in `Preparation.ranks`."""
    one_hot: bool = True
    """False in stored scenes that numbered a text column's categories along one axis."""
    classes: tuple[str, ...] = ()
    """The classes to keep, with the positive one first. Without any, all are kept."""
    keeps_sparse: bool = False
    """Whether a sparse file's points stay sparse. They cannot then be drawn, edited or saved."""
    other_labels: tuple[int, ...] | None = field(default=None, compare=False)
    """The other likely labels if the label was guessed, and None if it is certain."""
    earlier_label: int | None = field(default=None, compare=False)
    """The label of the task before this one, to which a change back returns."""

    @property
    def columns_read(self) -> list[int]:
        return sorted({*self.features, *self.pool}) if self.ranks else list(self.features)


def choose(
    table: Table, features: str | None = None, label: str | None = None, task: Task | None = None
) -> Choice:
    """Choose the features, the label and the task, guessing whichever of them is None.

    `features` and `label` are as typed on the command line. The features "all" are every possible
    feature, unless a column has that name.
    """
    wants_all = plain_name(features or "") == "all" and find_column(table, features or "") is None
    names = []
    if features is not None and not wants_all:
        names = split_names([column.name for column in table.columns], features)
    if any(re.fullmatch(r"x\d+", name) and find_column(table, name) is None for name in names):
        aliases = aliases_of(unshaped(table), indices_of(table, [label])[0] if label else None)
        names = [aliases.get(n, n) if find_column(table, n) is None else n for n in names]
    indices = indices_of(table, names if label is None else [*names, label])
    chosen = indices[: len(names)]
    if len(set(indices)) < len(indices):
        duplicate = table.columns[next(index for index in indices if indices.count(index) > 1)].name
        raise InputError(
            f"{duplicate} is chosen twice. Use each column only once, either as a feature or as "
            "the label."
        )
    target, others = _find_label(table, chosen, task) if label is None else LabelGuess(indices[-1])
    if wants_all:
        chosen = safe_features(table, target)
    task = task or task_for(None if target is None else table.columns[target])
    chosen = chosen or default_features(table, target)
    if task not in LABELLED:
        return Choice(tuple(chosen), None, task)
    return Choice(tuple(chosen), target, task, other_labels=others)


def possible_features(table: Table, label: int | None) -> list[int]:
    """Return every column that can be a feature: numbers, dates and categories, but not IDs."""
    return [
        index
        for index in usable_columns(table)
        if index != label and (column := table.columns[index]).role != ColumnRole.LABEL
        if column.numeric or column.date_order or column.distinct <= MAX_CATEGORIES
    ]


def safe_features(table: Table, label: int | None) -> list[int]:
    """Return the possible features that do not give a label away through a formula."""
    return [k for k in possible_features(table, label) if not is_related(table, k, label)]


def is_related(table: Table, index: int, label: int | None) -> bool:
    """Return whether a column and the label are made from each other, or from the same column."""
    if label is None:
        return False
    own, of_label = (table.columns[k].made_from | {k} for k in (index, label))
    return not own.isdisjoint(of_label)


def numeric_features(table: Table, label: int | None) -> list[int]:
    return [index for index in safe_features(table, label) if table.columns[index].numeric]


def default_features(table: Table, label: int | None) -> list[int]:
    """Return the numeric features, or the text and dates if there are none."""
    # Without a label, a file of words is more likely to be prose than a table.
    chosen = numeric_features(table, label) or (
        [] if label is None else safe_features(table, label)
    )
    if not chosen and label is not None and table.columns[label].made_from:
        raise InputError(
            f"{table.columns[label].name} is made from every column that could be a feature. To "
            "learn from those, name them as the features (--features)."
        )
    if not chosen:
        raise InputError(
            f"{table.name} has no column of numbers to use as a feature, only text or labels. "
            "Check that it is a table of data, or name the features yourself. "
            f"{describe_columns(table)}"
        )
    return chosen


def _find_label(table: Table, features: list[int], task: Task | None) -> LabelGuess:
    guess = _guess_with_formulas(table, features, task)
    if task is None or task in LABELLED:
        if guess.label is None and task is not None:
            raise InputError(
                f"{table.name} has no column left to be the label. Choose a label column, or use "
                f"a model that needs no label, such as one-class. {describe_columns(table)}"
            )
        return guess
    # Without a label to predict, it is only found to keep it out of the features.
    guess = _guess_with_formulas(table, features, Task.CLASSIFY)
    column = None if guess.label is None else table.columns[guess.label]
    is_label = column and (column.role == ColumnRole.LABEL or task_for(column) == Task.CLASSIFY)
    return guess if is_label else LabelGuess(None)


def _guess_with_formulas(table: Table, features: list[int], task: Task | None) -> LabelGuess:
    """Guess among the file's own columns, unless a formula is more plainly meant as the label."""
    if not isinstance(table, ShapedTable):
        return guess_label(table, features, task)
    n_own = len(table.original.columns)
    guess = guess_label(replace(table, columns=table.columns[:n_own]), features, task)
    label = None if guess.label is None else table.columns[guess.label]
    is_plain = not guess.others and task_for(label) == Task.CLASSIFY
    for index in reversed([k for k in usable_columns(table) if k >= n_own and k not in features]):
        if has_label_name(table.columns[index]) or table.columns[index].name == "y":
            return LabelGuess(index)
        if table.columns[index].distinct == 2 and not is_plain:
            return LabelGuess(
                index, () if guess.label is None else (guess.label, *(guess.others or ()))
            )
    return guess

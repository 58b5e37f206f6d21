"""Finds a training file's columns in a test file."""

from collections.abc import Sequence

import numpy as np

from svmstudio.errors import InputError
from svmstudio.formats.columns.choice import plain_name
from svmstudio.formats.phrases import listed
from svmstudio.formats.table import Column, Role, Table


def matching_columns(test: Table, training: Table, indices: Sequence[int]) -> list[Column]:
    """By name when both have headers, and otherwise by position."""
    if test.has_header and training.has_header and test.sparse == training.sparse:
        named = {plain_name(column.name): column for column in test.columns}
        named |= {column.name: column for column in test.columns}
        return [_by_name(test, named, training.columns[index]) for index in indices]
    ours, theirs = list(training.columns), list(test.columns)
    if test.sparse and theirs[-1].role == Role.LABEL:
        zeros = Column("", np.zeros(len(test)))
        theirs[-1:-1] = [zeros] * (sum(not column.is_id for column in ours) - len(theirs))
    if len(ours) != len(theirs):  # only one of them may have row ids
        ours = [c for i, c in enumerate(ours) if not c.is_id or i in indices]
        theirs = [column for column in theirs if not column.is_id]
    if len(ours) != len(theirs):
        raise InputError(
            f"{test.name} has {len(test.columns)} columns, but {training.name} has "
            f"{len(training.columns)}. Give the test file the same columns."
        )
    return [theirs[ours.index(training.columns[index])] for index in indices]


def _by_name(test: Table, named: dict[str, Column], wanted: Column) -> Column:
    if found := named.get(wanted.name) or named.get(plain_name(wanted.name)):
        return found
    if test.sparse and wanted.role != Role.LABEL:
        return Column(wanted.name, np.zeros(len(test)))
    raise InputError(
        f"{test.name} has no column {wanted.name}, which the model was trained on. Give the test "
        f"file the same names; it has {listed([column.name for column in test.columns])}."
    )

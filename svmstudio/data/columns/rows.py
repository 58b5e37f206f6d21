"""Split a table into training and test rows before anything is fitted to it."""

import numpy as np

from svmstudio.base import Ints
from svmstudio.data.columns.choice import Choice
from svmstudio.data.columns.features import categories_of, recode, sort_categories
from svmstudio.data.tables.table import Table
from svmstudio.scene.validation.splits import holdout
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.options import Task


def rows_to_hold_out(table: Table, choice: Choice, share: float, seed: int = 0) -> Ints:
    """Return a seeded share of the rows, or of each class's rows.

    The split depends only on the label, so it stays the same whichever features are chosen.
    """
    rows, labels, classes = np.arange(len(table)), None, list[str]()
    if choice.label is not None and choice.task == Task.CLASSIFY:
        names, codes = categories_of(table.columns[choice.label])
        rows, classes = np.flatnonzero(codes >= 0), sort_categories(names)
        labels = recode(names, codes[rows], classes)
    elif choice.label is not None:
        rows = np.flatnonzero(np.isfinite(table.columns[choice.label].numbers))
    return rows[holdout(Data(np.empty((len(rows), 0)), labels, tuple(classes)), share, seed)]

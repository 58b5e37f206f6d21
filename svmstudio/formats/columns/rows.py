"""Split a table into training and test rows before anything is fitted to it."""

import numpy as np

from svmstudio.arrays import Ints
from svmstudio.formats.columns.choice import Choice
from svmstudio.formats.columns.features import categories_of, recode, sort_categories
from svmstudio.formats.table import Table
from svmstudio.machines.data import Data
from svmstudio.machines.options import Task
from svmstudio.tuning.splits import holdout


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

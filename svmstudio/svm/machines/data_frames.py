"""Check that two DataFrames agree on the names of their columns, and on the order of rows."""

from collections import Counter
from typing import Any

from svmstudio.base import InputError
from svmstudio.base.wording import listed

_MAX_LISTED_NAMES = 8


def is_named_row(row: Any, trained: list[Any]) -> bool:
    """Return whether this is one row of a DataFrame: a Series that is indexed by column names."""
    return _has_index(row) and row.ndim == 1 and any(name in trained for name in row.index)


def column_order(names: list[Any], trained: list[Any]) -> list[int]:
    """Return the position of each training column, or raise InputError if the names differ."""
    positions = {name: position for position, name in enumerate(names)}
    given, wanted = Counter(names), Counter(trained)
    if given == wanted and len(positions) == len(names):
        return [positions[name] for name in trained]
    faults = []
    if missing := wanted - given:
        faults.append(f"lacks {_listed(list(missing))}")
    if extra := given - wanted:
        faults.append(f"also has {_listed(list(extra))}")
    fault = " and ".join(faults) or "has them in another order, and some share a name"
    raise InputError(
        f"The model was trained on the columns {_listed(trained)}, but P {fault}. Give P the same "
        "columns, or pass P.to_numpy() to match them by position."
    )


def check_same_row_order(X: Any, y: Any) -> None:
    """Refuse a y whose index has X's rows in another order, since either order could be meant."""
    if not (_has_index(X) and _has_index(y)) or X.index.equals(y.index):
        return
    if list(X.index) != list(y.index) and Counter(X.index) == Counter(y.index):
        raise InputError(
            "X and y have the same index in different orders, so it is unclear which label belongs "
            "to which row. Pass y.loc[X.index] to match them by index, or y.to_numpy() to match "
            "them by position."
        )


def _has_index(table: object) -> bool:
    return hasattr(table, "iloc")


def _listed(names: list[Any]) -> str:
    return listed([repr(name) for name in names], _MAX_LISTED_NAMES)

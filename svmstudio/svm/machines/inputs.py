"""Check the arrays that callers pass, and turn them into training data."""

import datetime
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmstudio.base import Floats, InputError, Ints, count
from svmstudio.base.sparse_points import as_matrix, from_matrix, is_sparse
from svmstudio.svm.machines.data import Data
from svmstudio.svm.machines.data_frames import check_same_row_order, column_order, is_named_row
from svmstudio.svm.machines.machine import Machine
from svmstudio.svm.machines.options import Task

MAX_TRAINED_CLASSES = 100
_MAX_WEIGHT = 1e100
_TIME_TYPES = (datetime.date, datetime.timedelta, np.datetime64, np.timedelta64)


class _TimeError(TypeError):
    """The values are dates or durations, whose numbers depend on the unit that stores them."""


def as_numbers(array_like: Any, name: str, copy: bool = True) -> Floats:
    """Return the values as float64, or raise InputError unless each is a finite real number.

    Without `copy`, the result may be the caller's own array, in any layout.
    """
    if hasattr(array_like, "toarray"):
        array_like = array_like.toarray()
    try:
        numbers = _as_floats(array_like, copy)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(_why_not_numbers(array_like, name, error)) from None
    if np.count_nonzero(np.isfinite(numbers)) < numbers.size:
        row, *columns = np.argwhere(~np.isfinite(np.atleast_1d(numbers)))[0]
        place = f"{name}[{row}]"
        if names := column_names(array_like):
            place += f", that is {name}.iloc[{row}] in the column {names[columns[0]]!r},"
        raise _not_finite_error(place)
    return numbers


def _sparse_numbers(matrix: Any, name: str) -> Floats:
    matrix = as_matrix(matrix) if is_sparse(matrix) else matrix
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        return as_numbers(matrix, name)
    points = from_matrix(matrix)
    if not is_sparse(points):
        return as_numbers(points, name)
    rows = as_matrix(points)
    if len(bad := np.flatnonzero(~np.isfinite(rows.data))):
        raise _not_finite_error(f"{name}[{rows.indptr.searchsorted(bad[0], 'right') - 1}]")
    return points


def _not_finite_error(place: str) -> InputError:
    return InputError(
        f"{place} holds a NaN, missing or infinite value, and every value must be finite. "
        "Remove that row or fill it in."
    )


def _why_not_numbers(table: Any, name: str, error: Exception) -> str:
    column, error = _first_bad_column(table) or (None, error)
    if isinstance(error, _TimeError):
        place = name if column is None else f"The column {column!r} of {name}"
        return (
            f"{place} holds dates or durations, which have no fixed unit. Convert them to numbers "
            'first, such as days with (dates - start) / np.timedelta64(1, "D").'
        )
    if column is None and name == "y":
        return (
            "y must hold only real numbers, with one for each row. If its values are classes, use "
            "a classifier, such as SVC."
        )
    if column is None:
        return f"{name} must hold only real numbers, and every row must have the same length."
    return (
        f"{name} must hold only real numbers, but its column {column!r} does not. Leave that "
        "column out, or encode it with pandas.get_dummies."
    )


def _first_bad_column(table: Any) -> tuple[Any, Exception] | None:
    """Return the name of a DataFrame's first column that does not hold numbers, and its error."""
    names = column_names(table)
    if not names:
        return None
    for name, column in zip(names, np.asarray(table).T, strict=True):
        try:
            _as_floats(column)
        except (TypeError, ValueError, OverflowError) as error:
            return name, error
    return None


def _as_floats(array_like: Any, copy: bool = True) -> Floats:
    """Return a float64 array, in which every kind of missing value is NaN."""
    values = np.asarray(array_like)
    if values.dtype.kind == "c":
        raise TypeError
    if values.dtype.kind == "O":
        values = np.where(np.vectorize(_is_missing, [bool])(values), np.nan, values)
    if values.dtype.kind in "mM" and np.isnat(values).any():
        return np.where(np.isnat(values), np.nan, 0.0)  # The caller refuses it, and names the row.
    if _holds_times(values):
        raise _TimeError
    numbers = values.astype(np.float64, order="C" if copy else "K", copy=copy)
    if type(array_like) is not np.ndarray and np.ma.is_masked(array_like):
        return np.where(array_like.mask, np.nan, numbers)
    return numbers


def _holds_times(values: NDArray[Any]) -> bool:
    if values.dtype.kind == "O":
        return any(issubclass(kind, _TIME_TYPES) for kind in set(map(type, values.flat)))
    return values.dtype.kind in "mM"


def _is_missing(item: Any) -> bool:
    """Return whether an item is None, masked, NaN, NaT or pandas's NA."""
    if item is None or item is np.ma.masked:
        return True
    try:
        return bool(item != item)
    except TypeError:  # NA is neither equal nor unequal to anything.
        return True


def as_points(array_like: ArrayLike, name: str, features: int | None = None) -> Floats:
    """Return a checked copy of the points. A large, sparse matrix stays sparse."""
    is_matrix = is_sparse(array_like) or hasattr(array_like, "tocsr")
    points = _sparse_numbers(array_like, name) if is_matrix else as_numbers(array_like, name)
    if points.shape == (0,):
        return np.empty((0, features or 2))
    if points.ndim != 2 or not points.shape[1]:
        raise InputError(
            f"{name} must be 2-dimensional, with one row for each point and at least one column, "
            f"but its shape is {points.shape}. Use [[x1, x2]] for one point, or reshape(-1, 1) for "
            "one feature."
        )
    if features is not None and points.shape[1] != features:
        raise InputError(
            f"{name} has {count(points.shape[1], 'feature')}, but the model was trained on "
            f"{features}. Use the same columns as in training."
        )
    return points


def as_kernel_values(array_like: ArrayLike, name: str, n_columns: int | None = None) -> Floats:
    """Return a precomputed kernel's values, which are not copied, since there are so many."""
    values = as_numbers(array_like, name, copy=False)
    if values.ndim != 2:
        raise InputError(
            f'With kernel="precomputed", {name} must be 2-dimensional, but its shape is '
            f"{values.shape}. Give it a column for each training point."
        )
    if n_columns is not None and values.shape[1] != n_columns:
        raise InputError(
            f'With kernel="precomputed", {name} needs a column for each of the {n_columns:,} '
            f"training points, but has {values.shape[1]:,}. Pass the matrix kernel(new points, "
            "training points)."
        )
    return values


def sparse_type(X: Any) -> type | None:
    """Return the class that holds a sparse X by rows, or None if X is not sparse."""
    return type(X.tocsr()) if hasattr(X, "tocsr") else None


def column_names(table: object) -> list[Any] | None:
    """Return the column names of a DataFrame, or None for a plain array."""
    names = getattr(table, "columns", None)
    return None if names is None else list(names)


def feature_names(columns: list[Any] | None) -> tuple[str, ...] | None:
    """Return column names as text, or None if they are only a DataFrame's default numbers."""
    if columns is None or columns == list(range(len(columns))):
        return None
    return tuple(map(str, columns))


def target_name(y: object) -> str:
    """Return the name of a pandas Series, or "y"."""
    return str(getattr(y, "name", None) or "y")


def as_new_points(P: Any, n_features: int, trained: list[Any] | None) -> Floats:
    """Return the points to predict, with any named columns in the order of the training names."""
    if trained is None:
        return as_points(P, "P", n_features)
    if is_named_row(P, trained):
        P = P.to_frame().T
    elif isinstance(P, list | tuple) and P and all(is_named_row(row, trained) for row in P):
        return np.vstack([as_new_points(row, n_features, trained) for row in P])
    names = column_names(P)
    if names is None or names == trained:
        return as_points(P, "P", n_features)
    order = column_order(names, trained)
    return as_points(P, "P", n_features).take(order, axis=1)


def as_data(
    machine: Machine, X: ArrayLike, y: ArrayLike | None, limit_classes: bool = True
) -> tuple[Task, Data, NDArray[Any]]:
    """Check X and y, and return the task, the data, and the sorted labels in y's own type.

    With `limit_classes`, labels that look like a quantity are refused.
    """
    points, task, no_classes = as_points(X, "X"), machine.tasks[0], np.empty(0)
    if task in (Task.NOVELTY, Task.FEATURES):
        return task, Data(points), no_classes
    if y is None:
        raise InputError(
            f"The model {machine.name} needs y, with one label or value for each point. If you "
            "have no labels, use one-class or kpca."
        )
    column = _column(y, len(points))
    check_same_row_order(X, y)
    if task == Task.REGRESS or (Task.REGRESS in machine.tasks and _is_quantity(column)):
        return Task.REGRESS, Data(points, values=as_numbers(column, "y")), no_classes
    classes, labels = _classes(column)
    if limit_classes and (
        len(classes) > MAX_TRAINED_CLASSES
        or (len(classes) > 10 and column.dtype.kind == "f" and (classes % 1).any())
    ):
        raise InputError(
            f"The labels have {len(classes):,} different values, so they look like a quantity "
            "rather than classes. Choose another label, or a regression model such as svr."
        )
    return task, Data(points, labels, tuple(classes.tolist())), classes


def with_weights(machine: Machine, data: Data, sample_weight: ArrayLike) -> Data:
    """Check the weights of the rows, and return the data with them."""
    if not machine.takes_sample_weight:
        raise InputError(
            f"The model {machine.name} does not accept sample_weight. Leave it out, and repeat any "
            "row that should count more."
        )
    weights = as_numbers(sample_weight, "sample_weight")
    if weights.shape != (len(data),):
        raise InputError(
            f"sample_weight must have one weight for each row of X, but X has "
            f"{count(len(data), 'row')} and sample_weight has the shape {weights.shape}. Give them "
            "the same length."
        )
    if (weights < 0).any():
        raise InputError(
            f"sample_weight[{(weights < 0).argmax()}] is negative. Use 0 to leave a row out."
        )
    if not weights.any():
        raise InputError("Every weight in sample_weight is zero. Give some rows a positive weight.")
    if weights.max() > _MAX_WEIGHT:
        raise InputError(
            f"sample_weight[{weights.argmax()}] is too large to compute with. Divide the weights "
            "by their mean."
        )
    if data.labels is not None and len(data.classes) > 1:
        labels = data.labels[weights > 0]
        if (labels == labels[0]).all():
            raise InputError(
                f"Only class {data.classes[labels[0]]} has any weight, and a boundary needs two "
                "classes. Give a row of another class a positive sample_weight."
            )
    return replace(data, weights=weights)


def _is_quantity(column: NDArray[Any]) -> bool:
    """Return whether a machine that can do either should regress on y, and not classify."""
    if column.dtype.kind in "iuf":
        return len(np.unique(column)) != 2
    return _holds_times(column) and len(set(column)) != 2


def _classes(column: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Return the sorted labels, and each row's index among them.

    A column that holds only two different numbers is handled without sorting.
    """
    if column.dtype.kind in "biuf" and len(column):
        extremes = column[[column.argmin(), column.argmax()]]
        is_highest = column == extremes[1]
        if np.count_nonzero(is_highest) + np.count_nonzero(column == extremes[0]) == len(column):
            return extremes, is_highest.astype(np.intp)
    try:
        return np.unique(column, return_inverse=True)
    except TypeError:
        raise InputError(
            "The labels in y are of kinds that cannot be sorted together. Convert them to text."
        ) from None


def _column(y: Any, size: int) -> NDArray[Any]:
    try:
        column = np.asarray(y)
    except ValueError:
        column = np.empty(())
    if column.ndim == 2 and column.shape[1] == 1:
        column = column[:, 0]
    if column.shape != (size,):
        raise InputError(
            f"y must have one label for each row of X, but X has {count(size, 'row')} and y has "
            f"the shape {column.shape}. Give them the same length."
        )
    if column.dtype.kind not in "biuf" or np.ma.is_masked(y):
        # Look at y itself, because NumPy turns a NaN among text into the class "nan".
        items = np.asarray(y, dtype=object).ravel()
        is_masked = np.ma.getmaskarray(y).ravel() if np.ma.is_masked(y) else np.zeros(size, bool)
        for row, item in enumerate(items):
            if is_masked[row] or _is_missing(item) or item in (np.inf, -np.inf):
                raise InputError(
                    f"y[{row}] is NaN or missing. Remove that row, or give it a label."
                )
        if column.dtype.kind in "OU" and all(map(np.isscalar, items)):
            column = np.array(items.tolist())
    if column.dtype.kind in "fc":
        as_numbers(column, "y")
    return column

"""Make a table from the named arrays of a MATLAB or NumPy file, such as X and y."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.base import InputError, count
from svmstudio.base.wording import listed
from svmstudio.data.tables.cells import pack, read_columns
from svmstudio.data.tables.limits import check_shape, check_sparse_shape
from svmstudio.data.tables.sheets import find_sheet
from svmstudio.data.tables.sparse_numbers import split_into_columns
from svmstudio.data.tables.table import Column, ColumnRole, Table

Array = NDArray[Any]

_FEATURES = re.compile(r"x|data|features?|inputs?|meas|points|samples|images?|imgs?", re.IGNORECASE)
_LABELS = re.compile(r"y|labels?|targets?|class(es)?|species|groups?|gnd|t$", re.IGNORECASE)
_HELD_OUT = re.compile(r"val|test|te?$|ts$", re.IGNORECASE)
_SPLIT = re.compile(r"test|val(?!u)|cv$|(?<=^[xy])_?t[es]?$", re.IGNORECASE)
_SPLIT_PREFIX = re.compile(
    r"(?:train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?|dev|tr|te)(?:_?set)?_?", re.IGNORECASE
)
_ONE_HOT = re.compile(r"_?one_?hot|_(?:oh|encoded)$", re.IGNORECASE)
# Unlike a matrix called data, these do not hold the label among their columns.
_FEATURES_ONLY = re.compile(r"x(?![a-z_]*y)|features?|inputs?|meas|images?|imgs?", re.IGNORECASE)


class NoMatrixError(InputError):
    """None of a file's arrays could be a table."""

    def __init__(self) -> None:
        super().__init__(
            "It holds no matrix of real numbers. Save the points as X, with one row for each "
            "point, and their labels as y."
        )


def names_labels(name: str) -> bool:
    return _is_named(_LABELS, name) or _ONE_HOT.search(name) is not None


def table_from_arrays(variables: Mapping[str, Array], sheet: str | None) -> Table:
    """Build a table in which each matrix is a sheet, with the vector of labels that matches it."""
    arrays = {
        name: _as_vector_if_possible(name, array)
        for name, array in variables.items()
        if array.size > 1
        and (array.ndim <= 2 or (array.ndim <= 4 and array.dtype.kind in "biuf"))
        and (array.dtype.kind in "biufUS" or array.dtype.names)
    }
    if not arrays:
        raise NoMatrixError
    vectors = {name: a for name, a in arrays.items() if a.ndim == 1 and not a.dtype.names}
    matrices = [name for name in arrays if name not in vectors]
    matrices.sort(
        key=lambda n: (not _is_named(_FEATURES, n), bool(_HELD_OUT.search(n)), arrays[n].ndim)
    )
    if not matrices:
        return _from_vectors(vectors, sheet)
    chosen = matrices[0] if sheet is None else find_sheet(sheet, matrices)
    others = [name for name in matrices if name != chosen]
    own = {name: a for name, a in vectors.items() if not _is_foreign(name, chosen, others)}
    table = _from_matrix(chosen, arrays[chosen], own)
    return replace(table, sheets=tuple(matrices) if len(matrices) > 1 else (), sheet=chosen)


def _as_vector_if_possible(name: str, array: Array) -> Array:
    """Flatten a single row or column, and number the classes of one-hot labels from 1."""
    if array.ndim != 2:
        return array
    if 1 in array.shape:
        return array.ravel()
    if names_labels(name) and array.dtype.kind in "biuf":
        for rows in (array, array.T):
            if np.isin(rows, (-1, 0, 1)).all() and ((rows == 1).sum(axis=1) == 1).all():
                classes: Array = rows.argmax(axis=1) + 1
                return classes
    return array


def _is_named(stem: re.Pattern[str], name: str) -> bool:
    """Return whether a name starts with the stem, perhaps after a word such as train."""
    base = name.rpartition(".")[2]
    prefix = _SPLIT_PREFIX.match(base)
    return bool(stem.match(base) or (prefix and stem.match(base, prefix.end())))


def _suffix(name: str, stem: re.Pattern[str]) -> str:
    """Return what is left of a name such as X_train or y_train without the X or the y."""
    parent, _, last = name.lower().rpartition(".")
    return parent + stem.sub("", _ONE_HOT.sub("", last), 1).strip("_")


def _split(name: str) -> str:
    """Return the part of a name that marks held-out rows, such as "val" in Xval, or nothing."""
    match = _SPLIT.search(name)
    return match[0].lower() if match else ""


def _is_foreign(vector: str, matrix: str, other_matrices: list[str]) -> bool:
    """Return whether a vector's name shows that it belongs to other rows than the matrix's."""
    suffix = _suffix(vector, _LABELS)
    if suffix == _suffix(matrix, _FEATURES):
        return False
    if _split(vector) != _split(matrix) and other_matrices:
        return True
    # Plain y may serve both X and X_scaled, but y2 belongs to X2 alone.
    return bool(suffix) and any(_suffix(other, _FEATURES) == suffix for other in other_matrices)


def _from_matrix(name: str, matrix: Array, vectors: Mapping[str, Array]) -> Table:
    if matrix.dtype.names:
        check_shape(matrix.size, len(matrix.dtype.names))
        return Table("", tuple(_column(n, matrix.ravel()[n]) for n in matrix.dtype.names))
    label_names = [
        other
        for other in vectors
        if names_labels(other) and _suffix(other, _LABELS) == _suffix(name, _FEATURES)
    ]
    noun = ""
    if matrix.ndim > 2:
        matrix, noun = _flattened(matrix, {len(vectors[n]) for n in label_names or vectors})
    n_rows = matrix.shape[0]
    matching = [other for other in label_names or vectors if len(vectors[other]) == n_rows]
    notes: tuple[str, ...] = ()
    if label_names and not matching:
        if len(vectors[label_names[0]]) != matrix.shape[1]:
            raise InputError(
                f"{name} has {count(n_rows, 'row')}, but {label_names[0]} has "
                f"{count(len(vectors[label_names[0]]), 'label')}. Give each point one label."
            )
        matrix, matching = matrix.T, label_names[:1]
        notes = (f"{name} has one column for each point, so it was transposed.",)
    features_only = not matching and (bool(noun) or _is_named(_FEATURES_ONLY, name))
    noun = noun or ("feature" if matching else "column")
    columns = _columns(noun, matrix)
    matching.sort(key=lambda other: not names_labels(other))
    for other in matching:
        role = ColumnRole.LABEL if other == matching[0] else ColumnRole.IGNORED
        columns.append(replace(_column(other, vectors[other]), role=role))
    return Table("", tuple(columns), has_header=False, notes=notes, features_only=features_only)


def _columns(noun: str, matrix: Any) -> list[Column]:
    """Return the numbered columns of an array, or of a SciPy sparse matrix."""
    if isinstance(matrix, np.ndarray):
        check_shape(*matrix.shape)
        return [_column(f"{noun} {i}", values) for i, values in enumerate(matrix.T, 1)]
    check_sparse_shape(*matrix.shape)
    entries = matrix.tocsr().astype(np.float64)
    entries.sum_duplicates()
    entries = entries.tocoo()
    columns = split_into_columns(matrix.shape, entries.row, entries.col, entries.data)
    return [Column(f"{noun} {i}", numbers) for i, numbers in enumerate(columns, 1)]


def _flattened(stack: Array, label_counts: set[int]) -> tuple[Array, str]:
    """Give each picture of a stack one row, and return what its values should be called.

    NumPy's custom is to count the pictures along the first axis, and MATLAB's along the last.
    """
    first, second, *_, last = stack.shape
    if (first in label_counts) != (last in label_counts):
        is_last = last in label_counts
    else:
        is_last = first == second != stack.shape[2]
    if is_last:
        stack = np.moveaxis(stack, -1, 0)
    sides = [side for side in stack.shape[1:] if side > 1]
    # Only a square in one colour can be drawn again from its row.
    is_square = len(sides) == 2 and sides[0] == sides[1]
    return stack.reshape(len(stack), -1), "pixel" if is_square else "feature"


def _from_vectors(vectors: Mapping[str, Array], sheet: str | None) -> Table:
    """Build a table in which the vectors of one length and one split are the columns of a sheet."""
    # A lone name such as "interval" or "test_score" marks no split.
    sizes = Counter(map(_split, vectors))
    splits = {name: _split(name) if sizes[_split(name)] > 1 else "" for name in vectors}
    if sizes[""] < 2 and len(sizes) < 3:
        splits = dict.fromkeys(vectors, "")
    alike: dict[tuple[str, int], list[str]] = {}
    for name in sorted(vectors, key=lambda n: bool(_HELD_OUT.search(n) and len(n) > 1)):
        alike.setdefault((splits[name], len(vectors[name])), []).append(name)
    ordered = sorted(alike.values(), key=lambda g: (len(g) < 2, bool(splits[g[0]]), -len(g)))
    groups = {listed(names, 3): names for names in ordered}
    chosen = next(iter(groups)) if sheet is None else find_sheet(sheet, list(groups))
    names = sorted(groups[chosen], key=lambda name: bool(_LABELS.fullmatch(name)))
    check_shape(len(vectors[names[0]]), len(names))
    columns = tuple(_column(name, vectors[name]) for name in names)
    if len(columns) == 2:  # A pair such as Xval and yval is one feature with its label.
        x, y = sorted(columns, key=lambda column: not _FEATURES.match(column.name))
        is_pair = _suffix(x.name, _FEATURES) == _suffix(y.name, _LABELS)
        if is_pair and _suffix(x.name, _FEATURES):
            columns = (x, replace(y, role=ColumnRole.LABEL))
    return Table("", columns, tuple(groups) if len(groups) > 1 else (), chosen)


def _digits(integers: Array) -> list[str]:
    return list(map(str, integers.tolist()))


def _column(name: str, values: Array) -> Column:
    if values.ndim != 1 or values.dtype.kind not in "biufUSM":
        raise InputError(f"{name} holds neither real numbers nor text. Save the file without it.")
    if values.dtype.kind in "biuf":
        with np.errstate(invalid="ignore", over="ignore"):
            numbers = values.astype(np.float64)
        numbers[np.isinf(numbers)] = np.nan
        is_whole = values.dtype.kind in "iu"
        return Column(name, numbers, read_typed=partial(_digits, values) if is_whole else None)
    if values.dtype.kind == "S":
        values = np.char.decode(values, "utf-8", "replace")
    rows = ((text.replace("\0", ""),) for text in values.astype(str).tolist())
    return read_columns([name], pack(rows, 1))[0]

"""Makes a table from named arrays, as MATLAB and NumPy files hold them: X with its y."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.errors import InputError
from svmstudio.formats.limits import check_shape
from svmstudio.formats.phrases import listed
from svmstudio.formats.readers.cells import pack, read_columns
from svmstudio.formats.readers.sheets import sheet_named
from svmstudio.formats.table import Column, Role, Table

Array = NDArray[Any]

_FEATURES = re.compile(r"x|data|features?|inputs?|meas|points|samples", re.IGNORECASE)
_LABELS = re.compile(r"y|labels?|targets?|class(es)?|species|groups?|gnd|t$", re.IGNORECASE)
_HELD_OUT = re.compile(r"val|test|te?$|ts$", re.IGNORECASE)


def table_of(variables: Mapping[str, Array], sheet: str | None) -> Table:
    """Each matrix is a sheet, with the vector of labels that belongs to it."""
    arrays = {
        name: array.ravel() if array.ndim == 2 and 1 in array.shape else array
        for name, array in variables.items()
        if array.size > 1
        and array.ndim <= 2
        and (array.dtype.kind in "biufUS" or array.dtype.names)
    }
    if not arrays:
        raise InputError(
            "It holds no matrix of real numbers. Save the points as X, with one a row, and their "
            "labels as y."
        )
    vectors = {name: a for name, a in arrays.items() if a.ndim == 1 and not a.dtype.names}
    matrices = [name for name in arrays if name not in vectors]
    matrices.sort(key=lambda n: (not _FEATURES.match(_last(n)), bool(_HELD_OUT.search(n))))
    if not matrices:
        return _from_vectors(vectors, sheet)
    chosen = matrices[0] if sheet is None else sheet_named(sheet, matrices)
    table = _from_matrix(chosen, arrays[chosen], vectors)
    return replace(table, sheets=tuple(matrices) if len(matrices) > 1 else (), sheet=chosen)


def _last(name: str) -> str:
    return name.rpartition(".")[2]


def _suffix(name: str, stem: re.Pattern[str]) -> str:
    """What is left of X_train or y_train without the X or the y."""
    parent, _, last = name.lower().rpartition(".")
    return parent + stem.sub("", last, 1).strip("_")


def _from_matrix(name: str, matrix: Array, vectors: Mapping[str, Array]) -> Table:
    if matrix.dtype.names:
        check_shape(matrix.size, len(matrix.dtype.names))
        return Table("", tuple(_column(n, matrix.ravel()[n]) for n in matrix.dtype.names))
    partners = [
        other
        for other in vectors
        if _LABELS.match(_last(other)) and _suffix(other, _LABELS) == _suffix(name, _FEATURES)
    ]
    fitting = [other for other in partners or vectors if len(vectors[other]) == len(matrix)]
    notes: tuple[str, ...] = ()
    if partners and not fitting:
        if len(vectors[partners[0]]) != matrix.shape[1]:
            raise InputError(
                f"{name} has {len(matrix):,} rows, but {partners[0]} has "
                f"{len(vectors[partners[0]]):,} labels. Give each point one label."
            )
        matrix, fitting = matrix.T, partners[:1]
        notes = (f"{name} has one point a column, so it was transposed.",)
    check_shape(*matrix.shape)
    noun = "feature" if fitting else "column"
    columns = [_column(f"{noun} {i}", values) for i, values in enumerate(matrix.T, 1)]
    fitting.sort(key=lambda other: not _LABELS.match(_last(other)))
    for other in fitting:
        role = Role.LABEL if other == fitting[0] else Role.IGNORED
        columns.append(replace(_column(other, vectors[other]), role=role))
    return Table("", tuple(columns), has_header=False, notes=notes)


def _from_vectors(vectors: Mapping[str, Array], sheet: str | None) -> Table:
    """Vectors of one length are the columns of one sheet."""
    by_length: dict[int, list[str]] = {}
    for name in sorted(vectors, key=lambda n: bool(_HELD_OUT.search(n) and len(n) > 1)):
        by_length.setdefault(len(vectors[name]), []).append(name)
    groups = {
        listed(names, 3): names for names in sorted(by_length.values(), key=len, reverse=True)
    }
    chosen = next(iter(groups)) if sheet is None else sheet_named(sheet, list(groups))
    names = sorted(groups[chosen], key=lambda name: bool(_LABELS.fullmatch(name)))
    check_shape(len(vectors[names[0]]), len(names))
    columns = tuple(_column(name, vectors[name]) for name in names)
    return Table("", columns, tuple(groups) if len(groups) > 1 else (), chosen)


def _column(name: str, values: Array) -> Column:
    if values.ndim != 1 or values.dtype.kind not in "biufUSM":
        raise InputError(f"{name} holds neither real numbers nor text. Save the file without it.")
    if values.dtype.kind in "biuf":
        with np.errstate(invalid="ignore", over="ignore"):
            numbers = values.astype(np.float64)
        numbers[np.isinf(numbers)] = np.nan
        return Column(name, numbers)
    if values.dtype.kind == "S":
        values = np.char.decode(values, "utf-8", "replace")
    rows = ((text.replace("\0", ""),) for text in values.astype(str).tolist())
    return read_columns([name], pack(rows, 1))[0]

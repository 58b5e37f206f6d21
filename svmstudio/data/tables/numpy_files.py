"""Read NumPy's .npy and .npz files, but never their pickled arrays of objects."""

import io
import math
import zipfile
from dataclasses import replace

import numpy as np
from numpy.lib import format as npy

from svmstudio.base import InputError
from svmstudio.data.tables.archives import refuse_if_damaged, zip_members
from svmstudio.data.tables.limits import check_bytes
from svmstudio.data.tables.named_arrays import Array, table_from_arrays
from svmstudio.data.tables.table import Table


def is_npy(content: bytes) -> bool:
    return content.startswith(npy.MAGIC_PREFIX)


def is_npz(content: bytes) -> bool:
    return any(name.endswith(".npy") for name in zip_members(content))


def read_npy(content: bytes, sheet: str | None) -> Table:
    with refuse_if_damaged("NumPy file"):
        array = _array(content)
        table = table_from_arrays({"X": array}, sheet)
    # The file does not name its one matrix, which may well include the labels.
    return replace(table, features_only=array.ndim > 2)


def read_npz(content: bytes, sheet: str | None) -> Table:
    with refuse_if_damaged("NumPy file"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in zip_members(content) if name.endswith(".npy")]
        arrays = {name.removesuffix(".npy"): _array(archive.read(name)) for name in names}
        if "indptr" in arrays or {"format", "shape", "data"} <= arrays.keys():
            raise InputError(
                "It holds a SciPy sparse matrix, with no labels. Save it in LIBSVM's format, or "
                "save the dense X and y with numpy.savez."
            )
        return table_from_arrays(arrays, sheet)


def _array(content: bytes) -> Array:
    stream = io.BytesIO(content)
    first_version = npy.read_magic(stream) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(
            "It holds pickled Python objects, which could run code and are never loaded. Save "
            "plain arrays instead, such as X.astype(float) and y.astype(str)."
        )
    check_bytes(math.prod(shape) * max(1, dtype.itemsize))
    array: Array = np.load(io.BytesIO(content), allow_pickle=False)
    return array

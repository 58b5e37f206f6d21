"""NumPy's .npy and .npz. Arrays of objects are pickles, and are never loaded."""

import io
import math
import zipfile

import numpy as np
from numpy.lib import format as npy

from svmstudio.errors import InputError
from svmstudio.formats.limits import check_bytes
from svmstudio.formats.readers.archives import damage_refused, zip_members
from svmstudio.formats.readers.named_arrays import Array, table_of
from svmstudio.formats.table import Table


def is_npy(content: bytes) -> bool:
    return content.startswith(npy.MAGIC_PREFIX)


def is_npz(content: bytes) -> bool:
    return any(name.endswith(".npy") for name in zip_members(content))


def read_npy(content: bytes, sheet: str | None) -> Table:
    with damage_refused("NumPy file"):
        return table_of({"X": _array(content)}, sheet)


def read_npz(content: bytes, sheet: str | None) -> Table:
    with damage_refused("NumPy file"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        arrays = {name.removesuffix(".npy"): _array(archive.read(name)) for name in names}
        if "indptr" in arrays or {"format", "shape", "data"} <= arrays.keys():
            raise InputError(
                "It holds a SciPy sparse matrix, with no labels. Save it in LIBSVM's format, or "
                "save the dense X and y with numpy.savez."
            )
        return table_of(arrays, sheet)


def _array(content: bytes) -> Array:
    stream = io.BytesIO(content)
    first_version = npy.read_magic(stream) == (1, 0)
    read_header = npy.read_array_header_1_0 if first_version else npy.read_array_header_2_0
    shape, _, kind = read_header(stream)
    if kind.hasobject:
        raise InputError(
            "It holds pickled Python objects, which could run code and are never loaded. Save "
            "plain arrays instead, such as X.astype(float) and y.astype(str)."
        )
    check_bytes(math.prod(shape) * max(1, kind.itemsize))
    array: Array = np.load(io.BytesIO(content), allow_pickle=False)
    return array

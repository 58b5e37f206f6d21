"""Read MATLAB's .mat files, up to version 7."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from svmstudio.base import InputError
from svmstudio.base.sparse_points import is_better_sparse
from svmstudio.base.wording import listed
from svmstudio.data.tables import limits
from svmstudio.data.tables.archives import refuse_if_damaged
from svmstudio.data.tables.named_arrays import Array, NoMatrixError, names_labels, table_from_arrays
from svmstudio.data.tables.table import ColumnRole, Table

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_OBJECT, _SPARSE, _LAST_NUMERIC, _OPAQUE = 3, 5, 15, 17


def is_matlab(content: bytes) -> bool:
    if content[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM") or content.startswith(b"MATLAB 5.0 M"):
        return True
    if len(content) < 24:
        return False
    # Version 4 has no signature, only a header of small whole numbers.
    kind, rows, columns, imaginary, name = struct.unpack_from("<5I", content)
    plausible = kind <= 52 and imaginary <= 1 and 1 < name <= 64
    return bool(plausible and 0 < rows * columns < len(content))


def read_matlab(content: bytes, sheet: str | None) -> Table:
    if content[124:128] == b"\0\2IM":
        raise InputError(
            "It is a version 7.3 MATLAB file, which cannot be read. Save it again with "
            "save('data.mat', 'X', 'y', '-v7')."
        )
    from scipy.io import loadmat

    with refuse_if_damaged("MATLAB file"), warnings.catch_warnings(action="ignore"):
        unread: dict[str, str] = {}
        if 0 not in content[:4]:
            byte_order = "<" if content[126:128] == b"IM" else ">"
            content = _decompressed(content, byte_order)
            _check_elements(memoryview(content)[_HEADER_BYTES:], byte_order)
            unread.update(_objects(memoryview(content)[_HEADER_BYTES:], byte_order))
        variables = loadmat(io.BytesIO(content), simplify_cells=True)
        if unread:  # SciPy has put the objects under this name, or under their own.
            variables = {n: v for n, v in variables.items() if n != "None" and n not in unread}
        arrays = dict(_arrays(variables, unread))
        return _table(arrays, unread, sheet)


def _table(arrays: Mapping[str, Array], unread: Mapping[str, str], sheet: str | None) -> Table:
    """Build the table, and name the variables that are `unread`, which maps them to their kinds."""
    if not unread:
        return table_from_arrays(arrays, sheet)
    described = [f"{name} ({kind})" for name, kind in unread.items()]
    message = (
        f"These variables are of a kind that cannot be read: {listed(described, 5)}. "
        "In MATLAB, save a table with writetable, or convert text and categories with cellstr."
    )
    try:
        table = table_from_arrays(arrays, sheet)
    except NoMatrixError:
        raise InputError(message) from None
    has_label = any(column.role == ColumnRole.LABEL for column in table.columns)
    if not has_label and any(map(names_labels, unread)):
        raise InputError(message)
    return replace(table, notes=(*table.notes, message))


def _objects(content: memoryview, byte_order: str) -> Iterator[tuple[str, str]]:
    """Yield the name and class of each variable that is an object, such as a table or a string."""
    for kind, body in _elements(content, byte_order):
        if kind == _MATRIX and len(body):
            flags, *others = (part for _, part in islice(_elements(body, byte_order), 4))
            if struct.unpack_from(byte_order + "I", flags)[0] & 0xFF == _OPAQUE:
                name, _, class_name = (bytes(part).decode(errors="replace") for part in others)
                yield name, class_name


def _decompressed(content: bytes, byte_order: str) -> bytes:
    """Return the same file without compression, so that its true size is known."""
    pieces: list[bytes | memoryview] = [content[:_HEADER_BYTES]]
    position, total, compressed = _HEADER_BYTES, 0, False
    while position + 8 <= len(content):
        kind, size = struct.unpack_from(byte_order + "II", content, position)
        piece: bytes | memoryview = memoryview(content)[position : position + 8 + size]
        position += 8 + size
        if kind == _COMPRESSED:
            inflater, compressed = zlib.decompressobj(), True
            piece = inflater.decompress(piece[8:], limits.MAX_BYTES + 1 - total)
            limits.check_bytes(total + len(piece))
            if not inflater.eof:
                raise EOFError
        total += len(piece)
        pieces.append(piece)
    return b"".join(pieces) if compressed else content


def _elements(content: memoryview, byte_order: str) -> Iterator[tuple[int, memoryview]]:
    position = 0
    while position + 8 <= len(content):
        kind, size = struct.unpack_from(byte_order + "II", content, position)
        start, step = position + 8, 8 + size + -size % 8
        if kind >> 16:  # An element of up to four bytes is stored inside its tag.
            kind, size, start, step = kind & 0xFFFF, kind >> 16, position + 4, 8
        if start + size > min(len(content), position + step):
            raise EOFError
        yield kind, content[start : start + size]
        position += step


def _check_elements(content: memoryview, byte_order: str) -> None:
    """Check the type and size of every element.

    SciPy trusts them, so a damaged one could crash it or exhaust the memory.
    """
    for kind, body in _elements(content, byte_order):
        if kind != _MATRIX and kind not in _PLAIN_TYPES:
            raise ValueError(kind)
        if kind == _MATRIX and len(body):
            elements = list(_elements(body, byte_order))
            (flags,) = struct.unpack_from(byte_order + "I", elements[0][1])
            array_class, imaginary = flags & 0xFF, bool(flags & 0x800)
            if array_class <= _LAST_NUMERIC and array_class != _SPARSE:
                count = math.prod(np.frombuffer(elements[1][1], byte_order + "u4").tolist())
                if count > len(body):
                    raise ValueError(count)
            if _OBJECT < array_class <= _LAST_NUMERIC:
                expected = 4 + imaginary + 2 * (array_class == _SPARSE)
                if len(elements) != expected or any(inner == _MATRIX for inner, _ in elements):
                    raise ValueError(array_class)
            _check_elements(body, byte_order)


def _arrays(
    variables: Mapping[str, Any], unread: dict[str, str], prefix: str = ""
) -> Iterator[tuple[str, Array]]:
    """Yield the arrays, and add what else may hold data to `unread`."""
    from scipy.io.matlab import MatlabOpaque

    for name, value in variables.items():
        if name.startswith("__"):
            continue
        if isinstance(value, dict):
            yield from _arrays(value, unread, f"{prefix}{name}.")
        elif isinstance(value, MatlabOpaque):
            unread[prefix + name] = "object"
        elif isinstance(value, list):
            unread[prefix + name] = "struct array"
        elif hasattr(value, "toarray"):
            limits.check_sparse_shape(max(value.shape), min(value.shape), value.nnz)
            value = value.tocsc()
            value.check_format()
            is_large = is_better_sparse(value.shape, value.nnz) and min(value.shape) > 1
            yield prefix + name, value if is_large and not names_labels(name) else value.toarray()
        elif isinstance(value, np.ndarray):
            has_text = value.dtype == object and any(isinstance(item, str) for item in value.flat)
            if has_text:  # This is a cell array, in which an empty text is an empty array.
                texts = [str(item) if np.size(item) == 1 else "" for item in value.flat]
                value = np.array(texts).reshape(value.shape)
            if not value.dtype.hasobject:
                yield prefix + name, value
            elif value.size > 1:
                unread[prefix + name] = "cell array"

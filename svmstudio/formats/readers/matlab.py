"""MATLAB's .mat files, up to version 7."""

import io
import math
import struct
import warnings
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from svmstudio.errors import InputError
from svmstudio.formats import limits
from svmstudio.formats.readers.archives import damage_refused
from svmstudio.formats.readers.named_arrays import Array, table_of
from svmstudio.formats.table import Table

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_OBJECT, _SPARSE, _LAST_NUMERIC = 3, 5, 15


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

    with damage_refused("MATLAB file"), warnings.catch_warnings(action="ignore"):
        if 0 not in content[:4]:
            order = "<" if content[126:128] == b"IM" else ">"
            content = _inflated(content, order)
            _check_elements(memoryview(content)[_HEADER_BYTES:], order)
        return table_of(dict(_arrays(loadmat(io.BytesIO(content), simplify_cells=True))), sheet)


def _inflated(content: bytes, order: str) -> bytes:
    """The same file without compression, so that its true size is known."""
    pieces: list[bytes | memoryview] = [content[:_HEADER_BYTES]]
    position, total, compressed = _HEADER_BYTES, 0, False
    while position + 8 <= len(content):
        kind, size = struct.unpack_from(order + "II", content, position)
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


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    position = 0
    while position + 8 <= len(content):
        kind, size = struct.unpack_from(order + "II", content, position)
        start, step = position + 8, 8 + size + -size % 8
        if kind >> 16:  # up to four bytes share the tag
            kind, size, start, step = kind & 0xFFFF, kind >> 16, position + 4, 8
        if start + size > min(len(content), position + step):
            raise EOFError
        yield kind, content[start : start + size]
        position += step


def _check_elements(content: memoryview, order: str) -> None:
    """SciPy trusts types and sizes, so a damaged one could crash it or exhaust the memory."""
    for kind, body in _elements(content, order):
        if kind != _MATRIX and kind not in _PLAIN_TYPES:
            raise ValueError(kind)
        if kind == _MATRIX and len(body):
            parts = list(_elements(body, order))
            (flags,) = struct.unpack_from(order + "I", parts[0][1])
            form, imaginary = flags & 0xFF, bool(flags & 0x800)
            if form <= _LAST_NUMERIC and form != _SPARSE:
                count = math.prod(np.frombuffer(parts[1][1], order + "u4").tolist())
                if count > len(body):
                    raise ValueError(count)
            if _OBJECT < form <= _LAST_NUMERIC:
                expected = 4 + imaginary + 2 * (form == _SPARSE)
                if len(parts) != expected or any(inner == _MATRIX for inner, _ in parts):
                    raise ValueError(form)
            _check_elements(body, order)


def _arrays(variables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Array]]:
    for name, value in variables.items():
        if name.startswith("__"):
            continue
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
        elif hasattr(value, "toarray"):
            limits.check_shape(*value.shape)
            value = value.tocsc()
            value.check_format()
            yield prefix + name, value.toarray()
        elif isinstance(value, np.ndarray):
            words = value.dtype == object and any(isinstance(item, str) for item in value.flat)
            if words:  # a cell array, in which an empty text is an empty array
                texts = [str(item) if np.size(item) == 1 else "" for item in value.flat]
                value = np.array(texts).reshape(value.shape)
            if not value.dtype.hasobject:
                yield prefix + name, value

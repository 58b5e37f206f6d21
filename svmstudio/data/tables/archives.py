"""Unpack compressed and archived content, but only up to the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from svmstudio.base import InputError
from svmstudio.data.tables import limits

_COMPRESSIONS: tuple[tuple[bytes, Callable[[io.BytesIO], Any]], ...] = (
    (rb"\x1f\x8b", gzip.open),
    (rb"BZh\d1AY", bz2.open),
    (rb"\xfd7zXZ", lzma.open),
)
# Folders, hidden files such as .DS_Store, and what else macOS and Windows add unasked.
_CLUTTER = re.compile(
    r"/$|(^|[/\\])(__MACOSX[/\\]|(\.[^/\\]*|Thumbs\.db|desktop\.ini)$)", re.IGNORECASE
)


@contextmanager
def refuse_if_damaged(kind: str) -> Iterator[None]:
    """Turn any exception in the block into an InputError that says the file is damaged.

    A library's parser may raise anything at all on a damaged file.
    """
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        raise InputError(
            f"This {kind} is damaged or incomplete. Save or download it again."
        ) from error


def is_clutter(name: str) -> bool:
    return bool(_CLUTTER.search(name))


def zip_members(content: bytes) -> list[str]:
    """Return the names in a zip archive, without clutter, or none for any other content.

    The declared sizes are checked against the limit. No member unpacks to more than it declares.
    """
    if not content.startswith(b"PK\x03\x04"):
        return []
    with refuse_if_damaged("workbook or archive"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_bytes(sum(member.file_size for member in archive.infolist()))
        return [name for name in archive.namelist() if not is_clutter(name)]


def decompress(content: bytes) -> bytes:
    """Unpack a gzip, bzip2 or xz file, or a zip of one file. Return anything else unchanged."""
    files = zip_members(content)
    with refuse_if_damaged("compressed file"):
        if len(files) == 1 and not files[0].endswith(".npy"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(files[0]) as member:
                content = member.read(limits.MAX_BYTES)
        for signature, opener in _COMPRESSIONS:
            if re.match(signature, content):
                with opener(io.BytesIO(content)) as stream:
                    content = stream.read(limits.MAX_BYTES + 1)
                break
    limits.check_bytes(len(content))
    return content

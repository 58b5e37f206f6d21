"""Compressed and archived content, unpacked only as far as the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from svmstudio.errors import InputError
from svmstudio.formats import limits

_COMPRESSIONS: tuple[tuple[bytes, Callable[[io.BytesIO], Any]], ...] = (
    (rb"\x1f\x8b", gzip.open),
    (rb"BZh\d1AY", bz2.open),
    (rb"\xfd7zXZ", lzma.open),
)


@contextmanager
def damage_refused(kind: str) -> Iterator[None]:
    """Round a library's parser, which may raise anything at all on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"This {kind} is damaged or cut short. Save or download it again."
        ) from error


def zip_members(content: bytes) -> list[str]:
    """Empty unless it is a zip archive. No member unpacks to more than it declares."""
    if not content.startswith(b"PK\x03\x04"):
        return []
    with damage_refused("workbook or archive"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_bytes(sum(member.file_size for member in archive.infolist()))
        return archive.namelist()


def unpacked(content: bytes) -> bytes:
    """What a gzip, bzip2 or xz file, or a zip of one file, holds. Anything else is unchanged."""
    files = [name for name in zip_members(content) if not re.search("^__MACOSX/|/$", name)]
    with damage_refused("compressed file"):
        if len(files) == 1 and not files[0].endswith(".npy"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(files[0]) as member:
                return member.read(limits.MAX_BYTES)
        for signature, opener in _COMPRESSIONS:
            if re.match(signature, content):
                with opener(io.BytesIO(content)) as stream:
                    content = stream.read(limits.MAX_BYTES + 1)
                break
    limits.check_bytes(len(content))
    return content

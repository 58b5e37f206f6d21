"""Writes a file so that it is either wholly new or wholly as it was."""

import errno
import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from svmstudio.errors import InputError

_FULL = "The disk is full. Free some space, or choose another disk."
_FORBIDDEN = (
    "The file or its folder is read-only, or another program has the file open. "
    "Close it there, or choose another name or folder."
)
_NO_FOLDER = "Its folder does not exist. Create the folder, or choose another."
_REASONS = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.EROFS: "The disk is read-only. Choose a folder on another disk.",
    errno.EISDIR: "It is a folder. Give the name of a file.",
    errno.ENAMETOOLONG: "The name is too long. Choose a shorter one.",
}
_ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_STREAM_NAMES = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def write_atomically(path: Path, content: bytes) -> None:
    try:
        if is_stream(path):
            _pour(path, content)
        else:
            _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        unusual = f"{error.strerror or error}. Choose another name or folder."
        reason = _REASONS.get(error.errno or 0, unusual)
        raise InputError(f"Cannot write {path.name or path}. {reason}") from error
    except ValueError as error:
        raise InputError(
            f"Cannot write {path.name!r}. No file can have that name. Choose another."
        ) from error


def is_stream(path: Path) -> bool:
    """Whether it is a device or a pipe, which is written into and has nothing beside it."""
    try:
        mode = path.stat().st_mode
    except (OSError, ValueError):
        return False
    return str(path) in _STREAM_NAMES or not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _pour(path: Path, content: bytes) -> None:
    # Opening standard output afresh would empty a file that it is redirected to.
    descriptor = _STREAM_NAMES.get(str(path))
    with open(descriptor or path, "wb", closefd=descriptor is None) as stream:
        stream.write(content)


def _replace(target: Path, content: bytes) -> None:
    old = _replaceable(target)
    temporary = target.with_name(f".{target.name[:32]}.{secrets.token_hex(6)}.tmp")
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            _inherit(temporary, old)
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    _flush_folder(target.parent)


def _replaceable(target: Path) -> os.stat_result | None:
    """The old file's status, if there is one. A rename alone would ignore its protection."""
    try:
        old = target.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(old.st_mode):
        raise OSError(errno.EISDIR, "Is a folder")
    if not (old.st_mode & _ANYONE_WRITES and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "Read-only")
    return old


def _inherit(temporary: Path, old: os.stat_result) -> None:
    """As far as the user may, and the file system has owners and permissions."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(temporary, owner, group)
    with suppress(OSError):
        temporary.chmod(stat.S_IMODE(old.st_mode))


def _flush_folder(folder: Path) -> None:
    """Makes the rename outlast a power cut, on systems that can open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

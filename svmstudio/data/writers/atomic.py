"""Write a file so that it is either completely replaced or left unchanged."""

import errno
import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from svmstudio.base import InputError
from svmstudio.data.writers.private import PRIVATE_FILE

_DISK_FULL = "The disk is full. Free some space, or choose another disk."
_FORBIDDEN = (
    "The file or its folder is read-only, or another program has the file open. Close the file in "
    "that program, or choose another name or folder."
)
_NO_FOLDER = "Its folder does not exist. Create the folder, or choose another."
_REASONS = {
    errno.ENOSPC: _DISK_FULL,
    errno.EDQUOT: _DISK_FULL,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.ENOENT: _NO_FOLDER,
    errno.ENOTDIR: _NO_FOLDER,
    errno.EROFS: "The disk is read-only. Choose a folder on another disk.",
    errno.EISDIR: "It is a folder. Give the name of a file.",
    errno.ENAMETOOLONG: "The name is too long. Choose a shorter one.",
}
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_STREAM_NAMES = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    """Write the file. If it is `private`, only its owner can read it, from the first byte."""
    try:
        if is_stream(path):
            _write_stream(path, content)
        else:
            _replace(Path(os.path.realpath(path)), content, private)
    except OSError as error:
        fallback = f"{error.strerror or error}. Choose another name or folder."
        reason = _REASONS.get(error.errno or 0, fallback)
        raise InputError(f"Cannot write {path.name or path}. {reason}") from error
    except ValueError as error:
        raise InputError(
            f"Cannot write {path.name!r}. That is not a valid file name. Choose another name."
        ) from error


def refuse_workbook_name(path: Path) -> None:
    """Refuse a name that promises a workbook, since a spreadsheet would call the file damaged."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(
            f"{path.name} was not saved, because SVM Studio does not write workbooks. Save tables "
            "as .csv, which every spreadsheet opens."
        )


def is_stream(path: Path) -> bool:
    """Return whether the path is a device or a pipe.

    These are written directly, and no other file can be saved beside them.
    """
    try:
        mode = path.stat().st_mode
    except (OSError, ValueError):
        return False
    return str(path) in _STREAM_NAMES or not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def _write_stream(path: Path, content: bytes) -> None:
    # Opening standard output afresh would empty a file that it is redirected to.
    descriptor = _STREAM_NAMES.get(str(path))
    with open(descriptor or path, "wb", closefd=descriptor is None) as stream:
        stream.write(content)


def _replace(target: Path, content: bytes, private: bool) -> None:
    old = _check_replaceable(target)
    temporary = target.with_name(f".{target.name[:32]}.{secrets.token_hex(6)}.tmp")
    usual_mode = stat.S_IMODE(old.st_mode) if old else 0o666
    mode = PRIVATE_FILE if private else usual_mode
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old and not private:
            _copy_permissions(temporary, old)
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    _flush_folder(target.parent)


def _check_replaceable(target: Path) -> os.stat_result | None:
    """Return the old file's status, or None if there is no old file.

    Raise OSError for a folder or a read-only file, whose protection a rename would ignore.
    """
    try:
        old = target.stat()
    except FileNotFoundError:
        return None
    if stat.S_ISDIR(old.st_mode):
        raise OSError(errno.EISDIR, "Is a folder")
    if not (old.st_mode & _WRITE_BITS and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "Read-only")
    return old


def _copy_permissions(temporary: Path, old: os.stat_result) -> None:
    """Copy the old file's owner and mode, as far as the user and the file system allow."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(temporary, owner, group)
    with suppress(OSError):
        temporary.chmod(stat.S_IMODE(old.st_mode))


def _flush_folder(folder: Path) -> None:
    """Make the rename survive a power cut, on systems that can open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

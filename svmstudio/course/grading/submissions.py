"""Read every hand-in in a file, a folder or a zip. Nothing is ever unpacked to the disk."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO

from svmstudio.base import InputError, Sliced
from svmstudio.course.format.hand_ins import HandIn, hand_in_from, student_from
from svmstudio.course.format.reading import digest_of
from svmstudio.course.grading.course_sites import Sender, senders_of
from svmstudio.data.scene_files.container import names_format, parse_document
from svmstudio.data.tables.archives import is_clutter, refuse_if_damaged
from svmstudio.data.tables.reading import read_file_bytes

MAX_FILE_BYTES, MAX_FILES = 32 * 2**20, 5000
# Large members of a zip share an allowance. Small ones are always read, so none is crowded out.
_SMALL_BYTES, _MAX_LARGE_BYTES = 2**20, 2**30
# However small a member of a student's own zip is, it takes as long to read as this many bytes.
_LEAST_COST = 2**14
_MAX_FILES_IN_INNER_ZIP, _MAX_FILES_SNIFFED, _MAX_NAME_LENGTH = 500, 200, 255
# An office document is a zip too, but its parts are not hand-ins.
_OFFICE_PARTS = {"[Content_Types].xml", "mimetype"}
_ENCRYPTED, _ZIP_SIGNATURE = 0x1, b"PK\x03\x04"
# Python can limit how much it unpacks at once only with these methods.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_HEAD_BYTES = 16
_REMEDY = "Ask for the file that Lessons ▸ Hand in your work saves."
_ODD_NAME = re.compile(r"^/|^[A-Za-z]:/|(^|/)\.\.(/|$)|[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True, eq=False)
class Submission:
    """One file that a student sent."""

    path: str
    """Where it is, which may lead into a zip."""
    hand_in: HandIn = field(default_factory=HandIn)
    is_readable: bool = False
    problems: tuple[str, ...] = ()
    digest: bytes = b""
    sender: Sender | None = None

    @property
    def parts(self) -> list[str]:
        return re.split(r"[/\\]", self.path)


@dataclass
class _Allowance:
    """The bytes that may still be unpacked from a zip, or from the zips inside it."""

    left: int

    def take(self, size: int) -> bool:
        if size <= _SMALL_BYTES:
            return True
        self.left -= size
        return self.left >= 0


def submissions_in(
    source: Path, skip: Callable[[Path], bool] = lambda _: False
) -> Sliced[list[Submission]]:
    """Return an entry for every file, even one that cannot be read, so no student is missed."""
    found = []
    for path in _files_in(source):
        for submission in () if skip(path) else _read_path(path):
            found.append(submission)
            yield
    # A folder above the source says nothing about its files, except Moodle's for one student.
    n_above = max(len(source.parts) - (1 if source.is_dir() else 2), 0)
    senders = senders_of([each.parts[n_above:] for each in found])
    return [replace(each, sender=sender) for each, sender in zip(found, senders, strict=True)]


def holds_hand_ins(path: Path) -> bool:
    """Tell whether a path is a class's work, and not a zip of data."""
    if path.is_dir():
        return True
    if not _is_zip(path):
        return False
    try:
        with refuse_if_damaged("zip"), zipfile.ZipFile(path) as archive:
            members = _members(archive)[:_MAX_FILES_SNIFFED]
            names = [member.filename.split("/") for member in members]
            return any(senders_of(names)) or any(_is_work(archive, each) for each in members)
    except InputError:
        return False


def _is_work(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bool:
    try:
        head = _unpacked(archive, member, 4096)
    except InputError:
        return False
    return names_format(head, "hand-in") or member.filename.lower().endswith(".zip")


def _files_in(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source]
    files = []
    for path in source.rglob("*"):
        if not _is_hidden(path.relative_to(source).as_posix()) and path.is_file():
            files.append(path)
        if len(files) > MAX_FILES:
            raise InputError(
                f"{source.name} holds more than {MAX_FILES:,} files. Choose the folder that holds "
                "only the hand-ins."
            )
    return sorted(files) or [source]


def _is_hidden(name: str) -> bool:
    parts = name.split("/")
    return is_clutter(name) or any(part[:1] == "." and part.strip(".") for part in parts)


def _is_zip(path: Path) -> bool:
    return path.is_file() and zipfile.is_zipfile(path)


def _read_path(path: Path) -> Iterator[Submission]:
    def read() -> bytes:
        _check_size(path.stat().st_size if path.is_file() else 0)
        return read_file_bytes(path)

    # A class's zip may be far larger than any one file, so it is not read into memory.
    if _is_zip(path):
        return _read_zip(str(path), path, 0, _Allowance(_MAX_LARGE_BYTES))
    return _read(str(path), read, 0, _Allowance(_MAX_LARGE_BYTES))


def _read(
    path: str, read: Callable[[], bytes], depth: int, shared: _Allowance
) -> Iterator[Submission]:
    try:
        content = read()
    except InputError as error:
        yield _unreadable(path, error)
        return
    if not content.startswith(_ZIP_SIGNATURE):
        yield _parsed(path, content)
    elif depth > 1:  # A course's download may hold each student's own zip, and no more.
        yield _unreadable(path, "It is a zip inside other zips. Unpack it, and grade the folder.")
    else:
        yield from _read_zip(path, io.BytesIO(content), depth, shared)


def _read_zip(
    path: str, file: Path | IO[bytes], depth: int, shared: _Allowance
) -> Iterator[Submission]:
    try:
        with refuse_if_damaged("zip"):
            archive = zipfile.ZipFile(file)
    except InputError as error:
        yield _unreadable(path, error)
        return
    with archive:
        members = _members(archive)
        if reason := _reason_to_refuse(members, _MAX_FILES_IN_INNER_ZIP if depth else MAX_FILES):
            yield _unreadable(path, reason)
            return
        if depth and not ((cost := _cost_of(members)) <= 2 * MAX_FILE_BYTES and shared.take(cost)):
            yield _unreadable(path, "It is a zip that holds too much. Unpack it, and grade that.")
            return
        allowance = _Allowance(MAX_FILE_BYTES) if depth else shared
        for member in members:
            has_room = member.file_size > MAX_FILE_BYTES or allowance.take(member.file_size)
            name, oddity = _checked_name(member)
            read = partial(_whole_member, archive, member, has_room)
            for each in _read(f"{path}/{name}", read, depth + 1, shared):
                yield replace(each, problems=(*oddity, *each.problems))


def _cost_of(members: list[zipfile.ZipInfo]) -> int:
    """Return the most that reading a student's own zip can take, in bytes."""
    sizes = [max(member.file_size, _LEAST_COST) for member in members]
    large = sum(size for size in sizes if _SMALL_BYTES < size <= MAX_FILE_BYTES)
    return sum(size for size in sizes if size <= _SMALL_BYTES) + min(large, MAX_FILE_BYTES)


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    listed = (each for each in archive.infolist() if not _is_hidden(_name_of(each)))
    return sorted(listed, key=_name_of)


def _name_of(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/")


def _checked_name(member: zipfile.ZipInfo) -> tuple[str, tuple[str, ...]]:
    """Return a name that is safe to show, with a sentence if the member's own was not."""
    parts = _name_of(member).split("/")
    if (
        parts[-1]
        and max(map(len, parts)) <= _MAX_NAME_LENGTH
        and not _ODD_NAME.search("/".join(parts))
    ):
        return "/".join(parts), ()
    safe = "/".join(_ODD_NAME.sub("_", part)[:_MAX_NAME_LENGTH] or "_" for part in parts)
    return safe, (
        "Its name in the zip is too long, has control characters or leads out of the zip, so it "
        "is listed under a safe name.",
    )


def _reason_to_refuse(members: list[zipfile.ZipInfo], max_files: int) -> str:
    if _OFFICE_PARTS & {member.filename for member in members}:
        return "It is an office document, and not a hand-in."
    if len(members) > max_files:
        return f"It is a zip of more than {max_files:,} files. Unpack it, and grade a part."
    return "" if members else "It is a zip that holds no hand-in."


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"It is too large for a hand-in: the limit is {MAX_FILE_BYTES // 2**20} MB. {_REMEDY}"
        )


def _whole_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, has_room: bool) -> bytes:
    _check_size(member.file_size)
    if not has_room:
        raise InputError("The zip holds too many large files. Unpack it, and grade the folder.")
    return _unpacked(archive, member, MAX_FILE_BYTES)


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, max_bytes: int) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise InputError("The zip has a password. Unpack it, and grade the folder.")
    if member.compress_type not in _METHODS:
        raise InputError("It is compressed in an unusual way. Unpack it, and grade the folder.")
    with refuse_if_damaged("part of the zip"), archive.open(member) as stream:
        return stream.read(max_bytes)


def _unreadable(path: str, reason: InputError | str, student: str = "") -> Submission:
    problem = f"It cannot be read. {reason}" if isinstance(reason, InputError) else reason
    return Submission(path, HandIn(student), problems=(problem,))


def _parsed(path: str, content: bytes) -> Submission:
    student = ""
    if content and not (names_format(content, "hand-in") or b"{" in content[:_HEAD_BYTES]):
        return _unreadable(path, f"It is not a hand-in. {_REMEDY}")
    try:
        container = parse_document(content)
        if container.kind != "hand-in":
            raise InputError(f"It is a {container.kind} file, and not a hand-in. {_REMEDY}")
        student = student_from(container.fields)
        hand_in = hand_in_from(container.fields)
    except InputError as error:
        return _unreadable(path, error, student)
    return Submission(path, hand_in, True, digest=digest_of(content))

"""Open a file, whether it holds a scene, a lesson, a hand-in, marks or a table."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from svmstudio.base import InputError
from svmstudio.course.format.hand_ins import HandIn, hand_in_from
from svmstudio.course.format.lessons import Lesson, lesson_from
from svmstudio.course.format.mark_book import MarkBook, mark_book_from
from svmstudio.data.scene_files import locating
from svmstudio.data.scene_files.container import Container, is_document, parse_document
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.scene_files.scenes import scene_from
from svmstudio.data.tables.reading import read_file_bytes, read_table
from svmstudio.data.tables.table import Table
from svmstudio.scene.document.scene import Scene

_MAX_WARNINGS = 5
Work = Scene | Lesson | HandIn | MarkBook


@dataclass(frozen=True)
class Document:
    """The work in a file, with what the user should know about how it was read."""

    content: Work
    encoding: str
    encoding_note: str
    warnings: tuple[str, ...]
    digest: bytes = b""
    """Identifies the bytes that were read, so that a later change on disk can be noticed."""


def read_file(
    path: Path, sheet: str | None = None, encoding: str | None = None
) -> Document | Table:
    """Read a scene, a lesson or a table, whichever the file holds."""
    return open_document(path, encoding) if is_document(path) else read_table(path, sheet, encoding)


def open_document(path: Path, encoding: str | None = None, is_automatic: bool = False) -> Document:
    """Open a document. A scene gets its table back if its data file is in the same folder."""
    try:
        content = read_file_bytes(path)
        container = parse_document(content, "utf-8" if is_automatic else encoding)
        document = document_from(container)
    except InputError as error:
        error.args = (f"Cannot open {path.name}. {error}",)
        raise
    work = document.content
    if isinstance(work, Scene) and is_automatic:
        work = locating.resumed(work, container.fields.raw("version"))
    elif isinstance(work, Scene):
        work = locating.received(work, path.parent)
    return replace(document, content=work, digest=digest_of(content))


def digest_of(content: bytes) -> bytes:
    """Return the SHA-256 digest of the content."""
    return hashlib.sha256(content).digest()


def document_from(container: Container) -> Document:
    if container.kind == "preferences":
        raise InputError("It holds preferences. Choose a scene, a lesson or a data file.")
    fields = container.fields
    readers: dict[str, Callable[[Fields], Work]] = {
        "scene": scene_from,
        "lesson": lesson_from,
        "hand-in": hand_in_from,
        "marks": mark_book_from,
    }
    content = readers[container.kind](fields)
    warnings = fields.warnings()
    if len(warnings) > _MAX_WARNINGS:
        warnings[_MAX_WARNINGS:] = ["There are more warnings, which are not shown."]
    return Document(content, container.encoding, container.encoding_note, tuple(warnings))

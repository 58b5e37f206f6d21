"""Read and write the JSON around a document: its kind, its version and a readable layout."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svmstudio.base import InputError
from svmstudio.data.scene_files.fields import Fields
from svmstudio.data.scene_files.limits import check_document_size
from svmstudio.data.tables.decoding import decode
from svmstudio.data.tables.json_tables import broken_json_error
from svmstudio.data.tables.phrases import quoted
from svmstudio.data.tables.reading import read_file_bytes

VERSIONS = {"scene": 3, "lesson": 4, "hand-in": 2, "preferences": 3, "marks": 1}
_PREFIX = "svmstudio-"
_LINE_LENGTH = 100
_SNIFF_BYTES = 4096
_FORMAT = re.compile(rb'"format"\s*:\s*"' + _PREFIX.encode())
_DOCUMENT_ENTRY = re.compile(rb'"(format|version)"\s*:\s*[^\s\[{]|"points"\s*:\s*\[\s*\[')
_JSON_LINES = re.compile(rb"\}\s*\n\{")
_NESTED_VALUE = re.compile(rb'"\s*:\s*[\[{]')


class NewerVersionError(InputError):
    """The file is valid but comes from a newer version, so it must be left as it is."""


@dataclass(frozen=True)
class Rows:
    """A list whose entries are already JSON text, to be written one on each line."""

    lines: list[str]


@dataclass(frozen=True)
class Container:
    """A file's JSON, before it is read as its kind of document."""

    kind: str
    fields: Fields
    encoding: str
    encoding_note: str


def encoded(kind: str, body: dict[str, Any]) -> bytes:
    """Return the bytes of a file of this kind, with its format and version before the body."""
    text = _format_json({"format": _PREFIX + kind, "version": VERSIONS[kind], **body}, "")
    # A file name that is not valid Unicode reaches a title as lone surrogates.
    return f"{text}\n".encode("utf-8", "backslashreplace")


def _format_json(value: Any, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, Rows):
        lines, brackets = value.lines, "[]"
    elif isinstance(value, dict):
        lines = [f"{json.dumps(key)}: {_format_json(entry, inner)}" for key, entry in value.items()]
        brackets = "{}"
    elif isinstance(value, list | tuple):
        lines, brackets = [_format_json(entry, inner) for entry in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    is_short = len(lines) < _LINE_LENGTH  # Joining a long list just to measure it would be slow.
    if is_short and len(one_line := ", ".join(lines)) + len(indent) < _LINE_LENGTH - 20:
        return brackets[0] + one_line + brackets[1]
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{brackets[1]}"


def is_document(path: Path) -> bool:
    """Return whether a file is a JSON document rather than a table.

    It is one if it names one of our formats near its start or its end, or if it is a .json file
    that starts with an object and does not look like a table.
    """
    try:
        if not path.is_file():  # A pipe can be read only once.
            return False
        with path.open("rb") as file:
            head = file.read(_SNIFF_BYTES)
            file.seek(max(0, path.stat().st_size - _SNIFF_BYTES))
            sample = (head + file.read()).replace(b"\0", b"")  # This handles UTF-16 too.
    except (OSError, ValueError):
        return False
    starts_object = re.match(rb"[\s\xef\xbb\xbf\xff\xfe]*\{", sample)
    if _FORMAT.search(sample):
        return True
    return bool(starts_object and path.suffix == ".json" and not _is_table(path, sample))


def names_format(head: bytes, kind: str) -> bool:
    """Return whether the start of a file says that it is a document of this kind."""
    return f'"{_PREFIX}{kind}"'.encode() in head.replace(b"\0", b"")


def _is_table(path: Path, sample: bytes) -> bool:
    """Return whether a JSON object is a table, rather than a document that may be damaged."""
    if _JSON_LINES.search(sample):
        return True
    if _DOCUMENT_ENTRY.search(sample) or not _NESTED_VALUE.search(sample):
        return False
    try:  # Another program may have sorted a scene's keys, leaving its format in the middle.
        return not _FORMAT.search(read_file_bytes(path).replace(b"\0", b""))
    except InputError:
        return False


def read_document(path: Path) -> Container:
    return parse_document(read_file_bytes(path))


def parse_document(content: bytes, encoding: str | None = None) -> Container:
    check_document_size(content)
    decoded = decode(content, encoding)
    repeated: set[str] = set()

    def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        repeated.update(key for key, uses in Counter(key for key, _ in pairs).items() if uses > 1)
        return dict(pairs)

    try:
        # Calling back into Python for each point's class lets the window's thread run meanwhile.
        values = json.loads(
            decoded.text.lstrip("\ufeff"),
            object_pairs_hook=make_object,
            parse_int=lambda digits: int(digits),
        )
    except (ValueError, RecursionError) as error:
        raise broken_json_error(error) from None
    fields = Fields(values)
    kind = next((kind for kind in VERSIONS if fields.raw("format") == _PREFIX + kind), None)
    if kind is None:
        raise InputError("It is JSON, but not a scene or a lesson. Save a table as CSV.")
    version = fields.raw("version")
    if type(version) is not int or version < 1:
        raise fields.fault("version", "a whole number from 1")
    if version > VERSIONS[kind]:
        raise NewerVersionError(
            f"It is a {kind} of version {version}, from a newer SVM Studio; this one reads up to "
            f"version {VERSIONS[kind]}. Update SVM Studio to open it."
        )
    for key in sorted(repeated):
        fields.warn(quoted(key), "is given twice in one place, and only the last is used.")
    return Container(kind, fields, decoded.encoding, decoded.note)

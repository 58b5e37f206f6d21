"""The JSON around a scene or a lesson: its kind, its version, and a layout that people can read."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svmstudio.documents.fields import Fields
from svmstudio.documents.limits import check_document_size
from svmstudio.errors import InputError
from svmstudio.formats.phrases import quoted
from svmstudio.formats.readers.decoding import decode
from svmstudio.formats.readers.reading import content_of

VERSIONS = {"scene": 1, "lesson": 1, "preferences": 1}
_PREFIX = "svmstudio-"
_LINE = 100
_HEAD = 4096


class NewerVersionError(InputError):
    """The file is sound, and must be left as it is."""


@dataclass(frozen=True)
class Rows:
    """A list whose entries are JSON already, to be written one a line."""

    lines: list[str]


@dataclass(frozen=True)
class Container:
    """A file's JSON, before it is read as a scene, a lesson or preferences."""

    kind: str
    fields: Fields
    encoding: str
    encoding_note: str


def encoded(kind: str, body: dict[str, Any]) -> bytes:
    text = _written({"format": _PREFIX + kind, "version": VERSIONS[kind], **body}, "")
    # A file name that is not valid Unicode reaches a title as lone surrogates.
    return f"{text}\n".encode("utf-8", "backslashreplace")


def _written(value: Any, indent: str) -> str:
    inner = indent + " "
    if isinstance(value, Rows):
        lines, ends = value.lines, "[]"
    elif isinstance(value, dict):
        lines = [f"{json.dumps(key)}: {_written(entry, inner)}" for key, entry in value.items()]
        ends = "{}"
    elif isinstance(value, list | tuple):
        lines, ends = [_written(entry, inner) for entry in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    if len(lines) < _LINE and len(short := ", ".join(lines)) + len(indent) < _LINE - 20:
        return ends[0] + short + ends[1]
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{ends[1]}"


def is_document(path: Path) -> bool:
    """It names one of our formats near its start or its end, or is some other JSON object."""
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            head = file.read(_HEAD)
            file.seek(max(0, path.stat().st_size - _HEAD))
            ends = (head + file.read()).replace(b"\0", b"")  # UTF-16 too
    except (OSError, ValueError):
        return False
    opens = re.match(rb"[\s\xef\xbb\xbf\xff\xfe]*\{", ends)
    named = re.search(rb'"format"\s*:\s*"' + _PREFIX.encode(), ends)
    return bool(named or (opens and path.suffix == ".json"))


def read_document(path: Path, encoding: str | None = None) -> Container:
    return parse_document(content_of(path), encoding)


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
    except json.JSONDecodeError as error:
        raise InputError(
            f"Its JSON breaks at line {error.lineno:,}, column {error.colno:,}, so it is damaged "
            "or cut short. Mend that place, or use another copy."
        ) from None
    except (ValueError, RecursionError):
        raise InputError("It is not JSON that can be read. Use another copy.") from None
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

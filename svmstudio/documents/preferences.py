"""Stores the window's preferences. They hold no work, so an unreadable value is dropped."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from svmstudio.documents.container import NewerVersionError, encoded, read_document
from svmstudio.errors import InputError
from svmstudio.formats.writers.atomic import write_atomically

_TYPES: dict[str, type] = {
    "theme": str,
    "text_scale": float,
    "watch": bool,
    "tab": str,
    "second": str,
    "settings_open": bool,
    "inspector_open": bool,
    "more_options": bool,
    "geometry": str,
    "recent": list,
}


def read_preferences(path: Path) -> dict[str, Any]:
    try:
        fields = read_document(path).fields
    except InputError:
        return {}
    return {key: fields.raw(key) for key, kind in _TYPES.items() if type(fields.raw(key)) is kind}


def update_preferences(path: Path, changes: dict[str, Any]) -> None:
    """Write only the changed keys, because another window may have written the others."""
    try:
        read_document(path)
    except NewerVersionError:
        return
    except InputError:
        pass
    with suppress(InputError, OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, encoded("preferences", read_preferences(path) | changes))

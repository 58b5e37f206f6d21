"""Stores the window's preferences. They hold no work, so an unreadable value is dropped."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from svmstudio.base.errors import InputError
from svmstudio.data.scene_files.container import NewerVersionError, encoded, read_document
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.private import make_private_folder

_TYPES: dict[str, type] = {
    "theme": str,
    "text_scale": float,
    "watch": bool,
    "tab": str,
    "second": str,
    "settings_open": bool,
    "inspector_open": bool,
    "more_options": bool,
    "display_options": bool,
    "labels": bool,
    "settings_width": int,
    "inspector_width": int,
    "side_view_share": float,
    "experiments_open": bool,
    "tried": list,
    "geometry": str,
    "recent": list,
}
# Version 1 opened on the Solver tab, always showed the display options, and had no labels.
_VERSION_1_DEFAULTS = {"tab": "Solver", "display_options": True, "labels": False}


def read_preferences(path: Path) -> dict[str, Any]:
    try:
        fields = read_document(path).fields
    except InputError:
        return {}
    values = {key: fields.raw(key) for key, kind in _TYPES.items() if type(fields.raw(key)) is kind}
    return _VERSION_1_DEFAULTS | values if fields.raw("version") == 1 else values


def update_preferences(path: Path, changes: dict[str, Any]) -> None:
    """Write only the changed keys, because another window may have written the others."""
    try:
        read_document(path)
    except NewerVersionError:
        return
    except InputError:
        pass
    make_private_folder(path.parent)
    with suppress(InputError):
        content = encoded("preferences", read_preferences(path) | changes)
        write_atomically(path, content, private=True)

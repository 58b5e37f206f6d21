"""Store the window's preferences. They hold no work, so an unreadable value is dropped."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmstudio.base import InputError
from svmstudio.base.settings import stored_fields
from svmstudio.course.format.staging import current_names
from svmstudio.data.scene_files.container import NewerVersionError, encoded, read_document
from svmstudio.data.scene_files.fields import record_json
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.data.writers.private import make_private_folder
from svmstudio.workbench.session.file_state import FileState
from svmstudio.workbench.session.state import LayoutState, UiState

_DECLARED = {name: stored_fields(record) for name, record in vars(UiState()).items()}
_RULES = {each.key: each.rule or bool for declared in _DECLARED.values() for each in declared}
_RULES |= {"geometry": str, "recent": list}
# Version 1 opened on the Solver tab, always showed the display options, and had no labels.
_VERSION_1_DEFAULTS = {"tab": "Solver", "display_options": True, "labels": False}


def _is_allowed(key: str, value: object) -> bool:
    rule = _RULES[key]
    if isinstance(rule, type):
        return type(value) is rule
    return isinstance(value, str | float) and value in rule


def read_preferences(path: Path) -> dict[str, Any]:
    try:
        fields = read_document(path).fields
    except InputError:
        return {}
    defaults = _VERSION_1_DEFAULTS if fields.raw("version") == 1 else {}
    values = {key: fields.raw(key, defaults.get(key)) for key in _RULES}
    return {key: value for key, value in values.items() if _is_allowed(key, value)}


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


def state_from_preferences(values: dict[str, Any]) -> UiState:
    tab, side_view = current_names(values.get("tab"), values.get("second"))
    tried = frozenset(key for key in values.get("tried", ()) if isinstance(key, str))
    values = values | {"tab": tab or LayoutState.tab, "second": side_view, "tried": tried}
    state = UiState(files=FileState(recent=recent_files(values)))
    for name, declared in _DECLARED.items():
        own = {each.name: values.get(each.key, each.default) for each in declared}
        state = replace(state, **{name: replace(getattr(state, name), **own)})
    return state


def preferences_of(state: UiState) -> dict[str, Any]:
    """Return the state's values under the keys of the preferences file."""
    records = vars(replace(state, layout=state.usual_layout)).values()
    values = {key: value for record in records for key, value in record_json(record).items()}
    return values | {"tried": sorted(state.guide.tried)}


def recent_files(preferences: dict[str, Any]) -> tuple[Path, ...]:
    return tuple(Path(name) for name in preferences.get("recent", ()) if isinstance(name, str))

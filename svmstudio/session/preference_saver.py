"""Keeps the window's layout and its recent files from one launch to the next."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer

from svmstudio.documents.lessons import TAB_NAMES
from svmstudio.documents.preferences import read_preferences, update_preferences
from svmstudio.render.theme import THEMES
from svmstudio.session.session import Session
from svmstudio.session.state import TEXT_SCALES, UiState, with_recent

_MILLISECONDS = 500
_LAYOUT = (
    "theme",
    "text_scale",
    "watch",
    "tab",
    "second",
    "settings_open",
    "inspector_open",
    "more_options",
)


def state_from_preferences(preferences: dict[str, Any]) -> UiState:
    allowed: dict[str, Any] = {"theme": THEMES, "tab": TAB_NAMES, "text_scale": TEXT_SCALES}
    layout = {
        key: value
        for key, value in preferences.items()
        if key in _LAYOUT and value in allowed.get(key, [value])
    }
    return replace(UiState(**layout), recent=_recent(preferences))


def _recent(preferences: dict[str, Any]) -> tuple[Path, ...]:
    return tuple(Path(name) for name in preferences.get("recent", ()) if isinstance(name, str))


class PreferenceSaver(QObject):
    """Writes the preferences that change, off the interface thread."""

    def __init__(self, session: Session, path: Path) -> None:
        super().__init__(session)
        self._session, self._path = session, path
        self._layout = self._read_layout()
        self._recent: tuple[Path, ...] = ()
        self._writer = ThreadPoolExecutor(1, "preferences")
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._save)
        session.changed.connect(self._timer.start)

    def close(self, geometry: str) -> None:
        self._session.changed.disconnect(self._timer.start)
        self._timer.stop()
        self._save()
        self._writer.submit(update_preferences, self._path, {"geometry": geometry})
        self._writer.shutdown()

    def _read_layout(self) -> dict[str, Any]:
        return {key: getattr(self._session.desk.usual, key) for key in _LAYOUT}

    def _save(self) -> None:
        layout, recent = self._read_layout(), self._session.desk.recent
        if changes := {key: value for key, value in layout.items() if value != self._layout[key]}:
            self._writer.submit(update_preferences, self._path, changes)
        if recent != self._recent:
            self._writer.submit(self._merge_recent, recent)
        self._layout, self._recent = layout, recent

    def _merge_recent(self, recent: tuple[Path, ...]) -> None:
        merged = _recent(read_preferences(self._path))
        for path in reversed(recent):
            merged = with_recent(merged, path)
        update_preferences(self._path, {"recent": list(map(str, merged))})

"""This module keeps the window's layout and recent files from one launch to the next."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from svmstudio.app.saving.preferences import (
    preferences_of,
    read_preferences,
    recent_files,
    update_preferences,
)
from svmstudio.workbench.session.file_state import with_recent
from svmstudio.workbench.session.session import Session

_DELAY_MS = 500


class PreferenceSaver(QObject):
    """The saver writes each preference that changes, on a background thread."""

    def __init__(self, session: Session, path: Path) -> None:
        super().__init__(session)
        self._session, self._path = session, path
        self._saved_values = preferences_of(self._session.state)
        self._recent: tuple[Path, ...] = ()
        self._writer = ThreadPoolExecutor(1, "preferences")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._save)
        session.changed.connect(self._timer.start)

    def close(self, geometry: str) -> None:
        self._session.changed.disconnect(self._timer.start)
        self._timer.stop()
        self._save()
        self._writer.submit(update_preferences, self._path, {"geometry": geometry})
        self._writer.shutdown()

    def _save(self) -> None:
        values, recent = preferences_of(self._session.state), self._session.state.files.recent
        if changes := {
            key: value for key, value in values.items() if value != self._saved_values[key]
        }:
            self._writer.submit(update_preferences, self._path, changes)
        if recent != self._recent:
            self._writer.submit(self._merge_recent, recent)
        self._saved_values, self._recent = values, recent

    def _merge_recent(self, recent: tuple[Path, ...]) -> None:
        merged = recent_files(read_preferences(self._path))
        for path in reversed(recent):
            merged = with_recent(merged, path)
        update_preferences(self._path, {"recent": list(map(str, merged))})

"""Keep the window's layout and recent files from one launch to the next."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from svmstudio.app.saving.preferences import (
    listed_files,
    places_in,
    preferences_of,
    read_preferences,
    update_preferences,
)
from svmstudio.course.rules.course_progress import LessonPlace
from svmstudio.workbench.session.file_state import MAX_LESSONS, MAX_RECENT, FileState, with_recent
from svmstudio.workbench.session.session import Session

_DELAY_MS = 500


class PreferenceSaver(QObject):
    """The saver writes each preference that changes, on a background thread."""

    def __init__(self, session: Session, path: Path) -> None:
        super().__init__(session)
        self._session, self._path = session, path
        self._saved_values = preferences_of(self._session.state)
        self._files, self._places = FileState(), session.state.playback.places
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
        state = self._session.state
        values, files, places = preferences_of(state), state.files, state.playback.places
        if changes := {
            key: value for key, value in values.items() if value != self._saved_values[key]
        }:
            self._writer.submit(update_preferences, self._path, changes)
        if files.recent != self._files.recent:
            self._writer.submit(self._merge_files, "recent", files.recent, MAX_RECENT)
        if files.lessons != self._files.lessons:
            self._writer.submit(self._merge_files, "lessons", files.lessons, MAX_LESSONS)
        if places != self._places:
            self._writer.submit(self._merge_places, self._places, places)
        self._saved_values, self._files, self._places = values, files, places

    def _merge_files(self, key: str, paths: tuple[Path, ...], limit: int) -> None:
        merged = listed_files(read_preferences(self._path), key)
        for path in reversed(paths):
            merged = with_recent(merged, path, limit)
        update_preferences(self._path, {key: list(map(str, merged))})

    def _merge_places(
        self, before: Mapping[str, LessonPlace], after: Mapping[str, LessonPlace]
    ) -> None:
        """Write the places that this window has changed, and keep those of any other window."""
        changed = {key for key in {*before, *after} if before.get(key) != after.get(key)}
        stored = places_in(read_preferences(self._path))
        places = {key: place for key, place in stored.items() if key not in changed}
        places |= {key: place for key, place in after.items() if key in changed}
        update_preferences(self._path, {"places": places})

"""Keeps the work and the window's layout on disk as they change, off the interface thread."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from svmstudio.documents.lessons import lesson_file
from svmstudio.documents.preferences import read_preferences, update_preferences
from svmstudio.documents.scenes import scene_file
from svmstudio.errors import InputError
from svmstudio.formats.writers.atomic import write_atomically
from svmstudio.render.theme import THEMES
from svmstudio.ui.desk import TAB_NAMES, TEXT_SCALES, Desk, with_recent
from svmstudio.ui.shelf import Shelf
from svmstudio.ui.window import Window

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


def remembered_desk(preferences: dict[str, Any]) -> Desk:
    allowed: dict[str, Any] = {"theme": THEMES, "tab": TAB_NAMES, "text_scale": TEXT_SCALES}
    layout = {
        key: value
        for key, value in preferences.items()
        if key in _LAYOUT and value in allowed.get(key, [value])
    }
    return replace(Desk(**layout), recent=_recent(preferences))


def _recent(preferences: dict[str, Any]) -> tuple[Path, ...]:
    return tuple(Path(name) for name in preferences.get("recent", ()) if isinstance(name, str))


class Memory(QObject):
    _refused = Signal(str)

    def __init__(
        self, window: Window, shelf: Shelf, preferences: Path, saved: bool, resumed: bool = False
    ) -> None:
        """`saved` says that the scene it starts with need not be written."""
        super().__init__(window)
        self._window, self._studio = window, window.studio
        self._shelf, self._preferences = shelf, preferences
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._writing: Future[None] | None = None
        self._scene = self._studio.own_scene if saved else None
        self._draft, self._layout = self._studio.desk.draft, self._read_layout()
        self._seen, self._precious = self._studio.own_scene, resumed
        """Whether those points could not be had again from a sample or a file."""
        self._recent: tuple[Path, ...] = ()
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._save)
        self._refused.connect(self._warn)
        self._studio.changed.connect(self._soon)
        self._studio.moved.connect(self._soon)
        window.earlier_work = shelf.others
        self._soon()

    def close(self) -> None:
        self._writing = None
        self._save()
        self._timer.stop()
        geometry = bytes(self._window.presenter.usual_geometry().toBase64().data()).decode()
        self._writer.submit(update_preferences, self._preferences, {"geometry": geometry})
        self._writer.shutdown()
        self._shelf.release()

    def _soon(self) -> None:
        scene, seen = self._studio.own_scene, self._seen
        if scene.lineage is not seen.lineage:
            if self._precious and len(seen.points):
                self._write(self._shelf.scene_path, partial(scene_file, seen))
                self._shelf.start_scene()
            self._precious = False
        elif (scene.points_key[:2], scene.notes) != (seen.points_key[:2], seen.notes):
            self._precious = True
        self._seen = scene
        if not self._timer.isActive():  # so that a long drag is saved as it goes
            self._timer.start()

    def _read_layout(self) -> dict[str, Any]:
        return {key: getattr(self._studio.desk.usual, key) for key in _LAYOUT}

    def _save(self) -> None:
        if self._writing and not self._writing.done():
            self._soon()
            return
        studio, shelf, layout = self._studio, self._shelf, self._read_layout()
        scene, draft, recent = studio.own_scene, studio.desk.draft, studio.desk.recent
        if scene is not self._scene:
            self._write(shelf.scene_path, partial(scene_file, scene))
        if draft.lineage is not self._draft.lineage:
            shelf.start_lesson()
        if draft is not self._draft and draft.steps:
            self._write(shelf.lesson_path, partial(lesson_file, draft))
        if changes := {key: value for key, value in layout.items() if value != self._layout[key]}:
            self._writer.submit(update_preferences, self._preferences, changes)
        if recent != self._recent:
            self._writer.submit(self._merge_recent, recent)
        self._scene, self._draft, self._layout, self._recent = scene, draft, layout, recent

    def _write(self, path: Path, content: Callable[[], bytes]) -> None:
        def write() -> None:
            try:
                write_atomically(path, content())
            except InputError:
                self._refused.emit(str(path.parent))
            except Exception as error:
                self._studio.fail(error)

        self._writing = self._writer.submit(write)

    def _merge_recent(self, recent: tuple[Path, ...]) -> None:
        merged = _recent(read_preferences(self._preferences))
        for path in reversed(recent):
            merged = with_recent(merged, path)
        update_preferences(self._preferences, {"recent": list(map(str, merged))})

    def _warn(self, folder: str) -> None:
        if not self._warned:
            self._warned = True
            self._studio.tell(
                f"Your work cannot be kept automatically: {folder} is full or cannot be written. "
                "Use File ▸ Save."
            )

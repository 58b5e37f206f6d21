"""The folder of autosaves. Each window locks a file of its own, so that two never collide."""

import json
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from svmstudio.documents.container import NewerVersionError
from svmstudio.documents.lessons import Lesson
from svmstudio.documents.reading import read_stored
from svmstudio.errors import InputError
from svmstudio.scene.scene import Scene

_KEPT = 20


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock: QLockFile | None = None
        self.damaged: Path | None = None
        """Where a file that could not be read was put aside."""
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        self.start_scene()
        self.start_lesson()

    def start_scene(self) -> None:
        """In a new file, so that the last one stays as earlier work."""
        self.release()
        self.scene_path = self._folder / f"scene-{secrets.token_hex(6)}.json"
        self._lock = _locked(self.scene_path)
        self._prune()

    def start_lesson(self) -> None:
        self.lesson_path = self._folder / f"lesson-{secrets.token_hex(6)}.json"

    def resume(self) -> Scene | None:
        """Take over the newest scene that no open window has."""
        for path in self._newest("scene"):
            if lock := _locked(path):
                if isinstance(scene := self._read(path), Scene):
                    self.release()
                    self.scene_path, self._lock = path, lock
                    return scene
                lock.unlock()
        return None

    def draft(self) -> Lesson | None:
        """The lesson that was last being written."""
        found = map(self._read, self._newest("lesson"))
        return next((lesson for lesson in found if isinstance(lesson, Lesson)), None)

    def others(self) -> list[tuple[str, Path]]:
        """What other windows, open or closed, have saved; each with a description."""
        return [
            (f"{_title(path)} ({kind}, {time.strftime('%d %b %H:%M', _changed(path))})", path)
            for kind in ("scene", "lesson")
            for path in self._newest(kind)
            if path not in (self.scene_path, self.lesson_path)
        ]

    def release(self) -> None:
        if self._lock:
            self._lock.unlock()

    def _newest(self, kind: str) -> list[Path]:
        try:
            return sorted(self._folder.glob(f"{kind}-*.json"), key=_age)
        except OSError:
            return []

    def _read(self, path: Path) -> Scene | Lesson | None:
        try:
            return read_stored(path)
        except NewerVersionError:
            return None
        except InputError:
            self.damaged = path
            with suppress(OSError):
                self.damaged = path.rename(path.with_suffix(".damaged"))
            return None

    def _prune(self) -> None:
        for path in self._newest("scene")[_KEPT:] + self._newest("lesson")[_KEPT:]:
            if lock := _locked(path):
                with suppress(OSError):
                    path.unlink()
                lock.unlock()


def _age(path: Path) -> float:
    try:
        return -path.stat().st_mtime
    except OSError:  # another window has just removed it
        return 0.0


def _title(path: Path) -> str:
    """From the head of the file, as reading twenty whole ones would hold up the menu."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        if found := re.search(rb'"title": (".+"),\n', file.read(1000).partition(b'"steps"')[0]):
            return str(json.loads(found[1]))[:40] or "Untitled"
    return "Untitled"


def _changed(path: Path) -> time.struct_time:
    return time.localtime(-_age(path))


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    # Any lock file counts as old, so only the system's own lock decides, and that dies with its
    # process. A process id could have been used again.
    lock.setStaleLockTime(1)
    return lock if lock.tryLock(0) else None

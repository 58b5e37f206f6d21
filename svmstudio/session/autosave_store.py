"""Autosaves are kept in one folder. Each window locks its own file, so that two never collide."""

import json
import re
import secrets
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from svmstudio.documents.container import NewerVersionError
from svmstudio.documents.hand_ins import HandIn
from svmstudio.documents.lessons import Lesson
from svmstudio.documents.reading import Work, open_document
from svmstudio.documents.writing import UnsavableError, save_document
from svmstudio.errors import InputError
from svmstudio.formats.limits import LimitError
from svmstudio.formats.readers.reading import UnreadableFileError
from svmstudio.scene.scene import Scene

_MAX_LISTED = 20


class AutosaveStore:
    """The store manages the folder of automatic saves, and never deletes anything in it.

    A file's name starts with its kind: `scene`, `lesson`, or `step` for an edited lesson step.
    All the windows share one file for the student's answers.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.answers_path = folder, folder / "answers.json"
        self.notes: list[str] = []
        """The messages for the user about the saves that were read."""
        self._lock: QLockFile | None = None
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)

    def new_path(self, kind: str) -> Path:
        return self.folder / f"{kind}-{secrets.token_hex(6)}.json"

    def claim(self, path: Path) -> bool:
        """Lock this window's scene file, so that no other window resumes it."""
        self.release()
        lock = QLockFile(str(path.with_suffix(".lock")))
        # Any lock file counts as old, so only the operating system's lock decides. That lock ends
        # with its process, whereas a process id could have been reused.
        lock.setStaleLockTime(1)
        self._lock = lock if lock.tryLock(0) else None
        return self._lock is not None

    def release(self) -> None:
        if self._lock:
            self._lock.unlock()

    def resume(self) -> tuple[Scene, Path | None] | None:
        """Return the newest scene that no open window has, and its file if that is now ours.

        No lock can be made in a folder that is full or read-only. The scene is still restored,
        but its file may be another window's, so it must not be written.
        """
        can_lock = self.claim(self.new_path("scene"))
        for path in self._newest_paths("scene"):
            if not can_lock or self.claim(path):
                scene = self._read(path)
                if isinstance(scene, Scene):
                    return scene, path if can_lock else None
        self.release()
        return None

    def draft(self) -> Lesson | None:
        """Return the lesson that was last being written."""
        saved = map(self._read, self._newest_paths("lesson"))
        return next((lesson for lesson in saved if isinstance(lesson, Lesson)), None)

    def answers(self) -> HandIn:
        saved = self._read(self.answers_path) if self.answers_path.exists() else None
        return saved if isinstance(saved, HandIn) else HandIn()

    def save(self, path: Path, work: Work) -> None:
        if isinstance(work, HandIn):  # Another window may have saved answers too.
            saved = self._read(path) if path.exists() else None
            if saved is None and path.exists():
                raise UnsavableError(f"{path} cannot be read, so it was left unchanged.")
            work = saved.updated_by(work) if isinstance(saved, HandIn) else work
        save_document(path, work)

    def latest(self, exclude: Collection[Path] = ()) -> list[tuple[str, Path]]:
        """Return the latest saves, each with a description."""
        kinds = {"scene": "scene", "lesson": "lesson", "step": "lesson step"}
        saves = [
            (path, kind_name)
            for kind, kind_name in kinds.items()
            for path in self._newest_paths(kind)
        ]
        saves = sorted(
            (save for save in saves if save[0] not in exclude),
            key=lambda s: _newest_first_key(s[0]),
        )
        return [
            (f"{_read_title(path)} ({kind_name}, {_modified_text(path)})", path)
            for path, kind_name in saves[:_MAX_LISTED]
        ]

    def _newest_paths(self, kind: str) -> list[Path]:
        try:
            return sorted(self.folder.glob(f"{kind}-*.json"), key=_newest_first_key)
        except OSError:
            return []

    def _read(self, path: Path) -> Work | None:
        try:
            document = open_document(path, "utf-8")
        except (NewerVersionError, LimitError, UnreadableFileError) as error:
            self.notes.append(
                f"An automatic save could not be opened, and was left unchanged in {self.folder}. "
                f"{error}"
            )
            return None
        except InputError:
            with suppress(OSError):
                path = path.rename(path.with_suffix(".damaged"))
            self.notes.append(
                f"An automatic save was damaged and could not be opened. It is at {path}."
            )
            return None
        if document.encoding_note:
            self.notes.append(f"Your work was restored from {path}. {document.encoding_note}")
        return document.content


def _newest_first_key(path: Path) -> float:
    try:
        return -path.stat().st_mtime
    except OSError:  # Another window has just removed the file.
        return 0.0


def _read_title(path: Path) -> str:
    """Read the title from the start of the file, as reading 20 whole files would delay the menu."""
    with suppress(OSError, ValueError), path.open("rb") as file:
        if match := re.search(rb'"title": (".+"),\n', file.read(1000).partition(b'"steps"')[0]):
            return str(json.loads(match[1]))[:40] or "Untitled"
    return "Untitled"


def _modified_text(path: Path) -> str:
    return time.strftime("%d %b %H:%M", time.localtime(-_newest_first_key(path)))

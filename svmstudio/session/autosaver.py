"""Keeps the user's work on disk as it changes. Work counts as saved only once it is written."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmstudio.documents.lessons import Lesson
from svmstudio.documents.writing import UnsavableError, save_document
from svmstudio.errors import InputError
from svmstudio.scene.history import History
from svmstudio.scene.scene import Scene
from svmstudio.session.autosave_store import AutosaveStore
from svmstudio.session.session import Session

_DELAY_MILLISECONDS, _RETRY_MILLISECONDS = 500, 2000


@dataclass(eq=False)
class _Unsaved:
    """Work that is waiting to be written."""

    work: Scene | Lesson
    edited: bool
    """Whether it holds something that could not be had again from a sample or a file."""
    error: InputError | None = None


@dataclass
class _Track:
    """The file that one scene is kept in, and how that scene last was."""

    kind: str
    path: Path
    scene: Scene
    edited: bool = False


class Autosaver(QObject):
    """Saves the scene, the draft lesson and edited lesson steps, off the interface thread.

    A write that fails is tried again until it works, and meanwhile the window shows a warning.
    """

    _written = Signal()

    def __init__(self, session: Session, store: AutosaveStore) -> None:
        super().__init__(session)
        self._session, self.store = session, store
        self._own = _Track("scene", store.new_path("scene"), session.own_scene)
        self._steps: dict[History, _Track] = {}
        self._draft, self._draft_path = session.state.authoring.draft, store.new_path("lesson")
        self._unsaved: dict[Path, _Unsaved] = {}
        self._claimed: Path | None = None
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._batch: dict[Path, _Unsaved] = {}
        self._writing: Future[dict[Path, InputError]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self._written.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        session.changed.connect(self._notice_changes)
        session.points_moved.connect(self._notice_changes)

    def resume(self, path: Path | None) -> None:
        """Go on with a restored scene in its own file, or with None copy it to a new one."""
        self._own.edited = True
        if path is None:
            self.save_now()
        else:
            self._own.path = self._claimed = path

    def save_now(self) -> None:
        """Save the scene although it has not changed."""
        self._queue(self._own.path, self._own.scene, self._own.edited)

    def earlier_work(self) -> list[tuple[str, Path]]:
        return self.store.latest(leave_out=(self._own.path, self._draft_path))

    def flush(self) -> list[Scene | Lesson]:
        """Write everything now, and return the user's work that is still nowhere on disk."""
        self._notice_changes()
        self._collect(wait=True)
        self._write()
        self._collect(wait=True)
        return [
            unsaved.work
            for unsaved in self._unsaved.values()
            if unsaved.edited and not self._session.state.files.has_saved(unsaved.work)
        ]

    def close(self) -> list[Scene | Lesson]:
        """Stop after one more try, and return the work that could not be saved."""
        lost = self.flush()
        self._session.changed.disconnect(self._notice_changes)
        self._session.points_moved.disconnect(self._notice_changes)
        self._timer.stop()
        self._writer.shutdown()
        self.store.release()
        return lost

    def _notice_changes(self) -> None:
        session, draft = self._session, self._session.state.authoring.draft
        self._follow(self._own, session.own_scene)
        if session.state.playback.lesson:
            if session.history not in self._steps:
                path = self.store.new_path("step")
                self._steps[session.history] = _Track("step", path, session.scene)
            self._follow(self._steps[session.history], session.scene)
        if draft is not self._draft:
            shorter = len(draft.steps) < len(self._draft.steps)
            if (
                shorter or draft.dataset_id is not self._draft.dataset_id
            ):  # The last file stays behind.
                self._draft_path = self.store.new_path("lesson")
            self._draft = draft
            if draft.steps:
                self._queue(self._draft_path, draft, edited=True)

    def _follow(self, track: _Track, scene: Scene) -> None:
        if scene is track.scene:
            return
        if scene.dataset_id is track.scene.dataset_id:
            track.edited = track.edited or scene.handiwork != track.scene.handiwork
        elif track.edited:  # The last file stays behind as earlier work.
            track.path, track.edited = self.store.new_path(track.kind), False
        track.scene = scene
        if track.edited or track is self._own:
            self._queue(track.path, scene, track.edited)

    def _queue(self, path: Path, work: Scene | Lesson, edited: bool) -> None:
        self._unsaved[path] = _Unsaved(work, edited)
        if not self._timer.isActive():  # A long drag is saved as it goes.
            self._timer.start(_DELAY_MILLISECONDS)

    def _write(self) -> None:
        if self._writing is not None:
            return
        self._batch = self._worth_trying()
        if self._batch:
            self._writing = self._writer.submit(self._write_batch, self._batch, self._own.path)
            self._writing.add_done_callback(lambda _: self._written.emit())

    def _worth_trying(self) -> dict[Path, _Unsaved]:
        waiting = self._unsaved.items()
        return {path: one for path, one in waiting if not isinstance(one.error, UnsavableError)}

    def _write_batch(self, batch: dict[Path, _Unsaved], own: Path) -> dict[Path, InputError]:
        """Run on the writer's thread, and return the error for each file that was not written."""
        errors: dict[Path, InputError] = {}
        with suppress(OSError):
            self.store.folder.mkdir(parents=True, exist_ok=True)
        if own != self._claimed and self.store.claim(own):
            self._claimed = own
        for path, unsaved in batch.items():
            try:
                save_document(path, unsaved.work)
            except InputError as error:
                errors[path] = type(error)(str(error))  # Its traceback would keep the content.
            except Exception as error:
                self._session.fail(error)
                errors[path] = UnsavableError("An unexpected error stopped it.")
        return errors

    def _collect(self, wait: bool = False) -> None:
        if self._writing is None or not (wait or self._writing.done()):
            return
        errors, self._writing = self._writing.result(), None
        for path, unsaved in self._batch.items():
            unsaved.error = errors.get(path)
            if unsaved.error is None and self._unsaved.get(path) is unsaved:
                del self._unsaved[path]
        self._unsaved = {
            path: one for path, one in self._unsaved.items() if not self._outgrown(one)
        }
        if self._worth_trying() and not self._timer.isActive():
            self._timer.start(_RETRY_MILLISECONDS if errors else _DELAY_MILLISECONDS)
        warning = self._warning(
            [
                one.error
                for path, one in (*self._batch.items(), *self._unsaved.items())
                if path in self._unsaved
            ]
        )
        if warning != self._session.state.messages.autosave_warning:
            self._session.set_messages(autosave_warning=warning)

    def _outgrown(self, unsaved: _Unsaved) -> bool:
        """Tell whether it is a draft that was too large to save, and has since been shortened."""
        earlier = (
            unsaved.work is not self._draft and unsaved.work.dataset_id is self._draft.dataset_id
        )
        return earlier and isinstance(unsaved.error, UnsavableError)

    def _warning(self, errors: list[InputError | None]) -> str:
        error = next(filter(None, errors), None)
        if error is None:
            return ""
        if isinstance(error, UnsavableError):
            return f"Your work cannot be kept automatically. {error}"
        return (
            f"Your work cannot be kept automatically, because {self.store.folder} is full or "
            "cannot be written. SVM Studio keeps trying. Meanwhile, save it somewhere else."
        )

"""The autosaver keeps the user's work on disk. Work counts as saved only once it is written."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal

from svmstudio.app.saving.autosave_store import AutosaveStore, Save
from svmstudio.base import InputError
from svmstudio.classroom.playing import hand_ins, homework, playback
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.reading import Work
from svmstudio.course.format.writing import UnsavableError
from svmstudio.data.columns.reloading import is_edited
from svmstudio.data.columns.shaping import Shaping, unshaped
from svmstudio.data.columns.source import origin_of, source_of
from svmstudio.data.writers.private import make_private_folder
from svmstudio.scene.document.history import History
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.session.authoring_state import AuthoringState
from svmstudio.workbench.session.session import Session

_DELAY_MS, _RETRY_MS = 500, 2000


@dataclass(eq=False)
class _Unsaved:
    """Work that is waiting to be written."""

    work: Work
    edited: bool
    """Whether it holds something that could not be recovered from a sample or a file."""
    error: InputError | None = None


@dataclass
class _TrackedScene:
    """The last known state of a scene, and the file that it is saved in."""

    kind: str
    path: Path
    scene: Scene
    edited: bool = False


class Autosaver(QObject):
    """The autosaver writes the scene, the draft, edited steps, answers and marks on a thread.

    A write that fails is tried again until it works, and meanwhile the window shows a warning.
    """

    _written = Signal()

    def __init__(self, session: Session, store: AutosaveStore) -> None:
        super().__init__(session)
        self._session, self.store = session, store
        self._own_scene = _TrackedScene("scene", store.new_path("scene"), session.own_scene)
        self._steps: WeakKeyDictionary[History, _TrackedScene] = WeakKeyDictionary()
        self._draft, self._draft_path = session.state.authoring.draft, store.new_path("lesson")
        self._answers, self._marks = session.state.homework.work, session.state.marking.book
        self._unsaved: dict[Path, _Unsaved] = {}
        self._writer = ThreadPoolExecutor(1, "autosave")
        self._batch: dict[Path, _Unsaved] = {}
        self._writing: Future[dict[Path, InputError]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self._written.connect(self._collect_results, Qt.ConnectionType.QueuedConnection)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._take_up_answers)
        self._watch_folder()
        session.changed.connect(self._queue_changes)
        session.drag_moved.connect(self._queue_changes)

    def resume(self, path: Path | None) -> None:
        """Keep saving a restored scene to its file, or to a new file if the path is None."""
        self._own_scene.edited = True
        if path is None:
            self.save_now()
        else:
            self._own_scene.path = path

    def save_now(self) -> None:
        """Save the scene although it has not changed."""
        self._queue(self._own_scene.path, self._own_scene.scene, self._own_scene.edited)

    def saves(self) -> list[Save]:
        """Return every automatic save, including that of the latest change."""
        self.flush()
        self.store.hold(self._open_paths())
        self.store.remove_copies()
        return self.store.saves()

    def delete(self, paths: list[Path]) -> int:
        """Delete the saves that no other window has open, and return how many those were."""
        self.flush()
        n_deleted = 0
        for path in paths:
            if self.store.delete(path):
                n_deleted += 1
                self._unsaved.pop(path, None)
                self._forget_draft_in(path)
        return n_deleted

    def has_answers(self) -> bool:
        return bool(self._answers.steps or self.store.answer_store.files())

    def delete_answers(self) -> None:
        """Delete the student's work in every lesson, from the disk and from every window."""
        playback.leave(self._session)  # The step that is shown would record its work again.
        self.flush()
        self.store.answer_store.delete()
        self._unsaved.pop(self.store.answer_store.path, None)
        self._answers = HandIn()
        with self._session.batch():
            self._session.set_homework(work=self._answers, verdict=None)
            homework.forget_step_scenes(self._session)

    def flush(self) -> list[Work]:
        """Write everything now, and return the user's work that is still nowhere on disk."""
        self._queue_changes()
        self._collect_results(wait=True)
        self._take_up_answers()
        self._write()
        self._collect_results(wait=True)
        return [
            unsaved.work
            for unsaved in self._unsaved.values()
            if unsaved.edited and not self._session.state.files.has_saved(unsaved.work)
        ]

    def close(self) -> list[Work]:
        """Stop after one more try, and return the work that could not be saved."""
        lost = self.flush()
        self._session.changed.disconnect(self._queue_changes)
        self._session.drag_moved.disconnect(self._queue_changes)
        self._watcher.directoryChanged.disconnect(self._take_up_answers)
        self._timer.stop()
        self._writer.shutdown()
        self.store.hold(())
        self.store.remove_copies()
        return lost

    def _open_paths(self) -> set[Path]:
        """Return the saves that this window may still write."""
        steps = {tracked.path for tracked in self._steps.values() if tracked.edited}
        return {self._own_scene.path, *steps, *([self._draft_path] if self._draft.steps else [])}

    def _forget_draft_in(self, path: Path) -> None:
        """Drop a draft whose save was deleted, unless the editor is showing it."""
        files = (self.store.file_of(self._draft_path), self.store.restored_draft_path)
        session = self._session
        if path in files and session.state.authoring.step_index is None:
            session.set_authoring(**vars(AuthoringState()))

    def _watch_folder(self) -> None:
        if not self._watcher.directories() and self.store.folder.is_dir():
            self._watcher.addPath(str(self.store.folder))

    def _take_up_answers(self) -> None:
        """Merge what the other windows have saved or deleted into this window's answers."""
        answer_store = self.store.answer_store
        if self._writing is not None or not answer_store.has_news():
            return
        self._queue_changes()
        had_file = answer_store.path.exists()
        merged = answer_store.with_news(self._answers)
        was_damaged = had_file and not answer_store.path.exists()  # It has been put aside.
        self._answers = merged
        if was_damaged or answer_store.path in self._unsaved:
            self._queue(answer_store.path, merged, edited=True)
        hand_ins.take_up(self._session, merged)

    def _queue_changes(self) -> None:
        session, draft = self._session, self._session.state.authoring.draft
        self._queue_if_changed(self._own_scene, session.own_scene)
        if position := session.state.playback.lesson:
            self._queue_step(session.state.playback.played_scenes[position.step])
        if session.state.homework.work is not self._answers:
            self._answers = session.state.homework.work
            self._queue(self.store.answer_store.path, self._answers, edited=True)
        if session.state.marking.book is not self._marks:
            self._marks = session.state.marking.book
            self._queue(self.store.marks_path, self._marks, edited=True)
        if draft is not self._draft:
            shorter = len(draft.steps) < len(self._draft.steps)
            if shorter or draft.dataset_id is not self._draft.dataset_id:
                # The previous file is kept as earlier work.
                self._draft_path = self.store.new_path("lesson")
            self._draft, self.store.restored_draft_path = draft, None
            if draft.steps:
                self._queue(self._draft_path, draft, edited=True)

    def _queue_step(self, played: Scene) -> None:
        """Save what the user has drawn or typed in a step, but not what the lesson has played."""
        history, scene = self._session.history, self._session.scene
        if history not in self._steps:
            self._steps[history] = _TrackedScene("step", self.store.new_path("step"), scene)
        if scene is not played:
            self._queue_if_changed(self._steps[history], scene)
        elif self._steps[history].edited:  # The previous file is kept as earlier work.
            self._steps[history] = _TrackedScene("step", self.store.new_path("step"), scene)
        else:
            self._steps[history].scene = scene

    def _queue_if_changed(self, tracked: _TrackedScene, scene: Scene) -> None:
        if scene is tracked.scene:
            return
        if scene.dataset_id is tracked.scene.dataset_id:
            tracked.edited = (
                tracked.edited or scene.user_content_key != tracked.scene.user_content_key
            )
        elif tracked.edited and not _is_reshaped(tracked.scene, scene):
            # The previous file is kept as earlier work.
            tracked.path, tracked.edited = self.store.new_path(tracked.kind), False
        tracked.scene, tracked.edited = scene, tracked.edited or _has_lab_work(scene)
        if tracked.edited or tracked is self._own_scene:
            self._queue(tracked.path, scene, tracked.edited)

    def _queue(self, path: Path, work: Work, edited: bool) -> None:
        self._unsaved[path] = _Unsaved(work, edited)
        if not self._timer.isActive():  # A long drag is saved as it goes.
            self._timer.start(_DELAY_MS)

    def _write(self) -> None:
        if self._writing is not None:
            return
        self._batch = self._pending_writes()
        if self._batch:
            self._writing = self._writer.submit(self._write_batch, self._batch, self._open_paths())
            self._writing.add_done_callback(lambda _: self._written.emit())

    def _pending_writes(self) -> dict[Path, _Unsaved]:
        """Return the unsaved work, apart from any that another try could not save."""
        waiting = self._unsaved.items()
        return {path: item for path, item in waiting if not isinstance(item.error, UnsavableError)}

    def _write_batch(
        self, batch: dict[Path, _Unsaved], open_paths: set[Path]
    ) -> dict[Path, InputError]:
        """Run on the writer's thread, and return the error for each file that was not written."""
        errors: dict[Path, InputError] = {}
        shared_paths = {self.store.answer_store.path, self.store.marks_path}
        make_private_folder(self.store.folder)
        self.store.hold(open_paths | batch.keys() - shared_paths)
        for path, unsaved in batch.items():
            try:
                self.store.save(path, unsaved.work)
            except InputError as error:
                errors[path] = type(error)(str(error))  # A traceback would keep the work alive.
            except Exception as error:
                self._session.fail(error)
                errors[path] = UnsavableError("An unexpected error stopped the save.")
        self.store.hold(open_paths)
        return errors

    def _collect_results(self, wait: bool = False) -> None:
        if self._writing is None or not (wait or self._writing.done()):
            return
        errors, self._writing = self._writing.result(), None
        for path, unsaved in self._batch.items():
            unsaved.error = errors.get(path)
            if unsaved.error is None and self._unsaved.get(path) is unsaved:
                del self._unsaved[path]
        self._unsaved = {
            path: item for path, item in self._unsaved.items() if not self._is_obsolete(item)
        }
        if self._pending_writes() and not self._timer.isActive():
            self._timer.start(_RETRY_MS if errors else _DELAY_MS)
        warning = self._warning(
            [
                item.error
                for path, item in (*self._batch.items(), *self._unsaved.items())
                if path in self._unsaved
            ]
        )
        if warning != self._session.state.messages.autosave_warning:
            self._session.set_messages(autosave_warning=warning)
        self._watch_folder()
        self._take_up_answers()

    def _is_obsolete(self, unsaved: _Unsaved) -> bool:
        """Tell whether it is a draft that was too large to save, and has since been shortened."""
        work, draft = unsaved.work, self._draft
        is_version = isinstance(work, Lesson) and work.dataset_id is draft.dataset_id
        return is_version and work is not draft and isinstance(unsaved.error, UnsavableError)

    def _warning(self, errors: list[InputError | None]) -> str:
        error = next(filter(None, errors), None)
        if error is None:
            return ""
        if isinstance(error, UnsavableError):
            return f"Your work cannot be saved automatically. {error}"
        return (
            f"Your work cannot be saved automatically, because {self.store.folder} is full or "
            "cannot be written to. SVM Studio will keep trying. Meanwhile, save your work "
            "somewhere else."
        )


def _has_lab_work(scene: Scene) -> bool:
    origin = origin_of(scene)
    is_shaped = origin is not None and origin.conventions.shaping != Shaping()
    return is_shaped or scene.experiment is not None or bool(scene.kept_tables)


def _is_reshaped(before: Scene, scene: Scene) -> bool:
    """Return whether the scene only takes other rows or columns of the same unedited table."""
    old, new = source_of(before), source_of(scene)
    is_same_table = (
        old and new and not new.bundled_name and unshaped(old.table) is unshaped(new.table)
    )
    return bool(is_same_table) and not is_edited(before)

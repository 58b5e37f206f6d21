"""The file dialogs, and saving scenes and lessons."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from svmstudio.documents.known_files import FileRole
from svmstudio.documents.lessons import Lesson
from svmstudio.documents.writing import save_document
from svmstudio.errors import InputError
from svmstudio.scene.scene import Scene
from svmstudio.session.commands.opening import open_path, open_tests
from svmstudio.session.session import Session
from svmstudio.session.state import with_recent, with_saved_as
from svmstudio.session.tasks import run_task
from svmstudio.ui.widgets.question_dialog import ask_question

_MAX_SAVES_REMEMBERED = 20


def _dialog(
    session: Session, parent: QWidget, title: str, use: Callable[[Path], None]
) -> QFileDialog:
    recent = session.state.files.recent
    dialog = QFileDialog(parent.window(), title, str(recent[0].parent) if recent else "")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda name: use(Path(name)))
    return dialog


def ask_to_open(session: Session, parent: QWidget) -> None:
    _dialog(session, parent, "Open data, a scene or a lesson", partial(open_path, session)).open()


def ask_for_earlier_work(session: Session, parent: QWidget, folder: Path) -> None:
    dialog = _dialog(session, parent, "Open earlier work", partial(open_path, session, own=False))
    dialog.setDirectory(str(folder))
    dialog.setNameFilter("Automatic saves (*.json)")
    dialog.open()


def ask_for_tests(session: Session, parent: QWidget) -> None:
    _dialog(session, parent, "Open test points", partial(open_tests, session)).open()


def ask_to_save(
    session: Session,
    parent: QWidget,
    title: str,
    suffix: str,
    save: Callable[[Path], None],
    name: str | Path = "",
    role: FileRole = FileRole.EXPORT,
) -> None:
    """Ask for a file's name, and refuse one that this window is using for something else."""

    def save_unless_input(path: Path) -> None:
        try:
            session.known_files.check_output(path, role)
        except InputError as error:
            session.show_status(str(error), warning=True)
        else:
            save(path)

    dialog = _dialog(session, parent, title, save_unless_input)
    dialog.setFileMode(QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    if isinstance(name, Path):
        dialog.selectFile(str(name))
    else:
        stem = re.sub(r"\W+", "-", (name or session.scene.title).lower()).strip("-")[:60]
        dialog.selectFile(f"{stem or 'points'}.{suffix}")
    dialog.open()


def save_current(session: Session, parent: QWidget, ask: bool = False) -> None:
    """Save the lesson while it is being written, and otherwise the scene.

    It asks for a name unless the same work came from a file, or was saved to one.
    """
    writing = session.state.authoring.step_index is not None and session.state.authoring.draft.steps
    work = session.state.authoring.draft if writing else session.scene
    path = session.state.files.saved_as.get(work.dataset_id)
    if path and not ask:
        _save(session, parent, work, path)
    else:
        save_as(session, parent, work)


def save_as(
    session: Session,
    parent: QWidget,
    work: Scene | Lesson,
    then: Callable[[], object] = lambda: None,
) -> None:
    title = "Save the scene" if isinstance(work, Scene) else "Save the lesson"
    save = partial(_save, session, parent, work, then=then)
    name = session.state.files.saved_as.get(work.dataset_id) or work.title
    ask_to_save(session, parent, title, "json", save, name, _role_of(work))


def _role_of(work: Scene | Lesson) -> FileRole:
    return FileRole.SCENE if isinstance(work, Scene) else FileRole.LESSON


def _save(
    session: Session,
    parent: QWidget,
    work: Scene | Lesson,
    path: Path,
    overwrite: bool = False,
    then: Callable[[], object] = lambda: None,
) -> None:
    def write() -> str:
        doubt = "" if overwrite else session.known_files.reason_to_ask(path)
        if not doubt:
            session.known_files.remember(path, _role_of(work), save_document(path, work))
        return doubt

    def report(doubt: str) -> None:
        if not doubt:
            _report_saved(session, work, path)
            then()
            return
        ask_question(
            parent,
            doubt,
            "If you replace the file, what it holds now is lost.",
            {
                "Save a copy…": partial(save_as, session, parent, work, then),
                "Replace the file": partial(
                    _save, session, parent, work, path, overwrite=True, then=then
                ),
            },
        )

    run_task(session, write, report, writes=path)


def _report_saved(session: Session, work: Scene | Lesson, path: Path) -> None:
    state = session.state
    session.set_files(
        recent=with_recent(state.files.recent, path),
        saved_as=with_saved_as(state.files.saved_as, work, path),
        saved_work=(work, *state.files.saved_work)[:_MAX_SAVES_REMEMBERED],
    )
    if isinstance(work, Scene):
        session.show_status(f"Saved {path.name}.")
    else:
        session.show_status(
            f"Saved {path.name}. Students open it with File ▸ Open, and need nothing else."
        )

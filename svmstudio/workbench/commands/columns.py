"""Change which columns and rows of the open table the model uses."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from svmstudio.base import InputError, count
from svmstudio.course.format.known_files import FileRole
from svmstudio.data.columns import reshaping
from svmstudio.data.columns.choice import LABELLED, Choice
from svmstudio.data.columns.choice_edits import Columns
from svmstudio.data.columns.drawn_tables import NEEDS_DATA_FILE, as_table, without_needless_table
from svmstudio.data.columns.label_files import read_labels
from svmstudio.data.columns.reloading import deleted_rows, own_settings, with_source
from svmstudio.data.columns.source import Source, origin_of, source_of
from svmstudio.data.scene_files import locating
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.session.one_off_jobs import READING, run_job
from svmstudio.workbench.session.session import Session

ChoiceEdit = Callable[[Columns], Choice]
SourceEdit = Callable[[Source], Source]


def change_features(session: Session, edit: ChoiceEdit) -> None:
    """Change the features, and stay on a task that ignores the label."""
    task = session.scene.task
    _change(session, edit, None if task in LABELLED else task)


def change_target(session: Session, edit: ChoiceEdit) -> None:
    """Change the label or the task."""
    _change(session, edit, None)


def take_labels(session: Session, path: Path) -> None:
    """Take the labels from a file, or from the sheet of the data file that has this name."""

    def select(source: Source) -> Source:
        file = source.files[0] if source.files else None
        return reshaping.with_labels_from(source, *read_labels(path, source.table, file))

    session.known_files.remember(path, FileRole.LABELS)
    _load(session, select, None)


def _change(session: Session, edit: ChoiceEdit, task: Task | None) -> None:
    columns = Columns.of(session.scene)
    if columns is not None and not _is_busy(session):
        _load(session, lambda source: source.with_choice(edit(columns)), task)


def reshape(
    session: Session, edit: SourceEdit, on_end: Callable[[str], object] | None = None
) -> None:
    """Change the table's formulas, rows or classes. `on_end` gets any error, or an empty text."""
    task = session.scene.task
    if not _is_busy(session):
        _load(session, edit, None if task in LABELLED else task, on_end)


def _is_busy(session: Session) -> bool:
    if is_busy := session.jobs.running(READING):  # A change would replace the one being read.
        session.show_status("The file is still being read. Try again in a moment.", warning=True)
    return is_busy


def _load(
    session: Session,
    select: SourceEdit,
    task: Task | None,
    on_end: Callable[[str], object] | None = None,
) -> None:
    start = session.scene

    def with_table(scene: Scene) -> Scene:
        return scene if origin_of(scene) else as_table(scene)

    def read() -> Source | str:
        try:
            if (old := source_of(with_table(start))) is None:
                raise InputError(NEEDS_DATA_FILE)
            source = select(old)
        except InputError as error:
            return str(error)
        # A test file has no place for another label, unless a formula makes that.
        label = source.conventions.label
        is_derived = label is not None and label.position >= len(source.conventions.roles)
        is_other = label != old.conventions.label and not is_derived
        drops_test_file = is_other and source.held_out is None and not old.is_drawn
        return replace(source, test_rows=None, test_files=()) if drops_test_file else source

    def loaded(scene: Scene, source: Source) -> Scene:
        return without_needless_table(
            with_source(with_table(scene), source, task or source.choice.task)
        )

    def prepare() -> tuple[Source | str, Scene | None]:
        """Make the scene on the worker too, since fitting a wide table's recipe takes seconds."""
        source = read()
        with suppress(InputError):  # The edit will meet the error again, and report it.
            return source, None if isinstance(source, str) else loaded(start, source)
        return source, None

    def show(result: tuple[Source | str, Scene | None]) -> None:
        source, ready = result
        before, error = session.scene, source if isinstance(source, str) else ""
        if before.source is not start.source or (
            start.source is None and before.points is not start.points
        ):
            error = "The data changed in the meantime, so the columns were left."
        if error:
            session.show_status(error, warning=True)
        elif isinstance(source, Source) and session.edit(
            "Change the table",
            lambda scene: ready if ready and scene is start else loaded(scene, source),
        ):
            session.show_status(_summary(before, session.scene, source))
        else:
            notice = session.state.messages.notice
            error = notice.text if notice else ""
        if on_end is not None:
            on_end(error)

    session.show_status("Reading the columns…")
    run_job(session, prepare, show, READING)


def _summary(before: Scene, scene: Scene, source: Source) -> str:
    old = source_of(before)
    notes = [source.summary(scene, old)]
    if own_settings(before).keys() - own_settings(scene).keys() and not source.is_drawn:
        notes.insert(0, "The model's settings were reset to suit these columns.")
    if before.tests and not scene.tests:
        notes.append("The test points were dropped. Choose them again.")
    if deleted := deleted_rows(before):
        notes.insert(0, f"{count(len(deleted), 'row stays', 'rows stay')} deleted.")
    elif old and old.choice.task == before.task and deleted is None:
        notes.append("Undo brings back your edits of the points.")
    return " ".join(notes)


def locate(session: Session, path: Path) -> None:
    """Use this file as the scene's data file, if it is the one that the scene was made from."""
    before = session.scene
    folders = [path.parent, *(recent.parent for recent in session.state.files.recent)]
    paths = [path, *session.state.files.recent]

    def show(found: Scene) -> None:
        if session.scene.source is not before.source:
            return
        if missing := locating.missing_files(found):
            names = " and ".join(file.name for file in missing)
            session.show_status(
                f"The scene needs {names}, exactly as it was when the scene was made. To start "
                f"again from {path.name}, open it with File ▸ Open.",
                warning=True,
            )
        elif session.edit("Locate the data file", lambda now: replace(now, source=found.source)):
            session.known_files.remember(path, FileRole.DATA)
            session.show_status(f"Found {path.name}. You can choose other columns again.")

    run_job(session, partial(locating.with_data_found, before, folders, paths), show, READING)


def strip_table(session: Session) -> None:
    if session.edit("Remove the unused data", locating.without_table):
        session.show_status(
            "The scene now holds only the rows and columns in use. Save it to change its file too."
        )

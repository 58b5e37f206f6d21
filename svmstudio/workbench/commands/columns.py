"""These commands change which columns of the open table the model uses."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from svmstudio.base import count
from svmstudio.course.format.known_files import FileRole
from svmstudio.data.columns import choice_edits
from svmstudio.data.columns.choice import LABELLED, Choice
from svmstudio.data.columns.choice_edits import Columns
from svmstudio.data.columns.reloading import deleted_rows, is_similar, own_settings, with_source
from svmstudio.data.columns.source import DataFile, Source, source_of
from svmstudio.data.scene_files import locating
from svmstudio.data.tables.reading import read_table
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session

ChoiceEdit = Callable[[Columns], Choice]


def change_features(session: Session, edit: ChoiceEdit) -> None:
    """Change the features, and stay on a task that ignores the label."""
    task = session.scene.task
    _change(session, edit, None if task in LABELLED else task)


def change_target(session: Session, edit: ChoiceEdit) -> None:
    """Change the label or the task."""
    _change(session, edit, None)


def take_labels(session: Session, path: Path) -> None:
    def select(source: Source) -> Source:
        labels = read_table(path)
        return choice_edits.with_labels_from(source, labels, DataFile.of(path, labels))

    session.known_files.remember(path, FileRole.LABELS)
    _load(session, select, None)


def _change(session: Session, edit: ChoiceEdit, task: Task | None) -> None:
    columns = Columns.of(session.scene)
    if columns is None:
        return
    if session.jobs.running("file"):  # This change would replace the one that is being read.
        session.show_status("The file is still being read. Try again in a moment.", warning=True)
        return

    def select(source: Source) -> Source:
        changed = edit(columns)
        drops_test_file = changed.label != columns.choice.label and source.held_out is None
        return (replace(source, test_rows=None) if drops_test_file else source).with_choice(changed)

    _load(session, select, task)


def _load(session: Session, select: Callable[[Source], Source], task: Task | None) -> None:
    old = source_of(session.scene)
    if old is None:
        return

    def show(source: Source) -> None:
        before = session.scene
        if source_of(before) is not old:
            session.show_status("The data changed in the meantime, so the columns were left.")
        elif session.edit(
            "Change the columns",
            lambda scene: with_source(scene, source, task or source.choice.task),
        ):
            notes = [source.summary(session.scene)]
            if own_settings(before) and not is_similar(before, session.scene):
                notes.insert(0, "The model's settings were reset to suit these columns.")
            if before.tests and not session.scene.tests:
                notes.append("The test points were dropped. Choose them again.")
            if deleted := deleted_rows(before):
                notes.insert(0, f"{count(len(deleted), 'row stays', 'rows stay')} deleted.")
            elif old.choice.task == before.task and deleted is None:
                notes.append("Undo brings back your edits of the points.")
            session.show_status(" ".join(notes))

    session.show_status("Reading the columns…")
    run_job(session, partial(select, old), show, "file")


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

    run_job(session, partial(locating.with_data_found, before, folders, paths), show, "file")


def strip_table(session: Session) -> None:
    if session.edit("Remove the unused data", locating.without_table):
        session.show_status(
            "The scene now holds only the rows and columns in use. Save it to change its file too."
        )

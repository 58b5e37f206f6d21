"""Open a table, a scene or a lesson, which is read on a background thread."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmstudio.base import count
from svmstudio.classroom.playing import homework, marking, playback
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.known_files import FileRole, role_of
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.format.reading import Document, open_document, read_file
from svmstudio.course.grading.submissions import holds_hand_ins
from svmstudio.course.rules.markup import misspelt_numbers
from svmstudio.data.columns.loading import Wishes
from svmstudio.data.columns.opening import needs_asking, open_table
from svmstudio.data.columns.opening_tests import FileOfTests, with_test_file
from svmstudio.data.columns.source import DataFile, data_file_of, source_of
from svmstudio.data.scene_files.locating import with_data_found
from svmstudio.data.tables.reading import read_pasted
from svmstudio.data.tables.table import Table
from svmstudio.scene.document.edits import with_switches_of
from svmstudio.scene.document.importing import check_can_show
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.commands import columns
from svmstudio.workbench.session.file_state import (
    MAX_LESSONS,
    OpenedFile,
    opened_scene_message,
    with_recent,
    with_saved_as,
)
from svmstudio.workbench.session.one_off_jobs import READING, run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.session.state import Occasion
from svmstudio.workbench.widgets.file_dialogs import ask_for_file

_TABLES_KEPT = "The tables that you kept, and your notes, have come along."
_NOTES_LEFT = "The notes stayed with the earlier data, which Undo brings back."


def open_path(
    session: Session, path: Path, sheet: str | None = None, own: bool = True,
    encoding: str | None = None,
) -> None:  # fmt: skip
    """Open any kind of file. Unless `own` is true, it is never listed as recent or saved over.

    The current work stays until the file has been read, and undo brings it back.
    """
    name, recent = path.name if own else "earlier work", session.state.files.recent
    is_marking = session.state.shows_marking

    def read() -> Document | tuple[Table, Scene, str] | Path:
        if holds_hand_ins(path) or (is_marking and path.suffix.lower() == ".zip"):
            return path
        content = (
            read_file(path, sheet, encoding) if own else open_document(path, is_automatic=True)
        )
        if isinstance(content, Table):
            return content, *open_table(content, (DataFile.of(path, content),), Wishes())
        if isinstance(content.content, Scene):
            scene = with_data_found(content.content, [each.parent for each in recent])
            return replace(content, content=scene)
        return content

    def on_read(result: Document | tuple[Table, Scene, str] | Path) -> None:
        if isinstance(result, Path):
            marking.add(session, path)
            return
        if isinstance(result, Document):
            _show_document(session, path, name, result)
        else:
            playback.leave(session)
            _show_table(session, name, *result[1:])
        if own:
            remember_file(session, path, result if isinstance(result, Document) else result[0])

    if own:  # If the file is refused, the encoding may be the cause.
        session.set_files(last_tried=OpenedFile(path, FileRole.DATA))
    session.show_status(f"Reading {name}…")
    run_job(session, read, on_read, READING)


def open_pasted(session: Session, text: str) -> None:
    def on_read(result: tuple[Scene, str]) -> None:
        playback.leave(session)
        with session.batch():
            session.set_files(opened=None)
            session.set_messages(file_message="")
        _show_table(session, "the pasted table", *result)

    session.show_status("Reading the pasted table…")
    run_job(session, lambda: open_table(read_pasted(text), (), Wishes()), on_read, READING)


def open_tests(session: Session, file: FileOfTests) -> None:
    before, path = session.scene, file.path

    def read() -> tuple[Table, Scene, tuple[str, ...]]:
        scene, table, notes = with_test_file(before, file)
        check_can_show(scene)
        return table, scene, notes

    def on_read(result: tuple[Table, Scene, tuple[str, ...]]) -> None:
        table, scene, notes = result
        now = session.scene
        if (now.problem_key, now.user_content_key) != (before.problem_key, before.user_content_key):
            session.show_status(
                f"The data changed while {path.name} was read. Open it again.", warning=True
            )
            return
        if not (session.edit("Open test points", lambda _: scene) and scene.tests):
            return
        _remember(session, OpenedFile(path, FileRole.TESTS, table.encoding, table.encoding_note))
        if file.labels is not None:
            session.known_files.remember(file.labels, FileRole.LABELS)
        origin_name = f"{table.sheet}, in {path.name}" if table.sheets else path.name
        summary = f"Testing on {count(len(scene.tests.points), 'row')} of {origin_name}."
        session.show_status(" ".join([summary, *notes]))

    session.set_files(last_tried=OpenedFile(path, FileRole.TESTS))
    run_job(session, read, on_read, READING)


def reopen(session: Session, opened: OpenedFile | None, encoding: str) -> None:
    """Read a file again in another encoding."""
    if opened is not None and opened.role == FileRole.TESTS:
        open_tests(session, FileOfTests(opened.path, encoding=encoding))
    elif opened is not None:
        open_path(session, opened.path, encoding=encoding)


def remember_file(session: Session, path: Path, content: Document | Table) -> None:
    """List the file as recent, protect it from being overwritten, and show any notes on it."""
    session.set_files(recent=with_recent(session.state.files.recent, path))
    opened = OpenedFile(path, FileRole.DATA, content.encoding, content.encoding_note)
    if isinstance(content, Table):
        _remember(session, opened)
        return
    work, warnings = content.content, content.warnings
    if isinstance(work, Lesson):
        warnings += misspelt_numbers(work)
        session.set_files(lessons=with_recent(session.state.files.lessons, path, MAX_LESSONS))
    if isinstance(work, Scene) and (file := data_file_of(work)) and file.path:
        session.known_files.remember(file.path, FileRole.DATA)
    understood = not (content.warnings or content.encoding_note)
    if isinstance(work, Scene | Lesson):
        session.set_files(saved_as=with_saved_as(session.state.files.saved_as, work, path))
    _remember(
        session,
        replace(opened, role=role_of(work), warnings=warnings),
        content.digest if understood else None,
    )


def _remember(session: Session, opened: OpenedFile, digest: bytes | None = None) -> None:
    session.known_files.remember(opened.path, opened.role, digest)
    text_file = opened if opened.encoding else None
    with session.batch():
        session.set_files(opened=text_file, last_tried=text_file)
        session.set_messages(file_message=opened.message)


def _show_document(session: Session, path: Path, name: str, document: Document) -> None:
    content = document.content
    if isinstance(content, MarkBook):
        marking.merge_book(session, content, name)
        return
    if marking.takes(session, path, content):
        return
    if isinstance(content, Lesson):
        playback.begin_file(session, content)
        return
    playback.leave(session)
    if isinstance(content, HandIn):
        homework.view_hand_in(session, path, content)
        return
    session.edit(f"Open {name}", lambda _: content)
    session.set_layout(browsing=False)
    session.show_status(opened_scene_message(name, content))


def _show_table(session: Session, name: str, opened: Scene, warning: str) -> None:
    """Show a table's scene. It keeps only the switches of the last scene, and none of its model."""
    source, notes = source_of(opened), session.scene.notes.strip()
    if source and session.edit(f"Open {name}", partial(with_switches_of, opened)):
        session.set_layout(browsing=False)
        if warning or needs_asking(source):
            session.occasion_arose.emit(Occasion.LABEL_IN_DOUBT)
        left = _NOTES_LEFT if notes and not session.scene.notes else ""
        left = _TABLES_KEPT if session.scene.kept_tables else left
        text = f"{warning or source.summary(opened)} {left}".strip()
        session.show_status(text, warning=bool(warning))


def ask_to_open(session: Session, parent: QWidget) -> None:
    ask_for_file(session, parent, "Open data, a scene or a lesson", partial(open_path, session))


def ask_for_tests(session: Session, parent: QWidget, with_labels: bool = False) -> None:
    """Ask for a test file and, if its labels are kept apart, for their file."""

    def use(path: Path) -> None:
        if with_labels:
            ask_for_file(
                session, parent, f"Open the labels of {path.name}", partial(use_both, path)
            )
        else:
            open_tests(session, FileOfTests(path))

    def use_both(path: Path, labels: Path) -> None:
        open_tests(session, FileOfTests(path, labels=labels))

    ask_for_file(session, parent, "Open test points", use)


def ask_for_labels(session: Session, parent: QWidget) -> None:
    ask_for_file(session, parent, "Open the labels", partial(columns.take_labels, session))

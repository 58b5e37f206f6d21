"""Save scenes, lessons and hand-ins, and ask before replacing a file that has changed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmstudio.base.wording import short_line
from svmstudio.course.format.exercises import new_key
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.known_files import role_of
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.format.reading import Work
from svmstudio.course.format.writing import kind_of, save_document
from svmstudio.course.rules.advice import unfinished_exercises
from svmstudio.course.rules.giving import reason_to_keep
from svmstudio.course.rules.markup import misspelt_numbers
from svmstudio.data.scene_files.sources import what_is_stored
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.commands import lesson_identity
from svmstudio.workbench.session.file_state import MAX_LESSONS, with_recent, with_saved_as
from svmstudio.workbench.session.one_off_jobs import run_job
from svmstudio.workbench.session.session import Session
from svmstudio.workbench.widgets.file_dialogs import ask_to_save
from svmstudio.workbench.widgets.question_dialog import ask_question

_MAX_SAVES_REMEMBERED = 20
HOW_TO_OPEN = "Students can open it with File ▸ Open, and need no other files."


def save_current(session: Session, parent: QWidget, ask: bool = False) -> None:
    """Save the lesson if one is being edited, and otherwise save the scene.

    Ask for a file name if `ask` is set, or if the document has no file yet.
    """
    if session.state.shows_marking:
        session.show_status("Your marks and comments are saved as you make them.")
        return
    editing_lesson = (
        session.state.authoring.step_index is not None and session.state.authoring.draft.steps
    )
    document = session.state.authoring.draft if editing_lesson else session.scene
    (save_as if ask else save_again)(session, parent, document)


def save_again(
    session: Session,
    parent: QWidget,
    document: Scene | Lesson,
    then: Callable[[], object] = lambda: None,
) -> None:
    """Save a document in its own file, and ask for one if it has none."""
    if (path := session.state.files.saved_as.get(document.dataset_id)) is None:
        save_as(session, parent, document, then)
        return
    save = partial(_save, session, parent, document, path, then=then)
    if isinstance(document, Lesson) and lesson_identity.looks_new(session, document):
        _ask_if_new(session, parent, document, save, then)
    else:
        save()


def save_as(
    session: Session, parent: QWidget, document: Work, then: Callable[[], object] = lambda: None
) -> None:
    name: str | Path
    if isinstance(document, HandIn | MarkBook):
        name = "all my answers" if isinstance(document, HandIn) else "all my marks"
    else:
        name = session.state.files.saved_as.get(document.dataset_id) or document.title
    choose_file = partial(save_named, session, parent, document, name, then)
    if isinstance(document, Lesson) and lesson_identity.may_have_answers(session, document):
        _ask_if_new(session, parent, document, choose_file, then)
    else:
        choose_file()


def save_named(
    session: Session, parent: QWidget, document: Work, name: str | Path, then: Callable[[], object]
) -> None:
    """Ask for a file, suggesting this name, and save the document in it."""
    save = partial(_save, session, parent, document, then=then)
    ask_to_save(
        session, parent, f"Save the {kind_of(document)}", "json", save, name, role_of(document)
    )


def _ask_if_new(
    session: Session,
    parent: QWidget,
    lesson: Lesson,
    save_correction: Callable[[], object],
    then: Callable[[], object],
) -> None:
    original = session.state.authoring.originals.get(lesson.key)

    def save_new() -> None:
        new = replace(lesson, key=new_key())

        def take_its_key() -> None:
            lesson_identity.note_saved(session, lesson, new)
            _remember_saved(session, lesson)
            then()

        name = f"{new.title} 2" if original and original.title == new.title else new.title
        save_named(session, parent, new, name, take_its_key)

    title = short_line((original or lesson).title, 50)
    ask_question(
        parent,
        f"Is this a new lesson, or a correction of “{title}”?",
        "A new lesson is for another class. The earlier hand-ins earn no marks in it.\n\n"
        "A correction is used to mark the hand-ins that students have already made.",
        {"Save as a new lesson": save_new, "Save as a correction": save_correction},
    )


def _save(
    session: Session,
    parent: QWidget,
    document: Work,
    path: Path,
    overwrite: bool = False,
    then: Callable[[], object] = lambda: None,
) -> None:
    def write() -> str:
        warning = ""
        if not overwrite:
            warning = reason_to_keep(path, document) or session.known_files.reason_to_ask(path)
        if not warning:
            session.known_files.remember(path, role_of(document), save_document(path, document))
        return warning

    def report(warning: str) -> None:
        if not warning:
            _report_saved(session, document, path)
            then()
            return
        ask_question(
            parent,
            warning,
            "If you replace the file, its current contents will be lost.",
            {
                "Save a copy…": partial(save_named, session, parent, document, path, then),
                "Replace the file": partial(
                    _save, session, parent, document, path, overwrite=True, then=then
                ),
            },
        )

    run_job(session, write, report, writes=path)


def _remember_saved(session: Session, document: Work) -> None:
    saved_work = (document, *session.state.files.saved_work)
    session.set_files(saved_work=saved_work[:_MAX_SAVES_REMEMBERED])


def _report_saved(session: Session, document: Work, path: Path) -> None:
    _remember_saved(session, document)
    files = session.state.files
    if isinstance(document, HandIn | MarkBook):
        session.show_status(f"Saved {path.name}.")
        return
    session.set_files(
        recent=with_recent(files.recent, path),
        saved_as=with_saved_as(files.saved_as, document, path),
    )
    if isinstance(document, Scene):
        session.show_status(f"Saved {path.name}. {what_is_stored(document)}".strip())
        return
    lesson_identity.note_saved(session, document, document)
    session.set_files(lessons=with_recent(files.lessons, path, MAX_LESSONS))
    if warnings := [*unfinished_exercises(document), *misspelt_numbers(document)]:
        session.show_status(f"Saved {path.name}. {warnings[0]}", warning=True)
    elif document.key == session.state.marking.lesson_key:
        session.show_status(f"Saved {path.name}. To grade with it, choose Lessons ▸ Mark hand-ins.")
    elif document.has_private_notes or document.has_exercises:
        secrets = "your private notes" if document.has_private_notes else "the answers"
        session.show_status(
            f"Saved {path.name}, with {secrets}. For a copy without them, choose "
            "Lessons ▸ Give to students."
        )
    else:
        session.show_status(f"Saved {path.name}. {HOW_TO_OPEN}")

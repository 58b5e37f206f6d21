"""Keep a teacher's own file from being replaced by a students' copy, or by another lesson."""

from pathlib import Path

from svmstudio.base import InputError
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.reading import Work, open_document
from svmstudio.course.format.writing import save_document


def save_copy(path: Path, copy: Lesson) -> None:
    if lost := _what_would_be_lost(path, copy):
        raise InputError(f"{path.name} holds {lost}, which would be lost. Choose another name.")
    save_document(path, copy)


def reason_to_keep(path: Path, work: Work) -> str:
    """Say why a file must not be replaced by this work, if it marks another lesson's hand-ins."""
    old = _content_of(path)
    if not (isinstance(old, Lesson) and old.has_exercises) or old.is_students_copy:
        return ""
    if isinstance(work, Lesson) and work.key == old.key:
        return ""
    return f"{path.name} holds an earlier lesson, and is needed to mark that lesson's hand-ins."


def _content_of(path: Path) -> Work | None:
    try:
        return open_document(path).content if path.is_file() else None
    except InputError:
        return None


def _what_would_be_lost(path: Path, copy: Lesson) -> str:
    old = _content_of(path)
    if not isinstance(old, Lesson):
        return "" if old is None else "work of another kind"
    if old.has_private_notes:
        return "private notes"
    has_answers = old.has_exercises and not old.is_students_copy
    is_same_practice = old.key == copy.key
    return "a lesson's answers" if has_answers and not is_same_practice else ""

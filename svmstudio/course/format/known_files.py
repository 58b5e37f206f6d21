"""Track the files that a window has read or saved, so that none is overwritten by accident."""

from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from svmstudio.base import InputError
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import Lesson
from svmstudio.course.format.mark_book import MarkBook
from svmstudio.course.format.reading import Work, digest_of
from svmstudio.data.tables.reading import read_file_bytes
from svmstudio.data.writers.atomic import refuse_workbook_name
from svmstudio.data.writers.inputs import is_same_file, refuse_to_overwrite
from svmstudio.scene.document.scene import Scene


class FileRole(Enum):
    """The purpose for which a file is used."""

    DATA = auto()
    TESTS = auto()
    LABELS = auto()
    SCENE = auto()
    LESSON = auto()
    HAND_IN = auto()
    MARKS = auto()
    EXPORT = auto()


def role_of(work: Work) -> FileRole:
    return {
        Scene: FileRole.SCENE,
        Lesson: FileRole.LESSON,
        HandIn: FileRole.HAND_IN,
        MarkBook: FileRole.MARKS,
    }[type(work)]


class KnownFiles:
    """Remembers the latest file in each role, and what each scene or lesson file held."""

    def __init__(self) -> None:
        self._latest: dict[FileRole, Path] = {}
        self._digests: dict[Path, bytes | None] = {}
        """The digest of each file's content, or None if the file may have been misread."""

    def remember(self, path: Path, role: FileRole, digest: bytes | None = None) -> None:
        self._latest[role] = path.absolute()
        if role in (FileRole.SCENE, FileRole.LESSON):
            others = {
                known: d for known, d in self._digests.items() if not is_same_file(known, path)
            }
            self._digests = others | {path.absolute(): digest}

    def check_output(self, path: Path, role: FileRole) -> None:
        """Refuse to write over a file that is in use for something else."""
        refuse_workbook_name(path)
        refuse_to_overwrite(path, [used for r, used in list(self._latest.items()) if r != role])

    def reason_to_ask(self, path: Path) -> str:
        """Return what overwriting the file could lose, or an empty string if it is safe."""
        for known, digest in self._digests.items():
            if not is_same_file(known, path):
                continue
            if digest is None:
                return (
                    f"When {path.name} was opened, parts of it were ignored or its encoding was "
                    "guessed."
                )
            with suppress(InputError):
                if digest_of(read_file_bytes(path)) == digest:
                    return ""
            return f"{path.name} has changed on disk since you opened or saved it."
        return ""

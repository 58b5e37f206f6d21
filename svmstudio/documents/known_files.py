"""The files that a window has read or saved, so that it never overwrites one by accident."""

from enum import Enum, auto
from pathlib import Path

from svmstudio.documents.reading import digest_of
from svmstudio.errors import InputError
from svmstudio.formats.reading import content_of
from svmstudio.formats.writers.inputs import is_same_file, refuse_to_overwrite


class FileRole(Enum):
    """What a file is used for."""

    DATA = auto()
    TESTS = auto()
    SCENE = auto()
    LESSON = auto()
    EXPORT = auto()


class KnownFiles:
    """Remembers the latest file in each role, and what each scene or lesson file held."""

    def __init__(self) -> None:
        self._latest: dict[FileRole, Path] = {}
        self._digests: dict[Path, bytes] = {}

    def remember(self, path: Path, role: FileRole, digest: bytes = b"") -> None:
        self._latest[role] = path.absolute()
        if digest:
            others = {
                known: d for known, d in self._digests.items() if not is_same_file(known, path)
            }
            self._digests = others | {path.absolute(): digest}

    def check_output(self, path: Path, role: FileRole) -> None:
        """Refuse to write over a file that is in use for something else."""
        refuse_to_overwrite(path, [used for r, used in list(self._latest.items()) if r != role])

    def changed_on_disk(self, path: Path) -> bool:
        """Tell whether something else has changed the file since it was opened or saved here."""
        for known, digest in self._digests.items():
            if is_same_file(known, path):
                try:
                    return digest_of(content_of(path)) != digest
                except InputError:
                    return True
        return False

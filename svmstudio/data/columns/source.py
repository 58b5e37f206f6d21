"""Record the file, the columns and the rows that a scene's points came from."""

import hashlib
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

import numpy as np

from svmstudio.base import Ints, Mask, count
from svmstudio.base.wording import listed
from svmstudio.data.columns.choice import Choice
from svmstudio.data.columns.conventions import Conventions
from svmstudio.data.columns.dataset import Dataset
from svmstudio.data.columns.selecting import select
from svmstudio.data.tables.limits import MAX_BYTES
from svmstudio.data.tables.table import Table
from svmstudio.scene.document.scene import Scene
from svmstudio.svm.machines.options import Task


@dataclass(frozen=True)
class DataFile:
    """All that is needed to recognise a data file again, and to read it in the same way."""

    name: str
    digest: str
    sheet: str | None = None
    encoding: str | None = None
    path: Path | None = None
    """Where it was last seen. That names the user's folders, so only an automatic save holds it."""

    @classmethod
    def of(cls, path: Path, table: Table) -> "DataFile":
        return cls(path.name, digest_of_file(path), table.sheet, table.encoding, path.absolute())


def digest_of_file(path: Path) -> str:
    """Return a file's SHA-256, or nothing for a pipe or a file that cannot be read."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            return ""
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError):
        return ""


class Keeping(Enum):
    """Which saves hold a whole table."""

    NONE = auto()
    """It is in a file of its own, or is bundled."""
    AUTOMATIC = auto()
    """It has no file, as when it was pasted, so its owner's automatic saves hold it."""
    ALL = auto()
    """It came inside a saved scene, which must not lose it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Origin:
    """What a scene knows about its data file, even while that file cannot be found."""

    conventions: Conventions
    choice: Choice
    files: tuple[DataFile, ...] = ()
    """The data file, followed by each file that labels were taken from."""
    test_rows: Ints | Table | None = None
    """The rows of the table that are held out, or another table to test on."""
    test_files: tuple[DataFile, ...] = ()
    """The file of that other table, followed by any file that its labels were taken from."""

    @property
    def held_out(self) -> Ints | None:
        return self.test_rows if isinstance(self.test_rows, np.ndarray) else None

    def describes(self, scene: Scene) -> bool:
        """Return whether the scene's features are still those that were chosen."""
        return (self.choice.task == Task.REGRESS) == (scene.task == Task.REGRESS)


@dataclass(frozen=True, eq=False, kw_only=True)
class Source(Origin):
    """An origin with its table at hand, so that other columns and rows can be chosen."""

    table: Table
    dataset: Dataset
    bundled_name: str = ""
    keeping: Keeping = Keeping.NONE
    is_drawn: bool = False
    """Whether the table was made of clicked points, so that formulas could add columns to them."""

    @classmethod
    def of(
        cls,
        table: Table,
        choice: Choice,
        files: tuple[DataFile, ...] = (),
        test_rows: Ints | Table | None = None,
    ) -> "Source":
        dataset = select(table, choice, test_rows if isinstance(test_rows, np.ndarray) else None)
        return cls(
            conventions=dataset.conventions,
            choice=choice,
            files=files,
            test_rows=test_rows,
            table=table,
            dataset=dataset,
            keeping=Keeping.NONE if files and all(f.digest for f in files) else Keeping.AUTOMATIC,
        )

    def with_choice(self, choice: Choice, table: Table | None = None) -> "Source":
        """Return the source of other columns, or of another shaping, with the same test rows."""
        table = table or self.table
        dataset = select(table, choice, self.held_out)
        return replace(
            self, table=table, choice=choice, dataset=dataset, conventions=dataset.conventions
        )

    def with_test_rows(self, test_rows: Ints | None) -> "Source":
        return replace(self, test_rows=test_rows).with_choice(self.choice)

    @property
    def path(self) -> Path | None:
        return self.files[0].path if self.files else None

    @property
    def is_held_out(self) -> Mask:
        """For each row of the dataset, whether it is a test row."""
        return np.isin(self.dataset.rows, [] if self.held_out is None else self.held_out)

    def removed_classes(self, scene: Scene) -> list[str]:
        """Return the classes that the user has removed. A renamed class is not one of them."""
        in_table = [str(name) for name in self.dataset.data.classes]
        kept = {scene.classes[label] for label in scene.present}
        return [name for name in in_table if name not in scene.classes and kept <= set(in_table)]

    def summary(self, scene: Scene, earlier: "Source | None" = None) -> str:
        """Say how the table was read, without what was already said of an earlier reading."""
        verb, known = ("Using", earlier.dataset.notes) if earlier else ("Opened", ())
        sentences = [f"{verb} {count(len(self.dataset.data), 'row')} of {self.table.name}."]
        if removed := self.removed_classes(scene):
            sentences.append(f"The rows of {listed(removed)} stay removed.")
        if scene.scaling:
            sentences.append(f"The features are {scene.scale.participle} for the kernel.")
        return " ".join([*sentences, *(note for note in self.dataset.notes if note not in known)])


def origin_of(scene: Scene) -> Origin | None:
    return scene.source if isinstance(scene.source, Origin) else None


def source_of(scene: Scene) -> Source | None:
    return scene.source if isinstance(scene.source, Source) else None


def data_file_of(scene: Scene) -> DataFile | None:
    origin = origin_of(scene)
    return origin.files[0] if origin and origin.files else None

"""Turns a table into the scene, off the interface thread."""

from collections.abc import Callable
from pathlib import Path

from svmstudio.engine.jobs import Job, Outcome
from svmstudio.formats.choice import is_obvious
from svmstudio.formats.reading import read_table
from svmstudio.formats.source import Source, guess
from svmstudio.slices import Sliced
from svmstudio.ui.studio import Studio


def open_path(studio: Studio, path: Path, sheet: str | None = None) -> None:
    task = studio.scene.task

    def read() -> Source:
        table = read_table(path, sheet)
        return Source.of(path, table, guess(table, task))

    load(studio, path.name, read)


def load(studio: Studio, name: str, read: Callable[[], Source]) -> None:
    """The present work stays until the file has been read, and undo brings it back."""

    def work() -> Sliced[tuple[Source, bool]]:
        yield
        source = read()
        return source, is_obvious(source.table)

    def arrived(outcome: Outcome) -> None:
        if outcome.refusal:
            studio.tell(outcome.refusal, warning=True)
            return
        source, obvious = outcome.value
        if studio.edit(f"Open {name}", source.scene):
            studio.tell(source.summary(studio.scene))
            if not obvious:
                studio.arrange(second="columns")

    studio.tell(f"Reading {name}…")
    studio.background.run(Job("file", object(), work, long=True), arrived)

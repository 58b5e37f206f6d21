"""Opens a table, a scene or a lesson. The reading is done off the interface thread."""

from collections.abc import Callable
from pathlib import Path

from svmstudio.documents.container import is_document
from svmstudio.documents.lessons import Lesson
from svmstudio.documents.reading import read_stored
from svmstudio.formats.choice import is_obvious
from svmstudio.formats.reading import read_pasted, read_table
from svmstudio.formats.source import Source, guess
from svmstudio.scene.scene import Scene
from svmstudio.ui.chores import run_call
from svmstudio.ui.desk import opened_scene, with_recent
from svmstudio.ui.lessons import playing
from svmstudio.ui.studio import Studio


def open_path(studio: Studio, path: Path, sheet: str | None = None, own: bool = True) -> None:
    """A file that is not the user's `own`, such as an autosave, is never listed or saved over."""
    task = studio.scene.task

    def read() -> Source | Scene | Lesson:
        if is_document(path):
            return read_stored(path)
        table = read_table(path, sheet)
        return Source.of(path, table, guess(table, task))

    load(studio, path.name if own else "earlier work", read, path if own else None)


def open_pasted(studio: Studio, text: str) -> None:
    task = studio.scene.task

    def read() -> Source:
        table = read_pasted(text)
        return Source.of(None, table, guess(table, task))

    load(studio, "the pasted table", read)


def load(
    studio: Studio, name: str, read: Callable[[], Source | Scene | Lesson], path: Path | None = None
) -> None:
    """The present work stays until the file has been read, and undo brings it back."""

    def work() -> tuple[Source | Scene | Lesson, bool]:
        found = read()
        return found, not isinstance(found, Source) or is_obvious(found.table)

    def arrived(result: tuple[Source | Scene | Lesson, bool]) -> None:
        found, obvious = result
        if path is not None:
            studio.arrange(recent=with_recent(studio.desk.recent, path))
            if not isinstance(found, Lesson):
                playing.leave(studio)
        if isinstance(found, Lesson):
            playing.begin(studio, found)
        elif isinstance(found, Scene):
            studio.edit(f"Open {name}", lambda _: found)
            studio.arrange(saved_as=path and (path, found.lineage), browsing=False)
            studio.tell(opened_scene(name, found))
        elif studio.edit(f"Open {name}", found.scene):
            studio.arrange(second=studio.desk.second if obvious else "columns", browsing=False)
            studio.tell(found.summary(studio.scene))

    studio.tell(f"Reading {name}…")
    run_call(studio, work, arrived, "file")

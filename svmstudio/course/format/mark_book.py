"""Define the marks and comments that a teacher has made, and convert them to and from JSON."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from svmstudio.course.format.step_work import time_after
from svmstudio.data.scene_files.container import encoded
from svmstudio.data.scene_files.fields import Fields

MARKS_FILE = "marks.json"
_MAX_ENTRIES = 35_000


class Cell(NamedTuple):
    """The keys of one student's answer to one step. A changed answer is another cell."""

    lesson: str
    student: str
    step: str
    answer: str


class Entry(NamedTuple):
    """What the teacher has made of one answer."""

    share: float | None = None
    """The share of the exercise's marks, or None to leave the app's mark as it is."""
    comment: str = ""
    changed_at: float = 0.0
    app_share: float | None = None
    """The share that the app gave at that time, which a correction of the lesson may change."""


class Sources(NamedTuple):
    """The zips, folders and files that hold a lesson's hand-ins."""

    paths: tuple[Path, ...]
    changed_at: float


@dataclass(frozen=True, eq=False)
class MarkBook:
    """The teacher's entries for every lesson."""

    entries: Mapping[Cell, Entry] = field(default_factory=dict)
    sources: Mapping[str, Sources] = field(default_factory=dict)
    """Where each lesson's hand-ins are, so that a late one is not forgotten on another day."""

    def with_sources(self, lesson: str, paths: tuple[Path, ...], now: float) -> "MarkBook":
        latest = max((each.changed_at for each in self.sources.values()), default=0.0)
        sources = Sources(paths, time_after(latest, now))
        return replace(self, sources={**self.sources, lesson: sources})

    def entry(self, cell: Cell) -> Entry:
        return self.entries.get(cell) or Entry()

    def with_entry(self, cell: Cell, entry: Entry, now: float) -> "MarkBook":
        # The new entry must win a merge even if the clock has been put back.
        changed_at = time_after(self.entry(cell).changed_at, now)
        return replace(self, entries={**self.entries, cell: entry._replace(changed_at=changed_at)})

    def updated_by(self, other: "MarkBook") -> "MarkBook":
        """Return the entries of both, and the later of any two for the same answer."""
        later = {
            cell: entry
            for cell, entry in other.entries.items()
            if entry.changed_at >= self.entry(cell).changed_at
        }
        sources = sorted(
            [*self.sources.items(), *other.sources.items()], key=lambda item: item[1].changed_at
        )
        return MarkBook({**self.entries, **later}, dict(sources))

    def with_students_known_as(self, lesson: str, new_keys: Mapping[str, str]) -> "MarkBook":
        """Give these students' entries to their new keys too, where those have no later ones."""
        copies = {
            cell._replace(student=new_keys[cell.student]): entry
            for cell, entry in self.entries.items()
            if cell.lesson == lesson and cell.student in new_keys
        }
        return self.updated_by(MarkBook(copies))

    def for_other_answer(self, cell: Cell) -> Entry | None:
        """Return the latest entry for another answer of the same student to the same step."""
        others = (self.entries[other] for other in self._used_cells[cell[:-1]] if other != cell)
        return max(others, key=lambda entry: entry.changed_at, default=None)

    @cached_property
    def _used_cells(self) -> defaultdict[tuple[str, ...], list[Cell]]:
        cells: defaultdict[tuple[str, ...], list[Cell]] = defaultdict(list)
        for cell, entry in self.entries.items():
            if entry.share is not None or entry.comment:
                cells[cell[:-1]].append(cell)
        return cells

    def comments_on(self, cell: Cell) -> list[str]:
        """Return the comments on other answers in the lesson, with this step's commonest first."""
        uses = Counter(
            (entry.comment.strip(), other.step == cell.step)
            for other, entry in self.entries.items()
            if other.lesson == cell.lesson and other != cell and entry.comment.strip()
        )
        ranked = sorted(uses, key=lambda use: (not use[1], -uses[use]))
        return list(dict.fromkeys(comment for comment, _ in ranked))


def mark_book_file(book: MarkBook) -> bytes:
    entries = [
        cell._asdict()
        | {"share": entry.share, "comment": entry.comment, "time": entry.changed_at}
        | {"app_share": entry.app_share}
        for cell, entry in book.entries.items()
    ]
    sources = [
        {"lesson": lesson, "paths": list(map(str, each.paths)), "time": each.changed_at}
        for lesson, each in book.sources.items()
    ]
    return encoded("marks", {"sources": sources, "marks": entries})


def mark_book_from(fields: Fields) -> MarkBook:
    sources = {
        each.text("lesson"): Sources(
            tuple(map(Path, each.texts("paths", 0, _MAX_ENTRIES))), each.number("time", 0.0)
        )
        for each in fields.each("sources", _MAX_ENTRIES)
    }
    return MarkBook(dict(map(_entry, fields.each("marks", _MAX_ENTRIES))), sources)


def _entry(fields: Fields) -> tuple[Cell, Entry]:
    share = fields.number("share", 0.0) if "share" in fields else None
    if share is not None and not 0 <= share <= 1:
        raise fields.fault("share", "a number from 0 to 1")
    cell = Cell(*map(fields.text, Cell._fields))
    app_share = fields.number("app_share", 0.0) if "app_share" in fields else None
    return cell, Entry(share, fields.text("comment"), fields.number("time", 0.0), app_share)

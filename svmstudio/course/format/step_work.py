"""Define a student's work on one step, and merge two copies of it without losing an answer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from svmstudio.course.format.exercises import OptionKey
from svmstudio.course.format.patches import Patch, Row
from svmstudio.data.scene_files.fields import MAX_TEXT_LENGTH

# The parts of the unchecked work, each of which is merged by itself.
PARTS = ("notes", "answer", "scene")


@dataclass(frozen=True)
class Response:
    """What a student has chosen, typed, clicked and edited in one exercise."""

    choice: OptionKey | None = None
    typed: str = ""
    points: tuple[int, ...] = ()
    patch: Patch = field(default_factory=Patch)
    """The student's changes. The lesson supplies the rest, so the test points cannot be changed."""
    option_texts: tuple[str, ...] = ()
    """The text of the chosen option and then of the others, as the student read them."""
    places: tuple[Row, ...] = ()
    """The coordinates of each clicked point."""


class Stamp(NamedTuple):
    """When a part of the work was begun and last changed, in seconds since 1970."""

    begun: float
    changed: float

    def follows(self, other: "Stamp") -> bool:
        """Tell whether this version was made by editing the other one."""
        return self.begun == other.begun and self.changed > other.changed


class Headings(NamedTuple):
    """The words that a student saw above their work."""

    lesson: str = ""
    step: str = ""
    question: str = ""


@dataclass(frozen=True)
class StepWork:
    """A student's work on one step."""

    notes: str = ""
    draft: Response = field(default_factory=Response)
    submitted: Response | None = None
    attempts: int = 0
    is_ticked: bool = False
    """Whether the window called it right. This shows progress, and never decides a mark."""
    changed_at: float = 0.0
    """The time of the last change, in seconds since 1970. It stands in for any missing time."""
    checked_at: float | None = None
    is_final: bool = False
    """Whether the exercise allows only one try."""
    stamps: Mapping[str, Stamp] = field(default_factory=dict)
    """The stamp of each of the `PARTS` that is, or once was, in use."""
    headings: Headings = field(default_factory=Headings)

    @property
    def is_attempted(self) -> bool:
        """Whether the student has worked on the exercise, even if they never checked the work."""
        return self.submitted is not None or self.draft != Response()

    @property
    def is_empty(self) -> bool:
        return self.submitted is None and all(map(self._is_blank, PARTS))

    @property
    def counted(self) -> Response:
        """The response that is marked. Work that was done but never checked still counts."""
        return self.submitted or self.draft

    @property
    def has_unchecked_change(self) -> bool:
        """Whether a wrong answer would be marked, although the student has changed it since."""
        if self.submitted is None or self.is_ticked or self.is_final:
            return False
        checked = StepWork(draft=self.submitted)
        return any(
            not self._is_blank(part) and self._content(part) != checked._content(part)
            for part in ("answer", "scene")
        )

    def edited(self, notes: str, draft: Response, now: float) -> "StepWork":
        """Return the work with other notes and another draft, and stamp the parts that differ."""
        new, stamps = replace(self, notes=notes, draft=draft), self._stamps_in_use
        changed = [part for part in PARTS if new._content(part) != self._content(part)]
        for part in changed:
            if old := stamps.get(part):
                # Emptying a part undoes the version that it saw, and no later one from elsewhere.
                time = time_after(old.changed, old.changed if new._is_blank(part) else now)
                stamps[part] = Stamp(old.begun, time)
            else:
                stamps[part] = Stamp(now, now)
        if not changed:
            return new
        changed_at = time_after(self.changed_at, now)
        return replace(new, stamps=stamps, changed_at=changed_at, checked_at=self._check_time)

    def checked(self, response: Response, is_right: bool, is_final: bool, now: float) -> "StepWork":
        """Return the work after one more check, which replaces an answer only as a merge would."""
        check = StepWork(
            submitted=response,
            attempts=self.attempts + (not self.is_ticked),
            is_ticked=is_right,
            changed_at=time_after(max(self.changed_at, self._check_time or 0.0), now),
            is_final=is_final,
        )
        return replace(self, is_final=is_final).updated_by(check)

    def updated_by(self, other: "StepWork") -> "StepWork":
        """Return the best of both copies, part by part. The other copy wins only a tie."""
        if self == other:
            return self
        is_final = self.is_final or other.is_final
        best = max(self, other, key=lambda work: work._rank(is_final))
        sources = {part: self._source_of(part, other) for part in ("answer", "scene")}
        sources["notes"] = self._source_of_notes(other)
        stamps = {part: work._stamps_in_use.get(part) for part, work in sources.items()}
        return StepWork(
            notes=sources["notes"].notes,
            draft=replace(sources["answer"].draft, patch=sources["scene"].draft.patch),
            submitted=best.submitted,
            attempts=max(self.attempts, other.attempts),
            is_ticked=best.is_ticked,
            changed_at=max(self.changed_at, other.changed_at),
            checked_at=best._check_time,
            is_final=is_final,
            stamps={part: stamp for part, stamp in stamps.items() if stamp},
            headings=max(other, self, key=lambda w: (any(w.headings), w.changed_at)).headings,
        )

    @property
    def _check_time(self) -> float | None:
        if self.submitted is None:
            return None
        return self.changed_at if self.checked_at is None else self.checked_at

    def _rank(self, is_final: bool) -> tuple[Any, ...]:
        """Order checked answers. The response settles a tie, so the order of merging cannot."""
        time = self._check_time or 0.0
        merit = (-time, self.is_ticked) if is_final else (self.is_ticked, time)
        return self.submitted is not None, merit, repr(self.submitted)

    def _content(self, part: str) -> object:
        answer = replace(self.draft, patch=Patch())
        return {"notes": self.notes, "answer": answer, "scene": self.draft.patch.without_view}[part]

    def _is_blank(self, part: str) -> bool:
        return self._content(part) == StepWork()._content(part)

    def _stamp(self, part: str) -> Stamp:
        return self.stamps.get(part) or Stamp(self.changed_at, self.changed_at)

    @property
    def _stamps_in_use(self) -> dict[str, Stamp]:
        in_use = (part for part in PARTS if part in self.stamps or not self._is_blank(part))
        return {part: self._stamp(part) for part in in_use}

    def _source_of(self, part: str, other: "StepWork") -> "StepWork":
        """Return the copy that supplies a part. An empty part replaces only what it erased."""
        for work, rival in ((self, other), (other, self)):
            if work._stamp(part).follows(rival._stamp(part)):
                return work

        def merit(work: StepWork) -> tuple[bool, bool, float]:
            return not work._is_blank(part), part in work._stamps_in_use, work._stamp(part).changed

        return max(other, self, key=merit)

    def _source_of_notes(self, other: "StepWork") -> "StepWork":
        """Return the copy that supplies the notes. Notes that were written apart are joined."""
        newer = self._source_of("notes", other)
        older = other if newer is self else self
        begun, changed = newer._stamp("notes")
        if begun == older._stamp("notes").begun or older.notes in newer.notes:
            return newer
        if newer.notes in older.notes:
            return older
        # The joined text has a stamp of its own, so that an edit of either half cannot replace it.
        stamp = Stamp(math.nextafter(begun, math.inf), changed)
        joined = f"{older.notes}\n\n{newer.notes}"[-MAX_TEXT_LENGTH:]
        return StepWork(joined, stamps={"notes": stamp})


def time_after(earlier: float, now: float) -> float:
    """Return the time of a change, which follows the earlier one even if a clock is wrong."""
    return max(now, math.nextafter(earlier, math.inf))

"""The analysis worker's actor. Each kind of job has one slot, and the slots take slices in turn."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

from svmstudio.errors import InputError

# A job may run this long after a newer one has come, so that a long drag still gets pictures.
_GRACE = 0.15


@dataclass(frozen=True, eq=False)
class Job:
    kind: str
    key: object
    """Equal for jobs that give the same result."""
    start: Callable[[], Generator[Any, None, Any]]
    """A generator of None, or of results so far. What it returns, if anything, is the last."""
    long: bool = False
    """Long jobs stand still during a drag."""
    title: str = ""
    """With one, its progress is shown and it can be stopped."""
    writes: str = ""
    """The name of the file that it writes. The window waits for it before it closes."""
    made: float = field(default_factory=time.perf_counter)


@dataclass(frozen=True, eq=False)
class Outcome:
    job: Job
    value: Any = None
    done: bool = False
    error: str = ""


@dataclass
class _Slot:
    job: Job
    work: Iterator[Any]
    began: float = field(default_factory=time.perf_counter)
    value: Any = None
    waiting: Job | None = None


class Jobs:
    def __init__(self, publish: Callable[[Outcome], None]) -> None:
        self._publish = publish
        self._slots: dict[str, _Slot] = {}
        self._current: _Slot | None = None
        self._held = False

    def submit(self, job: Job) -> None:
        if job.kind in self._slots and not job.long:
            self._slots[job.kind].waiting = job
        else:
            self._slots[job.kind] = _Slot(job, _started(job))

    def cancel(self, kind: str) -> None:
        self._slots.pop(kind, None)

    def cancel_all(self) -> None:
        self._slots.clear()

    def hold(self, held: bool) -> None:
        self._held = held

    def advance(self) -> float | None:
        slot = next((s for s in self._slots.values() if not (self._held and s.job.long)), None)
        if slot is None:
            return None
        self._current = slot
        del self._slots[slot.job.kind]
        over = self._slice(slot)
        if slot.waiting and (over or time.perf_counter() - slot.began > _GRACE):
            self.submit(slot.waiting)
        elif not over:
            self._slots[slot.job.kind] = slot  # to the back of the queue
        self._current = None
        return 0

    def recover(self) -> None:
        slot, self._current = self._current, None
        if slot is not None:
            self._publish(Outcome(slot.job, None, True, "An unexpected error stopped this."))
            if slot.waiting:
                self.submit(slot.waiting)

    def _slice(self, slot: _Slot) -> bool:
        try:
            partial = next(slot.work)
        except StopIteration as stop:
            self._publish(Outcome(slot.job, slot.value if stop.value is None else stop.value, True))
        except InputError as error:
            self._publish(Outcome(slot.job, None, True, str(error)))
        else:
            if partial is not None:
                slot.value = partial
                self._publish(Outcome(slot.job, partial))
            return False
        return True


def _started(job: Job) -> Generator[Any, None, Any]:
    return (yield from job.start())

"""Schedules the analysis worker's jobs. Each kind has one slot, and the slots take turns."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from svmstudio.base.errors import InputError

# A job may run this long after a newer one has come, so that a long drag still gets pictures.
_GRACE_SECONDS = 0.15


@dataclass(frozen=True, eq=False)
class Job:
    """A piece of background work, which a newer job of the same kind replaces."""

    kind: str
    key: object
    """A value that is equal for jobs that give the same result."""
    start: Callable[[], Generator[Any, None, Any]]
    """A generator function that yields None or partial results, and may return a final one."""
    _: KW_ONLY
    long: bool = False
    """Whether the job is long. Long jobs are paused during a drag."""
    title: str = ""
    """The title that users see. A job that has one shows its progress and can be stopped."""
    writes: str = ""
    """The name of the file that it writes. The window waits for it before it closes."""
    created_at: float = field(default_factory=time.perf_counter)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A partial result, the final result or the error of a job."""

    job: Job
    value: Any = None
    done: bool = False
    error: str = ""


@dataclass
class _Slot:
    job: Job
    work: Iterator[Any]
    started_at: float = field(default_factory=time.perf_counter)
    value: Any = None
    waiting: Job | None = None


class Jobs:
    """The analysis worker's actor, which runs one slice of each job in turn."""

    def __init__(self, publish: Callable[[Outcome], None]) -> None:
        self._publish = publish
        self._slots: dict[str, _Slot] = {}
        self._current: _Slot | None = None
        self._held = False

    def submit(self, job: Job) -> None:
        if job.kind in self._slots and not job.long:
            self._slots[job.kind].waiting = job
        else:
            self._slots[job.kind] = _Slot(job, _start_lazily(job))

    def cancel(self, kind: str) -> None:
        self._slots.pop(kind, None)

    def cancel_all(self) -> None:
        self._slots.clear()

    def hold(self, held: bool) -> None:
        """Pause or resume the long jobs."""
        self._held = held

    def advance(self) -> float | None:
        slot = next((s for s in self._slots.values() if not (self._held and s.job.long)), None)
        if slot is None:
            return None
        self._current = slot
        del self._slots[slot.job.kind]
        finished = self._run_slice(slot)
        if slot.waiting and (finished or time.perf_counter() - slot.started_at > _GRACE_SECONDS):
            self.submit(slot.waiting)
        elif not finished:
            self._slots[slot.job.kind] = slot  # This moves it to the back of the queue.
        self._current = None
        return 0

    def recover(self) -> None:
        slot, self._current = self._current, None
        if slot is not None:
            self._publish(Outcome(slot.job, None, True, "An unexpected error stopped this."))
            if slot.waiting:
                self.submit(slot.waiting)

    def _run_slice(self, slot: _Slot) -> bool:
        """Run one slice of a job, publish any result, and return whether the job has ended."""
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


def _start_lazily(job: Job) -> Generator[Any, None, Any]:
    return (yield from job.start())

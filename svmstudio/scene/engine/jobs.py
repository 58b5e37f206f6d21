"""Declare background jobs, and schedule them. Each kind has one slot, and the slots take turns."""

import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, ParamSpec

import numpy as np

from svmstudio.base import InputError
from svmstudio.scene.document.parts import Part, key_of, only
from svmstudio.scene.document.scene import Same, Scene

# A job may run this long after a newer one has come, so that a long drag still gets pictures.
_GRACE_SECONDS = 0.15


P = ParamSpec("P")


@dataclass(frozen=True, eq=False)
class Job(Generic[P]):
    """A kind of background work. A newer request replaces an older one of the same kind."""

    kind: str
    work: Callable[P, Any]
    """A function that returns the result. To be stopped early, or to show partial results, it is a
    generator that yields None or those results."""
    _: KW_ONLY
    reads: Part | None = None
    """The parts that the work is given of any scene among its inputs, or None for all of it."""
    long: bool = False
    """Whether the job is long. Long jobs are paused during a drag."""
    title: str = ""
    """The title that users see. A job that has one shows its progress and can be stopped."""
    writes: str = ""
    """The name of the file that it writes. The window waits for it before it closes."""


@dataclass(frozen=True)
class Hint:
    """An input that only saves time, such as a warm start. A new one does not restart the job."""

    value: object = field(compare=False)


class JobRequest:
    """A job with its inputs. Its key is made from all that the work is given, so they agree."""

    def __init__(self, job: Job[...], inputs: Iterable[object] = ()) -> None:
        self.job, self.created_at = job, time.perf_counter()
        self.superseded_at = math.inf
        self._inputs: list[object] = []
        self.key: list[object] = [job]
        for value in inputs:
            key = value
            if isinstance(value, Scene) and job.reads is not None:
                value = only(value, job.reads)
                key = key_of(value)
            self._inputs.append(value.value if isinstance(value, Hint) else value)
            self.key.append(Same(key) if isinstance(key, np.ndarray) else key)

    def start(self) -> Generator[Any, None, Any]:
        result = self.job.work(*self._inputs)
        return (yield from result) if isinstance(result, Generator) else result


@dataclass(frozen=True, eq=False)
class Outcome:
    """A partial result, the final result or the error of a request."""

    request: JobRequest
    value: Any = None
    done: bool = False
    error: str = ""
    stopped: bool = False


@dataclass
class _Slot:
    request: JobRequest
    work: Iterator[Any]
    started_at: float = field(default_factory=time.perf_counter)
    value: Any = None
    waiting: JobRequest | None = None


class Jobs:
    """The analysis worker's actor, which runs one slice of each job in turn."""

    def __init__(self, publish: Callable[[Outcome], None]) -> None:
        self._publish = publish
        self._slots: dict[str, _Slot] = {}
        self._current: _Slot | None = None
        self._held = False

    def submit(self, request: JobRequest) -> None:
        job = request.job
        if job.kind in self._slots and not job.long:
            self._slots[job.kind].waiting = request
        else:
            self._slots[job.kind] = _Slot(request, request.start())

    def cancel(self, kind: str) -> None:
        self._slots.pop(kind, None)

    def cancel_all(self) -> None:
        self._slots.clear()

    def hold(self, held: bool) -> None:
        """Pause or resume the long jobs."""
        self._held = held

    def advance(self) -> float | None:
        ready = (s for s in self._slots.values() if not (self._held and s.request.job.long))
        if (slot := next(ready, None)) is None:
            return None
        self._current, kind = slot, slot.request.job.kind
        del self._slots[kind]
        finished = self._run_slice(slot)
        if slot.waiting and (finished or time.perf_counter() - slot.started_at > _GRACE_SECONDS):
            self.submit(slot.waiting)
        elif not finished:
            self._slots[kind] = slot  # This moves it to the back of the queue.
        self._current = None
        return 0

    def recover(self) -> None:
        slot, self._current = self._current, None
        if slot is not None:
            self._publish(Outcome(slot.request, None, True, "An unexpected error stopped this."))
            if slot.waiting:
                self.submit(slot.waiting)

    def _run_slice(self, slot: _Slot) -> bool:
        """Run one slice of a job, publish any result, and return whether the job has ended."""
        try:
            partial = next(slot.work)
        except StopIteration as stop:
            self._publish(
                Outcome(slot.request, slot.value if stop.value is None else stop.value, True)
            )
        except InputError as error:
            self._publish(Outcome(slot.request, None, True, str(error)))
        else:
            if partial is not None:
                slot.value = partial
                self._publish(Outcome(slot.request, partial))
            return False
        return True

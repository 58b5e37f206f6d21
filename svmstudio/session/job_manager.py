"""The window's side of the analysis worker. A view asks as it paints, so a hidden one costs
nothing."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmstudio.engine.jobs import Job, Jobs, Outcome
from svmstudio.engine.worker import Worker

STOPPED = "Stopped. It starts again after the next edit."


@dataclass(frozen=True)
class JobResult:
    value: Any = None
    done: bool = False
    stale: bool = False
    """The value is from an earlier request."""
    error: str = ""


class JobManager(QObject):
    answered = Signal()
    _arrived = Signal(object)
    _jobs_changed = Signal()

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        super().__init__()
        self._jobs = Jobs(self._arrived.emit)
        self._worker = Worker("analysis", self._jobs, on_error)
        self._asked: dict[str, Job] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._callbacks: dict[str, Callable[[Outcome], None]] = {}
        self._conditions: dict[str, Callable[[], bool]] = {}
        self._wanted: set[str] = set()
        self._held, self._since = False, 0.0
        self._review = QTimer(self, singleShot=True, interval=400)
        self._review.timeout.connect(self._cancel_unwanted)
        self._jobs_changed.connect(self.answered, Qt.ConnectionType.QueuedConnection)
        self._arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def ask(self, job: Job) -> JobResult:
        """The best that is known now. The job starts unless an equal one has."""
        self._wanted.add(job.kind)
        asked = self._asked.get(job.kind)
        if asked is None or asked.key != job.key:
            self._submit(job)
        outcome = self._outcomes.get(job.kind)
        if outcome is None:
            return JobResult()
        if outcome.job is not self._asked[job.kind]:
            return (
                JobResult(outcome.value, stale=True)
                if outcome.job.made > self._since
                else JobResult()
            )
        return JobResult(outcome.value, outcome.done, error=outcome.error)

    def latest(self, kind: str) -> Any:
        outcome = self._outcomes.get(kind)
        return outcome.value if outcome else None

    def run(
        self,
        job: Job,
        callback: Callable[[Outcome], None],
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """Start work that no view asks for. The callback gets each outcome, on this thread."""
        self._conditions[job.kind] = wanted
        self._callbacks[job.kind] = callback
        self._submit(job)

    def running(self, kind: str) -> bool:
        outcome, job = self._outcomes.get(kind), self._asked.get(kind)
        return job is not None and not (outcome and outcome.job is job and outcome.done)

    @property
    def busy(self) -> bool:
        return any(map(self.running, self._asked))

    @property
    def drawing(self) -> bool:
        """Whether some part of a picture is still being computed."""
        return any(not job.long and self.running(kind) for kind, job in self._asked.items())

    @property
    def unwritten(self) -> list[Job]:
        """The running jobs that write a file."""
        return [job for kind, job in self._asked.items() if job.writes and self.running(kind)]

    @property
    def working_on(self) -> list[tuple[Job, float]]:
        """The long jobs that are running, each with its progress."""
        jobs = [job for kind, job in self._asked.items() if job.title and self.running(kind)]
        outcomes = [self._outcomes.get(job.kind) for job in jobs]
        return [
            (job, getattr(found.value, "progress", 0.0) if found and found.job is job else 0.0)
            for job, found in zip(jobs, outcomes, strict=True)
        ]

    def stop(self, kind: str) -> None:
        """Cancel it, and keep what it has found. It starts again only for a new request."""
        if self.running(kind):
            job, found = self._asked[kind], self._outcomes.get(kind)
            self._worker.post(partial(self._jobs.cancel, kind))
            self._asked[kind] = stopped = Job(kind, job.key, job.start)
            value = found.value if found and found.job is job else None
            self._receive(Outcome(stopped, value, True, STOPPED))

    def stop_superseded(self) -> None:
        for kind, wanted in list(self._conditions.items()):
            if not wanted():
                self.stop(kind)

    def forget(self, kind: str) -> None:
        """Cancel it, so that the next request starts afresh."""
        self._worker.post(partial(self._jobs.cancel, kind))
        self._asked.pop(kind, None)
        self._jobs_changed.emit()  # The progress bar must learn that it has gone.

    def invalidate(self) -> None:
        """The scene is of another kind now, so no earlier answer may stand in for a new one."""
        self._since = time.perf_counter()

    def hold(self, held: bool) -> None:
        if held != self._held:
            self._held = held
            self._worker.post(partial(self._jobs.hold, held))

    def review(self) -> None:
        """The layout has changed: drop the jobs that no view asks for again."""
        self._wanted.clear()
        self._review.start()
        self.answered.emit()

    def close(self, timeout: float) -> bool:
        self._review.stop()
        self._callbacks.clear()
        self._worker.post(self._jobs.cancel_all)
        return self._worker.close(timeout)

    def _submit(self, job: Job) -> None:
        self._asked[job.kind] = job
        self._worker.post(partial(self._jobs.submit, job))
        if job.title:
            self._jobs_changed.emit()

    def _cancel_unwanted(self) -> None:
        for kind in self._asked.keys() - self._wanted - self._callbacks.keys():
            if self.running(kind):
                self.forget(kind)

    def _receive(self, outcome: Outcome) -> None:
        kind = outcome.job.kind
        asked, known = self._asked.get(kind), self._outcomes.get(kind)
        if known is not None and known.job is asked and known.done:
            return  # a straggler from a job that was stopped
        self._outcomes[kind] = outcome
        if outcome.job is asked and kind in self._callbacks:
            callback = self._callbacks.pop(kind) if outcome.done else self._callbacks[kind]
            if outcome.done:
                del self._asked[kind], self._outcomes[kind], self._conditions[kind]
            callback(outcome)
        self.answered.emit()

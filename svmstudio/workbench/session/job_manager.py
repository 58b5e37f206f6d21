"""The job manager connects the window to the analysis worker.

A view asks for its jobs while it paints, so a hidden view costs nothing.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmstudio.scene.engine.jobs import Job, Jobs, Outcome
from svmstudio.scene.engine.worker import Worker

STOPPED = "Stopped. It starts again after the next edit."
# A job can report faster than the window paints, so its partial results are announced together.
_PROGRESS_INTERVAL_MS = 30


@dataclass(frozen=True)
class JobResult:
    """The best result that is known so far for a requested job."""

    value: Any = None
    done: bool = False
    stale: bool = False
    """Whether the value comes from an earlier request."""
    error: str = ""


class JobManager(QObject):
    """The manager submits jobs to the analysis worker and keeps the latest result of each kind."""

    results_changed = Signal()
    """Emitted when a job has ended, or the list of running jobs has changed."""
    advanced = Signal(object)
    """Emitted with the set of the kinds of job that have a new partial result."""
    _outcome_arrived = Signal(object)
    _jobs_changed = Signal()

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        super().__init__()
        self._jobs = Jobs(self._outcome_arrived.emit)
        self._worker = Worker("analysis", self._jobs, on_error)
        self.right_of_way = self._worker.right_of_way
        self._requested: dict[str, Job] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._callbacks: dict[str, Callable[[Outcome], None]] = {}
        self._conditions: dict[str, Callable[[], bool]] = {}
        self._wanted: set[str] = set()
        self._recorded: set[str] = set()
        self._advanced: set[str] = set()
        self._held, self._invalidated_at = False, 0.0
        self._review_timer = QTimer(self, singleShot=True, interval=400)
        self._review_timer.timeout.connect(self._cancel_unwanted)
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_INTERVAL_MS)
        self._progress_timer.timeout.connect(self._announce_progress)
        self._jobs_changed.connect(self.results_changed, Qt.ConnectionType.QueuedConnection)
        self._outcome_arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def ask(self, job: Job) -> JobResult:
        """Return the best result so far, and start the job unless an equal one has started."""
        self._wanted.add(job.kind)
        self._recorded.add(job.kind)
        requested = self._requested.get(job.kind)
        if requested is None or requested.key != job.key:
            self._submit(job)
        outcome = self._outcomes.get(job.kind)
        if outcome is None:
            return JobResult()
        if outcome.job is not self._requested[job.kind]:
            return (
                JobResult(outcome.value, stale=True)
                if outcome.job.created_at > self._invalidated_at
                else JobResult()
            )
        return JobResult(outcome.value, outcome.done, error=outcome.error)

    @contextmanager
    def recording(self) -> Iterator[set[str]]:
        """Collect the kinds of job whose results are read within a `with` block."""
        self._recorded = set()
        try:
            yield self._recorded
        finally:
            self._recorded = set()

    def latest(self, kind: str) -> Any:
        self._recorded.add(kind)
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
        outcome, job = self._outcomes.get(kind), self._requested.get(kind)
        return job is not None and not (outcome and outcome.job is job and outcome.done)

    @property
    def busy(self) -> bool:
        return any(map(self.running, self._requested))

    @property
    def computing_picture(self) -> bool:
        """Whether some part of a picture is still being computed."""
        return any(not job.long and self.running(kind) for kind, job in self._requested.items())

    @property
    def unwritten(self) -> list[Job]:
        """The running jobs that write a file."""
        return [job for kind, job in self._requested.items() if job.writes and self.running(kind)]

    @property
    def jobs_with_progress(self) -> list[tuple[Job, float]]:
        """The long jobs that are running, each with its progress."""
        jobs = [job for kind, job in self._requested.items() if job.title and self.running(kind)]
        outcomes = [self._outcomes.get(job.kind) for job in jobs]
        return [
            (
                job,
                getattr(outcome.value, "progress", 0.0) if outcome and outcome.job is job else 0.0,
            )
            for job, outcome in zip(jobs, outcomes, strict=True)
        ]

    def stop(self, kind: str) -> None:
        """Cancel a job but keep its partial result. Only a different request restarts it."""
        if self.running(kind):
            job, outcome = self._requested[kind], self._outcomes.get(kind)
            self._worker.post(partial(self._jobs.cancel, kind))
            self._requested[kind] = stopped = Job(kind, job.key, job.start)
            value = outcome.value if outcome and outcome.job is job else None
            self._receive(Outcome(stopped, value, True, STOPPED))

    def stop_superseded(self) -> None:
        """Stop each job from `run` whose `wanted` condition no longer holds."""
        for kind, wanted in list(self._conditions.items()):
            if not wanted():
                self.stop(kind)

    def forget(self, kind: str) -> None:
        """Cancel a job, so that the next request starts it from the beginning."""
        self._worker.post(partial(self._jobs.cancel, kind))
        self._requested.pop(kind, None)
        self._jobs_changed.emit()  # The progress bar must learn that it has gone.

    def invalidate(self) -> None:
        """Stop offering earlier results as stale values, because the kind of scene changed."""
        self._invalidated_at = time.perf_counter()

    def hold(self, held: bool) -> None:
        """Pause or resume the long jobs, which must wait during a drag."""
        if held != self._held:
            self._held = held
            self._worker.post(partial(self._jobs.hold, held))

    def review(self) -> None:
        """After a change of layout, cancel the jobs that no view asks for again."""
        self._wanted.clear()
        self._review_timer.start()
        self.results_changed.emit()

    def close(self, timeout: float) -> bool:
        self._review_timer.stop()
        self._progress_timer.stop()
        self._callbacks.clear()
        self._worker.post(self._jobs.cancel_all)
        return self._worker.close(timeout)

    def _submit(self, job: Job) -> None:
        self._requested[job.kind] = job
        self._worker.post(partial(self._jobs.submit, job))
        if job.title:
            self._jobs_changed.emit()

    def _cancel_unwanted(self) -> None:
        for kind in self._requested.keys() - self._wanted - self._callbacks.keys():
            if self.running(kind):
                self.forget(kind)

    def _receive(self, outcome: Outcome) -> None:
        kind = outcome.job.kind
        requested, previous = self._requested.get(kind), self._outcomes.get(kind)
        if requested is None or (previous and previous.job is requested and previous.done):
            return  # This is a late outcome of a job that was stopped.
        self._outcomes[kind] = outcome
        if outcome.job is requested and kind in self._callbacks:
            callback = self._callbacks.pop(kind) if outcome.done else self._callbacks[kind]
            if outcome.done:
                del self._requested[kind], self._outcomes[kind], self._conditions[kind]
            callback(outcome)
        if outcome.done:
            self.results_changed.emit()
        else:
            self._advanced.add(kind)
            if not self._progress_timer.isActive():
                self._progress_timer.start()

    def _announce_progress(self) -> None:
        kinds, self._advanced = self._advanced, set()
        self.advanced.emit(kinds)

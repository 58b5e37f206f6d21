"""Connect the window to the analysis worker.

A view asks for its jobs while it paints, so a hidden view costs nothing.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from types import FunctionType
from typing import Any, ParamSpec

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from svmstudio.scene.engine.jobs import Job, JobRequest, Jobs, Outcome
from svmstudio.scene.engine.worker import Worker
from svmstudio.workbench.session.live_solver import MAX_LAG_MS

# A job can report faster than the window paints, so its partial results are announced together.
_PROGRESS_INTERVAL_MS = 30

P = ParamSpec("P")


@dataclass(frozen=True)
class JobResult:
    """What is known so far about a request.

    There is one rule for the result of earlier inputs. It may be shown for as long as a frame may
    lag, or not at all if the job is long. After that, it must be greyed out or left out. A click,
    a copy or an explanation never uses it.
    """

    value: Any = None
    """The result for the present inputs, which is partial until `done`."""
    done: bool = False
    error: str = ""
    earlier: Any = None
    """The result for earlier inputs, while there is none for the present ones."""
    overdue: bool = False
    """Whether that earlier result has waited too long to pass for the present one."""
    is_stopped: bool = False

    def without_value(self) -> "JobResult":
        """Return only why there is no result, for work that cannot use a partial one."""
        return JobResult(error=self.error, is_stopped=self.is_stopped)

    @property
    def latest(self) -> Any:
        """The result that can be drawn, if it is greyed out while `overdue`."""
        return self.earlier if self.value is None else self.value

    @property
    def recent(self) -> Any:
        """The result that can be shown as it is."""
        return None if self.overdue else self.latest


class JobManager(QObject):
    """The manager submits jobs to the analysis worker and keeps the latest result of each kind."""

    results_changed = Signal()
    """Emitted when a job has ended, or the list of running jobs has changed."""
    advanced = Signal(object)
    """Emitted with the set of the kinds of job that have a new partial result, or are overdue."""
    _outcome_arrived = Signal(object)
    _jobs_changed = Signal()

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        super().__init__()
        self._jobs = Jobs(self._outcome_arrived.emit)
        self._worker = Worker("analysis", self._jobs, on_error)
        self.right_of_way = self._worker.right_of_way
        self._requested: dict[str, JobRequest] = {}
        self._outcomes: dict[str, Outcome] = {}
        self._callbacks: dict[str, Callable[[Outcome], None]] = {}
        self._conditions: dict[str, Callable[[], bool]] = {}
        self._wanted: set[str] = set()
        self._recorded: set[str] = set()
        self._advanced: set[str] = set()
        self._serial = count()
        self._held, self._invalidated_at = False, 0.0
        self._review_timer = QTimer(self, singleShot=True, interval=400)
        self._review_timer.timeout.connect(self._cancel_unwanted)
        self._lag_timer = QTimer(self, singleShot=True, interval=MAX_LAG_MS)
        self._lag_timer.timeout.connect(lambda: self.advanced.emit(self._running_for_views))
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_INTERVAL_MS)
        self._progress_timer.timeout.connect(self._announce_progress)
        self._jobs_changed.connect(self.results_changed, Qt.ConnectionType.QueuedConnection)
        self._outcome_arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    def ask(self, job: Job[P], *inputs: P.args, **_: P.kwargs) -> JobResult:
        """Return the best result so far, and start the job unless it has had these inputs."""
        if not isinstance(job.work, FunctionType) or job.work.__closure__ or _:
            raise TypeError(f"The job {job.kind} needs a plain function, and inputs by position.")
        self._wanted.add(job.kind)
        self._recorded.add(job.kind)
        request, requested = JobRequest(job, inputs), self._requested.get(job.kind)
        if requested is None or requested.key != request.key:
            self._submit(request)
        outcome = self._outcomes.get(job.kind)
        if outcome and outcome.request is self._requested[job.kind]:
            return JobResult(outcome.value, outcome.done, outcome.error, is_stopped=outcome.stopped)
        if outcome is None or outcome.request.created_at < self._invalidated_at:
            return JobResult()
        lag = time.perf_counter() - outcome.request.superseded_at
        is_overdue = job.long or 1000 * lag > MAX_LAG_MS
        if not (is_overdue or self._lag_timer.isActive()):
            self._lag_timer.start()
        return JobResult(earlier=outcome.value, overdue=is_overdue)

    def own_copy(self, job: Job[P], owner: QObject) -> Job[P]:
        """Return a copy of a job for one widget, whose results are dropped with that widget.

        Two widgets that shared a kind of job would replace each other's requests for ever.
        """
        copy = replace(job, kind=f"{job.kind} {next(self._serial)}")
        owner.destroyed.connect(lambda: self._forget(copy.kind))
        return copy

    def _forget(self, kind: str) -> None:
        self._worker.post(partial(self._jobs.cancel, kind))
        self._requested.pop(kind, None)
        self._outcomes.pop(kind, None)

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
        job: Job[[]],
        callback: Callable[[Outcome], None],
        wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """Start work that no view asks for. The callback gets each outcome, on this thread."""
        self._conditions[job.kind] = wanted
        self._callbacks[job.kind] = callback
        self._submit(JobRequest(job))

    def running(self, kind: str) -> bool:
        outcome = self._present_outcome(kind)
        return kind in self._requested and not (outcome and outcome.done)

    @property
    def _running_jobs(self) -> list[Job[...]]:
        return [request.job for kind, request in self._requested.items() if self.running(kind)]

    @property
    def busy(self) -> bool:
        return bool(self._running_jobs)

    @property
    def computing_picture(self) -> bool:
        """Whether some part of a picture is still being computed."""
        return any(not job.long for job in self._running_jobs)

    @property
    def unwritten(self) -> list[Job[...]]:
        """The running jobs that write a file."""
        return [job for job in self._running_jobs if job.writes]

    @property
    def jobs_with_progress(self) -> list[tuple[Job[...], float]]:
        """The long jobs that are running, each with its progress."""
        outcomes = {job: self._present_outcome(job.kind) for job in self._running_jobs if job.title}
        return [
            (job, getattr(outcome and outcome.value, "progress", 0.0))
            for job, outcome in outcomes.items()
        ]

    def stop(self, kind: str) -> None:
        """Cancel a job but keep its partial result. Only a different request restarts it."""
        if self.running(kind):
            outcome = self._present_outcome(kind)
            text = "The computation was stopped."
            self._worker.post(partial(self._jobs.cancel, kind))
            value = outcome.value if outcome else None
            self._receive(Outcome(self._requested[kind], value, True, text, stopped=True))

    def restart(self) -> None:
        """Let the next request for each stopped job start it again."""
        for kind in list(self._requested):
            if (outcome := self._present_outcome(kind)) and outcome.stopped:
                del self._requested[kind]
        self.results_changed.emit()

    def stop_superseded(self) -> None:
        """Stop each job from `run` whose `wanted` condition no longer holds."""
        for kind, wanted in list(self._conditions.items()):
            if not wanted():
                self.stop(kind)

    def invalidate(self) -> None:
        """Stop offering earlier results at all, because the kind of scene changed."""
        self._invalidated_at = time.perf_counter()

    def hold(self, held: bool) -> None:
        """Pause or resume the long jobs, which must wait during a drag."""
        if held != self._held:
            self._held = held
            self._worker.post(partial(self._jobs.hold, held))

    def review(self) -> None:
        """Have the widgets that can be seen ask again, and then cancel what none has asked for."""
        self._wanted.clear()
        self.results_changed.emit()
        if self._running_for_views:
            self._review_timer.start()

    def close(self, timeout: float) -> bool:
        for timer in (self._review_timer, self._lag_timer, self._progress_timer):
            timer.stop()
        self._callbacks.clear()
        self._worker.post(self._jobs.cancel_all)
        return self._worker.close(timeout)

    def _present_outcome(self, kind: str) -> Outcome | None:
        outcome = self._outcomes.get(kind)
        return outcome if outcome and outcome.request is self._requested.get(kind) else None

    @property
    def _running_for_views(self) -> set[str]:
        return {job.kind for job in self._running_jobs} - self._callbacks.keys()

    def _submit(self, request: JobRequest) -> None:
        if earlier := self._requested.get(request.job.kind):
            earlier.superseded_at = request.created_at
        self._requested[request.job.kind] = request
        self._worker.post(partial(self._jobs.submit, request))
        if request.job.title:
            self._jobs_changed.emit()

    def _cancel_unwanted(self) -> None:
        for kind in self._running_for_views - self._wanted:
            self._worker.post(partial(self._jobs.cancel, kind))
            self._requested.pop(kind).superseded_at = time.perf_counter()
            self._jobs_changed.emit()  # The progress bar must learn that it has gone.

    def _receive(self, outcome: Outcome) -> None:
        kind = outcome.request.job.kind
        if not self.running(kind):
            return  # This is a late outcome of a job that was stopped.
        self._outcomes[kind] = outcome
        if outcome.request is self._requested[kind] and kind in self._callbacks:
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

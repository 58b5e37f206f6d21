"""These functions run one-off work, such as saving a file, on the analysis worker."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

from svmstudio.engine.jobs import Job, Outcome
from svmstudio.session.session import Session
from svmstudio.slices import Sliced, at_once

T = TypeVar("T")
_serial = count()


def run_sliced_job(
    session: Session,
    work: Callable[[], Sliced[T]],
    on_result: Callable[[T], object],
    kind: str = "",
    writes: Path | None = None,
) -> None:
    """Run the work, then pass its result to `on_result` or show its error in the status line.

    A task with a `kind` replaces any earlier task of that kind. `writes` is the file that the task
    writes, if there is one.
    """

    def on_outcome(outcome: Outcome) -> None:
        if outcome.error:
            session.show_status(outcome.error, warning=True)
        elif outcome.done:
            on_result(outcome.value)

    name = writes.name if writes else ""
    job = Job(kind or f"one-off {next(_serial)}", object(), work, long=True, writes=name)
    session.jobs.run(job, on_outcome)


def run_job(
    session: Session,
    call: Callable[[], T],
    on_result: Callable[[T], object],
    kind: str = "",
    writes: Path | None = None,
) -> None:
    """Run a plain function as a task; see `run_sliced_job`."""
    run_sliced_job(session, at_once(call), on_result, kind, writes)

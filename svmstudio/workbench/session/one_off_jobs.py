"""Run one-off work, such as saving a file, on the analysis worker."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from svmstudio.scene.engine.jobs import Job, Outcome
from svmstudio.workbench.session.session import Session

READING = "file"
"""The kind of job that reads a file. A newer one replaces an older."""
_serial = count()


@dataclass(frozen=True)
class Progress:
    """The share of a job that is done, as the status bar reads it."""

    progress: float


def run_job(
    session: Session,
    work: Callable[[], object],
    on_result: Callable[[Any], object],
    kind: str = "",
    writes: Path | None = None,
) -> None:
    """Run the work, then pass its result to `on_result` or show its error in the status line.

    A job with a `kind` replaces any earlier job of that kind. `writes` is the file that the job
    writes, if there is one.
    """

    def on_outcome(outcome: Outcome) -> None:
        if outcome.error:
            session.show_status(outcome.error, warning=True)
        elif outcome.done:
            on_result(outcome.value)

    name = writes.name if writes else ""
    job = Job(kind or f"one-off {next(_serial)}", work, long=True, writes=name)
    session.jobs.run(job, on_outcome)


def report_write(session: Session, path: Path, outcome: Outcome) -> None:
    """Say how a job that writes a file has ended, if it has."""
    if outcome.stopped:
        session.show_status(f"Stopped, so {path.name} was not written.")
    elif outcome.done:
        session.show_status(outcome.error or f"Saved {path.name}.", warning=bool(outcome.error))

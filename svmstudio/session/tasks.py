"""One-off work, such as saving a file, that runs on the analysis worker and then reports."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

from svmstudio.engine.jobs import Job, Outcome
from svmstudio.session.session import Session
from svmstudio.slices import Sliced, at_once

T = TypeVar("T")
_serial = count()


def run_sliced_task(
    session: Session, work: Callable[[], Sliced[T]], use: Callable[[T], object], kind: str = "",
    writes: Path | None = None,
) -> None:  # fmt: skip
    """Run the work, and show any refusal. Work of a `kind` replaces earlier work of that kind."""

    def arrived(outcome: Outcome) -> None:
        if outcome.error:
            session.show_status(outcome.error, warning=True)
        elif outcome.done:
            use(outcome.value)

    name = writes.name if writes else ""
    job = Job(kind or f"chore {next(_serial)}", object(), work, long=True, writes=name)
    session.jobs.run(job, arrived)


def run_task(
    session: Session, call: Callable[[], T], use: Callable[[T], object], kind: str = "",
    writes: Path | None = None,
) -> None:  # fmt: skip
    run_sliced_task(session, at_once(call), use, kind, writes)

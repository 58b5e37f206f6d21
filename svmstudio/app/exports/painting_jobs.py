"""Write a file on the analysis worker, while the interface thread paints its parts."""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from svmstudio.base.slices import awaited
from svmstudio.data.writers.atomic import write_atomically
from svmstudio.scene.engine.jobs import Job, Outcome
from svmstudio.workbench.session.one_off_jobs import report_write
from svmstudio.workbench.session.session import Session

T = TypeVar("T")


@dataclass(frozen=True)
class _PaintRequest:
    paint: Callable[[], Any]
    result: Future[Any]
    progress: float


def painted(paint: Callable[[], T], progress: float) -> Generator[object, None, T]:
    """Within the work of `save_in_background`, have the interface thread call `paint`."""
    result: Future[T] = Future()
    yield _PaintRequest(paint, result, progress)
    return (yield from awaited(result))


def save_in_background(
    session: Session,
    title: str,
    work: Callable[[], Generator[object, None, bytes]],
    path: Path,
    remark: Callable[[], str] = str,
) -> None:
    """Write what the work returns, as a job that shows its progress and can be stopped."""

    def write() -> Generator[object, None, None]:
        write_atomically(path, (yield from work()))

    def on_outcome(outcome: Outcome) -> None:
        request = outcome.value
        if outcome.done:
            report_write(session, path, outcome)
            if not outcome.error and (text := remark()):
                session.show_status(f"Saved {path.name}. {text}")
        elif isinstance(request, _PaintRequest) and request.result.set_running_or_notify_cancel():
            try:
                request.result.set_result(request.paint())
            except Exception as error:  # The job must end, and reports it.
                request.result.set_exception(error)

    job = Job(f"export {path}", write, long=True, title=title, writes=path.name)
    session.jobs.run(job, on_outcome)

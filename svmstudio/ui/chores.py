"""One-off work, such as saving a file, that runs on the analysis worker and then reports."""

from collections.abc import Callable
from itertools import count
from typing import TypeVar

from svmstudio.engine.jobs import Job, Outcome
from svmstudio.slices import Sliced, at_once
from svmstudio.ui.studio import Studio

T = TypeVar("T")
_serial = count()


def run_sliced(
    studio: Studio, work: Callable[[], Sliced[T]], use: Callable[[T], object], kind: str = ""
) -> None:
    """A refusal is shown. Work of a `kind` replaces earlier work of that kind."""

    def arrived(outcome: Outcome) -> None:
        if outcome.refusal:
            studio.tell(outcome.refusal, warning=True)
        elif outcome.done:
            use(outcome.value)

    job = Job(kind or f"chore {next(_serial)}", object(), work, long=True, vital=not kind)
    studio.background.run(job, arrived)


def run_call(
    studio: Studio, call: Callable[[], T], use: Callable[[T], object], kind: str = ""
) -> None:
    run_sliced(studio, at_once(call), use, kind)


def in_background(studio: Studio, call: Callable[[], object], message: str) -> None:
    run_call(studio, call, lambda _: studio.tell(message))

"""Run long library calls in helper processes, which can be stopped, unlike threads.

Each calling thread has a helper of its own, so the live solve never waits for background work.
loky starts them without importing the main script, which may have no `__main__` guard.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from svmstudio.base.errors import InputError
from svmstudio.base.slices import Sliced, run_to_end

T = TypeVar("T")

# A call that is dropped gets this long to end by itself, which saves starting another process.
_GRACE_SECONDS = 0.2
_IDLE_SECONDS = 60
_THREAD_VARIABLES = "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"


def use_one_thread() -> None:
    """Hold every numerical library in this process to one thread, whenever it is loaded."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    threadpool_limits(1)


class _Helper:
    """A helper process, together with the call that it is working on."""

    def __init__(self) -> None:
        from loky import ProcessPoolExecutor  # Imported late, to speed up the launch.

        # loky's own way to start a process needs a Python interpreter, which a bundle lacks.
        context = multiprocessing.get_context("spawn") if hasattr(sys, "frozen") else None
        self.executor = ProcessPoolExecutor(
            1, context=context, timeout=_IDLE_SECONDS, initializer=use_one_thread
        )
        self.call: Future[Any] | None = None
        self.stopped = False

    @property
    def busy(self) -> bool:
        return not self.stopped and self.call is not None and not self.call.done()

    def stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            self.executor.shutdown(kill_workers=True)

    def stop_unless_done(self, call: Future[Any]) -> None:
        if not call.done():
            self.stop()


# The helpers, keyed by thread identifier. This is None outside `helper_processes`.
_helpers: dict[int, _Helper] | None = None


@contextmanager
def helper_processes() -> Iterator[None]:
    """Allow helpers within this block. Each starts when it is first needed."""
    global _helpers
    helpers = _helpers = {}
    try:
        yield
    finally:
        _helpers = None
        for helper in list(helpers.values()):
            helper.stop()


def may_use_helpers() -> bool:
    return _helpers is not None


def in_process(work: Callable[..., Sliced[T]], *arguments: Any) -> Sliced[T]:
    """Run the work in a helper process, which is stopped if this generator is dropped.

    Outside `helper_processes`, as in `fit`, the work runs in this process.
    """
    helpers, thread = _helpers, threading.get_ident()
    if helpers is None:
        return (yield from work(*arguments))
    while thread in helpers and (helper := helpers[thread]).busy:
        wait([helper.call], timeout=0.004)  # type: ignore[list-item]
        yield
    if thread not in helpers or helpers[thread].stopped:
        helpers[thread] = _Helper()
    helper = helpers[thread]
    call = helper.call = helper.executor.submit(_run, work, *arguments)
    try:
        while not wait([call], timeout=0.004).done:
            yield
        result: T = call.result()
    except BrokenExecutor:
        helper.stop()
        raise InputError(
            "The solver's process was stopped, probably because it ran out of memory. Use fewer "
            "points."
        ) from None
    finally:
        if not call.done():
            threading.Timer(_GRACE_SECONDS, helper.stop_unless_done, [call]).start()
    return result


def _run(work: Callable[..., Sliced[T]], *arguments: Any) -> T:
    return run_to_end(work(*arguments))

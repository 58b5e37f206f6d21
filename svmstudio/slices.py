"""Long work is a generator that yields every few milliseconds, so it can be paused or dropped."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from typing import TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
Sliced: TypeAlias = Generator[None, None, T]


def complete(work: Sliced[T]) -> T:
    """Run sliced work to its end on this thread."""
    try:
        with np.errstate(
            all="ignore"
        ):  # as on the workers: results are checked where they are used
            while True:
                next(work)
    except StopIteration as stop:
        result: T = stop.value
        return result


def at_once(call: Callable[..., T], *arguments: object) -> Callable[[], Sliced[T]]:
    """A plain call, as work of a single slice."""

    def work() -> Sliced[T]:
        yield
        return call(*arguments)

    return work


_ONE_AT_A_TIME = threading.Lock()


def aside(call: Callable[[], T]) -> Sliced[T]:
    """Run a library call that cannot be sliced on a thread of its own, and yield meanwhile.

    If the work is dropped, a call that is still queuing never starts and a running one's result
    is ignored.
    """
    future: Future[T] = Future()

    def run() -> None:
        with _ONE_AT_A_TIME:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)

    threading.Thread(target=run, name="svmstudio-aside", daemon=True).start()
    return (yield from awaited(future))


def awaited(future: Future[T]) -> Sliced[T]:
    """Yield until another thread has the result."""
    try:
        while not wait([future], timeout=0.004).done:
            yield
    finally:
        future.cancel()
    return future.result()


def busy_aside() -> bool:
    return _ONE_AT_A_TIME.locked()

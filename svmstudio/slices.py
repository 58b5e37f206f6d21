"""Long work is a generator that yields every few milliseconds, so it can be paused or dropped."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from typing import TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
Sliced: TypeAlias = Generator[None, None, T]


def run_to_end(work: Sliced[T]) -> T:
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


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.turn = threading.Lock()


_per_thread = _PerThread()


def in_thread(call: Callable[[], T]) -> Sliced[T]:
    """Run a short library call that cannot be sliced on a thread of its own, and yield meanwhile.

    One thread's calls take turns, and never wait for another thread's. If the work is dropped, a
    call that is still waiting never starts. A long call belongs in `processes.in_process`.
    """
    future: Future[T] = Future()
    turn = _per_thread.turn

    def run() -> None:
        with turn:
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

"""Run long work as a generator that yields every few milliseconds, to be paused or dropped."""

import threading
import time
from collections.abc import Callable, Generator
from concurrent.futures import Future, wait
from contextlib import closing
from typing import Any, TypeAlias, TypeVar

import numpy as np

T = TypeVar("T")
P = TypeVar("P")
Q = TypeVar("Q")
Sliced: TypeAlias = Generator[None, None, T]


def run_to_end(work: Sliced[T]) -> T:
    """Run sliced work to its end on this thread."""
    try:
        # As on the worker threads, results are checked for overflow where they are used.
        with np.errstate(all="ignore"):
            while True:
                next(work)
    except StopIteration as stop:
        result: T = stop.value
        return result


def quietly(work: Generator[Any, None, T]) -> Sliced[T]:
    """Run work that reports its progress, and pass on only its result."""
    try:
        while True:
            next(work)
            yield
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        work.close()


def within(seconds: float, work: Sliced[T]) -> Sliced[T | None]:
    """Do the work, or give it up and return None if it takes too long."""
    deadline = time.monotonic() + seconds
    with closing(work):
        try:
            while time.monotonic() < deadline:
                yield next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
    return None


def at_once(call: Callable[..., T], *arguments: object) -> Callable[[], Sliced[T]]:
    """Wrap a plain call as sliced work that has a single slice."""

    def work() -> Sliced[T]:
        yield
        return call(*arguments)

    return work


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.lock = threading.Lock()


_per_thread = _PerThread()


def in_thread(call: Callable[[], T]) -> Sliced[T]:
    """Run a short library call that cannot be sliced on a thread of its own, and yield meanwhile.

    One thread's calls take turns, and never wait for another thread's. If the work is dropped, a
    call that is still waiting never starts. A long call belongs in `processes.in_process`.
    """
    future: Future[T] = Future()
    lock = _per_thread.lock

    def run() -> None:
        with lock:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(call())
                except BaseException as error:
                    future.set_exception(error)

    threading.Thread(target=run, name="svmstudio-in-thread", daemon=True).start()
    return (yield from awaited(future))


def awaited(future: Future[T]) -> Sliced[T]:
    """Yield until another thread has the result."""
    try:
        while not wait([future], timeout=0.004).done:
            yield
    finally:
        future.cancel()
    return future.result()


def mapped(
    work: Generator[P | None, None, T], convert: Callable[[P], Q]
) -> Generator[Q | None, None, T]:
    """Do the work, and convert each of its partial results."""
    with closing(work):
        while True:
            try:
                part = next(work)
            except StopIteration as stop:
                result: T = stop.value
                return result
            yield None if part is None else convert(part)

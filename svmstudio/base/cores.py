"""Share work among the processor's cores, with threads that run compiled code and NumPy.

It uses as many cores as NumPy's BLAS was allowed to, so it obeys `OMP_NUM_THREADS`, threadpoolctl
and the limits that joblib gives its workers. BLAS is held to one thread meanwhile, because all the
work on a block should be shared, and not only its matrix product.
"""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache, cached_property, partial
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from svmstudio.base.errors import InputError
from svmstudio.base.slices import Sliced

T = TypeVar("T")
P = TypeVar("P")
_TASKS_PER_THREAD = 4

tasks_at_once = ContextVar("tasks_at_once", default=1)
"""How many tasks may be running beside this one, counting itself. They share the memory."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Threads:
    """A process's helper threads, with a count of the cores that are in use beyond the first."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.pool = ThreadPoolExecutor(cores(), "svmstudio-helper")
        self.n_users, self.n_allowed, self.n_busy = 0, 1, 0
        self.limiter: Any = None

    @cached_property
    def blas(self) -> ThreadpoolController:
        import_module("scipy.linalg")  # It has a BLAS of its own, which could load after the limit.
        return ThreadpoolController().select(user_api="blas")

    @contextmanager
    def busy(self, count: int) -> Iterator[None]:
        with self.lock:
            self.n_busy += count
        try:
            yield
        finally:
            with self.lock:
                self.n_busy -= count


@cache
def _threads_of(process_id: int) -> _Threads:
    """Return the threads of a process. A forked process has none of its parent's."""
    return _Threads()


@contextmanager
def own_threads() -> Iterator[int]:
    """Take over BLAS's cores until the last such block on any thread ends. Give their number."""
    threads = _threads_of(os.getpid())
    with threads.lock:
        if not threads.n_users:
            counts = [library.num_threads for library in threads.blas.lib_controllers]
            threads.n_allowed, threads.limiter = (
                min([*counts, cores()]),
                threads.blas.limit(limits=1),
            )
        threads.n_users += 1
    try:
        yield threads.n_allowed
    finally:
        with threads.lock:
            threads.n_users -= 1
            if not threads.n_users:
                threads.limiter.restore_original_limits()


def shared_map(call: Callable[[P], T], items: Sequence[P]) -> list[T]:
    """Return the call's result for each item, computed on this thread and on any idle cores."""
    if len(items) < 2:
        return [call(item) for item in items]
    threads, results = _threads_of(os.getpid()), dict[int, T]()
    waiting = list(enumerate(items))[::-1]

    def take_turns() -> None:
        try:
            with np.errstate(all="ignore"):
                while (turn := _pop(waiting)) is not None:
                    results[turn[0]] = call(turn[1])
        finally:
            waiting.clear()  # After an error, the other threads stop too.

    with own_threads() as n_allowed:
        n_idle = max(0, min(len(items), n_allowed - threads.n_busy) - 1)
        helpers: list[Future[None]] = []
        with threads.busy(n_idle):
            with suppress(RuntimeError):  # No thread can start while Python shuts down.
                for _ in range(n_idle):
                    helpers.append(threads.pool.submit(copy_context().run, take_turns))
            take_turns()
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
    return [results[index] for index in range(len(items))]


def _pop(waiting: list[T]) -> T | None:
    try:
        return waiting.pop()
    except IndexError:
        return None


def in_parallel(
    tasks: Iterable[Callable[[], Sliced[T]]], n_threads: int
) -> Generator[tuple[int, T] | None, None, None]:
    """Run sliced tasks on threads, yielding each one's index and result, and None while waiting.

    The threads work only while this generator is being advanced. They pause when it does, as
    during a drag, and stop when it is closed.
    """
    running, cancelled = threading.Event(), threading.Event()
    threads = _threads_of(os.getpid())

    def run(task: Callable[[], Sliced[T]]) -> T | None:
        tasks_at_once.set(tasks_at_once.get() * n_threads)
        work = task()
        with np.errstate(all="ignore"):
            while running.wait() and not cancelled.is_set():
                try:
                    with threads.busy(1):
                        next(work)
                except StopIteration as stop:
                    result: T = stop.value
                    return result
        return None

    pool = ThreadPoolExecutor(n_threads, "svmstudio-pool")
    try:
        waiting, pending = enumerate(tasks), dict[Future[T | None], int]()
        while True:
            for index, task in islice(waiting, _TASKS_PER_THREAD * n_threads - len(pending)):
                pending[pool.submit(copy_context().run, run, task)] = index
            if not pending:
                return
            running.set()
            with threads.busy(-1):  # This thread's own core is free while it waits.
                done = wait(pending, 0.01, FIRST_COMPLETED).done
            running.clear()
            for future in done:
                result = future.result()
                assert result is not None
                yield pending.pop(future), result
            if not done:
                yield None
    finally:
        cancelled.set()
        running.set()
        pool.shutdown(wait=False, cancel_futures=True)


def all_results(tasks: Sequence[Callable[[], Sliced[T]]], n_threads: int) -> Sliced[list[T]]:
    """Return the tasks' results in order, or raise the `InputError` of the first that has one."""
    if n_threads == 1:
        results = []
        for task in tasks:
            results.append((yield from task()))
            yield
        return results

    def outcome(task: Callable[[], Sliced[T]]) -> Sliced[T | InputError]:
        try:
            return (yield from task())
        except InputError as error:
            return error

    outcomes, results = dict[int, T | InputError](), []
    with closing(in_parallel([partial(outcome, task) for task in tasks], n_threads)) as work:
        for finished in work:
            outcomes.update([finished] if finished else [])
            while len(results) in outcomes:
                if isinstance(result := outcomes.pop(len(results)), InputError):
                    raise result
                results.append(result)
            yield
    return results

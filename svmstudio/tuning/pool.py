"""Runs pieces of sliced work on the spare cores, as sliced work itself."""

import os
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from svmstudio.slices import Sliced

T = TypeVar("T")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(
    pieces: Iterable[Callable[[], Sliced[T]]], threads: int
) -> Generator[tuple[int, T] | None, None, None]:
    """Yields each piece's index and result, and None while it waits.

    The threads work only while this is being advanced: they stand still when it does, as during
    a drag, and stop when it is dropped.
    """
    going, dropped = threading.Event(), threading.Event()

    def run(piece: Callable[[], Sliced[T]]) -> T | None:
        work = piece()
        with np.errstate(all="ignore"):
            while going.wait() and not dropped.is_set():
                try:
                    next(work)
                except StopIteration as stop:
                    result: T = stop.value
                    return result
        return None

    pool = ThreadPoolExecutor(threads, "svmstudio-pool")
    try:
        pending: dict[Future[T | None], int] = {
            pool.submit(run, piece): k for k, piece in enumerate(pieces)
        }
        while pending:
            going.set()
            done = wait(list(pending)[: 2 * threads], 0.01, FIRST_COMPLETED).done
            going.clear()
            for future in done:
                result = future.result()
                assert result is not None
                yield pending.pop(future), result
            if not done:
                yield None
    finally:
        dropped.set()
        going.set()
        pool.shutdown(wait=False, cancel_futures=True)

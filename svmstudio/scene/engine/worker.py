"""Run an actor on its own thread. Other threads reach it only by posting commands."""

import queue
import threading
from collections.abc import Callable
from typing import Protocol

import numpy as np

_MAX_WAIT_SECONDS = 0.05


class Actor(Protocol):
    """An object that does its work in short slices on a worker thread."""

    def advance(self) -> float | None:
        """Do one slice of work, and return the seconds until there is more, or None if idle."""

    def recover(self) -> None:
        """Drop the work that has just raised an exception."""


class RightOfWay:
    """A context in which the interface thread works, while a worker waits between its slices.

    Every call into NumPy or Qt hands the GIL to a busy worker, and painting makes hundreds.
    """

    def __init__(self) -> None:
        self._depth, self._is_free = 0, threading.Event()
        self._is_free.set()

    def __enter__(self) -> None:
        self._depth += 1
        self._is_free.clear()

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth:
            self._is_free.set()

    def give_way(self) -> None:
        if not self._is_free.is_set():
            self._is_free.wait(_MAX_WAIT_SECONDS)


class Worker:
    """A thread that runs posted commands, and advances its actor between them."""

    def __init__(self, name: str, actor: Actor, on_error: Callable[[Exception], None]) -> None:
        self._actor, self._on_error = actor, on_error
        self.right_of_way = RightOfWay()
        self._commands: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name=f"svmstudio-{name}", daemon=True)
        self._thread.start()

    def post(self, command: Callable[[], None]) -> None:
        self._commands.put(command)

    def close(self, timeout: float) -> bool:
        """Stop the thread, and return whether it ended within the timeout.

        It cannot end while it is inside a call that cannot be interrupted, such as compiling.
        """
        self._commands.put(None)
        self._thread.join(timeout)
        return not self._thread.is_alive()

    def _run(self) -> None:
        np.seterr(all="ignore")  # Results are checked for overflow where they are used.
        wait: float | None = None
        while True:
            try:
                if wait == 0 and self._commands.empty():
                    self.right_of_way.give_way()
                    wait = self._actor.advance()
                    continue
                command = self._commands.get(timeout=wait)
                if command is None:
                    return
                command()
            except queue.Empty:
                pass
            except Exception as error:
                self._on_error(error)
                self._actor.recover()
            wait = 0

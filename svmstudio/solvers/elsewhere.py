"""A second process for the QP library, which holds the GIL while it sets a large problem up.

multiprocessing would import a script that calls `show` again, so the process is started by hand.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")
_SERVE = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
while True:
    call, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(call(*arguments), sys.stdout.buffer)
    sys.stdout.flush()
"""


class _Helper:
    allowed = False
    process: "subprocess.Popen[bytes] | None" = None


@contextmanager
def second_process() -> Iterator[None]:
    """Allow one. It starts when it is first needed, and ends with this block or this program."""
    _Helper.allowed = True
    try:
        yield
    finally:
        _Helper.allowed = False
        _stop()


def elsewhere(call: Callable[..., T], *arguments: Any) -> T:
    """One call at a time. If there is no second process, or it fails, the call is made here."""
    if _Helper.allowed:
        try:
            result: T = _ask(call, arguments)
            return result
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            _stop()
            if not _Helper.allowed:  # the window has closed, and nobody waits for the result
                raise
    return call(*arguments)


def _ask(*request: Any) -> Any:
    messages: list[Any] = [request]
    if (process := _Helper.process) is None:
        pipe, command = subprocess.PIPE, [sys.executable, "-c", _SERVE]
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        _Helper.process, messages = process, [sys.path, request]
    assert process.stdin and process.stdout
    for message in messages:
        pickle.dump(message, process.stdin, 5)  # the protocol that copies no array
    process.stdin.flush()
    return pickle.load(process.stdout)


def _stop() -> None:
    process, _Helper.process = _Helper.process, None
    if process is not None:
        process.kill()
        with suppress(OSError), process:  # closes its pipes, and waits for it
            pass

"""Unexpected errors are logged and described in a message, so that the window can stay open."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from svmstudio.base.errors import InternalError
from svmstudio.data.writers.private import PRIVATE_FILE, make_private_folder, restrict_to_owner

log = logging.getLogger("svmstudio")


class _PrivateLog(RotatingFileHandler):
    """A log that only its owner can read, because an error may quote the user's data."""

    def _open(self) -> TextIOWrapper:
        descriptor = os.open(self.baseFilename, os.O_CREAT | os.O_WRONLY, PRIVATE_FILE)
        os.close(descriptor)
        return super()._open()


def log_to(folder: Path) -> None:
    """Log to standard error and, if the folder can be written, also to a file in it."""
    if not log.handlers:
        log.propagate = False  # A library may give the root logger a handler of its own.
        log.addHandler(logging.StreamHandler())
        make_private_folder(folder)
        restrict_to_owner(folder)
        try:
            handler = _PrivateLog(
                folder / "errors.log", maxBytes=1_000_000, backupCount=1, encoding="utf-8"
            )
        except OSError:
            return
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)


def report_failure(error: BaseException) -> str:
    """Log an unexpected error, and return the message to show to the user."""
    log.error("Unexpected error", exc_info=error)
    files = [
        handler.baseFilename for handler in log.handlers if isinstance(handler, RotatingFileHandler)
    ]
    return (
        f"Something unexpected went wrong ({type(error).__name__}: {str(error)[:120]}). Your "
        "points are safe, and you can continue. Details are in "
        f"{files[0] if files else 'the terminal'}."
    )


@contextmanager
def uncaught_errors_to(report: Callable[[BaseException], object]) -> Iterator[None]:
    """Report the errors that Qt or a thread would only print, for the length of a `with` block."""
    previous = sys.excepthook, threading.excepthook
    sys.excepthook = lambda _, error, __: report(error)
    threading.excepthook = lambda details: details.exc_value and report(details.exc_value)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = previous


@contextmanager
def failing_on_errors() -> Iterator[list[BaseException]]:
    """Collect the unexpected errors of a `with` block, and raise InternalError if it had any.

    The window carries on after such an error, but a command must not call its result a success.
    """
    errors: list[BaseException] = []

    def collect(record: logging.LogRecord) -> bool:
        if record.exc_info and record.exc_info[1]:
            errors.append(record.exc_info[1])
        return True

    log.addFilter(collect)
    try:
        with uncaught_errors_to(report_failure):
            yield errors
    finally:
        log.removeFilter(collect)
    if errors:
        raise InternalError(
            f"An internal error stopped the work ({type(errors[0]).__name__}: {errors[0]}). Please "
            "report it, with the details above."
        )

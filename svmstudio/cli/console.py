"""Writes to a console that may be absent, closed, or unable to show a character."""

import io
import os
import sys


def escape_what_cannot_be_shown() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """Escape unprintable characters, so that a name from a file cannot control the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def show(text: str) -> None:
    print(printable(text))


def print_message(message: str) -> None:
    """Print a message on standard error, which leaves standard output for the result."""
    if sys.stderr:
        print(f"svmstudio: {printable(message)}", file=sys.stderr)


def flush() -> None:
    if sys.stdout:
        sys.stdout.flush()


def discard_output() -> None:
    """Redirect standard output to the null device.

    Python flushes once more as it exits, and would otherwise complain about the closed pipe.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

"""Write to a console that may be absent, closed, or unable to show a character."""

import errno
import io
import os
import sys

INTERRUPTED = 130
"""The exit status after Ctrl+C."""


def set_encoding() -> None:
    """Escape what a stream cannot hold. On Windows, write files and pipes as UTF-8 too."""
    # Python gives them a legacy code page there, which has no σ and only one alphabet.
    needs_utf8 = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if needs_utf8 else None, errors="backslashreplace")


def printable(text: str) -> str:
    """Escape unprintable characters, so that a name from a file cannot control the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def show(text: str) -> None:
    write(printable(text) + "\n")


def write(text: str) -> None:
    """Write to standard output at once. Raise BrokenPipeError if its reader has gone."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if error.errno == errno.EINVAL:  # This is how Windows reports a closed pipe.
            raise BrokenPipeError from error
        raise


def print_message(message: str) -> None:
    """Print a message on standard error, which leaves standard output for the result."""
    if sys.stderr:
        print(f"svmstudio: {printable(message)}", file=sys.stderr)


def discard_output() -> None:
    """Redirect standard output to the null device.

    Python flushes once more as it exits, and would otherwise complain about the closed pipe.
    """
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

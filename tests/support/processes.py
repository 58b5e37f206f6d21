"""Runs Python in a process of its own."""

import subprocess
import sys


def python(environment, *arguments):
    return subprocess.run(
        [sys.executable, *arguments], env=environment, stdin=subprocess.DEVNULL,
        capture_output=True, encoding="utf-8", timeout=400,
    )  # fmt: skip

"""Limit how much freed memory the program holds on to in a long run."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Make all threads reuse the same freed memory. Call this before they start.

    On Linux, each thread would keep a heap of its own, as large as its largest work so far.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    """Give freed memory back to the system. Linux would keep any that lies below memory in use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

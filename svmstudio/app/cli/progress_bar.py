"""Show the progress of long work on a terminal."""

import sys
from collections.abc import Generator
from typing import Any, TypeVar

T = TypeVar("T")
_BAR_WIDTH = 30


def with_progress_bar(title: str, work: Generator[Any, None, T]) -> T:
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    try:
        while True:
            if (partial := next(work)) is not None and is_terminal:
                bar = "#" * round(_BAR_WIDTH * partial.progress)
                print(f"\r{title} [{bar:<{_BAR_WIDTH}}]", end="", file=sys.stderr, flush=True)
    except StopIteration as stop:
        result: T = stop.value
        return result
    finally:
        work.close()
        if is_terminal:
            print("\r" + " " * (len(title) + _BAR_WIDTH + 3), end="\r", file=sys.stderr)

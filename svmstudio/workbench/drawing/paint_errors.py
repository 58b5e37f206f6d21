"""Keep errors from passing through a graphics scene's painting, where they crash the process."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec

P = ParamSpec("P")
# A list of errors for each `raising_paint_errors` block that is running.
_collectors: list[list[Exception]] = []


def guarded(paint: Callable[P, None]) -> Callable[P, None]:
    """Make a painting method report an error as uncaught, and return to Qt as usual."""

    @wraps(paint)
    def paint_or_report(*arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            paint(*arguments, **keywords)
        except Exception as error:
            if _collectors:
                _collectors[-1].append(error)
            else:
                sys.excepthook(type(error), error, error.__traceback__)

    return paint_or_report


@contextmanager
def raising_paint_errors() -> Iterator[None]:
    """Raise the first error of a guarded method at the end of a `with` block."""
    _collectors.append([])
    try:
        yield
    finally:
        errors = _collectors.pop()
    if errors:
        raise errors[0]

"""Typeset LaTeX as SVG at a bounded cost. It needs no Qt, so it can run on a worker."""

import inspect
import re
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import count
from types import FrameType
from typing import Any
from xml.etree import ElementTree

from svmstudio.scene.engine.jobs import Job

FONT_SIZE = 20
_MAX_FORMULA_LENGTH = 400
# The cost is counted in lines of Python, so the same formulas pass on any machine. The SVM's dual
# with its kernel written out takes a quarter of this.
_MAX_LINES_RUN = 3_000_000
# The largest picture, in multiples of the font's size.
_MAX_SIDE, _MAX_AREA = 120, 400
# Macros could expand without end, and the rest would put the text's own markup into the drawing.
_UNSAFE = re.compile(r"\\(\w*def|\w*new[ce]\w*|Declare\w*|let|href|style|class|color|textcolor)\b")
_LIBRARY_PACKAGES = ("ziamath", "ziafont", "latex2mathml")
_SECONDS_BETWEEN_RESULTS = 0.3


class _CostLimitExceeded(BaseException):
    """Stops the typesetter. It is a `BaseException`, as the library catches ordinary ones."""


def typeset_all(formulas: Iterable[str]) -> Generator[dict[str, str] | None, None, dict[str, str]]:
    """Return each formula's SVG, and yield the partial results if the work takes long."""
    drawings, last_report_time = {}, time.perf_counter()
    for latex in formulas:
        drawings[latex] = typeset(latex)
        if time.perf_counter() - last_report_time > _SECONDS_BETWEEN_RESULTS:
            last_report_time = time.perf_counter()
            yield dict(drawings)
        else:
            yield None
    return drawings


@lru_cache(2048)
def typeset(latex: str) -> str:
    """Return the formula as SVG, or an empty string if it cannot be typeset within the limits."""
    if len(latex) > _MAX_FORMULA_LENGTH or _UNSAFE.search(latex):
        return ""
    typesetter = _load_typesetter()
    try:
        with _cost_limit():
            drawing = typesetter(latex).svgxml()
        _, top, width, height = (float(n) / FONT_SIZE for n in drawing.get("viewBox").split())
    except (Exception, _CostLimitExceeded):  # Its parser has no error type of its own.
        return ""
    height = 2 * max(abs(top), abs(top + height))  # It is padded to centre it on the line.
    if not (0 < width < _MAX_SIDE and height < _MAX_SIDE and width * height < _MAX_AREA):
        return ""
    return ElementTree.tostring(drawing, encoding="unicode")


@cache
def _load_typesetter() -> Callable[[str], Any]:
    import ziamath  # It is slow to import, and the first picture does not need it.

    ziamath.config.svg2 = False
    typesetter = partial(ziamath.Latex, size=FONT_SIZE, inline=True, color="black")
    typesetter("x").svg()  # Loading the font is not part of any formula's cost.
    return typesetter


@contextmanager
def _cost_limit() -> Iterator[None]:
    """Raise `_CostLimitExceeded` once this thread has run too many lines of Python.

    The typesetter's cost doubles with each level of nesting and grows with the height of a
    bracket, so no rule about the text of a formula could bound it.
    """
    lines_run = count()

    def trace(frame: FrameType, *_: object) -> Any:
        if next(lines_run) > _MAX_LINES_RUN and _can_raise_in(frame):
            raise _CostLimitExceeded
        return trace

    previous_trace = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous_trace)


def _can_raise_in(frame: FrameType) -> bool:
    """Return whether an exception here would stop the typesetter.

    Python ignores an exception in a finaliser or a closing generator, and then stops tracing.
    """
    in_library = frame.f_globals.get("__name__", "").startswith(_LIBRARY_PACKAGES)
    return in_library and not frame.f_code.co_flags & inspect.CO_GENERATOR


TYPESET = Job("formulas", typeset_all)

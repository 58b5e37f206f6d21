"""The one way in which inner loops are compiled: cached, and free of the GIL."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])

# An unsigned index spares numba its check for negative ones, which stops a loop vectorising.
uint = numba.uint64


def compiled(function: F) -> F:
    """Compile on first use, keeping IEEE arithmetic but for fused multiply-adds."""
    return _compile(function, {"contract"})


def compiled_sum(function: F) -> F:
    """As `compiled`, and additions may be reordered so that a sum vectorises."""
    return _compile(function, {"contract", "reassoc"})


def _compile(function: F, fastmath: set[str]) -> F:
    function.__qualname__ += _callee_digest(function)
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": fastmath}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(F, numba.njit(**options)(function))


def _callee_digest(function: Callable[..., Any]) -> str:
    """numba's cache watches only a function's own file, so its name must follow its callees'."""
    digest = 0
    for name in function.__code__.co_names:
        callee = getattr(function.__globals__.get(name), "py_func", None)
        if callee is not None:
            source = Path(callee.__code__.co_filename).read_bytes()
            digest = zlib.crc32(source + callee.__qualname__.encode(), digest)
    return f"_{digest:08x}" if digest else ""


class _Watch(event.Listener):  # type: ignore[misc]
    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1


_watch = _Watch()
event.register("numba:compile", _watch)


def is_compiling() -> bool:
    return _watch.depth > 0

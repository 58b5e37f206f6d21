"""Compiles inner loops with numba, so that they are cached on disk and release the GIL."""

import zlib
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# An unsigned index spares numba its check for negative ones, which stops a loop vectorising.
uint: Any = np.uint64
_compilations: list[object] = []


def compiled(function: F) -> F:
    """Compile a function on first use, keeping IEEE arithmetic except for fused multiply-adds."""
    return cast(F, Loop(function, {"contract"}))


def compiled_sum(function: F) -> F:
    """Compile like `compiled`, but let additions be reordered so that a sum vectorises."""
    return cast(F, Loop(function, {"contract", "reassoc"}))


def is_compiling() -> bool:
    return bool(_compilations)


class Loop:
    """A lazy wrapper around numba's dispatcher, which lets the window open without numba."""

    def __init__(self, function: Callable[..., Any], fastmath: set[str]) -> None:
        function.__qualname__ += _callee_digest(function)
        self.function, self._fastmath = function, fastmath

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)

    @cached_property
    def dispatcher(self) -> Any:
        options = {"nogil": True, "error_model": "numpy", "fastmath": self._fastmath}
        try:
            return _numba().njit(cache=True, **options)(self.function)
        except RuntimeError:  # no cache folder is writable
            return _numba().njit(**options)(self.function)

    @property
    def ready(self) -> bool:
        return "dispatcher" in vars(self) and bool(getattr(self.dispatcher, "signatures", True))


def _callee_digest(function: Callable[..., Any]) -> str:
    """Return a name suffix that changes with the source of the compiled functions that it calls.

    numba's cache watches only a function's own file, so it would miss a change in a callee.
    """
    digest = 0
    for name in function.__code__.co_names:
        if isinstance(callee := function.__globals__.get(name), Loop):
            source = Path(callee.function.__code__.co_filename).read_bytes()
            digest = zlib.crc32(source + callee.function.__qualname__.encode(), digest)
    return f"_{digest:08x}" if digest else ""


@cache
def _numba() -> Any:
    import numba
    from numba.core import event
    from numba.extending import typeof_impl

    class CompileListener(event.Listener):  # type: ignore[misc]
        """Records which compilations are in progress."""

        def on_start(self, started: object) -> None:
            _compilations.append(started)

        def on_end(self, _: object) -> None:
            _compilations.pop()

    event.register("numba:compile", CompileListener())
    typeof_impl.register(Loop, lambda loop, _: numba.typeof(loop.dispatcher))
    return numba

"""Compiles inner loops with numba, so that they are cached on disk and release the GIL.

Compiling takes seconds, and the same loops solve a small problem in less time as plain Python. So
a small call does not wait for the compiler: it is interpreted until the compiled code is there.
"""

import threading
import time
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# An unsigned index spares numba its check for negative ones, which stops a loop vectorising.
uint: Any = np.uint64
NO_COMPILER = (
    "The compiler numba is not available for this version of Python on this computer, so problems "
    "with more than a few hundred points are slow. Use Python 3.13 for full speed."
)
# A call is small if no array in it is larger. That is the kernel matrix of about 300 points.
_MAX_INTERPRETED_SIZE = 100_000
# A script that has interpreted for this long has enough work to make compiling worthwhile.
_MAX_INTERPRETED_SECONDS = 1.0


def compiled(function: F) -> F:
    """Compile a function, keeping IEEE arithmetic except for fused multiply-adds."""
    return cast(F, Loop(function, {"contract"}))


def compiled_sum(function: F) -> F:
    """Compile like `compiled`, but let additions be reordered so that a sum vectorises."""
    return cast(F, Loop(function, {"contract", "reassoc"}))


class NotCached(Exception):
    """A loop is not in the cache on disk, and `IfNotCached.RAISE` forbids compiling it."""


class IfNotCached(Enum):
    """What a thread does when it calls a loop that has never been compiled on this computer."""

    INTERPRET_IF_SMALL = auto()
    RAISE = auto()
    COMPILE = auto()


class _PerThread(threading.local):
    policy = IfNotCached.INTERPRET_IF_SMALL


_this_thread = _PerThread()
_background_idle = threading.Event()
_background_idle.set()
_waiting_threads: set[int] = set()


@contextmanager
def using(policy: IfNotCached) -> Iterator[None]:
    """Apply a policy to this thread's calls for the length of a `with` block."""
    previous, _this_thread.policy = _this_thread.policy, policy
    try:
        yield
    finally:
        _this_thread.policy = previous


def in_background(prepare: Callable[[], None]) -> None:
    """Prepare the loops on a new thread. Meanwhile small calls are interpreted, and others wait."""

    def run() -> None:
        try:
            prepare()
        finally:
            _background_idle.set()

    if _background_idle.is_set():
        _background_idle.clear()
        threading.Thread(target=run, name="svmstudio-compiler", daemon=True).start()


def wait_for_background(timeout: float | None = None) -> bool:
    """Wait until the loops are prepared, and return False if the time ran out first."""
    _waiting_threads.add(threading.get_ident())
    is_done = _background_idle.wait(timeout)
    _waiting_threads.discard(threading.get_ident())
    return is_done


def is_compiler_installed() -> bool:
    return find_spec("numba") is not None


def is_waiting_for_compiler() -> bool:
    return bool(_waiting_threads)


class Loop:
    """A function that runs as machine code once that is loaded, and as Python until then."""

    interpreted_seconds = 0.0
    """The time that this process has spent interpreting any loop."""

    def __init__(self, function: Callable[..., Any], fastmath: set[str]) -> None:
        self.function, self._fastmath = function, fastmath
        function.__qualname__ += self._callee_digest()
        self._is_loaded = self._is_missing_from_cache = False

    def __call__(self, *arguments: Any) -> Any:
        if self._is_loaded:
            return self.dispatcher(*arguments)
        if _this_thread.policy != IfNotCached.INTERPRET_IF_SMALL:
            return self._load_and_call(arguments)
        is_small = _largest_size(arguments) <= _MAX_INTERPRETED_SIZE
        if not _background_idle.is_set():
            if is_small:
                return self._interpret(arguments)
            wait_for_background()
        elif is_small and Loop.interpreted_seconds < _MAX_INTERPRETED_SECONDS:
            return self._load_or_interpret(arguments)
        return self._load_and_call(arguments)

    @cached_property
    def dispatcher(self) -> Any:
        """The function as numba wraps it. It is made late, so that the window opens sooner."""
        options = {"nogil": True, "error_model": "numpy", "fastmath": self._fastmath}
        try:
            return _numba().njit(cache=True, **options)(self.function)
        except RuntimeError:  # No cache folder is writable.
            return _numba().njit(**options)(self.function)

    @cached_property
    def interpreted(self) -> Callable[..., Any]:
        """A copy of the function in which the loops that it calls are interpreted too."""
        plain = {name: loop.interpreted for name, loop in self.callees.items()} | {"uint": int}
        return FunctionType(self.function.__code__, self.function.__globals__ | plain)

    @property
    def callees(self) -> dict[str, "Loop"]:
        known, used = self.function.__globals__, self.function.__code__.co_names
        return {name: known[name] for name in used if isinstance(known.get(name), Loop)}

    def _load_or_interpret(self, arguments: tuple[Any, ...]) -> Any:
        if not self._is_missing_from_cache:
            try:
                with using(IfNotCached.RAISE):
                    return self._load_and_call(arguments)
            except NotCached:
                self._is_missing_from_cache = True
        return self._interpret(arguments)

    def _load_and_call(self, arguments: tuple[Any, ...]) -> Any:
        if _numba() is None:
            return self._interpret(arguments)
        result = self.dispatcher(*arguments)
        self._is_loaded = True
        return result

    def _interpret(self, arguments: tuple[Any, ...]) -> Any:
        started_at = time.perf_counter()
        with np.errstate(all="ignore"):  # The compiled code overflows silently too.
            result = self.interpreted(*arguments)
        Loop.interpreted_seconds += time.perf_counter() - started_at
        return result

    def _callee_digest(self) -> str:
        """Return a suffix for the name that changes with the source of the loops that it calls.

        numba's cache watches only a function's own file, so it would miss a change in a callee.
        """
        digest = 0
        for callee in self.callees.values():
            source = Path(callee.function.__code__.co_filename).read_bytes()
            digest = zlib.crc32(source + callee.function.__qualname__.encode(), digest)
        return f"_{digest:08x}" if digest else ""


def _largest_size(argument: Any) -> int:
    if isinstance(argument, tuple):
        return max(map(_largest_size, argument))
    return argument.size if isinstance(argument, np.ndarray) else 1


@cache
def _numba() -> Any:
    """Return numba, set up to work with `Loop`, or None if it cannot be loaded."""
    try:
        import numba
        from numba.core import event
        from numba.extending import typeof_impl
    except (ImportError, OSError) as error:
        warnings.warn(f"{NO_COMPILER} ({error})", RuntimeWarning, stacklevel=1)
        return None

    class CompileListener(event.Listener):  # type: ignore[misc]
        """Stops a compilation that the thread's policy forbids. Loading from disk is not one."""

        def on_start(self, _: object) -> None:
            if _this_thread.policy == IfNotCached.RAISE:
                raise NotCached

        def on_end(self, _: object) -> None: ...

    event.register("numba:compile", CompileListener())
    typeof_impl.register(Loop, lambda loop, _: numba.typeof(loop.dispatcher))
    return numba

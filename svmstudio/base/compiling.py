"""Compile inner loops with numba, so that they are cached on disk and release the GIL.

Compiling takes seconds, and the same loops solve a small problem in less time as plain Python. So
a small call does not wait for the compiler: it is interpreted until the compiled code is there.
"""

import logging
import threading
import time
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import Enum, auto
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from svmstudio.base.slices import in_thread, run_to_end

F = TypeVar("F", bound=Callable[..., Any])

# An unsigned index spares numba its check for negative ones, which stops a loop vectorising.
uint: Any = np.uint64
NO_COMPILER = (
    "The compiler numba is not available for this version of Python on this computer, so problems "
    "with more than a few hundred points are slow. Use Python 3.13 for full speed."
)
COMPILING = (
    "SVM Studio is compiling a part of its solver, which can take up to half a minute. There are a "
    "few such parts, and each is compiled only once on a computer."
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


def compiled_brief(function: F) -> F:
    """Compile like `compiled`, but keep the GIL, as handing it over would take longer."""
    return cast(F, Loop(function, {"contract"}, releases_gil=False))


def compiled_steps(function: F) -> F:
    """Compile like `compiled` a loop that takes a few steps in each call, on data of any size."""
    return cast(F, Loop(function, {"contract"}, is_always_small=True))


class NotCached(Exception):
    """A loop is not in the cache on disk, and `IfNotCached.RAISE` forbids compiling it."""


class IfNotCached(Enum):
    """What a thread does when it calls a loop that has never been compiled on this computer."""

    INTERPRET_IF_SMALL = auto()
    RAISE = auto()
    COMPILE = auto()


class CompilerProgress(NamedTuple):
    """The step that the background thread is working on, counted from 1."""

    step: int = 1
    n_steps: int = 1
    is_compiling: bool = False
    """Whether the loops are being compiled, and not merely loaded from the cache."""


class _Background:
    """The state of the thread that prepares the loops."""

    def __init__(self) -> None:
        self.is_running, self.progress = False, CompilerProgress()
        self.waiting_threads: set[int] = set()
        self._changed = threading.Condition()

    def report(self, is_running: bool, progress: CompilerProgress) -> None:
        with self._changed:
            self.is_running, self.progress = is_running, progress
            self._changed.notify_all()

    def wait(self, is_ready: Callable[[], bool], timeout: float | None = None) -> bool:
        with self._changed:
            self.waiting_threads.add(threading.get_ident())
            is_done = self._changed.wait_for(lambda: not self.is_running or is_ready(), timeout)
            self.waiting_threads.discard(threading.get_ident())
            return is_done


# A thread that works for another is given its context, and so its policy.
_policy = ContextVar("policy", default=IfNotCached.INTERPRET_IF_SMALL)
_background = _Background()


@contextmanager
def using(policy: IfNotCached) -> Iterator[None]:
    """Apply a policy to this thread's calls for the length of a `with` block."""
    previous = _policy.get()
    _policy.set(policy)
    try:
        yield
    finally:
        _policy.set(previous)


def in_background(prepare: Iterable[CompilerProgress]) -> None:
    """Prepare the loops on a new thread, with a generator that yields before each step.

    Meanwhile small calls are interpreted, and a large one waits for the step that loads its loop.
    """

    def run() -> None:
        try:
            for progress in prepare:
                _background.report(is_running=True, progress=progress)
        finally:
            _background.report(is_running=False, progress=CompilerProgress())

    if not _background.is_running:
        _background.report(is_running=True, progress=CompilerProgress())
        threading.Thread(target=run, name="svmstudio-compiler", daemon=True).start()


def wait_for_background(timeout: float | None = None) -> bool:
    """Wait until the loops are prepared, and return False if the time ran out first."""
    return _background.wait(lambda: False, timeout)


@cache
def is_compiler_installed() -> bool:
    return find_spec("numba") is not None


def is_waiting_for_compiler() -> bool:
    return bool(_background.waiting_threads)


def compiler_progress() -> CompilerProgress:
    return _background.progress


class Loop:
    """A function that runs as machine code once that is loaded, and as Python until then."""

    interpreted_seconds = 0.0
    """The time that this process has spent interpreting any loop."""

    def __init__(
        self,
        function: Callable[..., Any],
        fastmath: set[str],
        releases_gil: bool = True,
        is_always_small: bool = False,
    ) -> None:
        self._is_always_small = is_always_small
        self.function, self._fastmath, self._releases_gil = function, fastmath, releases_gil
        function.__qualname__ += self._callee_digest()
        self._is_loaded = self._is_missing_from_cache = False

    def __call__(self, *arguments: Any) -> Any:
        if self._is_loaded:
            return self.dispatcher(*arguments)
        if _policy.get() != IfNotCached.INTERPRET_IF_SMALL:
            return self._load_and_call(arguments)
        is_small = _largest_size(arguments) <= _MAX_INTERPRETED_SIZE
        if _background.is_running:
            if is_small or self._is_always_small:
                return self._interpret(arguments)
            _background.wait(lambda: self._is_loaded)
        elif is_small and Loop.interpreted_seconds < _MAX_INTERPRETED_SECONDS:
            return self._load_or_interpret(arguments)
        return self._load_and_call(arguments)

    @cached_property
    def dispatcher(self) -> Any:
        """The function as numba wraps it. It is made late, so that the window opens sooner."""
        dispatcher = self._jit(nogil=self._releases_gil)
        from svmstudio.base.compile_cache import SelfHealingCache  # It imports numba.

        with suppress(RuntimeError, OSError):  # No cache folder is writable.
            # This is what `cache=True` does. numba has no public way to choose the cache's class.
            dispatcher._cache = SelfHealingCache(self.function)
        return dispatcher

    @cached_property
    def for_other_loops(self) -> Any:
        """The function without a way to call it from Python, which takes long to compile."""
        return self._jit(no_cpython_wrapper=True)

    def _jit(self, **options: bool) -> Any:
        shared = {"no_cfunc_wrapper": True, "error_model": "numpy", "fastmath": self._fastmath}
        return _numba().njit(self.function, **shared, **options)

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
        policy = _policy.get()

        def call() -> Any:
            if _numba() is None:
                return self._interpret(arguments)
            with using(policy):
                result = self.dispatcher(*arguments)
            self._is_loaded = True
            return result

        # Ctrl+C reaches only the main thread. Inside numba, it would break every later call.
        is_exposed = threading.current_thread() is threading.main_thread()
        return run_to_end(in_thread(call)) if is_exposed and is_compiler_installed() else call()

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


def explain_next_wait() -> None:
    """Let the message be logged again, as one is due for each fit that has to wait."""
    _explain_wait.cache_clear()


@cache
def _explain_wait() -> None:
    logging.getLogger("svmstudio").warning(COMPILING)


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

        def on_start(self, started: Any) -> None:
            if _policy.get() == IfNotCached.RAISE:
                raise NotCached
            is_ours = str(started.data["dispatcher"].__module__).startswith("svmstudio.")
            if _policy.get() == IfNotCached.INTERPRET_IF_SMALL and is_ours:
                _explain_wait()

        def on_end(self, _: object) -> None: ...

    event.register("numba:compile", CompileListener())
    typeof_impl.register(Loop, lambda loop, _: numba.typeof(loop.for_other_loops))
    return numba

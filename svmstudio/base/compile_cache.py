"""A cache of compiled loops that only ever saves time, and never makes a call fail.

numba's own cache raises an error for a file that a power cut has damaged, and for a full disk. It
also loses a program's loops when that program is moved, as macOS does to a download at each start.
"""

import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import config
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


def _folders(source: Path) -> Iterator[Path]:
    """Yield the places for a source file's compiled loops, with the best first."""
    if config.CACHE_DIR:
        yield Path(config.CACHE_DIR, source.parent.name)
    if not hasattr(sys, "frozen"):  # A bundle never writes to its own folder.
        yield source.parent / "__pycache__"
    yield platformdirs.user_cache_path("svmstudio", False) / "compiled" / source.parent.name


class _Locator:
    """Tells numba where one loop is cached, and which source that code must have come from."""

    def __init__(self, source: str, line: int, folder: Path) -> None:
        self._py_file, self._line, self._folder = source, line, folder

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator | None":
        for folder in _folders(Path(source)):
            locator = cls(source, function.__code__.co_firstlineno, folder)
            with suppress(OSError):
                locator.ensure_cache_path()
                return locator
        return None

    def ensure_cache_path(self) -> None:
        # numba tries `tempfile`, which on Windows retries a read-only folder almost for ever.
        self._folder.mkdir(parents=True, exist_ok=True)
        probe = self._folder / f"writable-{os.getpid()}"
        probe.write_bytes(b"")
        probe.unlink(missing_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> int:
        return zlib.crc32(Path(self._py_file).read_bytes())

    def get_disambiguator(self) -> str:
        return str(self._line)


class _CheckedCode(CompileResultCacheImpl):  # type: ignore[misc]
    """Stores a checksum with the machine code, since damaged code could crash the process."""

    _locator_classes = (_Locator,)

    def reduce(self, result: Any) -> tuple[int, bytes]:
        content: bytes = dumps(super().reduce(result))
        return zlib.crc32(content), content

    def rebuild(self, target_context: Any, payload: tuple[int, bytes]) -> Any:
        checksum, content = payload
        if zlib.crc32(content) != checksum:
            raise ValueError("The cached code is damaged.")
        return super().rebuild(target_context, pickle.loads(content))


class SelfHealingCache(FunctionCache):  # type: ignore[misc]
    """The cache of one loop. Files that cannot be used are deleted, and written afresh."""

    _impl_class = _CheckedCode

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(signature, target_context)
        except Exception:  # Unpickling damaged bytes can raise any error.
            self._delete_files()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except Exception:
            # numba writes the index first, so it may now name a file that holds other code.
            self._delete_files()

    def _delete_files(self) -> None:
        with suppress(OSError):
            for path in Path(self.cache_path).glob(f"{self._impl.filename_base}.*nb[ic]"):
                path.unlink(missing_ok=True)

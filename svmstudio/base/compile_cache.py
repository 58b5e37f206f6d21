"""A cache of compiled loops that only ever saves time, and never makes a call fail.

numba's own cache raises an error for a file that a power cut has damaged, and for a full disk.
"""

import pickle
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


class _CheckedCode(CompileResultCacheImpl):  # type: ignore[misc]
    """Stores a checksum with the machine code, since damaged code could crash the process."""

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

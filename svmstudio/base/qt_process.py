"""Call a function that needs Qt in a fresh Python process.

A notebook may have loaded another Qt binding, and two cannot share a process. A process of our own
also leaves the caller's settings as they were.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from svmstudio.base.errors import DisplayError, InputError

# Other packages point these at the plugins of their own Qt.
_FOREIGN_VARIABLES = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH")
_SECONDS_TO_CLOSE = 3


def call_in_qt_process(function: str, *arguments: Any) -> Any:
    """Call the function that is named as "module:name", and return its result."""
    environment = {k: v for k, v in os.environ.items() if k not in _FOREIGN_VARIABLES}
    # The caller may have found this package, or its libraries, by changing sys.path.
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    with tempfile.TemporaryDirectory(prefix="svmstudio-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "call").write_bytes(pickle.dumps((function, arguments)))
        program = f"from {__name__} import answer_call; answer_call({name!a})"
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", program],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment,
            )  # fmt: skip
        _wait_for(process, folder / "result")
        if not (folder / "result").exists():
            output = (folder / "log").read_text(errors="replace")[-1500:]
            raise DisplayError(f"SVM Studio stopped with status {process.returncode}.\n{output}")
        result = pickle.loads((folder / "result").read_bytes())
    if isinstance(result, DisplayError | InputError):
        raise result
    return result


def _wait_for(process: subprocess.Popen[bytes], result: Path) -> None:
    try:
        while process.poll() is None:
            # On Windows, Ctrl+C cannot interrupt a wait that has no timeout.
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
    except KeyboardInterrupt:
        # The process usually gets the interrupt too, and closes its window with a result.
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_CLOSE)
        if not result.exists():
            raise
    finally:
        process.kill()
        process.wait()


def answer_call(name: str) -> None:
    """Make the call that is stored in a folder. This runs in the new process."""
    folder = Path(name)
    function, arguments = pickle.loads((folder / "call").read_bytes())
    try:
        result = resolve_name(function)(*arguments)
    except (DisplayError, InputError) as error:
        result = error
    (folder / "result").write_bytes(pickle.dumps(result))
    os._exit(0)  # A worker may be in a library call, and nothing is left to save.

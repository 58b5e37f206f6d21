"""Check that a window can open before Qt tries, since Qt aborts when it cannot."""

import ctypes
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from svmstudio.base import system_libraries
from svmstudio.base.errors import DisplayError

_SCREENSHOT_HINT = "To save a picture without a display, run svmstudio --screenshot OUT.png"


def prepare_display(offscreen: bool = False) -> None:
    """Choose Qt's platform and load Qt, or raise DisplayError with the cause and the remedy."""
    _choose_platform(offscreen)
    _load_qt()


def _load_qt() -> None:
    # pyqtgraph binds to the Qt that is already loaded, unless this names another.
    os.environ.pop("PYQTGRAPH_QT_LIB", None)
    if sys.platform == "win32":
        # Qt needs Windows's own ICU, but Anaconda puts another of the same name first on the path.
        with suppress(OSError):
            ctypes.CDLL(str(_windows_folder() / "System32" / "icuuc.dll"))
    try:
        import_module("PySide6.QtWidgets")
    except ModuleNotFoundError:
        raise DisplayError(
            "The window needs Qt, which is not installed. Run: pip install PySide6-Essentials"
        ) from None
    except ImportError as error:
        raise DisplayError(
            f"Qt is installed, but it did not load: {error}\nThe usual causes are another copy of "
            "Qt, such as Anaconda's, and a system that is too old for this version. Start SVM "
            "Studio with python run.py, which keeps its libraries apart, or try an older Qt: "
            f'"{sys.executable}" -m pip install "PySide6-Essentials<6.10"'
        ) from None


def _windows_folder() -> Path:
    return Path(os.environ.get("WINDIR", "C:/Windows"))


def _choose_platform(offscreen: bool) -> None:
    if offscreen:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        if sys.platform == "win32":  # There, Qt's offscreen platform finds no fonts by itself.
            os.environ.setdefault("QT_QPA_FONTDIR", str(_windows_folder() / "Fonts"))
    if missing := system_libraries.missing(x11=False):
        raise DisplayError(
            f"{system_libraries.advice(missing)}\nThe window and --screenshot both need these "
            "libraries, but svmstudio fit does not."
        )
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not sys.platform.startswith("linux") or (
        not platform.startswith(("xcb", "wayland")) and platform
    ):
        return
    if _wayland_listens() and not platform.startswith("xcb"):
        os.environ.setdefault("QT_QPA_PLATFORM", "wayland;xcb")
        return
    display = os.environ.get("DISPLAY")
    if not display or platform == "wayland":
        raise DisplayError(
            "There is no display to open the window on. Run SVM Studio from a desktop, or over ssh "
            f"-X. {_SCREENSHOT_HINT}"
        )
    if missing := system_libraries.missing(x11=True):
        raise DisplayError(f"{system_libraries.advice(missing)}\n{_SCREENSHOT_HINT}")
    if not _x_server_answers():
        raise DisplayError(
            f"The display {display} does not respond. Check the environment variable DISPLAY. "
            f"{_SCREENSHOT_HINT}"
        )


def explain_aborts() -> None:
    """Turn a fatal Qt error that `prepare_display` did not foresee into a message and an exit."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    def handle(kind: QtMsgType, _: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            cause = message.strip().splitlines()[0]
            print(
                f"Qt could not open the window: {cause}\n{_SCREENSHOT_HINT}",
                file=sys.stderr,
                flush=True,
            )
            os._exit(2)
        # This warning is harmless, and appears only when there is no display.
        if "propagateSizeHints" not in message:
            print(message, file=sys.stderr)

    qInstallMessageHandler(handle)


def _wayland_listens() -> bool:
    name = os.environ.get("WAYLAND_DISPLAY")
    return bool(name) and Path(os.environ.get("XDG_RUNTIME_DIR", ""), name or "").exists()


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed

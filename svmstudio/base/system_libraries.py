"""List the libraries that Qt needs on Linux, and their Debian packages.

`run.py` loads this file before anything is installed, so it may use only the standard library.
"""

import ctypes
import sys
from pathlib import Path

ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    **{
        f"libxcb-{name[:-1]}.so.{name[-1]}": f"libxcb-{name}"
        for name in (
            "cursor0", "icccm4", "image0", "keysyms1", "randr0", "render0", "shape0", "shm0",
            "sync1", "util1", "xfixes0", "xkb1",
        )
    },
}  # fmt: skip
FONTS = "fonts-dejavu-core"


def missing(x11: bool) -> dict[str, str]:
    """Return the libraries that cannot be loaded, each mapped to its package."""
    if not sys.platform.startswith("linux"):
        return {}
    required = ALWAYS | FOR_X11 if x11 else ALWAYS
    return {library: package for library, package in required.items() if not _loads(library)}


def has_fonts() -> bool:
    folders = (Path("/usr/share/fonts"), Path("/usr/local/share/fonts"), Path("/etc/fonts/conf.d"))
    return not sys.platform.startswith("linux") or any(
        next(folder.rglob("*.[ot]t[fc]"), None) for folder in folders
    )


def advice(absent: dict[str, str]) -> str:
    """Return a message that says how to install the missing libraries."""
    return (
        f"Qt needs system libraries that are not installed: {', '.join(absent)}. On Debian or "
        f"Ubuntu, run: sudo apt-get install {' '.join(absent.values())}"
    )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True

"""Choose what goes into the bundle, beyond what PyInstaller finds by following imports."""

import re
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

from svmstudio.views.evaluate.maths.rivals import RIVALS

NAME = "SVM Studio"
ROOT = Path(__file__).resolve().parent.parent
# These are imported by name, which PyInstaller cannot follow.
HIDDEN_IMPORTS = [
    "clarabel",
    "python_calamine",
    *(f"sklearn.{rival.estimator.split('.')[0]}" for rival in RIVALS),
]
# The libraries import these only if they are there, or only for features that we never use.
UNUSED_MODULES = [
    "IPython", "PyQt5", "PyQt6", "_pytest", "hypothesis", "jedi", "matplotlib", "mypy", "pandas",
    "pydoc_data", "pygments", "pytest", "readline", "rich", "setuptools", "tkinter", "zmq",
    "curses", "tornado",
    "_hashlib", "_ssl", "numba.tests", "pyqtgraph.examples",
    "PIL._avif", "PIL._imagingcms", "PIL._imagingft",
    "PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtUiTools", "numba.np.ufunc.tbbpool",
]  # fmt: skip
_UNUSED_QT_PARTS = re.compile(
    r"translations/|opengl32sw|plugins/(egldevice|generic|network|tls|wayland-graphics|xcbgl)"
    r"|q(direct2d|eglfs|gtk3|linuxfb|minimal|pdf|tga|tiff|tvirtualkeyboard|vkkhr|vnc|wbmp|webp)"
)
_RARE_LIBRARIES = tuple(
    f"libxcb-{name}." for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")
)


class Entry(NamedTuple):
    """PyInstaller's record of a file, which it gives as a plain tuple."""

    place: str
    source: str
    kind: str


def data_files() -> list[tuple[str, str]]:
    """Return the files that the wheel has beside its code, and those of the typesetter."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    own = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    typesetter = ("ziamath", "ziafont", "latex2mathml")
    return [
        *(
            (str(ROOT / name), place if (ROOT / name).is_dir() else str(Path(place).parent))
            for name, place in own.items()
        ),
        *(file for package in typesetter for file in collect_data_files(package)),
        *copy_metadata("latex2mathml"),
    ]


def modules_with_loops() -> list[str]:
    """Return the modules that must stay as source files, because numba's cache reads them."""
    paths = (ROOT / "svmstudio").rglob("*.py")
    with_loops = (path for path in paths if "\n@compiled" in path.read_text("utf-8"))
    return [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in with_loops]


def needed_binaries(binaries: list[tuple[str, str, str]]) -> list[Entry]:
    """Leave out Qt's unused plugins, and on Linux the libraries that are then not needed."""
    kept = [entry for entry in map(Entry._make, binaries) if not _is_unused_part_of_qt(entry)]
    if sys.platform != "linux":
        return kept
    loaded = [
        e for e in kept if e.kind == "EXTENSION" or re.search("plugins/|llvm|libpython", e.place)
    ]
    for_qt = _linked_to(entry for entry in loaded if "PySide6" in entry.place)
    for_others = _linked_to(entry for entry in loaded if "PySide6" not in entry.place)

    def is_needed(entry: Entry) -> bool:
        name = Path(entry.place).name
        if entry in loaded or name in for_others:
            return not name.startswith(("libstdc++.", "libgcc_s."))
        # A desktop's own libraries suit its graphics driver and its fonts, but it may lack these.
        return name in for_qt and ("PySide6" in entry.source or name.startswith(_RARE_LIBRARIES))

    # Where Qt and Python each have a library of one name, as with conda's libexpat, Python's wins.
    return [
        entry._replace(source=for_others.get(entry.place) or entry.source)
        if entry.kind == "BINARY"
        else entry
        for entry in filter(is_needed, kept)
    ]


def needed_data(data: list[tuple[str, str, str]], binaries: list[Entry]) -> list[Entry]:
    """Leave out Qt's translations, and the links to libraries that were left out."""
    places = {Path(entry.place) for entry in binaries}
    return [
        entry
        for entry in map(Entry._make, data)
        if not _is_unused_part_of_qt(entry)
        and (entry.kind != "SYMLINK" or sys.platform != "linux" or Path(entry.source) in places)
    ]


def _is_unused_part_of_qt(entry: Entry) -> bool:
    place = Path(entry.place).as_posix()
    return place.startswith("PySide6/") and _UNUSED_QT_PARTS.search(place) is not None


def _linked_to(entries: Iterable[Entry]) -> dict[str, str | None]:
    """Return the paths of the libraries that these need, directly or through others, by name."""
    return {name: path for entry in entries for name, path in get_imports(entry.source)}

"""Gather the licence notices of everything in the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from ziafont.font import Font

from bundle.contents import Entry
from svmstudio.base.assets import ASSETS

_NOTICE_NAME = re.compile(
    r"(^|/)(licen[cs]e|copying|notice)[^/]*(?<!\.py)(?<!\.pyc)$|licenses/", re.I
)
_PREFACE = """\
This bundle contains the software below. Each notice is in the folder of that name.

Qt and PySide6 are used, unchanged, under the GNU Lesser General Public License, version 3
(https://www.gnu.org/licenses/lgpl-3.0.html). They are separate files, which you may replace, and
their source is at https://download.qt.io/official_releases/. The libraries that come inside Qt,
such as ICU (Unicode licence), are listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

The fonts that typeset formulas have their notices in "Fonts". The sample data is credited in
"Sample data.md".

"""


def write_notices(folder: Path, entries: list[Entry]) -> None:
    """Fill a folder with the notices for these files, as PyInstaller lists them."""
    shutil.rmtree(folder, ignore_errors=True)
    packages = {_top_level_name(place) for place, _, _ in entries}
    lines = [f"Python {sys.version.split()[0]}: PSF-2.0"]
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    _copy([path for home in homes for path in Path(home).glob("LICENSE*.txt")], folder / "Python")
    for library in sorted(metadata.distributions(), key=lambda each: each.name.casefold()):
        files = {Path(str(file.locate())): file for file in library.files or ()}
        is_bundled = not packages.isdisjoint(_top_level_name(str(f)) for f in files.values())
        # The programs' start-up code is PyInstaller's.
        if (is_bundled or library.name == "pyinstaller") and library.name != "svmstudio":
            notices = [path for path, file in files.items() if _NOTICE_NAME.search(str(file))]
            # A library with no notice of its own names its licence and its authors in METADATA.
            notices = notices or [path for path in files if path.name == "METADATA"]
            _copy(notices, folder / library.name)
            lines.append(f"{library.name} {library.version}: {_licence_name(library)}")
    for package in _debian_packages({Path(source) for _, source, _ in entries}):
        _copy([Path("/usr/share/doc", package, "copyright")], folder / package)
        lines.append(f"{package}: see its notice")
    _copy(Path("/usr/share/common-licenses").glob("*GPL-3"), folder / "PySide6_Essentials")
    for source in (Path(source) for _, source, _ in entries):
        if source.suffix == ".ttf":
            _write_font_notice(source, folder / "Fonts")
        elif (
            source.name == "unimathsymbols.txt"
        ):  # It has a licence of its own, in its first lines.
            _copy([source], folder / "latex2mathml")
    shutil.copy(ASSETS / "data" / "README.md", folder / "Sample data.md")
    (folder / "README.txt").write_text(_PREFACE + "\n".join(lines) + "\n", "utf-8")


def _write_font_notice(font: Path, folder: Path) -> None:
    """Write out the copyright and the licence that a font holds."""
    names = Font(font).info.names
    folder.mkdir(exist_ok=True)
    notice = "\n\n".join((names.name, names.copyright, names.license, names.LicenseURL))
    (folder / f"{font.stem}.txt").write_text(notice + "\n", "utf-8")


def _top_level_name(path: str) -> str:
    return re.split(r"[./\\]", path)[0]


def _licence_name(library: metadata.Distribution) -> str:
    fields = library.metadata.json
    name = str(fields.get("license_expression") or fields.get("license", ""))
    return name if 0 < len(name) < 80 else "see its notice"


def _debian_packages(sources: set[Path]) -> list[str]:
    """Return the packages that the bundled system libraries come from, on Debian and Ubuntu."""
    patterns = [
        f"*/{path.parent.name}/{path.name}"
        for path in sources
        if path.parent.name.endswith("linux-gnu")
    ]
    if not (patterns and shutil.which("dpkg")):
        return []
    found = subprocess.run(["dpkg", "--search", *patterns], capture_output=True, text=True).stdout
    return sorted({line.partition(":")[0] for line in found.splitlines()})


def _copy(paths: Iterable[Path], folder: Path) -> None:
    """Copy the files that exist, with a number before any name that is taken."""
    for number, path in enumerate(filter(Path.is_file, paths), 1):
        folder.mkdir(parents=True, exist_ok=True)
        is_taken = (folder / path.name).exists()
        shutil.copyfile(path, folder / (f"{number}-{path.name}" if is_taken else path.name))

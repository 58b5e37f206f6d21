"""Build the bundle and its archive in `dist/`, for `python run.py --bundle`."""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from openpyxl import Workbook

from bundle.contents import NAME, ROOT
from svmstudio.base.version import VERSION

DIST = ROOT / "dist"
# Only these lose their debugging symbols, because strip can break NumPy's patched libraries.
_WITH_SYMBOLS = ("libpython3*", "libllvmlite.so", "lib-dynload/*.so")
_SYSTEMS = {"win32": "windows", "darwin": "macos"}


def build() -> Path:
    """Build the folder, and return it."""
    work, folder = ROOT / "build", DIST / NAME
    print("Building the bundle. This takes a few minutes.", file=sys.stderr)
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN"]
    command += ["--distpath", str(DIST), "--workpath", str(work), "bundle/svmstudio.spec"]
    subprocess.run(command, cwd=ROOT, check=True)
    if sys.platform == "darwin":  # The application holds a copy of the whole folder.
        shutil.rmtree(folder)
        folder.mkdir()
        (DIST / f"{NAME}.app").rename(folder / f"{NAME}.app")
        (folder / "svmstudio").symlink_to(f"{NAME}.app/Contents/MacOS/svmstudio")
    if sys.platform == "linux":
        shutil.copy(work / "svmstudio" / "icon.png", folder)
        files = [file for pattern in _WITH_SYMBOLS for file in folder.rglob(pattern)]
        subprocess.run(["strip", *files], check=True)
    shutil.copytree(work / "svmstudio" / "Licences", folder / "Licences")
    return folder


def check(folder: Path) -> None:
    """Use the bundle from another folder, on things that need its hidden imports and libraries."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as elsewhere:
        Path(elsewhere, "old.csv").write_text("größe,höhe,art\n0,0,a\n1,1,b\n", "cp1252")
        fit = ["fit", "old.csv", "--features", "größe,höhe"]  # It fails if the names are misread.
        screenshot = ["--lesson", "dual", "--screenshot", "lesson.png"]
        workbook = Workbook()
        for row in (("x", "class"), (0, "a"), (1, "b")):
            workbook.active.append(row)
        workbook.save(Path(elsewhere, "book.xlsx"))
        for arguments in (fit, ["fit", "book.xlsx"], screenshot, ["handout", "xor", "page.html"]):
            command = [str(folder / "svmstudio"), *arguments]
            subprocess.run(command, cwd=elsewhere, check=True, stdout=subprocess.DEVNULL)


def archive(folder: Path) -> Path:
    system = _SYSTEMS.get(sys.platform, sys.platform)
    name = DIST / f"svmstudio-{VERSION}-{system}-{platform.machine().lower()}"
    # Python's zip files lose the symbolic links that Linux and macOS need.
    kind = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(name), kind, DIST, folder.name))


if __name__ == "__main__":
    try:
        built = build()
        check(built)
    except subprocess.CalledProcessError:
        sys.exit("The bundle failed. The lines above give the cause.")
    packed = archive(built)
    print(f"Built {built}\nand {packed} ({packed.stat().st_size / 1e6:.0f} MB).")

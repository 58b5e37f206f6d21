"""Set SVM Studio up and start it, with nothing but Python 3.11 or later.

python run.py [arguments for svmstudio]    open the window
python run.py --test [arguments for pytest]
python run.py --lint                       ruff, mypy and the import contracts
python run.py --benchmark [rows]
python run.py --bundle                     build a folder that runs without Python, in dist/
python run.py --pictures                   draw the manual's pictures again
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# Each process holds a window and its libraries, which take up to 1 GB.
IN_PARALLEL = ["--numprocesses=logical", "--maxprocesses=6", "--dist=worksteal"]
PINS = ROOT / "tests" / "constraints.txt"
EXTRAS = {
    "--test": "test",
    "--benchmark": "test,peers",
    "--lint": "test,lint",
    "--bundle": "bundle",
}
# What pip prints, with its cause and remedy. An unreachable index also reports missing packages,
# so that comes last.
PIP_FAILURES = {
    r"No space left|not enough space": "The disk is full. Free about 2 GB, and run this again.",
    r"Long Path|WinError 206": "A path is too long for Windows. Move this folder nearer to C:\\.",
    r"Permission denied|WinError (5|32)\b": (
        "A file cannot be replaced. Close any open SVM Studio window, and run this again."
    ),
    r"CERTIFICATE_VERIFY_FAILED": (
        "The package server's certificate was refused, which a proxy often causes. Try another "
        "network."
    ),
    r"ConnectionError|ProxyError|Timeout|timed out|Retrying \(": (
        "The package server cannot be reached. Check the network connection, and run this again."
    ),
    r"No matching distribution found for ([\w.-]+)": (
        "The library {0} has no ready-made package for {system}. Run this again with a 64-bit "
        "Python 3.13, or update the operating system."
    ),
}


class SetupError(Exception):
    pass


def say(message: str, end: str = "\n") -> None:
    """On standard error, so that standard output is the command's alone."""
    print(message, end=end, file=sys.stderr, flush=True)


def step(title: str, command: list[str]) -> str | None:
    """Run it with a clock beside the title. Returns its output if it fails."""
    began, live = time.monotonic(), sys.stderr.isatty()
    say(f"{title}...", end="" if live else "\n")
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, cwd=ROOT)
        while process.poll() is None:
            time.sleep(0.2)
            if live:
                say(f"\r{title}... {time.monotonic() - began:.0f} s", end="")
        say("", end="\n" if live else "")
        log.seek(0)
        return log.read().decode(errors="replace") if process.returncode else None


def diagnose(output: str) -> str:
    """Return the cause of a failed installation, and its remedy."""
    system = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
    for pattern, advice in PIP_FAILURES.items():
        if match := re.search(pattern, output):
            return advice.format(*match.groups(), system=system)
    return "The lines above give the cause."


def apt_install(packages: list[str]) -> bool:
    """On Debian and Ubuntu, as root, or through sudo if the user agrees."""
    if not shutil.which("apt-get"):
        return False
    prefix = []
    if os.geteuid() != 0:
        if not (shutil.which("sudo") and sys.stdin.isatty()):
            return False
        say(f"These system packages are needed: {' '.join(packages)}")
        say("Install them with sudo? [y/N] ", end="")
        if sys.stdin.readline().strip().lower() not in ("y", "yes") or subprocess.call(
            ["sudo", "-v"]
        ):
            return False
        prefix = ["sudo"]
    apt = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    step("Reading the list of system packages", [*apt, "update"])
    failure = step(
        "Installing system packages", [*apt, "install", "-y", "--no-install-recommends", *packages]
    )
    if failure:
        say(failure[-2000:])
    return failure is None


def provide_system_libraries(arguments: list[str]) -> None:
    if arguments[:1] in (["fit"], ["lessons"]) and not any(
        a.startswith("--figure") for a in arguments
    ):
        return
    libraries = runpy.run_path(str(ROOT / "svmstudio" / "base" / "system_libraries.py"))
    absent = libraries["missing"](x11=True)
    fonts = [] if libraries["has_fonts"]() else [libraries["FONTS"]]
    if (absent or fonts) and not apt_install([*absent.values(), *fonts]):
        say(libraries["advice"](absent) if absent else "No fonts were found. Install DejaVu Sans.")


def environment_folder() -> Path:
    """Return `.venv`, or a folder in the user's cache if that cannot be written."""
    folder = ROOT / ".venv"
    try:  # Only trying tells, because on Windows os.access calls every folder writable.
        folder.mkdir(exist_ok=True)
        (folder / "writable").write_bytes(b"")
    except OSError:
        cache = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
        name = f"svmstudio-{hashlib.sha256(bytes(ROOT)).hexdigest()[:12]}"
        return Path(cache or Path.home() / ".cache") / name
    return folder


def create_environment(folder: Path) -> None:
    command = [sys.executable, "-m", "venv", "--clear", str(folder)]
    failure = step("Creating a virtual environment", command)
    package = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
    if failure is not None and "ensurepip" in failure and apt_install([package]):
        failure = step("Creating a virtual environment", command)
    if failure is not None:
        remedy = diagnose(failure)
        if "ensurepip" in failure and sys.platform == "linux":
            remedy = f"On Debian or Ubuntu, install {package}."
        raise SetupError(f"{failure[-2000:]}\nCannot create {folder}. {remedy}")


def install(python: str, extras: str) -> None:
    title = "Installing SVM Studio and its libraries"
    # A library that has to be built from its source would fail slowly, and blame a compiler.
    pip = [python, "-m", "pip", "install", "--disable-pip-version-check", "--only-binary=:all:"]
    pip += ["-e", f".[{extras}]" if extras else "."]
    # The pinned versions have no wheels for some systems; the ranges in pyproject.toml do.
    if extras and step(title, [*pip, "-c", str(PINS.relative_to(ROOT))]) is None:
        return
    if (failure := step(title, pip)) is not None:
        raise SetupError(f"{failure[-2000:]}\n{title} failed. {diagnose(failure)}")


def provide_environment(extras: str) -> str:
    """Returns its Python. A stamp is written last, so an interrupted set-up is done again."""
    folder = environment_folder()
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    home, stamp = folder / "made-for", folder / f"installed-{extras.replace(',', '-') or 'app'}"
    identity = ascii((sys.version, str(ROOT)))
    if not (python.exists() and home.exists() and home.read_text() == identity):
        create_environment(folder)
        home.write_text(identity)
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted):
        install(str(python), extras)
        # The program does both for itself if these fail, at some cost to its first launch.
        step("Compiling the solver", [str(python), "-m", "svmstudio.svm.machines.warm_up"])
        step("Compiling the rest", [str(python), "-m", "compileall", "-q", "svmstudio"])
        stamp.write_text(wanted)
    return str(python)


def run(command: list[str], folder: Path | None = None) -> int:
    if os.name == "posix" and folder is None:
        os.execv(command[0], command)  # so that signals reach the app itself
    signal.signal(signal.SIGINT, lambda *_: None)  # the child gets Ctrl+C too, and ends itself
    return subprocess.call(command, cwd=folder)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file must start on any Python
        raise SetupError(
            f"SVM Studio needs Python 3.11 or later, but this is Python {sys.version.split()[0]}."
        )
    mode = arguments[0] if arguments else ""
    if mode == "--test" and not shutil.which("svm-predict") and not apt_install(["libsvm-tools"]):
        say("LIBSVM's svm-predict is not installed, so the tests that run it are skipped.")
    if mode == "--test" and not shutil.which("chromium") and not apt_install(["chromium"]):
        say("Chromium is not installed, so the tests that open a lesson's web page are skipped.")
    needs_binutils = mode == "--bundle" and sys.platform == "linux" and not shutil.which("objdump")
    if needs_binutils and not apt_install(["binutils"]):
        raise SetupError("Building a bundle needs objdump and strip. Install the package binutils.")
    provide_system_libraries(arguments)
    python = provide_environment(EXTRAS.get(mode, ""))
    if mode == "--test":
        return run([python, "-m", "pytest", *(arguments[1:] or IN_PARALLEL)], ROOT)
    if mode == "--benchmark":
        return run([python, "-m", "tests.benchmarks", *arguments[1:]], ROOT)
    if mode == "--bundle":
        return run([python, "-m", "bundle.build"], ROOT)
    if mode == "--pictures":
        return run([python, "-m", "tools.make_pictures"], ROOT)
    if mode == "--lint":
        tools = Path(python).parent
        checks = ("ruff check .", "ruff format --check .", "mypy", "lint-imports")
        return max(run([str(tools / name), *rest], ROOT) for name, *rest in map(str.split, checks))
    return run([python, "-m", "svmstudio", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetupError as error:
        say(str(error))
        sys.exit(2)
    except KeyboardInterrupt:
        say("\nInterrupted. Run the command again to continue.")
        sys.exit(130)

"""`run.py` sets up what is missing, and says truly why it could not."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import run

UNREACHABLE = (
    "WARNING: Retrying (Retry(total=4)) after connection broken by 'NewConnectionError(...)'\n"
)
MISSING = "ERROR: No matching distribution found for numba>=0.60\n"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (root := tmp_path / "my project").mkdir()
    for name in ("pyproject.toml", "pins.txt"):
        (root / name).write_text("first")
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "PINS", root / "pins.txt")
    return root


class Steps:
    """Stands in for the slow commands. One fails if it has a word that is in `failures`."""

    def __init__(self):
        self.commands, self.failures = [], {}

    def __call__(self, title, command):
        self.commands.append(command)
        if "venv" in command:
            python = Path(command[-1], "Scripts/python.exe" if os.name == "nt" else "bin/python")
            python.parent.mkdir(parents=True, exist_ok=True)
            python.touch()
        return next((text for word, text in self.failures.items() if word in command), None)

    def take(self, module):
        commands, self.commands = self.commands, []
        return [command for command in commands if command[2] == module]


@pytest.fixture
def steps(checkout, monkeypatch):
    monkeypatch.setattr(run, "step", steps := Steps())
    return steps


def test_libraries_are_installed_once_and_again_when_they_change(steps, checkout):
    run.provide_environment("")
    (install,) = steps.take("pip")
    assert "--only-binary=:all:" in install and "-c" not in install
    run.provide_environment("")
    assert not steps.commands
    (checkout / "pyproject.toml").write_text("second")
    run.provide_environment("")
    assert len(steps.take("pip")) == 1


def test_a_failed_installation_is_tried_again(steps):
    steps.failures = {"pip": UNREACHABLE}
    with pytest.raises(run.SetupError):
        run.provide_environment("")
    steps.commands, steps.failures = [], {}
    run.provide_environment("")
    assert len(steps.take("pip")) == 1


def test_a_moved_checkout_gets_a_new_environment(steps, checkout, monkeypatch):
    run.provide_environment("")
    steps.commands.clear()
    monkeypatch.setattr(run, "ROOT", moved := checkout.rename(checkout.with_name("moved")))
    monkeypatch.setattr(run, "PINS", moved / "pins.txt")
    run.provide_environment("")
    assert len(steps.take("venv")) == 1


def test_pins_that_have_no_wheels_give_way_to_the_ranges(steps):
    steps.failures = {"-c": MISSING}
    run.provide_environment("test")
    assert ["-c" in command for command in steps.take("pip")] == [True, False]


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (MISSING, "numba has no ready-made package for Python 3."),
        (UNREACHABLE + "x" * 5000 + MISSING, "Check the network"),
        ("Retrying (Retry(total=4)) [SSL: CERTIFICATE_VERIFY_FAILED]\n" + MISSING, "certificate"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("OSError: [WinError 5] Access is denied: 'Qt6Core.dll'", "Close any open"),
        ("this system does not have Windows Long Path support enabled", "too long"),
        ("something new", "lines above"),
    ],
    ids=["wheel", "network", "proxy", "disk", "in use", "long path", "unknown"],
)
def test_a_failure_names_its_own_cause(steps, output, cause):
    steps.failures = {"pip": output}
    with pytest.raises(run.SetupError) as raised:
        run.provide_environment("")
    advice = str(raised.value).splitlines()[-1]
    assert cause in advice
    assert ("network connection" in advice) == (cause == "Check the network")


def test_real_pip_s_report_of_a_missing_wheel_is_understood(tmp_path):
    pytest.importorskip("pip")
    pip = [sys.executable, "-m", "pip", "download", "--no-index", "--disable-pip-version-check"]
    output = run.step("Trying", [*pip, "-d", str(tmp_path), "svmstudio-absent>=1"])
    assert "svmstudio-absent has no ready-made package" in run.diagnose(output)


def test_a_folder_that_only_claims_to_be_writable_is_not_used(checkout, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    assert run.environment_folder() == checkout / ".venv"
    for name in ("LOCALAPPDATA", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    monkeypatch.setattr(Path, "write_bytes", refuse)
    assert run.environment_folder().parent == tmp_path / "cache"


@pytest.mark.parametrize(
    ("arguments", "module", "extras"),
    [
        (["my data.csv", "-C", "5"], ["svmstudio", "my data.csv", "-C", "5"], ""),
        (["--test", "-k", "a or b"], ["pytest", "-k", "a or b"], "test"),
        (["--bundle"], ["bundle.build"], "bundle"),
    ],
)
def test_each_mode_gets_its_libraries_and_its_arguments(monkeypatch, arguments, module, extras):
    started = []
    monkeypatch.setattr(run.shutil, "which", lambda name: name)
    monkeypatch.setattr(run, "provide_system_libraries", lambda _: None)
    monkeypatch.setattr(run, "provide_environment", lambda extras: f"python with {extras}")
    monkeypatch.setattr(run, "run", lambda command, *_: started.append(command) or 7)
    assert run.main(arguments) == 7
    assert started == [[f"python with {extras}", "-m", *module]]


def test_a_command_s_status_is_passed_on(tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    assert run.run([sys.executable, "-c", "raise SystemExit(3)"], tmp_path) == 3


def test_an_old_python_is_told_so():
    script = (
        "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('run.py', {}, '__main__')"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 2 and "needs Python 3.11 or later" in result.stderr

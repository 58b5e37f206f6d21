"""Only their owner can read the files that the app keeps for itself."""

import os
import stat
from pathlib import Path

import pytest

from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.course.format import writing
from svmstudio.data.writers.atomic import write_atomically
from tests.support.processes import python
from tests.support.scenes import sample

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes.")

# Saves a scene, an answer, the preferences and an error, and then quits.
USER = """
import os, sys
from PySide6.QtCore import QTimer
from svmstudio.app.cli.main import main
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.workbench.session.error_log import report_failure
from svmstudio.app.run import app
def use(window, *_):
    window.autosaver.save_now()
    window.session.set_homework(work=HandIn("A student"))
    report_failure(ValueError())
    QTimer.singleShot(0, window.close)
app.apply_launch_options = use
os.umask(0)
sys.exit(main([]))
"""


def own_files(home):
    paths = Path(home).rglob("*")
    return [path for path in paths if "svmstudio" in path.relative_to(home).parts]


def readable_by_others(home):
    return [path.name for path in own_files(home) if path.stat().st_mode & 0o077]


def test_new_files_are_private_and_old_ones_are_made_so(environment):
    environment["QT_QPA_PLATFORM"], home = "offscreen", environment["HOME"]
    assert python(environment, "-c", USER).returncode == 0
    names = {path.name for path in own_files(home)}
    assert names >= {"answers.json", "preferences.json", "errors.log"}
    assert readable_by_others(home) == []
    for path in own_files(home):
        path.chmod(0o755)
    assert python(environment, "-c", USER).returncode == 0
    assert readable_by_others(home) == []


def test_a_private_file_is_private_while_it_is_written(tmp_path, monkeypatch):
    (path := tmp_path / "old.json").touch()
    path.chmod(0o644)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda file: modes.append(os.fstat(file).st_mode))
    write_atomically(path, b"{}", private=True)
    assert stat.S_IMODE(modes[0]) == stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_file_that_a_link_points_to_is_left_alone(tmp_path):
    (shared := tmp_path / "shared.txt").touch()
    shared.chmod(0o644)
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "link").symlink_to(shared)
    AutosaveStore(tmp_path / "work")
    assert stat.S_IMODE(shared.stat().st_mode) == 0o644


def test_only_an_automatic_save_is_written_for_its_owner(tmp_path, monkeypatch):
    flags = []

    def scene_file(scene, for_owner, real=writing.scene_file):
        flags.append(for_owner)
        return real(scene, for_owner)

    monkeypatch.setattr(writing, "scene_file", scene_file)
    store = AutosaveStore(tmp_path)
    store.save(store.new_path("scene"), sample("xor"))
    writing.save_document(tmp_path / "shared.json", sample("xor"))
    assert flags == [True, False]

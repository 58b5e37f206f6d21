"""Saving, autosave and what comes back."""

import os
import subprocess
import sys

import pytest

from svmstudio.documents.preferences import read_preferences
from svmstudio.documents.reading import read_stored
from svmstudio.documents.scenes import scene_file
from svmstudio.ui.lessons import playing
from svmstudio.ui.memory import Memory, remembered_desk
from svmstudio.ui.shelf import Shelf
from tests.scenes import sample

# Adds a point at every tick, and says so each time that the autosave has been written.
EDITOR = """
import sys
import numpy as np
from PySide6.QtCore import QTimer
from svmstudio.cli.main import main
from svmstudio.scene import edits
from svmstudio.ui import app, memory
stage, write = app.stage, memory.write_atomically
def staged(window, *rest):
    studio, timer, drag = window.studio, QTimer(window, interval=20), object()
    print(len(studio.scene.points), flush=True)
    add = lambda scene: edits.add_points(scene, np.random.rand(1, 2), 0)
    timer.timeout.connect(lambda: studio.edit("Spray", add, drag, True))
    timer.start()
    memory.write_atomically = lambda *a: (write(*a), print(a[1].count(b"\\n  ["), flush=True))
app.stage = staged
main([])
"""


def test_work_comes_back_after_a_kill_in_the_middle_of_a_drag(tmp_path):
    homes = ("HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")
    environment, runs = os.environ | dict.fromkeys(homes, str(tmp_path)), []
    for _ in range(2):
        command = [sys.executable, "-c", EDITOR]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
            runs.append([int(process.stdout.readline()) for _ in range(3)])
            process.kill()
    (start, first, second), (resumed, _, _) = runs
    assert start == 90 < first < second <= resumed
    assert second - first < 100  # ticks of 20 ms, so under two seconds of edits


@pytest.fixture
def remembering(launch, tmp_path):
    def remembering(scene=None):
        shelf = Shelf(tmp_path / "work")
        app = launch(scene or shelf.resume())
        return app, Memory(app.window, shelf, tmp_path / "preferences.json", saved=True)

    return remembering


def test_two_windows_both_come_back(remembering):
    windows = [remembering(sample("xor")), remembering(sample("circles"))]
    for app, memory in windows:
        app.window.activateWindow()
        app.click((0.2, 0.3))
        memory.close()
    again = [remembering(), remembering(), remembering()]
    assert sorted(len(app.scene.points) for app, _ in again) == [5, 90, 101]
    assert len(again[0][0].window.earlier_work()) == 1
    for _, memory in again:
        memory.close()


def test_a_lesson_never_takes_the_place_of_the_work_or_the_layout(remembering, tmp_path):
    app, memory = remembering(sample("xor"))
    app.click((0.2, 0.3))
    app.key("Ctrl+3", "Ctrl+=", "Ctrl+T")
    playing.begin_course(app.studio, "smo")
    app.key("F5")
    memory.close()
    shelf = Shelf(tmp_path / "work")
    assert len(shelf.resume().points) == len(shelf.draft().steps[0].scene.points) == 5
    desk = remembered_desk(read_preferences(tmp_path / "preferences.json"))
    assert (desk.tab, desk.text_scale, desk.second, desk.settings_open) == (
        "Kernel",
        1.15,
        None,
        True,
    )


def test_a_damaged_save_is_put_aside_and_a_newer_one_left_alone(tmp_path):
    good = scene_file(sample("xor"))
    newer = good.replace(b'"version": 1', b'"version": 2')
    for age, content in enumerate((good, good[:200], newer)):
        (path := tmp_path / f"scene-{age}.json").write_bytes(content)
        os.utime(path, (age, age))
    shelf = Shelf(tmp_path)
    assert len(shelf.resume().points) == 4 and shelf.damaged.read_bytes() == good[:200]
    assert (tmp_path / "scene-2.json").read_bytes() == newer


@pytest.mark.parametrize(
    "content",
    [
        "",
        "[1]",
        '{"format": "svmstudio-preferences", "version": 1, "tab": "x", "text_scale": 1e9, '
        '"recent": [1]}',
    ],
)
def test_damaged_preferences_give_the_usual_ones(tmp_path, content):
    (tmp_path / "preferences.json").write_text(content)
    desk = remembered_desk(read_preferences(tmp_path / "preferences.json"))
    assert (desk.tab, desk.text_scale, desk.recent) == ("Solver", 1, ())


def test_a_folder_that_cannot_be_written_is_reported_once(remembering, tmp_path):
    (tmp_path / "work").write_text("a file is in the way")
    app, memory = remembering()
    app.click((0.2, 0.3))
    app.until(lambda: "cannot be kept automatically" in app.status)
    memory.close()


def test_save_overwrites_only_the_file_of_these_points(app, tmp_path):
    path = tmp_path / "é a.json"
    app.key("Ctrl+S")
    app.answer(path)
    app.until(lambda: app.studio.desk.recent == (path,))
    app.click((0, 2))
    app.key("Ctrl+S")
    app.until(lambda: "Saved" in app.status)
    saved = app.scene
    app.press("Clear")
    app.key("Ctrl+S")
    app.answer(tmp_path / "other.json")
    app.until(lambda: "Saved other" in app.status)
    assert scene_file(read_stored(path)) == scene_file(saved)
    app.key("Ctrl+O")
    app.answer(path)
    app.until(lambda: len(app.scene.points) == 91)
    app.key("Ctrl+Z")
    assert not len(app.scene.points)


def test_edited_points_and_a_draft_outlast_whatever_replaces_them(remembering, tmp_path):
    app, memory = remembering(sample("xor"))
    app.click((0.2, 0.3))
    app.key("Ctrl+T")
    app.until(lambda: list((tmp_path / "work").glob("lesson-*.json")))
    playing.begin_course(app.studio, "smo")
    app.press("Edit")
    memory.close()
    kept = {text.partition(" (")[0]: path for text, path in Shelf(tmp_path / "work").others()}
    assert kept.keys() == {"XOR, four points", "My lesson", "Overlapping", "SMO, step by step"}
    assert len(read_stored(kept["XOR, four points"]).points) == 5

"""What is saved automatically, and what comes back."""

import errno
import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QLockFile
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.app.saving.autosave_store import AutosaveStore
from svmstudio.app.saving.preference_saver import PreferenceSaver
from svmstudio.app.saving.preferences import read_preferences, state_from_preferences
from svmstudio.classroom.playing import playback
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.reading import open_document
from svmstudio.data.scene_files.scenes import scene_file
from svmstudio.data.tables import limits
from svmstudio.views.data.opening import open_path
from tests.support.lesson_driver import cue_of
from tests.support.scenes import sample

# Adds a point at every tick, and says so each time that the autosave has been written.
EDITOR = """
import sys
import numpy as np
from PySide6.QtCore import QTimer
from svmstudio.app.cli.main import main
from svmstudio.scene.document import edits
from svmstudio.app.saving import autosave_store
from svmstudio.app.run import app
stage, write = app.apply_launch_options, autosave_store.write_atomically
def staged(window, *rest):
    session, timer, drag = window.session, QTimer(window, interval=20), object()
    print(len(session.scene.points), flush=True)
    add = lambda scene: edits.add_points(scene, np.random.rand(1, 2), 0)
    timer.timeout.connect(lambda: session.edit("Spray", add, drag, True))
    timer.start()
    def write_and_report(path, content, private):
        write(path, content, private)
        print(content.count(b"\\n  ["), flush=True)
    autosave_store.write_atomically = write_and_report
app.apply_launch_options = staged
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
    assert start == 20 < first < second <= resumed
    assert second - first < 100  # ticks of 20 ms, so under two seconds of edits


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "work"


@pytest.fixture
def remembering(launch, folder):
    return lambda scene=None: launch(scene, store=AutosaveStore(folder))


@pytest.fixture
def disk(monkeypatch, folder):
    """While `disk.full`, no file in the autosave folder can be written. It counts the tries."""

    class Disk:
        full, refused = False, 0

    def replace(source, target, real=os.replace):
        if Disk.full and target.parent == folder:
            Disk.refused += 1
            raise OSError(errno.ENOSPC, "No space left on device")
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    return Disk


def saved_in(folder):
    return [open_document(path).content for path in sorted(folder.glob("*-*.json"))]


def test_two_windows_both_come_back(remembering):
    for app in [remembering(sample("xor")), remembering(sample("circles"))]:
        app.click((0.2, 0.3))
        app.close()
    again = [remembering(), remembering(), remembering()]
    assert sorted(len(app.scene.points) for app in again) == [5, 90, 101]
    assert [save.is_open_elsewhere for save in again[0].autosaver.saves()].count(True) == 1


def test_a_lesson_never_takes_the_place_of_the_work_or_the_layout(remembering, folder, tmp_path):
    app = remembering(sample("xor"))
    preferences = PreferenceSaver(app.session, tmp_path / "preferences.json")
    app.click((0.2, 0.3))
    app.key("Ctrl+3", "Ctrl+=", "Ctrl+T")
    playback.begin_course(app.session, "smo")
    app.key("P")
    app.click((0.2, 0.3))
    app.key("F5")
    preferences.close("")
    app.close()
    store = AutosaveStore(folder)
    assert len(store.resume()[0].points) == len(store.draft().steps[0].scene.points) == 5
    state = state_from_preferences(read_preferences(tmp_path / "preferences.json"))
    assert state.preferences.text_scale == 1.15
    assert state.layout.view == "similarity"
    assert state.layout.pane_open
    assert state.layout.settings_open


def test_only_a_damaged_save_is_put_aside(tmp_path, monkeypatch):
    good = scene_file(sample("xor"))
    newer, large = good.replace(b'"version": 3', b'"version": 9'), scene_file(sample("moons"))
    for age, content in enumerate((good, good[:200], newer, large)):
        (path := tmp_path / f"scene-{age}.json").write_bytes(content)
        os.utime(path, (age, age))
    monkeypatch.setattr(limits, "MAX_BYTES", len(large) - 1)
    store = AutosaveStore(tmp_path)
    assert len(store.resume()[0].points) == 4
    assert [path.read_bytes() for path in tmp_path.glob("*.damaged")] == [good[:200]]
    for note, words in zip(store.notes, ("too large", "newer", "damaged"), strict=True):
        assert words in note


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
    state = state_from_preferences(read_preferences(tmp_path / "preferences.json"))
    assert state.layout.view == "summary"
    assert state.preferences.text_scale == 1
    assert not state.files.recent


def test_a_failed_autosave_is_retried_and_its_warning_stays_until_it_works(
    remembering, disk, folder
):
    app, disk.full = remembering(sample("xor")), True
    app.click((0.2, 0.3))
    app.until(lambda: app.all("Autosave warning"))
    app.key("R", "Esc", "F5")
    app.until(lambda: disk.refused > 1)  # It tried again, with no further edit.
    assert str(folder) in cue_of(app)
    app.key("Esc")
    (warning,) = app.all("Autosave warning")
    assert str(folder) in warning.text()
    disk.full = False
    app.until(lambda: not app.all("Autosave warning"))
    assert [len(scene.points) for scene in saved_in(folder)] == [5]


def test_a_failed_autosave_is_tried_again_on_quitting(remembering, disk, folder):
    app, disk.full = remembering(sample("xor")), True
    app.click((0.2, 0.3))
    app.press("Clear")  # The points that were replaced are still owed a save too.
    app.click((0.2, 0.3))
    app.until(lambda: app.all("Autosave warning"))
    disk.full = False
    assert app.window.close()
    assert sorted(len(scene.points) for scene in saved_in(folder)) == [1, 5]


def test_quitting_asks_before_it_loses_work(remembering, disk, tmp_path):
    app, disk.full = remembering(sample("xor")), True
    app.click((0.2, 0.3))
    assert not app.window.close() and "“XOR, four points” (5 points)" in app.question
    app.reply("Cancel")
    assert not app.window.close()
    app.reply("Save as…")
    app.answer(tmp_path / "rescued.json")
    app.until(lambda: not app.window.isVisible())
    assert len(open_document(tmp_path / "rescued.json").content.points) == 5
    app.window.show()
    app.click((0.5, 0.3))
    app.window.close()
    app.reply("Quit without saving")
    assert not app.window.isVisible()


def test_work_is_restored_from_a_folder_that_cannot_be_written(remembering, disk, monkeypatch):
    app = remembering(sample("xor"))
    app.click((0.2, 0.3))
    app.close()
    disk.full = True
    monkeypatch.setattr(QLockFile, "tryLock", lambda *_: False)
    app = remembering()
    assert len(app.scene.points) == 5
    app.until(lambda: app.all("Autosave warning"))


def test_a_lesson_that_would_not_open_again_is_refused(remembering, folder, tmp_path, monkeypatch):
    app = remembering(sample("moons"))
    monkeypatch.setattr(limits, "MAX_BYTES", 12_000)
    app.key("Ctrl+T")
    app.until(lambda: list(folder.glob("lesson-*.json")))
    app.press("Add this scene as a step")
    app.press("Add this scene as a step")
    app.until(lambda: app.all("Autosave warning"))
    assert "too large" in app.find("Autosave warning").text()
    app.press("Save…")
    app.answer(tmp_path / "big.json")
    app.until(lambda: "impossible to open it again" in app.status)
    assert not (tmp_path / "big.json").exists() and AutosaveStore(folder).draft()
    app.press("Remove")
    app.press("Remove")
    app.until(lambda: not app.all("Autosave warning"))


def test_edited_points_and_a_draft_outlast_whatever_replaces_them(remembering, folder):
    app = remembering(sample("xor"))
    app.click((0.2, 0.3))
    app.key("Ctrl+T")
    playback.begin_course(app.session, "smo")
    app.menu("Edit this lesson")
    app.close()
    kept = {save.label.partition(" (")[0]: save.path for save in AutosaveStore(folder).saves()}
    assert kept.keys() == {"XOR, four points", "My lesson", "Two groups", "SMO, step by step"}
    assert len(open_document(kept["XOR, four points"]).content.points) == 5


def test_no_drawing_is_ever_deleted_to_make_room(remembering, folder):
    app = remembering(sample("xor"))
    for index in range(25):
        app.click((0.2 + index / 50, 0.3))
        app.press("Clear")
    app.close()
    remembering().close()
    assert sum(len(scene.points) > 0 for scene in saved_in(folder)) == 25


def test_notes_without_points_are_kept(remembering, folder):
    app = remembering(sample("xor"))
    app.press("Clear")
    app.menu("Notes")
    QTest.keyClicks(QApplication.focusWidget(), "only words")
    app.press("Samples")
    app.press("Circles")
    app.close()
    assert "only words" in [scene.notes for scene in saved_in(folder)]


@pytest.mark.parametrize("how", ["earlier work", "paste"])
def test_work_that_is_opened_during_a_lesson_leaves_it_and_is_saved(
    remembering, folder, tmp_path, how
):
    app = remembering()
    playback.begin_course(app.session, "slack")
    if how == "paste":
        QGuiApplication.clipboard().setText("u,v,k\n1,2,a\n3,1,b\n2,5,a\n7,3,b\n")
        app.key("Ctrl+V")
    else:
        (tmp_path / "old.json").write_bytes(scene_file(sample("xor")))
        open_path(app.session, tmp_path / "old.json", own=False)
    app.until(lambda: len(app.scene.points) == 4 and not app.session.state.playback.lesson)
    app.key("PgDown")
    app.close()
    assert len(remembering().scene.points) == 4


def test_what_is_typed_or_drawn_in_a_lesson_can_be_had_back(remembering, folder):
    app = remembering()
    playback.begin(app.session, Lesson("Two", (Step(sample("xor")), Step(sample("moons")))))
    app.click((0.2, 0.3))
    app.menu("Notes")
    QTest.keyClicks(QApplication.focusWidget(), "ask about C")
    app.key("PgDown", "PgUp")
    assert (app.scene.notes, len(app.scene.points)) == ("ask about C", 4)
    assert "Undo brings" in app.status
    app.key("Ctrl+Z")
    assert len(app.scene.points) == 5
    app.key("Ctrl+R", "Ctrl+W")
    app.close()
    assert {(scene.notes, len(scene.points)) for scene in saved_in(folder)} == {("ask about C", 5)}


def test_a_removed_step_stays_in_earlier_work(remembering, folder):
    app = remembering(sample("xor"))
    app.key("Ctrl+T")
    app.press("Add this scene as a step")
    QTest.keyClicks(app.find("Step text"), "second thoughts")
    app.press("Remove")
    app.close()
    lessons = (work for work in saved_in(folder) if isinstance(work, Lesson))
    assert sorted(lesson.steps[-1].text for lesson in lessons) == ["", "second thoughts"]

"""Opening and saving the user's own files, and quitting while one is being written."""

import json
import os

import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from svmstudio.course.format.reading import open_document
from svmstudio.data.scene_files.fields import MAX_TEXT_LENGTH
from svmstudio.data.scene_files.scenes import scene_file
from tests.support.driver import LEFT, PLAIN
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table

TABLE = "Größe,Gewicht,Art\n1,2,süß\n3,1,sauer\n2,5,süß\n7,3,sauer\n"


def opened(app, path, content):
    path.write_bytes(content)
    app.drop(path)
    app.until(lambda: app.session.state.files.recent[:1] == (path,))
    return path


def test_save_overwrites_only_the_file_of_these_points(app, tmp_path):
    path = tmp_path / "é a.json"
    app.key("Ctrl+S")
    app.answer(path)
    app.until(lambda: app.session.state.files.recent == (path,))
    app.click((0, 2))
    app.key("Ctrl+S")
    app.until(lambda: "Saved" in app.status)
    saved = app.scene
    app.press("Clear")
    app.key("Ctrl+S")
    app.answer(tmp_path / "other.json")
    app.until(lambda: "Saved other" in app.status)
    assert scene_file(open_document(path).content) == scene_file(saved)
    app.key("Ctrl+O")
    app.answer(path)
    app.until(lambda: len(app.scene.points) == 91)
    app.key("Ctrl+Z")
    assert not len(app.scene.points)


def test_saving_asks_before_it_overwrites_a_file_that_changed_on_disk(app, tmp_path):
    path = opened(app, tmp_path / "shared.json", scene_file(sample("xor")))
    before, theirs = path.stat(), path.read_bytes().replace(b"four points", b"FOUR POINTS")
    path.write_bytes(theirs)
    os.utime(
        path, ns=(before.st_atime_ns, before.st_mtime_ns)
    )  # The size and the time are the same.
    app.click((0.2, 0.3))
    app.key("Ctrl+S")
    app.reply("Cancel")
    app.until(app.window.isActiveWindow)
    assert path.read_bytes() == theirs
    app.key("Ctrl+S")
    app.reply("Replace the file")
    app.until(lambda: "Saved shared.json" in app.status and app.window.isActiveWindow())
    app.click((0.5, 0.3))
    app.key("Ctrl+S", "Ctrl+S")  # Its own saves are not changes.
    app.settle()
    assert not app.question and len(open_document(path).content.points) == 6


@pytest.mark.parametrize("command", ["Save as", "Points with", "The model, for"])
def test_nothing_is_saved_over_the_data_file(app, tmp_path, command):
    path = opened(app, tmp_path / "mine.csv", TABLE.encode())
    app.menu(command)
    app.answer(path)
    app.settle()
    assert "overwrite the input" in app.status and path.read_bytes() == TABLE.encode()


def test_a_point_too_far_out_to_be_opened_again_is_refused(app):
    app.wheel((0, 0), -2000)
    app.click(app.scene.view.size / 4)
    assert len(app.scene.points) == 90 and "Use smaller units" in app.status


@pytest.mark.parametrize(
    ("form", "name"), [("GIF of a sweep of C", "a.gif"), ("PNG picture", "a.png")]
)
def test_quitting_waits_for_an_export(launch, tmp_path, form, name):
    app = launch(sample("xor"), size=(700, 500))
    app.key("Ctrl+E")
    app.find("Format").setCurrentText(form)
    app.press("Save…")
    app.answer(tmp_path / name)
    app.window.close()
    app.until(lambda: not app.window.isVisible())
    with Image.open(tmp_path / name) as picture:
        assert picture.n_frames > 1 or name == "a.png"


def test_the_window_stays_open_if_the_last_save_fails(app, tmp_path):
    (folder := tmp_path / "gone").mkdir()
    path = opened(app, folder / "a.json", scene_file(sample("xor")))
    path.unlink()
    folder.rmdir()
    app.key("Ctrl+S")
    app.window.close()
    app.settle()
    assert app.window.isVisible() and "Cannot write a.json" in app.status


def test_a_table_names_its_encoding_and_can_be_read_in_another(app, tmp_path):
    opened(app, tmp_path / "old.csv", TABLE.encode("cp850"))
    app.click(app.scene.view.centre)
    assert "not in UTF-8" in app.find("Notes on the file").text()
    app.choose("Encoding", "cp1251 (Cyrillic)")
    app.until(lambda: "cp1251" in app.find("Notes on the file").text())
    assert "Größe" not in app.scene.axes
    app.choose("Encoding", "cp850 (Western European, DOS)")
    app.until(lambda: app.scene.axes == ("Größe", "Gewicht"))
    app.press("Dismiss")
    assert not app.all("Notes on the file")


def test_a_scene_with_one_bad_byte_says_so_and_can_be_read_as_utf_8(app, tmp_path):
    content = '{"format": "svmstudio-scene", "version": 1, "title": "Größe", "notes": "a?b"}'
    opened(app, tmp_path / "a.json", content.encode().replace(b"?", b"\x81"))
    assert app.session.state.files.opened.encoding in app.find("Notes on the file").text()
    app.choose("Encoding", "utf-8 (Unicode)")
    app.until(lambda: app.scene.title == "Größe")
    assert app.scene.notes == "a\ufffdb" and "1 character" in app.find("Notes on the file").text()


def test_a_misspelt_lesson_opens_with_a_warning(app, tmp_path):
    steps = [{"view": "lfit", "tab": "solver", "scene": {"sample": {"name": "xor"}}}]
    lesson = {"format": "svmstudio-lesson", "version": 1, "steps": steps}
    opened(app, tmp_path / "a.json", json.dumps(lesson).encode())
    warning = app.find("Notes on the file").text()
    assert (
        app.session.state.playback.lesson
        and "mean 'lift'" in warning
        and "mean 'Solver'" in warning
    )


def test_a_text_that_is_too_long_is_refused_and_not_cut(app):
    app.menu("Notes")
    QTest.keyClicks(QApplication.focusWidget(), "mine")
    QGuiApplication.clipboard().setText("x" * MAX_TEXT_LENGTH)
    app.key("Ctrl+V")
    assert app.scene.notes == "mine" and "100,000 characters" in app.status


def test_taking_back_a_change_to_a_lesson_loses_no_words(app):
    app.key("Ctrl+T")
    QTest.keyClicks(app.find("Step text"), "careful words")
    app.press("Take back")
    app.press("Take back")
    assert not app.session.state.authoring.draft.steps
    app.press("Put back")
    app.press("Put back")
    assert app.find("Step text").toPlainText() == "careful words"


def test_saving_asks_before_it_drops_what_was_not_understood(app, tmp_path):
    content = scene_file(sample("xor")).replace(b'"notes": ""', b'"nots": "long notes"')
    path = opened(app, tmp_path / "a.json", content)
    app.drop(tmp_path / "absent.csv")
    app.until(lambda: "no such file" in app.status)
    assert "'nots'" in app.find("Notes on the file").text()
    app.key("Ctrl+S")
    app.until(lambda: "were ignored" in app.question)
    app.reply("Cancel")
    assert path.read_bytes() == content


def test_in_the_editor_save_writes_the_lesson_to_its_own_file(app, tmp_path):
    lesson = {"format": "svmstudio-lesson", "version": 1, "steps": [{"text": "{margn}"}]}
    path = opened(app, tmp_path / "week 2.json", json.dumps(lesson).encode())
    assert "Did you mean {margin}?" in app.find("Notes on the file").text()
    app.menu("Edit this lesson")
    QTest.keyClicks(app.find("Step title"), "New title")
    app.key("Ctrl+S")
    app.until(lambda: "Saved week 2.json" in app.status)
    assert open_document(path).content.steps[0].title == "New title"


def test_a_click_on_a_chart_that_awaits_repainting_uses_the_new_table(launch):
    app = launch(scene_of_table(patients_csv(30), "all"), view="columns")
    chart = app.find("Pairs of columns chart")
    app.settle()
    cell = max(chart.painted.plot.targets, key=lambda target: target[1])[0]
    pixel = app.pixel(cell.centre, chart)
    app.session.edit("Open", lambda _: scene_of_table(TABLE))
    QTest.mouseClick(chart.viewport(), LEFT, PLAIN, pixel)
    app.settle()
    assert len(app.scene.points) == 4 and app.scene.points.max() == 7

"""What a saved lesson keeps: its id, the ids of its options and points, and no private notes."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QFileDialog

from svmstudio.app.cli.main import main
from svmstudio.course.format.reading import open_document
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.scene.document import edits
from svmstudio.scene.document.scene import Scene
from tests.support.lesson_driver import begin, write
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table

ANSWERS = [{"text": "Red"}, {"text": "Green", "right": True}, {"text": "Blue"}]
STEP = {
    "scene": {"notes": "For everyone", "points": [[0, 0, 0], [1, 0, 0], [2, 1, 1], [3, 1, 1]]},
    "exercise": {"question": "Which?", "answers": ANSWERS},
}


def edit_file(app, path):
    app.drop(path)
    app.until(lambda: app.session.state.playback.lesson)
    app.menu("Edit this lesson")


@pytest.fixture
def week(app, tmp_path):
    """A lesson of version 3, which is open in the editor."""
    lesson = {"format": "svmstudio-lesson", "version": 3, "id": "week-1", "steps": [STEP]}
    (path := tmp_path / "week.json").write_text(json.dumps(lesson))
    edit_file(app, path)
    return path


def saved(app, path):
    app.until(lambda: f"Saved {path.name}" in app.status)
    app.session.show_status("")
    return open_document(path).content


def save_again(app, path):
    app.key("Ctrl+S")
    return saved(app, path)


def save_first(app, path):
    app.press("Save…")
    app.answer(path)
    return saved(app, path)


@pytest.mark.parametrize(
    ("reply", "is_kept"), [("Save as a new lesson", False), ("Save as a correction", True)]
)
def test_save_as_asks_whether_the_lesson_keeps_its_id(app, week, tmp_path, reply, is_kept):
    write(app, "Step title", "Changed")
    app.menu("Save as")
    app.reply(reply)
    app.window.findChild(QFileDialog).selectFile("next.json")  # It suggests the old file.
    app.answer(path := tmp_path / "next.json")
    key = saved(app, path).key
    assert (key == "week-1") == is_kept
    app.press("Take back")
    assert save_again(app, path).key == key
    assert open_document(week).content.key == "week-1"


def test_a_new_lesson_that_was_not_written_leaves_the_id_alone(app, week, tmp_path):
    app.menu("Save as")
    app.reply("Save as a new lesson")
    app.window.findChild(QFileDialog).reject()
    assert app.session.state.authoring.draft.key == "week-1"


def test_saving_a_file_under_another_title_asks_each_time(app, week):
    write(app, "Lesson title", "2")
    app.key("Ctrl+S")
    app.reply("Save as a correction")
    assert saved(app, week).key == "week-1"
    app.until(app.window.isActiveWindow)
    write(app, "Step title", "b")
    assert save_again(app, week).key == "week-1"
    write(app, "Lesson title", "b")
    app.key("Ctrl+S")
    assert "new lesson, or a correction" in app.question


def test_a_lesson_is_asked_about_only_once_it_has_been_in_a_file(app, tmp_path):
    app.key("Ctrl+T")
    save_first(app, tmp_path / "a.json")
    app.press("Save…")
    assert "new lesson, or a correction" in app.question


def test_each_copy_of_a_course_lesson_has_its_own_id_and_file(app, tmp_path):
    keys = {"xor"}
    for name in ("a.json", "b.json"):
        begin(app, "xor", 0)
        app.menu("Edit this lesson")
        app.key("Ctrl+S")
        app.answer(tmp_path / name)
        keys.add(saved(app, tmp_path / name).key)
    assert len(keys) == 3


def marks_of_each_choice(lesson, capsys):
    paths = [lesson.with_name(f"student {choice}.json") for choice in range(3)]
    for choice, path in enumerate(paths):
        work = [{"lesson": "week-1", "step": "1", "submitted": {"choice": choice}}]
        path.write_text(json.dumps({"format": "svmstudio-hand-in", "version": 1, "work": work}))
    assert main(["grade", str(lesson), *map(str, paths)]) == 0
    return [row["mark"] for row in csv.DictReader(capsys.readouterr().out.splitlines())]


@pytest.mark.parametrize(
    "button", ["Remove answer 1", "Remove answer 3", "Move answer 2 up", "Move answer 3 up"]
)
def test_old_hand_ins_keep_their_marks_when_the_options_change(app, week, capsys, button):
    app.press("Exercise")
    app.press(button)
    texts = [reply.text for reply in save_again(app, week).steps[0].exercise.replies]
    assert texts != ["Red", "Green", "Blue"]
    assert marks_of_each_choice(week, capsys) == ["0", "1", "0"]


def test_a_new_option_never_takes_the_id_of_one_that_was_removed(app, week, capsys):
    app.press("Exercise")
    app.press("Remove answer 3")
    save_again(app, week)
    edit_file(app, week)
    app.press("Add an answer")
    app.until(lambda: app.all("Answer 3 is right"))
    app.press("Answer 3 is right")
    assert save_again(app, week).steps[0].exercise.replies[2].is_right
    assert marks_of_each_choice(week, capsys) == ["0", "1", "0"]


def test_a_new_point_never_takes_the_number_of_one_that_was_removed(app, week):
    app.session.edit("Delete", lambda scene: edits.delete_points(scene, np.array([0, 3])))
    app.press("Use this scene")
    save_again(app, week)
    edit_file(app, week)
    app.click((1.5, 0.2))
    app.session.select([2])
    app.press("Use this scene")
    opening = save_again(app, week).steps[0].snapshots[0]
    assert opening.numbered.numbers.tolist() == [1, 2, 4]
    assert opening.selected_rows == [2]


@pytest.mark.parametrize(
    "button", ["Add this scene as a step", "Use this scene", "Add the changes as a stage"]
)
def test_private_notes_never_enter_a_lesson(launch, tmp_path, button):
    scene = replace(sample("xor"), notes="Secret")
    app = launch(replace(scene, pinned=scene))
    app.key("Ctrl+T")
    app.press(button)
    assert save_first(app, tmp_path / "a.json").steps[0].scene.pinned
    assert b"Secret" not in (tmp_path / "a.json").read_bytes()


def test_the_notes_that_a_lesson_already_holds_stay_without_any_that_are_added(app, week):
    app.menu("Notes")
    write(app, "Notes", "Secret")
    app.press("Use this scene")
    assert save_again(app, week).steps[0].scene.notes == "For everyone"


def test_the_credit_for_bundled_data_stays_in_a_lesson(launch, tmp_path):
    scene = BUNDLED["iris"].scene(Scene())
    app = launch(replace(scene, notes=f"{scene.notes} Secret"))
    app.key("Ctrl+T")
    assert save_first(app, tmp_path / "a.json").steps[0].scene.notes == BUNDLED["iris"].credit


def test_a_lesson_holds_no_column_that_its_scenes_do_not_use(launch, tmp_path):
    scene = scene_of_table(patients_csv(30), "age,pressure")
    app = launch(replace(scene, pinned=scene))
    app.key("Ctrl+T")
    save_first(app, tmp_path / "a.json")
    for word in (b"P1003", b"north", b"seen on"):
        assert word not in (tmp_path / "a.json").read_bytes()


def test_showing_a_step_keeps_the_private_notes_of_its_scene(launch):
    app = launch(replace(sample("xor"), notes="Secret"))
    app.key("Ctrl+T")
    app.click((0.1, 0.1))
    app.press("Show its scene")
    assert (len(app.scene.points), app.scene.notes) == (len(sample("xor").points), "Secret")

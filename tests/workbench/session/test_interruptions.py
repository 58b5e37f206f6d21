"""What the user has begun never acts on points that have since changed."""

import numpy as np
from PySide6.QtTest import QTest

from svmstudio.app.api.show_window import edit_in_window
from svmstudio.app.run import app as app_module
from svmstudio.classroom.playing import playback
from svmstudio.course.format.course import outline_of
from svmstudio.course.format.exercises import Exercise, ExerciseKind
from svmstudio.course.format.hand_ins import HandIn
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.step_work import StepWork
from svmstudio.scene.validation.held_out import hold_out
from svmstudio.svm.machines.options import Task
from svmstudio.workbench.commands import columns, editing
from tests.support.lesson_driver import rest
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table


def begin_typing(app, name, text):
    entry = app.find(name)
    entry.setFocus()
    entry.selectAll()
    QTest.keyClicks(entry, text)


def begin_lesson(app, **step):
    playback.begin(app.session, Lesson("A lesson", (Step(sample("moons", 20), **step),)))
    rest(app)


def test_escape_cancels_a_typed_value(app):
    before = app.scene
    begin_typing(app, "Penalty C, typed", "77")
    app.key("Esc")
    app.canvas.setFocus()
    assert app.scene is before and app.find("Penalty C, typed").text() != "77"


def test_a_value_typed_in_a_lesson_stays_in_the_lesson(app):
    before = app.scene
    begin_lesson(app)
    begin_typing(app, "Penalty C, typed", "77")
    app.key("Ctrl+W")
    app.canvas.setFocus()
    assert app.scene is before


def test_the_box_for_a_class_name_closes_when_it_is_left(app):
    for name in ("ill", ""):
        app.key("F2")
        QTest.keyClicks(app.find("Class name"), name)
        app.canvas.setFocus()
        assert not app.all("Class name")
    assert app.scene.classes[0] == "ill"


def test_undoing_a_deletion_never_moves_the_selection_to_another_point(app):
    app.session.select([2])
    app.key("Del")
    app.session.select([9])
    app.key("Ctrl+Z")
    assert not len(app.session.selection)


def test_the_path_survives_deleting_every_point(launch):
    app = launch(sample("moons", 20), view="path")
    app.key("Ctrl+A", "Del")
    assert "There are no points yet" in app.finding


def test_a_refused_edit_is_not_reported_as_done(launch):
    app = launch()
    begin_lesson(app, locks=frozenset({"points"}))
    app.show("points")
    app.press("Add a row")
    assert "locked" in app.status and not len(app.session.selection)
    app.session.set_messages(notice=None)
    app.show("similarity")
    app.press("Design")
    app.press("Shift ↔")
    assert "locked" in app.status


def test_a_refused_task_does_not_open_its_view(app):
    begin_lesson(app, exercise=Exercise(ExerciseKind.WRITTEN, "Why?"))
    view = app.session.state.layout.view
    editing.set_task(app.session, Task.FEATURES)
    assert "keeps its task" in app.status
    assert app.session.state.layout.view == view


def test_only_the_latest_steps_keep_their_undo_lists(app, monkeypatch):
    monkeypatch.setattr(playback, "_MAX_REMEMBERED_STEPS", 2)
    for _ in range(5):
        begin_lesson(app)
    state = app.session.state.playback
    assert len(state.step_histories) == len(state.played_scenes) == 3


def test_escape_shrinks_an_enlarged_view_before_it_ends_a_presentation(launch):
    app = launch(view="gram")
    app.key("F5", "Ctrl+5")
    assert app.session.state.layout.enlarged
    app.key("Esc")
    assert not app.session.state.layout.enlarged
    assert app.session.state.layout.presenting
    app.key("T")
    line = app.scene.guess
    app.drag((-1, -1), (1, 1))
    assert app.scene.guess != line


def test_the_course_continues_where_the_student_left_it(launch):
    app = launch(view="summary")
    first, second = outline_of("margin").exercises
    after_first = outline_of("margin").steps.index(first) + 1
    for solved, text, place in (
        ([first], "Continue lesson 2", ("margin", after_first)),
        ([second], "Continue lesson 2", ("margin", after_first - 1)),
        ([first, second], "Start lesson 3", ("support-vectors", 0)),
    ):
        app.session.set_playback(places={})  # The answers alone may come from another computer.
        app.session.set_homework(work=HandIn("", dict.fromkeys(solved, StepWork(is_ticked=True))))
        assert app.find("Start the course").text() == text
        app.press("Start the course")
        position = app.session.state.playback.lesson
        assert (position.name, position.index) == place
        app.key("Ctrl+W")


def test_show_returns_the_rows_that_were_set_aside(qtbot, monkeypatch):
    scene = sample("moons", 30)
    monkeypatch.setattr(
        app_module, "wait_until_closed", lambda window: window.session.edit("Test", hold_out)
    )
    np.testing.assert_array_equal(edit_in_window(scene).points, scene.points)


def test_a_second_change_of_columns_never_drops_the_first(launch):
    app = launch(scene_of_table(patients_csv(30)))
    app.press("Use more features")
    columns.change_features(app.session, lambda used: used.choice)
    assert "still being read" in app.status
    app.settle()
    assert "ward=east" in app.scene.axes

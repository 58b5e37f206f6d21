"""Playing stages."""

import re

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from svmstudio import fit
from svmstudio.classroom.playing import playback, staging
from svmstudio.classroom.text.pages import page_of
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.reading import open_document
from svmstudio.data.samples.bundled import BUNDLED
from svmstudio.scene.document.scene import Scene
from svmstudio.views.table import open_section
from tests.support.frozen import FROZEN
from tests.support.inspection import clipped_text
from tests.support.lesson_driver import click_on, plain_text, rest, shown
from tests.support.scenes import sample
from tests.support.tables import patients_csv, scene_of_table


@pytest.fixture
def slow_stages(monkeypatch):
    """A stage then runs until the test ends it, however slow the machine is."""
    monkeypatch.setattr(staging, "STAGE_MILLISECONDS", 10_000_000)


def begin(app, name, index=0, stage=0):
    playback.begin_course(app.session, name, index, stage)
    rest(app)


def advance(app, fraction):
    app.session.animator.setCurrentTime(round(fraction * app.session.animator.duration()))


def test_a_stage_ends_by_itself(app):
    begin(app, "penalty", 0, 1)
    app.key("PgDown")
    assert app.session.animator.running
    assert "widens to 1.97" in shown(app) and app.scene.options.C == 0.5


def test_a_stage_s_words_have_its_last_numbers_while_it_still_moves(app, slow_stages):
    begin(app, "penalty", 0, 1)
    app.key("PgDown")
    advance(app, 0.4)
    app.until(lambda: app.frame.scene.options.C < 900)
    app.until(lambda: "With C = 0.5," in plain_text(app.find("Lesson text")))
    assert "widens to 1.97" in plain_text(app.find("Lesson text"))
    assert app.scene.options.C > 1


def test_every_frame_of_a_glide_is_a_real_solution(app, slow_stages):
    begin(app, "penalty", 1, 1)
    app.key("PgDown")
    for fraction in (0.3, 0.6):
        advance(app, fraction)
        app.until(lambda: app.frame.timeline.finished and app.frame.scene.options.C < 9)
        app.catch_up()
        scene = app.frame.scene
        model = fit(scene.points, scene.labels, kernel="linear", C=scene.options.C)
        assert 0.02 < scene.options.C < 9
        assert app.frame.report.values == pytest.approx(
            model.decision_function(scene.points), abs=0.05
        )


def test_a_second_click_finishes_a_stage_and_page_up_undoes_it(app, slow_stages):
    begin(app, "penalty", 0, 1)
    app.key("PgDown")
    advance(app, 0.5)
    app.key("PgDown")
    position = app.session.state.playback.lesson
    assert (position.index, position.stage, app.scene.options.C) == (0, 2, 0.5)
    app.key("PgUp", "PgDown", "PgUp")
    assert app.scene.options.C == 1000 and "widens" not in shown(app)
    assert app.session.history.undo_title is None


def test_the_lecturer_can_take_over_and_then_go_on(app, slow_stages):
    begin(app, "penalty", 1, 1)
    app.key("P", "PgDown")
    app.press("Edit")
    advance(app, 0.5)
    stopped_at = app.scene.options.C
    app.click((-3, -2))
    rest(app)
    assert 0.02 < app.scene.options.C == stopped_at < 10 and len(app.scene.points) == 61
    click_on(app, "PgDown")
    assert (app.scene.options.C, len(app.scene.points)) == (0.02, 60)
    app.key("Ctrl+Z")
    assert (app.scene.options.C, len(app.scene.points)) == (stopped_at, 61)


def test_points_fade_before_they_go(app, slow_stages):
    begin(app, "support-vectors", 1, 1)
    app.key("PgDown")
    advance(app, 0.5)
    markers = [s for s in app.canvas.plot().shapes if len(getattr(s, "coords", ())) == 14]
    assert len(app.scene.points) == 17 and markers[0].styles[0].fill.startswith("#80")
    app.key("PgDown")
    assert len(app.scene.points) == 3


def test_a_stage_steps_the_solver_and_turns_the_lift(app, slow_stages):
    begin(app, "smo", 4, 2)
    app.key("PgDown")
    advance(app, 0.5)
    app.until(lambda: app.frame.timeline.step == 8)
    begin(app, "lifting", 2, 1)
    app.key("PgDown")
    advance(app, 0.5)
    assert app.session.state.charts.camera.azimuth == pytest.approx(-0.5, abs=0.01)


def test_a_stage_s_number_keeps_its_value_and_that_of_the_thing_to_try_follows_edits(app):
    begin(app, "slack", 1, 4)
    assert re.search(r"slack of 0\..*It is 0\.6\..*is now 1\.6\.", shown(app), re.DOTALL)
    app.drag((0.6, 0.4), (0.8, 0.4))
    assert re.search(r"It is 0\.6\..*is now 1\.6\.", shown(app), re.DOTALL)
    assert re.search(r"which is 1\.(79|8|81) at", shown(app, "Try"))
    app.press("Reset")
    assert "is now 1.6." in shown(app)


def test_the_line_that_a_student_drew_stays_when_the_answer_appears(app):
    begin(app, "margin", 1)
    app.drag((-2, -1.9), (2, 1.9))
    line = app.scene.guess
    click_on(app, "PgDown")
    assert app.scene.guess == line and re.search(r"Your line has 1\.[23]", shown(app))


def test_a_step_shows_only_what_it_has_introduced(app):
    begin(app, "rule", 2, 0)
    assert list(app.figures) == ["training errors"] and not app.window.settings_open
    assert not app.all("Penalty C") and not app.all("Timeline") and "KKT" not in app.status
    app.click((0, 0))
    app.drag((0, 0), (1, 1))
    assert app.scene is app.session.state.playback.lesson.snapshot.scene


def test_the_user_s_own_work_comes_back(app):
    app.click((0, 2))
    own = app.scene
    app.press("Course")
    app.press("4. Slack and the soft margin")
    app.key("PgUp")
    assert app.session.state.playback.lesson.name == "support-vectors"
    app.press("Leave the lesson")
    assert app.scene is own and app.window.pane_open and app.window.settings_open
    app.click((0, 1))
    app.key("Ctrl+Z", "Ctrl+Z")
    assert len(app.scene.points) == len(own.points) - 1


def test_hiding_the_text_leaves_next_where_it_is(app):
    begin(app, "dual", 1)
    place, width = app.find("Next").geometry(), app.canvas.width()
    app.press("Hide text")
    rest(app)
    assert not app.all("Lesson text") and app.canvas.width() > width + 300
    assert app.find("Next").geometry() == place


@pytest.mark.parametrize(("size", "scale"), [((1280, 720), 2.0), ((1024, 640), 1.0)])
def test_no_title_is_cut(launch, size, scale):
    app = launch(size=size, text_scale=scale)
    begin(app, "optimisers", 5)
    assert not list(clipped_text(app.window))


@pytest.mark.parametrize("name", ["lesson-1.json", "lesson-2.json"])
def test_an_earlier_version_plays_whole(app, name):
    app.drop(FROZEN / name)
    app.until(lambda: app.session.state.playback.lesson)
    for step in open_document(FROZEN / name).content.steps:
        rest(app)
        np.testing.assert_array_equal(app.scene.points, step.scene.points)
        assert app.window.pane.isVisible() == bool(step.staging.view)
        if view := step.staging.view:
            is_surface = view == "lift" and step.scene.show.surface
            assert open_section(app.session).name == ("rise" if is_surface else view)
        assert app.session.selection.tolist() == list(step.staging.selection)
        assert bool(app.all("Try")) == bool(step.task) and app.find("Edit").isChecked()
        click_on(app, "PgDown")


def test_a_lesson_s_text_stays_text(app):
    text = r'<img src="x.png"> <a href="y">{__class__}</a> $\def\a{\a}\a$ $\frac{$ \$5'
    playback.begin(app.session, Lesson("<u>", (Step(sample("xor"), text=text),)))
    assert shown(app) == text.replace(r"\$", "$")


def test_a_displayed_equation_has_a_line_to_itself(app):
    playback.begin(app.session, Lesson(steps=(Step(sample("xor"), text="So $$x^2$$. Then"),)))
    assert shown(app) == "So\n\ufffc\nThen"


def test_the_clicker_works_while_an_answer_is_being_typed(app):
    begin(app, "rule", 5)
    app.find("Your answer").setFocus()
    QTest.keyClicks(app.find("Your answer"), "1/2")
    app.key("PgDown", "PgUp")
    assert app.find("Your answer").text() == "1/2"


def test_a_lesson_s_stages_tick_nothing_off_for_the_student(app):
    playback.begin_course(app.session, "penalty")
    rest(app)
    for _ in range(6):
        click_on(app, "PgDown")
    assert app.scene.options.C < 1000 and not app.session.state.guide.tried


def test_the_arrows_move_up_and_down_the_gallery_and_scroll_it(app):
    app.key("Ctrl+L")
    app.settle()
    first = QApplication.focusWidget()
    app.key("Down")
    second = QApplication.focusWidget()
    assert second.x() == first.x() and second.y() > first.y()
    app.key("Up")
    assert first.hasFocus()
    app.key(*["Down"] * 12)
    assert not QApplication.focusWidget().visibleRegion().isEmpty()
    assert first.visibleRegion().isEmpty()


def test_a_step_does_not_record_the_view_of_a_table_that_it_cannot_store(launch):
    app = launch(scene_of_table(patients_csv(30)))
    app.menu("Table")
    app.menu("Add this scene as a step")
    assert app.session.state.authoring.step.snapshots[0].staging.view is None


def test_a_step_on_bundled_data_records_the_view_of_its_columns(launch):
    app = launch(BUNDLED["penguins"].scene(Scene()))
    app.menu("Table")
    app.menu("Add this scene as a step")
    assert app.session.state.authoring.step.snapshots[0].staging.view == "columns"


def test_a_step_records_the_view_of_a_pane_that_was_folded_and_unfolded(app):
    app.press("Kernel")
    app.press("Gram view")
    app.key("]", "]")
    assert app.all("Matrix chart")
    app.key("Ctrl+T")
    assert app.session.state.authoring.step.snapshots[0].staging.view == "gram"


def test_the_gallery_is_deleted_once_even_if_hiding_it_changes_the_session(app):
    app.key("Ctrl+L")
    app.settle()
    tile = QApplication.focusWidget()
    QApplication.instance().focusChanged.connect(app.session.changed)
    app.key("Esc")
    app.until(lambda: not isValid(tile))
    app.key("Ctrl+L")
    assert app.all("Write your own")


def test_a_stage_s_words_keep_their_own_numbers_when_the_student_changes_the_model(launch):
    app = launch()
    playback.begin_course(app.session, "penalty", 0, -1)
    app.type("Penalty C, typed", "1000")
    app.settle()
    *_, (*_, newest) = page_of(app.session, app.session.state.playback.lesson)
    assert newest.is_past
    assert newest.numbers == {"C": "0.5", "margin": "1.97"}

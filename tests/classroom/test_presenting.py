"""A presentation: what the audience sees, the lecturer's tools, and the second display."""

import io
import re
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from svmstudio.app.presenting import presentation_mode
from svmstudio.classroom.playing import playback
from svmstudio.classroom.text.pages import page_of
from svmstudio.course.format.course import course_lesson
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.pictures import StoredPicture
from svmstudio.course.format.reading import open_document
from svmstudio.course.format.stages import Stage
from svmstudio.course.format.staging import Staging
from svmstudio.data.samples.starting import opening_scene
from svmstudio.scene.document.scene import Scene
from svmstudio.scene.engine.frame import Watching
from svmstudio.workbench.commands import class_guesses
from svmstudio.workbench.drawing.export import pixels_of
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.session.state import Mode
from tests.support.driver import LEFT, PLAIN
from tests.support.frozen import FROZEN
from tests.support.lesson_driver import (
    click_on,
    cue_of,
    move_mouse,
    present,
    rest,
    shown,
    slide_text,
    write,
)
from tests.support.scenes import sample

SECRET = "Ask the back row first"


@pytest.fixture
def app(launch):
    app = launch()
    present(app)
    return app


def go(app, name, key, stage=0):
    index = [step.key for step in course_lesson(name).steps].index(key)
    playback.begin_course(app.session, name, index, stage)
    rest(app)


def pixels(widget):
    return np.asarray(pixels_of(widget.grab().toImage())).astype(int)


def projected(app):
    rest(app)
    QApplication.processEvents()
    return np.asarray(pixels_of(app.window.presentation.audience.image)).astype(int)


def own_lesson(notes=SECRET):
    step = Step(sample("xor"), title="Mine", text="Look.", private_notes=notes, task="Drag it.")
    return Lesson(steps=(step,))


def test_the_tools_appear_only_while_the_mouse_is_in_use(app):
    playback.begin(app.session, own_lesson())
    assert slide_text(app) == "Look."
    assert all(each.visibleRegion().isEmpty() for each in app.window.findChildren(QAbstractButton))
    cue_of(app)
    assert app.all("Next") and app.all("Take a detour")
    assert not app.all("Private notes")
    app.window.desk.idle_timer.start(0)
    app.until(lambda: not app.all("Next"))


def test_the_second_display_gets_the_slide_and_none_of_the_notes(app):
    app.window.presentation.project_on(app.window.screen())
    playback.begin(app.session, own_lesson())
    with_notes = projected(app)
    assert app.find("Private notes").text() == SECRET
    assert app.find("Next click").text() == "This is the end."
    assert "0 min so far" in app.find("Clock").text()
    assert shown(app, "Try") == "Drag it."
    playback.begin(app.session, own_lesson("Other words, and many more of them. " * 9))
    assert np.array_equal(projected(app), with_notes)
    assert len(np.unique(with_notes.reshape(-1, 3), axis=0)) > 50


def test_the_audience_follows_a_detour_but_not_into_the_editor(app):
    app.window.presentation.project_on(app.window.screen())
    playback.begin(app.session, own_lesson())
    slide = projected(app)
    app.key("Q")
    detour = projected(app)
    assert detour.shape != slide.shape or (detour != slide).any()
    app.menu("Write a lesson")
    assert np.array_equal(projected(app), detour)


def test_unplugging_the_projector_keeps_the_stage_and_hides_the_notes(app):
    presentation = app.window.presentation
    presentation.project_on(app.window.screen())
    go(app, "lecture-1", "rule/patients", 2)
    class_guesses.choose(app.session, 1)
    state = app.session.state.playback
    assert app.all("Private notes")
    QApplication.instance().screenRemoved.emit(app.window.screen())
    app.until(lambda: presentation.audience is None)
    assert not app.all("Private notes")
    assert app.session.state.playback is state
    assert "Healthy" in slide_text(app)


def test_displays_that_mirror_each_other_count_as_one(monkeypatch):
    boxes = QRect(0, 0, 1440, 900), QRect(0, 0, 1280, 720), QRect(1440, 0, 800, 600)
    screens = [SimpleNamespace(geometry=partial(QRect, box)) for box in boxes]
    monkeypatch.setattr(
        presentation_mode, "QGuiApplication", SimpleNamespace(screens=lambda: screens)
    )
    assert presentation_mode.separate_displays() == [screens[0], screens[2]]


@pytest.mark.parametrize("key", ["U", "X", "A"], ids=["pen", "spotlight", "pointer"])
@pytest.mark.parametrize("part", ["Main plot", "Forces chart", "Picture"])
def test_each_tool_marks_every_kind_of_picture_and_changes_no_point(app, key, part):
    if part == "Picture":
        Image.new("RGB", (40, 30), "white").save(buffer := io.BytesIO(), "PNG")
        step = Step(Scene(), has_plot=False, picture=StoredPicture(buffer.getvalue()))
        playback.begin(app.session, Lesson(steps=(step,)))
    else:
        go(app, "dual", "forces", 2)
    rest(app)
    slide, picture, scene = app.window.desk.slide, app.find(part), app.scene
    before, box = pixels(slide), QRect(picture.mapTo(slide, QPoint()), picture.size())
    app.key(key)
    start, end = box.center(), box.center() + QPoint(30, 20)
    handle = app.window.windowHandle()
    QTest.mousePress(handle, LEFT, PLAIN, start)
    move_mouse(app, slide, end)
    QTest.mouseRelease(handle, LEFT, PLAIN, end)
    changed = (pixels(slide) != before).any(axis=2)
    assert changed[box.top() : box.bottom(), box.left() : box.right()].sum() > 100
    assert changed[2, 2] == (key == "X")
    assert len(app.session.state.pointer.ink) == (key == "U")
    assert app.scene is scene
    app.key("C")
    assert not app.session.state.pointer.ink


def cards(app):
    return " ".join(" ".join(s.lines) for s in app.canvas.plot().shapes if isinstance(s, Card))


def test_pointing_at_a_point_explains_it_unless_that_would_answer_a_question(app):
    go(app, "dual", "lagrangian", 2)
    app.hover(app.scene.points[2])
    assert "support vector that lies exactly on the edge" in cards(app)
    assert "α = 1" in cards(app)
    click_on(app, "PgDown")
    app.hover(app.scene.points[3])
    assert "α" not in cards(app)
    go(app, "rule", "test")
    app.hover(app.scene.points[0])
    assert cards(app).endswith("It is on the correct side of the boundary.")


def test_a_drag_with_the_pointer_says_how_to_move_a_point(app):
    go(app, "dual", "forces", 4)
    app.drag(app.scene.points[0], (0, 0))
    assert "Choose Edit" in cue_of(app)


def test_the_class_s_choice_is_clicked_on_the_slide_and_stands_beside_the_result(app):
    go(app, "support-vectors", "remove", 1)
    words = app.window.desk.slide.words
    QTest.mouseClick(words, LEFT, PLAIN, words.choice_boxes()[1].center().toPoint())
    click_on(app, "PgDown")
    assert re.search(r"Your guess: Narrower ✗\sResult: Wider\sThe margin widens", slide_text(app))


def test_a_slide_neither_shows_nor_changes_the_lecturer_s_own_answers(launch):
    app = launch()
    go(app, "penalty", "give-up")
    app.type("Penalty C, typed", "3")
    work = app.session.state.homework.work
    present(app)
    assert app.scene.options.C == 1000
    click_on(app, "PgDown")
    assert "C = 0.5" in slide_text(app)
    assert app.scene.options.C == 0.5
    app.key("Esc")
    rest(app)
    assert app.scene.options.C == 3
    assert app.session.state.homework.work.steps == work.steps


def test_page_up_hides_an_answer_again_and_sealed_points_stay_sealed(app):
    go(app, "validation", "tune")
    click_on(app, "PgDown")
    assert "Answer:" in slide_text(app)
    assert app.scene.tests is None
    click_on(app, "PgUp")
    assert "Answer:" not in slide_text(app)


def test_a_full_slide_drops_its_oldest_text_and_keeps_the_pinned_formula(app):
    stages = tuple(Stage(f"Paragraph {k} " + "has many words " * 7) for k in range(1, 9))
    step = Step(sample("xor"), Staging(formula="x^2"), stages=stages)
    playback.begin(app.session, Lesson(steps=(step,)), stage=-1)
    text = slide_text(app)
    assert text.lstrip().startswith("\ufffc")
    assert "Paragraph 8" in text
    assert "Paragraph 1" not in text
    assert app.window.desk.slide.words.pixels >= 24


def test_a_very_long_text_is_made_smaller_and_not_cut(app):
    playback.begin(app.session, Lesson(steps=(Step(sample("xor"), text="A word. " * 370),)))
    words = app.window.desk.slide.words
    assert slide_text(app).count("word") == 370
    assert words.document_height <= words.height()


def test_an_author_s_text_stays_text_on_a_slide(app):
    text = '<img src="x.png"> </td></table> &amp; <b>'
    step = Step(Scene(), has_plot=False, text=text, predict=text, choices=(text,))
    playback.begin(app.session, Lesson(steps=(step,)))
    assert slide_text(app).count(text) == 3


@pytest.mark.parametrize("name", ["lesson-1.json", "lesson-2.json", "lesson-3.json"])
def test_a_released_lesson_plays_as_slides(app, name):
    lesson = open_document(FROZEN / name).content
    playback.begin(app.session, lesson)
    for step in lesson.steps:
        for snapshot in step.snapshots:
            rest(app)
            assert app.window.desk.slide.title == step.title
            assert np.array_equal(app.scene.points, snapshot.scene.points)
            click_on(app, "PgDown")
        if step.marked_exercise:
            click_on(app, "PgDown")


def test_presenting_from_the_editor_plays_the_draft_from_its_start(launch):
    app = launch()
    app.key("Ctrl+T")
    write(app, "Step text", "First.")
    app.key("Ctrl+T")
    present(app)
    assert slide_text(app) == "First."
    app.key("Esc")
    assert app.all("Back to the editor")


def test_a_setting_that_the_lecturer_changes_is_written_on_the_slide(app):
    go(app, "penalty", "trade")
    assert not cards(app)
    app.key("P")
    cue_of(app)
    app.type("Penalty C, typed", "0.3")
    assert "C = 0.3" in cards(app)


@pytest.mark.parametrize(("key", "mode"), [("promote", Mode.EDIT), ("find", Mode.POINTER)])
def test_only_a_goal_lets_a_click_on_a_slide_edit(app, key, mode):
    go(app, "support-vectors", key)
    assert app.session.state.pointer.mode == mode


def test_a_step_keeps_no_trail_of_an_earlier_boundary(launch):
    def keys():
        plot = app.canvas.plot()
        return {key.label for key in plot.legend if key not in plot.hidden_keys}

    app = launch(opening_scene(), watching=Watching.SETTLE)
    app.click((1.5, 1.5))
    app.settle()
    assert "before" in keys()
    playback.begin(app.session, Lesson(steps=(Step(app.scene),)))
    rest(app)
    assert app.frame.trail
    assert "before" not in keys()


def test_a_lesson_that_is_opened_on_a_detour_is_a_slide_too(app):
    go(app, "dual", "box")
    app.key("Q")
    rest(app)
    assert app.canvas.height() > 0.65 * app.window.plot_panel.height()
    go(app, "margin", "constraints")
    assert slide_text(app).startswith("We number the points")
    cue_of(app)
    app.press("End the detour")
    assert slide_text(app).startswith("With a soft margin")


def test_the_slide_of_a_kernel_s_features_shows_their_table_and_no_instruction(app):
    playback.begin_course(app.session, "xor", 2, 2)
    rest(app)
    text = app.find("Explicit features").text()
    assert "weight in w" in text and "Select two points" not in text


def test_home_goes_to_the_first_slide(app):
    go(app, "margin", "widest")
    click_on(app, "Home")
    assert app.session.state.playback.lesson.index == 0


def test_a_text_fades_once_its_picture_has_changed(app):
    go(app, "validation", "loo")
    position = app.session.state.playback.lesson
    playback.begin(app.session, position.lesson, position.name, position.index, -1)
    groups = page_of(app.session, app.session.state.playback.lesson)
    assert [group[-1].is_past for group in groups] == [True, True, False]

"""Detours, and the place that every lesson keeps."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.app.saving.preference_saver import PreferenceSaver
from svmstudio.app.saving.preferences import places_in, read_preferences, state_from_preferences
from svmstudio.classroom.playing import playback
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.data.samples.starting import opening_scene
from svmstudio.workbench.commands import class_guesses
from tests.support.lesson_driver import begin, cue_of, present, rest


def place(app):
    position = app.session.state.playback.lesson
    return position and (position.name, position.index, position.stage)


@pytest.mark.parametrize("is_presenting", [False, True])
def test_a_detour_opens_the_whole_app_and_returns_to_the_same_stage(app, is_presenting):
    own = app.scene
    if is_presenting:
        present(app)
    playback.begin_course(app.session, "dual", 1, 3)
    rest(app)
    class_guesses.choose(app.session, 0)
    scene, layout = app.scene, app.session.state.layout
    app.key("Q")
    rest(app)
    assert np.array_equal(app.scene.points, scene.points)
    app.press("RBF")
    app.click((0, 2))
    app.press("Evaluate")
    assert len(app.scene.points) == len(scene.points) + 1
    app.search("Handwritten digits lesson")
    app.until(lambda: place(app) == ("digits", 0, 0))
    cue_of(app)
    app.press("End the detour")
    rest(app)
    assert place(app) == ("dual", 1, 3)
    assert app.scene is scene
    assert app.session.state.layout.view == layout.view
    assert class_guesses.present_guess(app.session).choice == 0
    app.key("Ctrl+W")
    assert app.scene is own


def test_a_click_adds_a_point_in_a_detour_from_a_drawn_line(app):
    line = (0, -1), (0, 1)
    present(app)
    playback.begin(app.session, Lesson(steps=(Step(replace(opening_scene(), guess=line)),)))
    rest(app)
    before = app.scene
    assert before.guessing
    app.key("Q")
    rest(app)
    app.click((-2.5, -1.5))
    assert (len(app.scene.points), app.scene.guess) == (len(before.points) + 1, before.guess)
    app.drag((-1.0, -1.2), (2.0, 1.2))
    assert len(app.scene.points) == len(before.points) + 1
    assert app.scene.guess != before.guess


def test_escape_ends_a_detour_before_it_ends_the_presentation(app):
    present(app)
    begin(app, "margin", 2)
    app.key("[")
    rest(app)
    assert app.window.settings.isVisible()
    app.key("Esc")
    assert app.all("Slide")
    assert place(app) == ("margin", 2, 0)


def test_a_detour_is_no_way_round_a_hidden_answer(app):
    begin(app, "margin", 6)
    assert not app.all("Take a detour")
    app.key("Q")
    assert "allows no detour" in app.status
    assert place(app) == ("margin", 6, 0)


def test_staying_keeps_the_scene_and_undo_leads_to_the_user_s_own(app):
    own = app.scene
    begin(app, "slack", 2)
    app.press("Take a detour")
    app.click((0, 2))
    drawn = app.scene
    app.press("Stay here")
    assert app.scene is drawn
    assert not app.all("End the detour")
    app.key("Ctrl+Z")
    assert app.scene is own


def test_each_lesson_opens_where_it_was_left_even_after_a_restart(launch, tmp_path):
    app, path = launch(), tmp_path / "preferences.json"
    saver = PreferenceSaver(app.session, path)
    for name, index, stage in (("dual", 2, 1), ("slack", 1, 2)):
        playback.begin_course(app.session, name, index, stage)
    saver.close("")
    again = launch(
        places=state_from_preferences(read_preferences(path)).playback.places, view="summary"
    )
    again.press("Start the course")
    assert place(again) == ("slack", 1, 2)
    again.key("Ctrl+L")
    tile = again.find("6. The dual, its box and the KKT conditions")
    assert tile.progress_text.startswith("At step 3 of 10")
    again.press(tile.text())
    assert place(again) == ("dual", 2, 1)
    again.choose("Jump to a step", "1. The Lagrangian")
    assert "dual" not in again.session.state.playback.places


def test_two_windows_keep_each_other_s_places(launch, tmp_path):
    path, apps = tmp_path / "preferences.json", [launch(), launch()]
    savers = [PreferenceSaver(app.session, path) for app in apps]
    for app, saver, name in zip(apps, savers, ("dual", "xor"), strict=True):
        playback.begin_course(app.session, name, 1)
        saver.close("")
    assert list(places_in(read_preferences(path))) == ["dual", "xor"]


@pytest.mark.parametrize("stored", [["gone", 1], ["lines", 99], ["lines", -1], "lines", [1, 1]])
def test_a_place_that_no_longer_exists_still_opens_the_lesson(launch, stored):
    app = launch(places=places_in({"places": {"margin": stored}}))
    playback.resume_course(app.session, "margin")
    assert place(app) == ("margin", 0, 4 if stored == ["lines", 99] else 0)

"""The boxes and the messages of the lesson editor."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTextBoundaryFinder

from svmstudio.classroom.playing import playback
from svmstudio.classroom.writing import authoring, drafts, stage_authoring
from svmstudio.scene.document import edits


@pytest.fixture
def author(app):
    app.key("Ctrl+T")
    app.until(lambda: app.find("Step title").hasFocus())
    return app


def test_no_line_of_the_placeholder_can_end_inside_an_example_of_markup(author):
    text = author.find("Step text").placeholderText()
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Line, text)
    ends = list(iter(finder.toNextBoundary, -1))
    assert {text[end - 1] for end in ends[:-1]} == {" "}


def test_an_answer_of_one_point_is_confirmed_in_good_english(author):
    author.press("Exercise")
    author.choose("Kind of exercise", "Click some points")
    author.session.select([3])
    author.press("Use the selected points")
    assert author.status == "Students must click this point."


@pytest.mark.parametrize("stage", [0, 1], ids=["the opening", "a stage"])
def test_retake_keeps_the_selected_point_although_it_reorders_the_rows(author, stage):
    def with_new_first_point(scene):
        rows = np.arange(edits.NEW_ROW, len(scene.points))
        points = np.vstack([[0.125, 0.25], scene.points])
        return edits.with_rows(scene, rows, points, np.append(0, scene.labels))

    session = author.session
    stage_authoring.add_stage(session, False)
    authoring.show_stage(session, stage)
    session.edit("Put a point back", with_new_first_point)
    session.select([0])
    stage_authoring.retake(session, False)
    assert session.scene.points[session.selection].tolist() == [[0.125, 0.25]]


@pytest.mark.parametrize(
    "change",
    [
        lambda session: authoring.move_step(session, 1),
        lambda session: authoring.insert_steps(session, [session.state.authoring.step]),
        authoring.remove_step,
    ],
    ids=["move", "insert", "remove"],
)
def test_the_cover_stays_with_its_step(author, change):
    draft = author.session.state.authoring.draft
    steps = tuple(replace(draft.steps[0], key=name, title=name) for name in "abcd")
    drafts.change_draft(author.session, replace(draft, steps=steps, cover=2), 1)
    change(author.session)
    draft = author.session.state.authoring.draft
    assert draft.steps[draft.cover].title == "c"


def test_an_author_s_trial_of_a_step_is_no_place_to_resume(launch):
    app = launch(size=(1440, 900))
    app.key("Ctrl+T")
    app.press("Add this scene as a step")
    app.press("Add this scene as a step")
    authoring.show_step(app.session, 1)
    authoring.play(app.session)
    assert app.session.state.playback.lesson.index == 1
    assert not app.session.state.playback.places


def test_a_step_that_folds_the_pane_does_so_only_in_the_editor(launch):
    app = launch(size=(1440, 900))
    playback.begin_course(app.session, "margin")
    app.menu("Edit this lesson")
    assert not app.window.pane_open
    assert app.session.state.usual_layout.pane_open is not False
    authoring.close_editor(app.session)
    assert app.window.pane_open

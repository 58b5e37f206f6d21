"""Plays the whole course with a clicker's two buttons, on a projector of 1280 by 720 pixels."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QScrollArea

from svmstudio.classroom.playing import playback
from svmstudio.classroom.text.live_numbers import live_number
from svmstudio.course.format.course import course, course_lesson
from svmstudio.course.format.staging import view_to_open
from svmstudio.course.rules.markup import numbers_in
from svmstudio.views.evaluate.maths.rivals import RIVALS
from svmstudio.views.table import shown_section
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.widgets.plot_view import PlotView
from svmstudio.workbench.words.troubles import Trouble
from tests.classroom.course import claims, tries
from tests.classroom.course.seen import Seen
from tests.course.rules.terms import pattern_of, terms_to_come
from tests.support.inspection import clipped_text
from tests.support.lesson_driver import click_on, plain_text, rest

JOBS = (
    "curves", "race", "fold", "ghost", "hulls", "lift", "lines", "samples", "learning", "noise",
    "labellings", "cover", "thresholds",
)  # fmt: skip
PANEL_TEXTS = ("Lesson text", "Predict", "Try", "Question")


def look(app):
    """Check what every stage must show, and return it."""
    session, position = app.session, app.session.state.playback.lesson
    snapshot, where = position.snapshot, f"{position.step.key}, stage {position.stage}"
    text = " ".join(plain_text(label) for label in app.all(*PANEL_TEXTS))
    assert not re.search("[${}…–]", text), f"a formula or a number is missing in {where}"
    view = view_to_open(snapshot.staging.tab, snapshot.staging.view, snapshot.scene.show.surface)
    assert app.window.pane.isVisible() == (view is not None), where
    if view:
        assert view in shown_section(session).stored_names, where
        assert not isinstance(app.window.pane.finding_box.finding, Trouble), where
    assert not app.frame.error, where
    assert app.scene.options == snapshot.scene.options, where
    assert np.array_equal(app.scene.points, snapshot.scene.points), where
    assert session.selection.tolist() == snapshot.selected_rows, where
    assert snapshot.staging.pause_at in (None, app.frame.timeline.step), where
    names = numbers_in([snapshot.stage.text, snapshot.stage.predict])
    numbers = {name: live_number(session, name) for name in names}
    assert all(value in text for value in numbers.values()), where
    answers = {kind: session.jobs.latest(kind) for kind in JOBS}
    contestants = ["our machine", *(rival.title for rival in RIVALS)]
    answers["rivals"] = {name: session.jobs.latest(name) for name in contestants}
    answers |= {"annotations": snapshot.staging.annotations, "app": app, "text": text}
    return Seen(app.frame, session.selection, numbers, answers)


def words_on_plots(app):
    for view in app.window.findChildren(PlotView):
        if view.isVisible():
            plot = view.plot()
            yield plot.caption
            yield from (key.label for key in plot.legend if key.label not in plot.hidden_keys)
            yield from (axis.title for axis in plot.axes or ())
            for shape in plot.shapes:
                yield from shape.lines if isinstance(shape, Card) else [getattr(shape, "text", "")]
    yield from (headline.caption for headline in app.window.headline_bar.headlines)
    yield from (label.text() for label in app.all("Finding", "Details"))


def check_terms(app, name):
    position, words = app.session.state.playback.lesson, " | ".join(words_on_plots(app))
    to_come = terms_to_come()[name, position.step.key, position.stage]
    too_early = [term for term in to_come if pattern_of(term).search(words)]
    assert not too_early, f"{position.step.key}, stage {position.stage}: {words}"


def check_layout(app, places):
    (area,) = (a for a in app.window.findChildren(QScrollArea) if a.objectName() == "lesson")
    app.until(lambda: app.finish_layout() or not area.verticalScrollBar().maximum())
    assert not list(clipped_text(app.window))
    corners = [w.mapTo(app.window, w.rect().bottomRight()) for w in (area, app.find("Next"))]
    places.add((area.width(), *(corner.toTuple() for corner in corners)))


@pytest.mark.parametrize("name", course())
def test_a_lesson_plays_both_ways_and_bears_out_its_words(launch, name):
    app, lesson, names = launch(), course_lesson(name), list(course())
    app.window.presentation.may_fill_screen = False
    app.key("F5")
    playback.begin_course(app.session, name)
    rest(app)
    played, places = {}, set()
    for step in lesson.steps:
        stages = played[step.key.replace("-", "_")] = []
        for stage in range(len(step.snapshots)):
            position = app.session.state.playback.lesson
            assert (position.step, position.stage) == (step, stage)
            stages.append(look(app))
            check_layout(app, places)
            check_terms(app, name)
            if position.is_last_stage and step.task:
                getattr(tries, f"{name}_{step.key}".replace("-", "_"))(stages[-1])
            click_on(app, "PgDown")
    assert len(places) == 1, "the text or Next has moved"
    getattr(claims, name.replace("-", "_"))(**played)

    if name != names[-1]:
        assert app.session.state.playback.lesson.name == names[names.index(name) + 1]
        click_on(app, "PgUp")
    for forwards in reversed([seen for stages in played.values() for seen in stages]):
        backwards = look(app)
        assert backwards.answers["text"] == forwards.answers["text"]
        np.testing.assert_allclose(backwards.values, forwards.values, atol=1e-5)
        click_on(app, "PgUp")
    assert app.session.state.playback.lesson.name == names[max(names.index(name) - 1, 0)]

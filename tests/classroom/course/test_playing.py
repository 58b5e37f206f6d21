"""Plays the whole course as slides, with a clicker's two buttons, at 1280 by 720 pixels."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton

from svmstudio.classroom.playing import playback
from svmstudio.classroom.text.live_numbers import live_number
from svmstudio.course.format.course import course, course_lesson
from svmstudio.course.format.staging import view_to_open
from svmstudio.course.rules.markup import numbers_in
from svmstudio.scene.solved.uniqueness import touching
from svmstudio.views.evaluate.maths.rivals import RIVALS
from svmstudio.views.table import shown_section
from svmstudio.workbench.drawing.shapes import Card
from svmstudio.workbench.widgets.plot_view import PlotView
from svmstudio.workbench.words.troubles import Trouble
from tests.classroom.course import claims, tries
from tests.classroom.course.seen import Seen
from tests.course.rules.terms import pattern_of, terms_to_come
from tests.support.lesson_driver import click_on, present, rest, slide_text

JOBS = (
    "curves", "race", "fold", "ghost", "hulls", "lift", "lines", "samples", "learning", "noise",
    "labellings", "cover", "thresholds",
)  # fmt: skip


def check_slide(app, where):
    """A slide has large text that fits, and nothing to press."""
    slide = app.window.desk.slide
    assert not re.search("[${}…]|(?<!0)–", slide.words.text()), f"something is missing in {where}"
    assert slide.words.pixels >= 24, where
    assert slide.words.document_height <= slide.words.height(), where
    assert slide.rect().contains(slide.words.geometry()), where
    assert not [each for each in slide.findChildren(QAbstractButton) if each.isVisible()], where


def look(app):
    """Check what every stage must show, and return it."""
    session, position = app.session, app.session.state.playback.lesson
    snapshot, where = position.snapshot, f"{position.step.key}, stage {position.stage}"
    text = slide_text(app)
    check_slide(app, where)
    if not position.step.has_plot:
        return Seen(None, answers={"text": text})
    view = view_to_open(snapshot.staging.tab, snapshot.staging.view, snapshot.scene.show.surface)
    assert (shown_section(session) is not None) == (view is not None), where
    if view:
        assert view in shown_section(session).stored_names, where
        assert not isinstance(shown_section(session).finding(session), Trouble), where
    assert not app.frame.error, where
    assert app.scene.options == snapshot.scene.options, where
    assert np.array_equal(app.scene.points, snapshot.scene.points), where
    assert session.selection.tolist() == snapshot.selected_rows, where
    assert snapshot.staging.pause_at in (None, app.frame.timeline.step), where
    if app.scene.show.support and app.frame.timeline.finished and not position.exercise:
        report = app.frame.report
        assert not (touching(report) & ~report.support).any(), (
            f"a ring seems to be missing in {where}"
        )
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
            yield from (key.label for key in plot.legend if key not in plot.hidden_keys)
            yield from (axis.title for axis in plot.axes or ())
            for shape in plot.shapes:
                yield from shape.lines if isinstance(shape, Card) else [getattr(shape, "text", "")]
    yield from (each.caption for bar in app.all("Headline numbers") for each in bar.headlines)


def check_terms(app, name):
    position, words = app.session.state.playback.lesson, " | ".join(words_on_plots(app))
    to_come = terms_to_come()[name, position.step.key, position.stage]
    too_early = [term for term in to_come if pattern_of(term).search(words)]
    assert not too_early, f"{position.step.key}, stage {position.stage}: {words}"


@pytest.mark.parametrize("name", course())
def test_a_lesson_plays_both_ways_and_bears_out_its_words(launch, name):
    app, lesson, names = launch(), course_lesson(name), list(course())
    present(app)
    playback.begin_course(app.session, name)
    rest(app)
    played = {}
    for step in lesson.steps:
        stages = played[step.key.replace("-", "_")] = []
        for stage in range(len(step.snapshots)):
            position = app.session.state.playback.lesson
            assert (position.step, position.stage) == (step, stage)
            stages.append(look(app))
            check_terms(app, name)
            if position.is_last_stage and step.task:
                getattr(tries, f"{name}_{step.key}".replace("-", "_"))(stages[-1])
            click_on(app, "PgDown")
        if step.exercise:
            assert "Answer:" in slide_text(app)
            check_slide(app, step.key)
            click_on(app, "PgDown")
    assert not app.session.state.homework.work.steps
    getattr(claims, name.replace("-", "_"))(**played)

    if name != names[-1]:
        assert app.session.state.playback.lesson.name == names[names.index(name) + 1]
    click_on(app, "PgUp")
    for forwards in reversed([seen for stages in played.values() for seen in stages]):
        backwards = look(app)
        assert backwards.answers["text"] == forwards.answers["text"]
        if forwards.frame:
            np.testing.assert_allclose(backwards.values, forwards.values, atol=1e-5)
        click_on(app, "PgUp")
    assert app.session.state.playback.lesson.name == names[max(names.index(name) - 1, 0)]


@pytest.mark.parametrize(("name", "n_displays"), [("lecture-1", 2), ("lecture-2", 1)])
def test_a_lecture_plays_to_its_end_with_page_down_alone(launch, name, n_displays):
    app, lesson = launch(), course_lesson(name)
    present(app)
    if n_displays == 2:
        app.window.presentation.project_on(app.window.screen())
    playback.begin_course(app.session, name)
    seen = []
    while not seen or playback.can_turn(app.session.state, 1):
        if seen:
            click_on(app, "PgDown")
        position = app.session.state.playback.lesson
        assert "…" not in slide_text(app)
        seen.append((position.step.key, position.stage, position.is_revealed))
    wanted = []
    for step in lesson.steps:
        wanted += [(step.key, stage, False) for stage in range(len(step.snapshots))]
        wanted += [(step.key, len(step.stages), True)] * bool(step.exercise)
    assert seen == wanted

"""A new view is one file and one row, and then works in the window, in lessons and in exports."""

import math

import pytest

from svmstudio.classroom.playing import playback
from svmstudio.course.format import staging
from svmstudio.course.format.lessons import Lesson, Step, lesson_file
from svmstudio.course.format.staging import Staging
from svmstudio.views.table import VIEWS
from tests.support.exporting import export, text_of
from tests.support.lesson_driver import give, rest
from tests.support.scenes import sample
from tests.views.toy_view import TOY

CHART = "Farthest chart"


@pytest.fixture
def toy(launch):
    """A window with the toy view open, and showing three points."""
    VIEWS.append(TOY)
    app = launch(sample("moons", 30), size=(1600, 900))
    try:
        app.press("Farthest view")
        app.press("Three points")
        app.settle()
        yield app
    finally:
        app.close()
        VIEWS.remove(TOY)


def finding(points, count):
    distances = [math.dist(point, points.mean(axis=0)) for point in points]
    numbers = sorted(range(1, len(points) + 1), key=lambda number: -distances[number - 1])
    return f"The farthest points are {numbers[:count]}."


def test_its_job_its_control_and_its_layer_work_in_the_window(toy):
    assert finding(toy.scene.points, 3) in toy.finding
    assert toy.words().split().count("far") == 3
    toy.click(toy.scene.view.corners[1] * 0.9)
    toy.press("One point")
    toy.settle()
    assert len(toy.scene.points) == 31
    assert finding(toy.scene.points, 1) in toy.finding
    assert toy.words().split().count("far") == 1
    toy.show("summary")
    assert "far" not in toy.words().split()


def test_it_hides_with_the_answer_and_where_it_does_not_apply(toy):
    toy.key("H")
    assert not toy.all(CHART)
    assert "far" not in toy.words().split()
    toy.key("H")
    assert toy.all(CHART)
    toy.press("Clear")
    assert not toy.all("Farthest view")


def test_it_is_exported_and_so_is_its_layer(toy, tmp_path):
    export(toy, tmp_path / "view.pdf", "PDF page", CHART)
    assert finding(toy.scene.points, 3) in text_of(tmp_path / "view.pdf")
    export(toy, tmp_path / "plot.svg", "SVG drawing")
    assert (tmp_path / "plot.svg").read_text("utf-8").count(">far<") == 3


def test_a_lesson_records_it_plays_it_and_prints_it(toy, tmp_path):
    points = toy.scene.points
    toy.key("Ctrl+T")
    toy.until(lambda: toy.session.state.authoring.step)
    toy.show("summary")
    playback.begin(toy.session, toy.session.state.authoring.draft)
    rest(toy)
    assert finding(points, 3) in toy.finding
    give(toy, "A PDF")
    toy.answer(tmp_path / "handout.pdf")
    toy.until(lambda: "Saved handout.pdf" in toy.status)
    assert finding(points, 1) in text_of(tmp_path / "handout.pdf")


def test_a_lesson_file_opens_it_by_any_stored_name_in_the_format_s_list(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(staging, "VIEW_NAMES", (*staging.VIEW_NAMES, *TOY.sections[0].stored_names))
    lesson = Lesson("Mine", (Step(toy.scene, Staging(view="outlying")),))
    (tmp_path / "mine.json").write_bytes(lesson_file(lesson))
    toy.show("summary")
    toy.drop(tmp_path / "mine.json")
    toy.until(lambda: toy.session.state.playback.lesson)
    rest(toy)
    assert finding(toy.scene.points, 3) in toy.finding

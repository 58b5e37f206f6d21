"""Committing to a prediction, and the hints that follow wrong answers."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtWidgets import QLabel

from svmstudio.base.typed_numbers import typed_value
from svmstudio.classroom.playing import playback
from svmstudio.classroom.text.answers import hints_of
from svmstudio.classroom.writing import authoring, other_steps
from svmstudio.course.format.exercises import Exercise, ExerciseKind, Reply
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.course.format.stages import Stage
from svmstudio.course.format.staging import Staging
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.drawing.shapes import Lines
from tests.support.lesson_driver import begin, click_on, rest, shown, verdict, write
from tests.support.scenes import sample


def test_a_chosen_guess_stands_beside_the_result_even_on_a_new_page(app):
    playback.begin_course(app.session, "kernels", 1, 2)
    rest(app)
    app.press("Guess B")
    assert app.find("Guess B").isChecked()
    click_on(app, "PgDown")
    assert "Your guess: Only the training error falls to 0 ✓" in shown(app)
    assert not app.session.state.homework.work.steps


def sketched(app):
    shapes, ink = app.canvas.plot().shapes, app.session.theme.warning
    lines = [s for s in shapes if isinstance(s, Lines) and s.stroke.colour == ink]
    return [path for each in lines for path in each.paths]


def test_a_threshold_is_guessed_by_a_click_or_a_stroke_that_stays_for_the_result(app):
    playback.begin_course(app.session, "rule", 3, 1)
    rest(app)
    scene = app.scene
    app.drag((1, -1), (1, 1))
    app.press("Wipe my guess")
    app.click((0.3, 0))
    assert app.scene is scene
    click_on(app, "PgDown")
    assert app.scene.show.answer
    assert "your guess" in app.words()
    assert sketched(app) == [pytest.approx(np.array([[0.3, 0]]), abs=0.02)]
    click_on(app, "PgDown")
    assert not sketched(app)


def labels(app):
    return " ".join(each.text() for each in app.window.findChildren(QLabel) if each.isVisible())


def test_no_drawing_is_asked_for_while_a_view_takes_the_place_of_the_plot(app):
    staging = Staging(tab="kernel", view="gram", show_plot=False)
    step = Step(sample("xor"), staging, predict="Where?", stages=(Stage("Here."),))
    playback.begin(app.session, Lesson(steps=(step,)))
    rest(app)
    assert shown(app, "Predict") == "Where?"
    assert not app.canvas.isVisible() and "draw your guess" not in labels(app)


def test_an_author_is_told_of_a_prediction_that_has_no_answer_or_no_result(app):
    app.menu("Write a lesson")
    other_steps.add_text(app.session)
    write(app, "Ask the class to predict", "Wider?")
    assert "Write some choices" in labels(app)
    app.find("Choices").setPlainText("Yes\nNo")
    assert "Add a stage that gives the result" in labels(app)
    app.press("Add a stage")
    authoring.show_stage(app.session, 0)
    assert app.find("Choices").toPlainText() == "Yes\nNo"
    assert "Add a stage that gives the result" not in labels(app)


def test_the_prediction_of_a_released_lesson_is_drawn_and_adds_no_point(app):
    step = Step(sample("xor"), predict="Where?", stages=(Stage("Here."),))
    playback.begin(app.session, Lesson(steps=(step,)))
    rest(app)
    assert "draw your guess" in labels(app)
    app.drag((0, -0.5), (0, 0.5))
    assert len(sketched(app)) == 1
    assert len(app.scene.points) == 4


def test_hints_grow_and_end_in_the_worked_answer(app):
    begin(app, "margin", 5)
    assert not app.all("Help")
    texts = []
    for answer in ("1", "2", "3"):
        app.type("Your answer", answer)
        texts.append(shown(app, "Help"))
    assert texts[0].startswith("First find the length")
    assert texts[1] == f"{texts[0]}\nThe answer lies between 0.2 and 0.5."
    assert texts[2].startswith("2/5\nThe length of w is 5")
    assert not app.session.state.homework.work.work_on(
        app.session.state.playback.lesson.address
    ).is_ticked


@pytest.mark.parametrize(("name", "index"), [("penalty", 4), ("support-vectors", 4), ("margin", 6)])
def test_the_worked_answer_can_be_put_on_the_plot_and_is_right(app, name, index):
    begin(app, name, index)
    if name == "support-vectors":
        app.click(app.scene.points[0])
    for _ in range(2 if name == "margin" else 3):  # That exercise has one hint fewer.
        assert not app.all("Show it on the plot")
        app.press("Check")
        assert verdict(app) == "✗ Not yet"
    assert "?" not in shown(app, "Help")
    app.press("Show it on the plot")
    app.press("Check")
    assert verdict(app) == "✓ Right"


def test_an_exercise_with_one_try_gives_no_worked_answer(app):
    begin(app, "validation", 6)
    app.press("Submit")
    assert "Not yet" in verdict(app)
    assert not app.all("Help")


@given(st.floats(-1e12, 1e12).filter(lambda value: not 0 < abs(value) < 1e-9))
def test_the_last_hint_brackets_a_number_without_naming_it(value):
    exercise = Exercise(ExerciseKind.NUMBER, replies=(Reply(repr(value), is_right=True),))
    (hint,) = hints_of(Step(Scene()), exercise)
    low, high = re.fullmatch(r"The answer lies between (.*) and (.*)\.", hint).groups()
    assert typed_value(low) < value < typed_value(high)


def test_the_course_follows_the_chosen_convention_in_its_text_and_its_numbers(app):
    begin(app, "kernels", 1)
    app.key("[")
    app.press("−d²/σ²")
    assert "With σ = 14.1," in shown(app).replace("\u00a0", " ")
    begin(app, "kernel-trick", 3)
    assert r"\|x - z\|^2 / \sigma^2" in app.session.state.playback.lesson.step.text
    assert app.scene.show.notation == "sigma2"
    app.key("[")
    app.press("−γd²")
    assert "The course speaks of σ" in app.status
    assert app.scene.show.notation == "sigma2"


def test_the_search_s_switch_for_gamma_keeps_to_the_lesson_s_convention(app):
    begin(app, "kernels", 1)
    app.search("Write the RBF width as")
    assert "The course speaks of σ" in app.status
    assert app.scene.show.notation == "2sigma2"


def test_the_search_s_switch_for_gamma_changes_every_step_of_a_draft(app):
    app.key("Ctrl+T", "Ctrl+T")
    app.search("Write the RBF width as")
    steps = app.session.state.authoring.draft.steps
    assert [step.scene.show.notation for step in steps] == ["gamma", "gamma"]

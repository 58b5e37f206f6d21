"""The hints and cards promise only what a click or a key will do."""

import pytest
from PySide6.QtCore import QPointF

from svmstudio.classroom.playing import playback
from svmstudio.course.format.exercises import Exercise, ExerciseKind
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.canvas.overlays import tool_hint
from svmstudio.workbench.session.state import Mode, Tool
from tests.support.lesson_driver import rest
from tests.support.scenes import sample


def begin_lesson(app, **step):
    playback.begin(app.session, Lesson("A lesson", (Step(sample("moons", 20), **step),)))
    rest(app)


@pytest.mark.parametrize(
    ("step", "hint"),
    [
        ({"locks": ("points",)}, "This step has locked the points."),
        (
            {"exercise": Exercise(ExerciseKind.POINTS, "Which?", points=(1,))},
            "Click a point to pick it. Click it again to drop it.",
        ),
    ],
)
def test_no_tool_offers_to_edit_points_that_a_lesson_holds_still(app, step, hint):
    begin_lesson(app, **step)
    app.session.select([0])
    for tool in Tool:
        app.session.set_pointer(tool=tool)
        assert tool_hint(app.session) == hint


def test_the_pointer_does_not_offer_to_add_a_point(app):
    begin_lesson(app)
    assert tool_hint(app.session).startswith("Click to add")
    app.session.set_pointer(mode=Mode.POINTER)
    assert tool_hint(app.session).startswith("The pointer moves nothing")


def test_enter_selects_the_point_that_the_crosshair_s_card_names(launch):
    app = launch(Scene(), text_scale=2.0)
    app.click((0, 0))
    layout = app.canvas.layout_for(app.scene)
    beside = layout.to_coords(QPointF(app.pixel((0, 0))) + QPointF(15, 0))
    app.session.set_pointer(cursor=tuple(beside.tolist()))
    app.settle()
    assert "Point 1" in app.words()
    app.canvas.setFocus()
    app.key("Return")
    assert len(app.scene.points) == 1
    assert app.session.selection.tolist() == [0]

"""The hints and cards promise only what a click or a key will do."""

import re

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QLabel, QWidget

from svmstudio.classroom.playing import playback
from svmstudio.course.format.exercises import Exercise, ExerciseKind
from svmstudio.course.format.lessons import Lesson, Step
from svmstudio.scene.document import edits
from svmstudio.scene.document.refitting import without_class
from svmstudio.scene.document.scene import Scene
from svmstudio.workbench.canvas.overlays import position_card, tool_hint
from svmstudio.workbench.session.state import Mode, Tool
from tests.support.lesson_driver import rest
from tests.support.scenes import sample
from tests.support.tables import scene_of_table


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


def test_a_locked_setting_is_greyed_out_and_says_why(launch):
    app = launch(size=(1700, 900))
    begin_lesson(app, locks=("kernel",))
    assert not app.find("RBF").isEnabled()
    assert not app.find("More kernels").isEnabled()
    assert app.find("Penalty C, typed").isEnabled()
    begin_lesson(app, locks=("settings",))
    assert app.find("RBF").isEnabled()
    assert not app.find("Penalty C, typed").isEnabled()
    assert "This step has locked the grey settings." in visible_texts(app)
    assert not app.find("Hard margin, C = ∞").isEnabled()
    begin_lesson(app, locks=("model",))
    options = ("Machine", "Offset b", "Balance the classes", "Scaling", "Snap to grid")
    assert [app.find(name).isEnabled() for name in options] == [False] * 4 + [True]
    playback.leave(app.session)
    assert app.find("Penalty C, typed").isEnabled()
    assert "This step has locked the grey settings." not in visible_texts(app)


def visible_texts(app):
    return [each.text() for each in app.window.findChildren(QLabel) if each.isVisible()]


def test_every_key_that_a_tip_names_is_a_shortcut(app):
    shortcuts = {key.toString() for action in app.window.actions() for key in action.shortcuts()}
    tips = " ".join(each.accessibleDescription() for each in app.window.findChildren(QWidget))
    named = set(re.findall(r"(?:[Pp]ress |\. \()((?:Ctrl\+|Shift\+)*[A-Z0-9])\b", tips))
    assert len(named) > 5
    assert named <= shortcuts


def test_the_card_along_f_names_the_classes_of_the_model_that_is_still_shown(launch):
    rows = [f"{k + i / 9},{i % 3},{i % 2},{name}" for k, name in enumerate("abc") for i in range(6)]
    app = launch(edits.set_focus(scene_of_table("\n".join(["u,v,w,class", *rows]), "all"), (1, 2)))
    assert app.scene.along_f
    app.session.edit("Remove a class", lambda scene: without_class(scene, 0))
    assert "c rather than b" in position_card(app.session, 2, 0).lines[0]
